# Labels that users give their rows: groups, strata and folds.

# One label for each row of the user's data (or each kept row), or the name of a column.
row_labels <- function(labels, data, name) {
  if (is.null(labels)) {
    return(NULL)
  }
  if (is_string(labels)) {
    if (!labels %in% names(data$frame)) {
      fail(
        paste0("The model has no column ", ticked(labels), " to use as `", name, "`."),
        "Pass the column itself, with a label for each row."
      )
    }
    labels <- data$frame[[labels]]
  }
  if (is.data.frame(labels) && ncol(labels) == 1) {
    labels <- labels[[1]]
  }
  if (!is.atomic(labels)) {
    wrong_argument(name, "a vector with a label for each row", labels)
  }
  if (length(labels) != length(data$rows) || length(labels) == data$n_given) {
    check_column_lengths(setNames(list(as.vector(labels)), name), data$n_given)
    labels <- labels[data$rows]
  }
  if (is.character(labels) || is.factor(labels)) {
    labels <- tidy_labels(labels, data, name)
  }
  row <- data$rows[is.na(labels)][1]
  if (!is.na(row)) {
    cell_error(name, row, "a missing label", "", "Give every row a label.")
  }
  labels
}

tidy_labels <- function(labels, data, name) {
  text <- replace(rep(NA, data$n_given), data$rows, as.character(labels))
  learn_levels(text, name, trusted = TRUE)
  tidy_text(text, name)[data$rows]
}

wrong_rows <- function(n, data) {
  fail(
    paste0(
      "The folds are for ",
      count_of(n, "row"),
      ", and the model's data have ",
      data$n_given,
      "."
    ),
    "Make the folds from the data that the model was given."
  )
}
