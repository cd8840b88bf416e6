# Runs every example and vignette of an earlier release against the gpcv that is installed.
# Usage: Rscript tools/released.R <its commit>

source("tools/setup.R")
use_own_library()
library(gpcv)
work <- tempfile()
dir.create(work)
archive <- file.path(work, "release.tar")
stopifnot(system2("git", c("archive", "-o", archive, commandArgs(TRUE), "man", "vignettes")) == 0)
setwd(work)
utils::untar(archive)
grDevices::pdf(NULL)

for (page in dir("man", "Rd$", full.names = TRUE)) {
  script <- tempfile()
  tools::Rd2ex(page, script)
  if (file.exists(script)) {
    utils::capture.output(source(script, new.env(), print.eval = TRUE))
  }
}
knitr::opts_chunk$set(error = FALSE)
for (vignette in dir("vignettes", "Rmd$", full.names = TRUE)) {
  knitr::knit(vignette, envir = new.env(), quiet = TRUE)
}
cat("Every example and vignette ran.\n")
