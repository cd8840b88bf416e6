# Users' data to the numeric problem that every model holds:
#   x        a list of n x d matrices, one for each batch element
#   y, noise n x series matrices; a series is one output of one batch element, batch first
#   rows     where each row is in the user's data, which have `n_given` rows
#   batch    the leading dimensions, often none
#   types    for each input, how it was encoded
#   outputs  the outputs' names
#   terms, formula, frame   from read_formula(), or NULL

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

bind_columns <- function(columns) {
  values <- unlist(columns, use.names = FALSE)
  dim(values) <- c(length(columns[[1]]), length(columns))
  dimnames(values) <- list(NULL, names(columns))
  values
}

encode_inputs <- function(columns, types) {
  bind_columns(Map(encode_column, columns, types, names(types)))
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

# A row counts for a series when its inputs, response and noise are all there.
new_data <- function(x, y, noise, types, outputs, batch = integer()) {
  n <- nrow(y)
  data <- list(
    x = x,
    y = unname(y),
    noise = noise,
    rows = seq_len(n),
    n_given = n,
    batch = batch,
    types = types,
    outputs = outputs
  )
  if (!anyNA(y) && !anyNA(noise) && !anyNA(x, recursive = TRUE)) {
    return(data)
  }
  absent <- is.na(data$y) | as.vector(vapply(x, function(m) is.na(rowSums(m)), logical(n)))
  if (!is.null(noise)) {
    absent <- absent | is.na(noise)
  }
  report_missing(data, absent)
  data$y[absent] <- NA
  data$x <- lapply(x, fill_missing)
  keep_rows(data, which(rowSums(!absent) > 0))
}

# Only rows that no series uses have gaps; any finite value will do there.
fill_missing <- function(x) {
  x[is.na(x)] <- 0
  x
}

report_missing <- function(data, absent) {
  gaps <- c(
    names(data$types)[Reduce(`|`, lapply(data$x, function(x) colSums(is.na(x)) > 0))],
    series_names(data)[colSums(is.na(data$y)) > 0],
    if (anyNA(data$noise)) "noise_var"
  )
  where <- paste("missing values in", listing(ticked(gaps)))
  if (any(colSums(!absent) == 0)) {
    fail(paste0("No complete row is left: there are ", where, "."), "Leave out the empty columns.")
  }
  count <- rowSums(absent)
  whole <- which(count == ncol(absent))
  part <- which(count > 0 & count < ncol(absent))
  inform(
    "There are ",
    where,
    ".",
    if (length(whole) > 0) paste0(" Dropped ", rows_phrase(whole), "."),
    if (length(part) > 0) paste0(" Kept ", rows_phrase(part), " for the other outputs.")
  )
}

keep_rows <- function(data, keep) {
  data$x <- lapply(data$x, function(x) x[keep, , drop = FALSE])
  data$y <- data$y[keep, , drop = FALSE]
  data["noise"] <- list(data$noise[keep, , drop = FALSE])
  data$rows <- data$rows[keep]
  data
}

series_names <- function(data) {
  if (length(data$batch) == 0) {
    return(data$outputs)
  }
  index <- apply(arrayInd(seq_along(data$x), data$batch), 1, paste, collapse = ",")
  paste0(rep(data$outputs, each = length(index)), "[", index, "]")
}

series_batch <- function(data, s) (s - 1) %% length(data$x) + 1

is_factor <- function(data) vapply(data$types, function(type) type$kind == "factor", NA)

# The inputs of one series, with factors and dates as such.
decoded_inputs <- function(data, s) {
  x <- data$x[[series_batch(data, s)]]
  Map(
    function(type, j) {
      switch(
        type$kind,
        factor = factor(x[, j], seq_along(type$levels), type$levels),
        Date = .Date(x[, j]),
        POSIXt = .POSIXct(x[, j], "UTC"),
        x[, j]
      )
    },
    data$types,
    seq_along(data$types)
  )
}

# One series as the core takes it.
series_task <- function(data, s, log = FALSE) {
  y <- data$y[, s]
  noise <- data$noise[, s]
  if (log && !is.null(noise)) {
    noise <- noise / y^2
  }
  list(
    x = data$x[[series_batch(data, s)]],
    factor = is_factor(data),
    y = if (log) log(y) else y,
    noise = noise
  )
}

# What a model needs of each response, beyond its being numbers.
check_responses <- function(data, log) {
  names <- series_names(data)
  for (s in seq_along(names)) {
    y <- data$y[, s]
    row <- if (log) which(y <= 0)[1] else NA
    if (!is.na(row)) {
      fix <- "Use outcome_transform = \"standardize\", or correct the value."
      cell_error(names[s], data$rows[row], format(y[row]), ", which has no logarithm", fix)
    }
    check_spread(y[!is.na(y)], names[s])
  }
}

check_spread <- function(y, name) {
  if (length(y) < 2) {
    fail(paste0(ticked(name), " has one usable row, and a model needs at least two."))
  }
  spread <- max(y) - min(y)
  if (spread <= 16 * .Machine$double.eps * abs(y[1])) {
    fail(paste0(
      "The response ",
      ticked(name),
      " is constant (",
      format(y[1]),
      "), so there is nothing to model."
    ))
  }
  if (spread < smallest_spread) {
    fail(
      paste0("The response ", ticked(name), " varies by less than 1e-100."),
      "Use smaller units."
    )
  }
}
