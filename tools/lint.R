# lintr on all R code; clang-format and clang-tidy, with compiler warnings as errors, on the C++.
# Needs gpcv installed. Usage: Rscript tools/lint.R

source("tools/setup.R")
use_own_library()

# Tests see testthat and their helpers, and scripts what they source.
library(lintr)
library(testthat)
library(gpcv)
shared <- c(
  dir("tests/testthat", "^helper", full.names = TRUE),
  paste0("inst/bench/", c("problems", "peers"), ".R")
)
for (file in shared) {
  sys.source(file, attach(NULL, name = file))
}

r_files <- dir(
  c("R", "tests", "inst", "tools", "vignettes"),
  "[.](R|Rmd)$",
  recursive = TRUE,
  full.names = TRUE
)
# lintr knows a method only if its generic is in the same file.
methods <- sub(
  "S3method[(](.*::)?(.*),(.*)[)]",
  "\\2.\\3",
  grep("^S3method", readLines("NAMESPACE"), value = TRUE)
)
names_method <- function(found) {
  found$linter == "object_name_linter" && sub(" <- .*", "", found$line) %in% methods
}
lints <- parallel::mclapply(
  r_files,
  function(file) Filter(Negate(names_method), lint(file)),
  mc.cores = 2
)
for (found in Filter(length, lints)) {
  print(found)
}

cpp_files <- setdiff(
  dir(c("src", "tools"), "[.](cpp|h)$", recursive = TRUE, full.names = TRUE),
  "src/RcppExports.cpp"
)
formatted <- system2("clang-format", c("--dry-run", "-Werror", cpp_files)) == 0

headers <- c(
  R.home("include"),
  system.file("include", package = "Rcpp"),
  system.file("include", package = "RcppEigen")
)
flags <- c(
  "-std=c++17",
  "-DNDEBUG",
  "-Isrc",
  "-Wall",
  "-Wextra",
  "-Wpedantic",
  "-Wshadow",
  paste("-isystem", shQuote(headers))
)
tidy <- parallel::mclapply(
  grep("cpp$", cpp_files, value = TRUE),
  function(file) system2("clang-tidy", c("--quiet", file, "--", flags)) == 0,
  mc.cores = 2,
  mc.preschedule = FALSE
)

if (any(lengths(lints) > 0) || !formatted || !all(unlist(tidy))) {
  stop("Lint failed.", call. = FALSE)
}
