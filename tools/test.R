# Installs gpcv and what it and its tests lack, and runs the tests. Usage: Rscript tools/test.R

source("tools/setup.R")
install_missing(c("Imports", "LinkingTo", "Suggests"))
install_gpcv()

Sys.setenv(NOT_CRAN = "true")
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  reporter = "check",
  package = "gpcv",
  load_package = "installed",
  stop_on_failure = FALSE
))
failed <- sum(results$failed > 0 | results$error)
skipped <- sum(results$skipped)
cat(sprintf(
  "%d passed, %d failed, %d skipped\n",
  nrow(results) - failed - skipped,
  failed,
  skipped
))
quit(status = as.integer(failed > 0))
