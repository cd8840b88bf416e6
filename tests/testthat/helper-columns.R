# In tests, a column that a table lacks is an error. Otherwise it is NULL, or one that starts alike,
# and an expectation about it can pass unseen.
`$.data.frame` <- function(x, name) { # nolint: object_name_linter.
  if (!name %in% names(x)) {
    stop("The table has no column `", name, "`.")
  }
  .subset2(x, name)
}
