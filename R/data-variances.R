# The values of `noise_var`, checked and matched to the outputs.

# An n x outputs matrix.
noise_matrix <- function(noise, n, outputs, units = NULL) {
  if (is.null(noise)) {
    return(NULL)
  }
  columns <- variance_columns(noise, outputs)
  if (any(lengths(columns) != 1) || (length(columns) > 1 && !is.null(dim(noise)))) {
    check_column_lengths(columns, n)
  } else if (anyNA(columns) && n > 1) {
    wrong_argument("noise_var", "a variance", noise)
  }
  at <- noise_columns(noise, outputs)
  if (is.unsorted(at) && !identical(names(columns)[at], outputs)) {
    pairs <- paste(ticked(names(columns)[at]), "is for", ticked(outputs))
    inform("Of `noise_var`, ", listing(pairs), ".")
  }
  noise_in_units(columns[at], names(columns)[at], units, n)
}

noise_in_units <- function(columns, names, units, n = length(columns[[1]])) {
  columns <- Map(check_variances, columns, names, units %||% list(NULL))
  unname(bind_columns(lapply(columns, rep_len, n)))
}

# A vector that is named for the outputs has one variance for each.
variance_columns <- function(noise, outputs) {
  by_output <- length(outputs) > 1 && is.null(dim(noise)) && setequal(names(noise), outputs)
  if (by_output) as.list(noise) else split_columns(noise, "noise_var")
}

# For each output, its column of the variances: by name, or by the part in which their names differ
# (var_b and var_a for b and a), or else by position.
noise_columns <- function(noise, outputs) {
  given <- names(variance_columns(noise, outputs))
  if (length(given) == 1) {
    return(setNames(rep(1L, length(outputs)), outputs))
  }
  if (length(given) != length(outputs)) {
    fail(
      paste0(
        "`noise_var` has ",
        count_of(length(given), "column"),
        " for ",
        count_of(length(outputs), "output"),
        "."
      ),
      "Give one column for all outputs, or one for each."
    )
  }
  for (at in list(match(outputs, given), match(differing_part(outputs), differing_part(given)))) {
    if (!anyNA(at) && !anyDuplicated(at)) {
      return(setNames(at, outputs))
    }
  }
  if (any(match(given, outputs) != seq_along(given), na.rm = TRUE)) {
    fail(
      paste0("`noise_var` has the columns ", listing(ticked(given)), "."),
      paste0("Name them for the outputs: ", listing(ticked(outputs)), ".")
    )
  }
  setNames(seq_along(outputs), outputs)
}

# Each name without the start and the end that they all share.
differing_part <- function(names) {
  letters <- strsplit(readable(names), "")
  for (end in 1:2) {
    while (all(lengths(letters) > 0) && length(unique(pluck(letters, 1))) == 1) {
      letters <- lapply(letters, `[`, -1)
    }
    letters <- lapply(letters, rev)
  }
  vapply(letters, paste, "", collapse = "")
}

# `units` are the response's.
check_variances <- function(values, name, units) {
  if (is.logical(values) && !all(is.na(values))) {
    wrong_argument(name, "variances", values)
  }
  squared <- if (!is.null(units) && inherits(values, "units")) units(units::as_units(units)^2)
  values <- numeric_column(values, name, squared)
  row <- which(values < 0)[1]
  if (!is.na(row)) {
    cell_error(
      name,
      row,
      format(values[row]),
      ", and a variance cannot be negative",
      "Give the square of the standard deviation."
    )
  }
  values
}
