# Labels that users give their rows: groups, strata and folds.

# One label for each row of the user's data (or each kept row), or the name of a column.
row_labels <- function(labels, data, name) {
  if (is.null(labels)) {
    return(NULL)
  }
  if (is_string(labels)) {
    columns <- data$frame %||% given_frame(data)
    if (!labels %in% names(columns)) {
      fail(
        paste0("The model has no column ", ticked(labels), " to use as `", name, "`."),
        "Pass the column itself, with a label for each row."
      )
    }
    labels <- columns[[labels]]
  } else {
    check_own_order(data)
  }
  if (is.data.frame(labels) && ncol(labels) == 1) {
    labels <- labels[[1]]
  }
  if (inherits(labels, "integer64")) {
    labels <- as.character(labels)
  }
  labels <- plain_column(labels)
  if (!is.atomic(labels)) {
    wrong_argument(name, "a vector with a label for each row", labels)
  }
  if (length(labels) != length(data$rows) || length(labels) == data$n_given) {
    check_column_lengths(setNames(list(as.vector(labels)), name), data$n_given)
    labels <- labels[data$rows]
  }
  if (is_text(labels)) {
    labels <- tidy_labels(labels, data, name)
  }
  row <- row_names(data, which(is.na(labels)))[1]
  if (!is.na(row)) {
    cell_error(name, row, "a missing label", "", "Give every row a label.")
  }
  labels
}

tidy_labels <- function(labels, data, name) {
  text <- replace(rep(NA, data$n_given), data$rows, as.character(labels))
  text <- naming_rows(data$labels, tidy_text(text, name))
  if (!is.factor(labels)) {
    naming_rows(data$labels, check_letter_case(unique(text[!is.na(text)]), text, name))
  }
  text[data$rows]
}

# The value of an argument, which may also be a bare column of the model's data.
label_argument <- function(quosure, data, name) {
  if (rlang::quo_is_null(quosure)) {
    return(NULL)
  }
  outside <- function(variable) {
    value <- get0(variable, rlang::quo_get_env(quosure), ifnotfound = identity)
    !is.function(value)
  }
  columns <- as.list(data$frame %||% given_frame(data))
  used <- intersect(names(columns), all.vars(quosure))
  hidden <- used[vapply(used, outside, NA)]
  for (variable in hidden) {
    if (!identical(get(variable, rlang::quo_get_env(quosure)), columns[[variable]])) {
      inform("`", name, "` uses your variable ", ticked(variable), ", not the column of that name.")
    }
  }
  evaluate_argument(quosure, name, columns[setdiff(used, hidden)])
}
