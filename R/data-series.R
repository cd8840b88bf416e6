# A series is one output of one batch element. Each has a fit of its own.

series_names <- function(data) {
  if (length(data$batch) == 0) {
    return(readable(data$outputs))
  }
  index <- apply(arrayInd(seq_along(data$x), data$batch), 1, paste, collapse = ",")
  paste0(rep(data$outputs, each = length(index)), "[", index, "]")
}

series_batch <- function(data, s) (s - 1) %% length(data$x) + 1

series_output <- function(data, s) (s - 1) %/% length(data$x) + 1

series_family <- function(data, s) data$family[series_output(data, s)] %||% "gaussian"

is_whole <- function(data, s) series_family(data, s) != "gaussian"

is_pass_fail <- function(data, s) series_family(data, s) == "binary"

# The first trial of each of the user's rows: all the rows, unless they were counts of trials.
first_trials <- function(data) which(!duplicated(data$rows))

has_trials <- function(data) !is.null(data$trials) && anyDuplicated(data$rows) > 0

series_inputs <- function(data, s) data$x[[series_batch(data, s)]]

measured_rows <- function(data, s) which(!is.na(data$y[, s]))

measured_inputs <- function(data, s) series_inputs(data, s)[measured_rows(data, s), , drop = FALSE]

# For each series, the first that has the same rows.
first_with_rows <- function(data) {
  gaps <- function(s) c(series_batch(data, s), which(is.na(data$y[, s])))
  kinds <- lapply(seq_len(ncol(data$y)), gaps)
  match(kinds, kinds)
}

has_links <- function(data) !is.null(data$chain %||% data$curve)

is_factor <- function(data) vapply(data$types, .subset2, "", "kind") == "factor"

# One series as the core takes it.
series_data <- function(data, s) {
  list(
    x = series_inputs(data, s),
    factor = is_factor(data),
    y = data$y[, s],
    noise = if (!is_whole(data, s)) data$noise[, s],
    low = data$low[, s],
    high = data$high[, s],
    whole = is_whole(data, s),
    stacked = !is.null(data$long),
    batch = if (has_trials(data)) as.double(data$rows)
  )
}

# The inputs of one series, with factors and dates as such.
decoded_inputs <- function(data, s) {
  x <- series_inputs(data, s)
  Map(function(type, j) decoded(x[, j], type), data$types, seq_along(data$types))
}

decoded <- function(codes, type) {
  switch(
    type$kind,
    ordered = ,
    factor = factor(codes, seq_along(type$levels), type$levels),
    Date = .Date(codes),
    POSIXt = .POSIXct(codes, "UTC"),
    codes
  )
}

# One value as it is, or several named by output.
by_output <- function(data, values) {
  if (length(values) == 1) values[[1]] else setNames(values, series_names(data))
}

# A named vector for one output, and a matrix for several.
by_column <- function(data, columns, names) {
  out <- matrix(unlist(columns), ncol = length(columns), dimnames = list(names, series_names(data)))
  if (ncol(out) == 1) setNames(out[, 1], names) else out
}

# Joins the named lists f(s), with the suffix _<output> when there are several.
side_by_side <- function(data, f) {
  names <- series_names(data)
  do.call(
    c,
    lapply(seq_along(names), function(s) {
      columns <- f(s)
      if (length(names) > 1) {
        names(columns) <- sprintf("%s_%s", names(columns), names[s])
      }
      columns
    })
  )
}

data_phrase <- function(data) {
  paste0(
    count_of(length(first_trials(data)), "row"),
    if (!is.null(data$trials)) paste0(" of ", count_of(length(data$rows), "trial")),
    if (length(data$types) > 0) paste0(", ", count_of(length(data$types), "input")),
    if (length(data$outputs) > 1) paste0(", ", count_of(length(data$outputs), "output")),
    if (length(data$batch) > 0) paste0(", in a batch of ", shape_text(data$batch))
  )
}

# Some of the kept rows, as the user's own table prints them.
row_names <- function(data, rows) (data$labels %||% seq_len(data$n_given))[data$rows[rows]]

is_varying <- function(x) colSums(x != rep(x[1, ], each = nrow(x))) > 0

varying_columns <- function(x) sum(is_varying(x))

varying_inputs <- function(data, s) {
  varying_columns(measured_inputs(data, s))
}

check_input_names <- function(inputs, data) {
  if (!is.null(inputs) && !is.character(inputs)) {
    wrong_argument("inputs", "names of inputs", inputs)
  }
  check_names(inputs, names(data$types), "input")
}

# The series that these `outputs` name or number; NULL means all.
chosen_series <- function(data, outputs, name = "outputs") {
  names <- series_names(data)
  if (is.null(outputs)) {
    return(seq_along(names))
  }
  if (is.numeric(outputs) && length(outputs) > 0) {
    return(unique(vapply(outputs, check_count, 1L, 1, length(names), name)))
  }
  if (!is.character(outputs) || length(outputs) == 0) {
    wrong_argument(name, "names of outputs", outputs)
  }
  check_names(outputs, names, "output")
  match(outputs, names)
}

# For each input, the columns of the user's table that it was made from.
input_variables <- function(data) {
  labels <- names(data$terms) %||% character()
  lapply(names(data$types), function(name) {
    term <- c(which(labels == name), which(startsWith(name, labels)))[1]
    if (is.na(term)) name else all.vars(data$terms[[term]])
  })
}

term_variables <- function(terms) all.vars(as.expression(terms))

needed_columns <- function(data) {
  if (is.null(data$terms)) names(data$types) else term_variables(data$terms)
}
