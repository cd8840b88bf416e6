# The objects that users hold, and may have saved under an earlier release.

# Raise this, and add a migration, when a field changes or must be there. A new field that may be
# absent needs neither.
format_version <- 3L

new_object <- function(fields, class) {
  fields$format_version <- format_version
  class(fields) <- class
  fields
}

# Every entry point starts with `x <- current(x, ...)`, and uses only what that returns.
current <- function(x, class, expected, fix = NULL, name = deparse(substitute(x))) {
  if (!inherits(x, class)) {
    wrong_argument(name, expected, x, fix)
  }
  version <- attr(x, "format_version") %||% .subset2(x, "format_version")
  if (isTRUE(version > format_version)) {
    fail(paste0("`", name, "` was saved by a later version of gpcv."), "Update gpcv to open it.")
  }
  if (isTRUE(version == 1)) {
    from_format_1(x)
  } else if (isTRUE(version == 2)) {
    from_format_2(x)
  } else {
    x
  }
}

from_format_1 <- function(x) UseMethod("from_format_1")

from_format_2 <- function(x) UseMethod("from_format_2")

# Each argument after `x` is an old name = its new one.
renamed <- function(x, ...) {
  old <- names(x) %in% names(c(...))
  `names<-`(x, replace(names(x), old, c(...)[names(x)[old]]))
}

current_results <- function(cv, name = deparse(substitute(cv))) {
  fix <- "Make one with cross_validate() or as_cv_results()."
  current(cv, "gpcv_cv_results", "a cross-validation result", fix, name)
}

current_model <- function(model, name = deparse(substitute(model))) {
  fix <- "Make one with gp_fit(), gp_auto(), saas_fit() or gp_ensemble()."
  current(model, "gpcv_model", "a gpcv model", fix, name)
}
