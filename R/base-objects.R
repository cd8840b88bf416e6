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
  if (isTRUE(version == 1)) from_format_1(x) else if (isTRUE(version == 2)) from_format_2(x) else x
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

# A data frame without the checks of data.frame(). Columns of length one are repeated.
new_table <- function(columns, class = NULL) {
  sizes <- lengths(columns)
  n <- if (any(sizes == 0)) 0L else max(sizes, 0L)
  columns[sizes != n] <- lapply(columns[sizes != n], rep_len, n)
  attributes(columns) <- list(
    names = names(columns),
    row.names = .set_row_names(n),
    class = c(class, "data.frame")
  )
  if (!is.null(class)) {
    attr(columns, "format_version") <- format_version
  }
  columns
}

# Stacks lists or tables that have the same columns.
stack_tables <- function(tables, class = NULL) {
  tables <- lapply(unname(tables[lengths(tables) > 0]), function(t) as.list(new_table(as.list(t))))
  new_table(do.call(Map, c(list(c), tables)), class)
}

# One element of each item, or NULL where the item is NULL.
pluck <- function(items, name) lapply(items, .subset2, name)

# The same as a vector, with `none` for NULL.
gather <- function(items, name, none) {
  values <- pluck(items, name)
  values[lengths(values) == 0] <- none
  unlist(values, use.names = FALSE)
}

# Numbers the distinct values from 1, in order of appearance.
as_ids <- function(values) match(values, unique(values))

# At most so many of the values, evenly spaced.
evenly <- function(values, most) {
  values[unique(round(seq(1, length(values), length.out = min(most, length(values)))))]
}

# For each of the `wanted` values, the place of the nearest of the `values`.
nearest_value <- function(wanted, values) {
  sorted <- order(values)
  values <- values[sorted]
  sorted[1 + findInterval(wanted, (values[-1] + values[-length(values)]) / 2)]
}
