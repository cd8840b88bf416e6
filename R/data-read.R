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

read_data <- function(x, y, noise_quosure, trend = NULL) {
  if (!inherits(x, "formula")) {
    x <- without_geometry(x)
    return(with_points(data_from_arrays(x, y, find_noise(noise_quosure, x, "x")), x))
  }
  frame <- plain_columns(if (is.null(y)) frame_from_environment(x) else as_frame(y, "data"))
  noise <- find_noise(noise_quosure, frame)
  if (nrow(frame) == 0) {
    fail("`data` has no rows.")
  }
  table <- read_formula(geometry_formula(x, y, frame), frame, noise, trend)
  data <- data_from_columns(table, noise, printed_rows(frame))
  data$trend_only <- table$trend_only
  with_points(c(data, table[c("terms", "formula", "frame")]), frame)
}

# `noise` is from find_noise().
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
    return(data_from_batches(x, y, noise$values))
  }
  inputs <- split_columns(x, "x")
  if (is.data.frame(x)) {
    inputs <- columns_for_dot(new_table(inputs), NULL, noise)
  }
  table <- list(inputs = as.list(inputs), outputs = split_responses(y, "y"))
  table$swept <- names(inputs)
  data <- data_from_columns(table, noise, printed_rows(x))
  dropped <- setdiff(seq_len(data$n_given), data$rows)
  data$dropped <- if (length(dropped) > 0) lapply(table$inputs, rows_of, dropped)
  c(data, list(named = !is.null(colnames(x))))
}

# `table` is as read_formula() returns it.
data_from_columns <- function(table, noise, labels) {
  inputs <- table$inputs
  outputs <- table$outputs
  check_input_limit(length(inputs))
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
  units <- lapply(unname(outputs), units_of)
  naming_rows(labels, {
    responses <- read_responses(outputs)
    types <- Map(learn_column, inputs, names(inputs), names(inputs) %in% table$trusted)
    x <- encode_inputs(inputs, types)
    variances <- noise_matrix(noise$values, n, names(outputs), units)
  })
  y <- responses$y
  if (anyNA(x)) {
    types <- mark_not_applicable(types, x, rowSums(!is.na(y)) > 0)
    x <- fill_not_applicable(x, types)
  }
  text <- vapply(inputs, is.character, NA) & names(inputs) %in% table$swept & length(inputs) > 1
  for (name in names(inputs)[text]) {
    check_not_an_id(x[, name], types[[name]], name, table$formula)
  }
  check_swept_response(x, y, table$swept)
  data <- new_data(list(x), y, variances, types, names(outputs), labels = labels, more = responses)
  warn_of_codes(data)
  data$output_units <- if (any(lengths(units) > 0)) units
  term <- if (!is.null(noise$term)) noise$term()
  if (!is.null(term)) {
    data$noise_term <- c(term, list(column = noise_columns(noise$values, names(outputs))))
  }
  data
}

# An input that nobody named may be the response, or its logarithm. With one input of another name,
# y = x is an ordinary straight line.
check_swept_response <- function(x, y, swept) {
  swept <- swept[swept %in% colnames(if (ncol(x) > 1) x else y)]
  rows <- max.col(t(!is.na(y)), "first")
  first <- abs(x[rows, swept, drop = FALSE])
  for (f in list(identity, log, log10, sqrt)) {
    alike <- which(abs(f(first)) == abs(y[cbind(rows, seq_along(rows))]), arr.ind = TRUE)
    for (k in seq_len(nrow(alike))) {
      name <- swept[alike[k, 2]]
      own <- y[, alike[k, 1]]
      copy <- same_values(suppressWarnings(f(x[, name])), own)
      if (copy && length(unique(own)) > 1) response_is_input(name)
    }
  }
}

# Text that nobody named, and that differs in every row.
check_not_an_id <- function(codes, type, name, formula) {
  if (length(type$levels) < max(3, sum(!is.na(codes)))) {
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
    c(fix, "If each level was run once, make it a factor, or name it in the formula.")
  )
}

# `frame` is from without_geometry().
with_points <- function(data, frame) {
  data$crs <- attr(frame, "crs")
  place <- attr(frame, "place")
  if (is.null(place)) {
    return(data)
  }
  if (!all(place$columns %in% names(data$types)) && all(c("X", "Y") %in% names(frame))) {
    place$columns <- unname(coordinate_twins(frame))
  }
  # The model's frame carries them too, for when it is fitted again.
  if (!is.null(data$frame)) {
    attributes(data$frame)[c("crs", "place")] <- list(data$crs, place)
  }
  set_place(data, place$columns, place$globe)
}
