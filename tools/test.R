# Installs gpcv and what its own tests need, and runs them. Tests of the packages in Suggests run
# where those are installed, and are listed where not. Usage: Rscript tools/test.R

source("tools/setup.R")
install_missing(c("Imports", "LinkingTo", "Config/Needs/tests"))
install_gpcv()

Sys.setenv(NOT_CRAN = "true")
results <- testthat::test_dir(
  "tests/testthat",
  reporter = "check",
  package = "gpcv",
  load_package = "installed",
  stop_on_failure = FALSE
)
table <- as.data.frame(results)
failed <- sum(table$failed > 0 | table$error)
skipped <- table[table$skipped, ]
if (nrow(skipped) > 0) {
  cat("Skipped:", sprintf("  %s: %s", skipped$file, skipped$test), sep = "\n")
}
passed <- nrow(table) - failed - nrow(skipped)
cat(sprintf("%d passed, %d failed, %d skipped\n", passed, failed, nrow(skipped)))
quit(status = as.integer(failed > 0))
