# Installs gpcv and what its own tests need, and runs them. Tests of the packages in Suggests run
# where those are installed, and are listed where not. Usage: Rscript tools/test.R

source("tools/setup.R")
install_missing(c("Imports", "LinkingTo", "Config/Needs/tests"))
install_gpcv()

Sys.setenv(NOT_CRAN = "true")
# It also hears of the files that skip as a whole.
listener <- testthat::SilentReporter$new()
results <- testthat::test_dir(
  "tests/testthat",
  reporter = testthat::MultiReporter$new(list(testthat::CheckReporter$new(), listener)),
  package = "gpcv",
  load_package = "installed",
  stop_on_failure = FALSE
)
table <- as.data.frame(results)
failed <- sum(table$failed > 0 | table$error)
skips <- Filter(function(result) inherits(result, "expectation_skip"), listener$expectations())
for (skip in skips) {
  file <- utils::getSrcFilename(skip$srcref)
  cat("Skipped in ", file, ": ", skip$test, " (", conditionMessage(skip), ")\n", sep = "")
}
passed <- nrow(table) - failed - sum(table$skipped)
cat(sprintf("%d passed, %d failed, %d skipped\n", passed, failed, length(skips)))
quit(status = as.integer(failed > 0))
