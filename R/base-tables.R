# Small tools for lists and tables.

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
