# Fails if a generated file is stale, or if R CMD check --as-cran has an error, a warning or an
# unexpected note. Needs gpcv installed, pandoc and LaTeX. Usage: Rscript tools/check.R

source("tools/setup.R")
use_own_library()
Sys.setenv(MAKEFLAGS = "-j2")
home <- getwd()
work <- tempfile()
dir.create(file.path(work, "copy"), recursive = TRUE)

generated <- function(root) {
  files <- c(
    "NAMESPACE",
    "R/RcppExports.R",
    "src/RcppExports.cpp",
    file.path("man", dir(file.path(root, "man"), "Rd$"))
  )
  stats::setNames(tools::md5sum(file.path(root, files)), files)
}

copy <- file.path(work, "copy")
invisible(file.copy(c("DESCRIPTION", "NAMESPACE", "R", "src", "man"), copy, recursive = TRUE))
Rcpp::compileAttributes(copy)
roxygen2::roxygenise(copy, load_code = "installed")
if (!identical(generated(copy), generated(home))) {
  stop("Generated files are stale: run Rcpp::compileAttributes() and roxygen2::roxygenise().")
}

setwd(work)
stopifnot(tools::Rcmd(c("build", shQuote(home))) == 0)
Sys.setenv(
  "_R_CHECK_CRAN_INCOMING_REMOTE_" = "false",
  "_R_CHECK_SYSTEM_CLOCK_" = "false",
  R_RD4PDF = "times,hyper"
)
status <- tools::Rcmd(c("check", "--as-cran", dir(pattern = "tar.gz$")))
found <- tools::check_packages_in_dir_details(work)
expected <- found$Status %in%
  c("OK", "INFO", "Note_to_CRAN_maintainers") |
  (found$Status == "NOTE" &
    found$Check %in% c("installed package size", "CRAN incoming feasibility"))
if (status != 0 || !all(expected)) {
  stop("R CMD check is not clean.")
}
