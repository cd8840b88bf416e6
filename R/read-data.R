# The ways of giving data, to the numeric problem of data.R.

# (x, y) and (formula, data), named or not, as a list of two. A piped data frame may come first.
data_arguments <- function(x, y, formula, data) {
  given <- Filter(Negate(is.null), list(formula, x, y, data))
  if (length(given) == 0 || length(given) > 2) {
    fail("Give a formula and a data frame, or x and y.")
  }
  if (length(given) == 2 && inherits(given[[2]], "formula")) {
    given <- rev(given)
  }
  if (is_string(given[[1]]) && grepl("~", given[[1]], fixed = TRUE)) {
    wrong_argument("formula", "a formula", given[[1]], "Remove the quotes, or use as.formula().")
  }
  c(given, list(NULL))
}

read_data <- function(x, y, noise_quosure) {
  if (!inherits(x, "formula")) {
    return(data_from_arrays(x, y, find_noise(noise_quosure, x, "x")))
  }
  frame <- if (is.null(y)) frame_from_environment(x) else as_frame(y, "data")
  noise <- find_noise(noise_quosure, frame)
  if (nrow(frame) == 0) {
    fail("`data` has no rows.")
  }
  table <- read_formula(x, frame, noise)
  data <- data_from_columns(table$inputs, table$outputs, noise, table$trusted, table$formula)
  c(data, table[c("terms", "formula", "frame")])
}

data_from_arrays <- function(x, y, noise) {
  if (is.null(y)) {
    fail("`y` is missing.", "Call it with a formula and data, or with x and y.")
  }
  if (!is.atomic(x) && !is.data.frame(x)) {
    wrong_argument("x", "a formula, matrix or data frame", x)
  }
  if (!is.atomic(y) && !is.data.frame(y)) {
    wrong_argument("y", "a vector, matrix or data frame", y)
  }
  if (length(dim(x)) > 2) {
    return(data_from_batches(x, y, noise))
  }
  inputs <- split_columns(x, "x")
  if (is.data.frame(x)) {
    inputs <- columns_for_dot(new_table(inputs), NULL, noise)
  }
  data <- data_from_columns(as.list(inputs), split_columns(y, "y"), noise)
  c(data, list(named = !is.null(colnames(x))))
}

data_from_columns <- function(inputs, outputs, noise, trusted = NULL, formula = NULL) {
  if (length(inputs) == 0) {
    fail("There are no input columns.")
  }
  if (length(outputs) == 0) {
    fail("There is no response column.")
  }
  n <- NROW(inputs[[1]])
  if (n == 0) {
    fail("The data have no rows.")
  }
  check_column_lengths(c(inputs, outputs), n)
  check_distinct_names(names(inputs))
  check_distinct_names(names(outputs))
  y <- bind_columns(Map(numeric_column, outputs, names(outputs)))
  check_row_limit(sum(rowSums(!is.na(y)) > 0))
  types <- Map(learn_column, inputs, names(inputs), names(inputs) %in% trusted)
  x <- encode_inputs(inputs, types)
  for (name in names(types)) {
    check_not_an_id(x[, name], types[[name]], name, formula)
  }
  new_data(list(x), y, noise_matrix(noise, n, ncol(y)), types, names(outputs))
}

check_not_an_id <- function(codes, type, name, formula) {
  if (type$kind != "factor" || length(type$levels) < max(3, sum(!is.na(codes)))) {
    return(invisible())
  }
  fix <- "Leave the column out."
  if (!is.null(formula)) {
    formula[[3]] <- call(
      "-",
      formula[[3]],
      str2lang(if (make.names(name) == name) name else ticked(gsub("([`\\\\])", "\\\\\\1", name)))
    )
    fix <- paste0("Leave it out with ", deparse1(formula))
  }
  fail(
    paste0(
      "Column ",
      ticked(name),
      " has different text in every row, so it says nothing about a new row."
    ),
    fix
  )
}
