# Users' tables, as data frames.

as_frame <- function(data, name) {
  data <- without_geometry(data)
  if (is.data.frame(data)) {
    return(data)
  }
  if (!is.list(data) && !is.matrix(data)) {
    wrong_argument(name, "a data frame", data)
  }
  explain_errors(
    as.data.frame(data, check.names = FALSE, optional = is.list(data)),
    paste0("`", name, "` cannot be made into a data frame")
  )
}

# Says why a column may be missing from a table that was read wrongly.
missing_column <- function(name, data, where) {
  top <- vapply(
    utils::head(data, 5),
    function(cells) {
      is.atomic(cells) && any(grepl(name, as.character(cells), fixed = TRUE, useBytes = TRUE))
    },
    NA
  )
  joined <- ncol(data) < 3 && any(grepl("[;\t]|[.].+[.]", names(data), useBytes = TRUE))
  hints <- c(
    suggestion(name, names(data)),
    if (any(top)) "The header may be below a title row: read the file with `skip`.",
    if (joined) "The file may use semicolons or tabs: read it with read.csv2() or read.delim().",
    paste0("Its columns are ", listing(ticked(names(data)), 10), ".")
  )
  fail(paste0("`", where, "` has no column ", ticked(name), "."), hints)
}

# An argument's value, among the `columns` if there are any. Taking a column that a data frame lacks
# gives NULL, which would pass for an argument that was not given.
evaluate_argument <- function(quosure, name, columns = NULL) {
  doing <- paste("Cannot evaluate", ticked(name))
  value <- explain_errors(rlang::eval_tidy(quosure, columns), doing)
  expression <- rlang::quo_get_expr(quosure)
  if (is.null(value) && rlang::is_call(expression, c("$", "[["))) {
    table <- eval(expression[[2]], rlang::quo_get_env(quosure))
    if (is.data.frame(table)) {
      missing_column(as.character(expression[[3]]), table, deparse1(expression[[2]]))
    }
  }
  value
}

require_columns <- function(frame, wanted, where) {
  for (name in wanted[!wanted %in% names(frame)]) {
    missing_column(name, frame, where)
  }
  check_distinct_names(names(frame)[names(frame) %in% wanted])
}

# The names that a table prints for its rows, or NULL if those are their positions.
printed_rows <- function(table) {
  labels <- if (is.data.frame(table)) attr(table, "row.names") else rownames(table)
  if (!identical(labels, seq_len(NROW(table)))) labels
}

# Numbers that only another package can read, as the numbers that they stand for.
plain_column <- function(values) {
  if (!is.object(values)) {
    return(values)
  }
  if (inherits(values, "integer64")) {
    need_package("bit64", "Reading an <integer64> column")
    return(as.double(values))
  }
  if (!inherits(values, "haven_labelled")) {
    return(values)
  }
  plain <- as.vector(unclass(values))
  range <- attr(values, "na_range")
  declared <- if (!is.null(range)) which(plain >= range[1] & plain <= range[2])
  replace(plain, c(which(plain %in% attr(values, "na_values")), declared), NA)
}

# In a formula, a column's name is a symbol, which R keeps in the native encoding.
plain_columns <- function(columns) {
  kept <- attributes(columns)
  kept$names <- enc2native(names(columns) %||% character())
  `attributes<-`(lapply(columns, plain_column), kept)
}

# A copy that data.table cannot reorder in place.
own_copy <- function(frame) {
  frame <- rlang::duplicate(frame)
  if (inherits(frame, "data.table")) new_table(as.list(frame)) else frame
}

rows_of <- function(values, rows) {
  if (length(dim(values)) == 2) values[rows, , drop = FALSE] else values[rows]
}

# But for rounding, names and the order of a factor's levels.
same_values <- function(a, b) {
  numeric <- !is.factor(a) && !is.factor(b) && is.numeric(unclass(a)) && is.numeric(unclass(b))
  if (length(a) != length(b) || !numeric) {
    return(identical(trimws(as.character(a)), trimws(as.character(b))))
  }
  a <- as.double(a)
  b <- as.double(b)
  size <- diff(range(a, b, if (!any(is.finite(a))) 0, finite = TRUE))
  near <- a == b | abs(a - b) <= 1e-9 * size + 1e-14 * abs(a)
  all(is.na(a) == is.na(b)) && all(near, na.rm = TRUE)
}
