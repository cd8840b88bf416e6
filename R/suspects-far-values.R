# Values that are absurd beside the rest of their column, such as -999 typed for "missing". A few of
# them hide each other from z, and one in an input gets an interval wide enough for anything.

missing_codes <- c(-99, outer(c(999, 9999, 99999, 999999, 999.9, 999.99, 9999.9), c(-1, 1)))

is_missing_code <- function(values) values %in% missing_codes

# Outwards from the middle rows, the first value that leaps `leap` times the range so far is far,
# and so is all beyond it. A missing-value code need only leap once that range.
are_far <- function(values, leap) {
  distinct <- sort(unique(values))
  coded <- is_missing_code(distinct)
  centre <- stats::median(distinct[!coded])
  if (sum(!coded) < 2) {
    return(logical(length(values)))
  }
  # The middle half of the distinct values, and at least three, are never far.
  turn <- order(coded, abs(distinct - centre))
  inner <- seq_len(min(sum(!coded), max(3, length(distinct) %/% 2)))
  inside <- range(distinct[turn[inner]])
  # So is all that follows in steps of less than their range.
  reach <- cummax(distinct[turn]) - cummin(distinct[turn])
  leaps <- which(c(0, diff(reach)) > diff(inside) & seq_along(turn) > length(inner))
  inner <- seq_len(c(leaps - 1, length(turn))[1])
  inside <- range(distinct[turn[inner]])
  for (i in turn[-inner]) {
    gap <- max(inside[1] - distinct[i], distinct[i] - inside[2])
    # A skewed positive column leaps that much in its ordinary course.
    skewed <- inside[1] >= 0 && distinct[i] > 0 && distinct[i] / inside[2] < (inside[2] / centre)^2
    if (gap <= diff(inside) || (!coded[i] && (gap <= leap * diff(inside) || skewed))) {
      inside <- c(min(inside[1], distinct[i]), max(inside[2], distinct[i]))
    }
  }
  far <- values < inside[1] | values > inside[2]
  # One value that stands for "missing" may fill any share of the rows.
  far & (mean(far) <= most_suspect_share || length(unique(values[far])) == 1)
}

# The `row` of each far value of one series, whether it is the `response`, and a `note` on it.
far_values <- function(data, s, leap = far_leap$input) {
  rows <- measured_rows(data, s)
  columns <- c(decoded_inputs(data, s), setNames(list(data$y[, s]), series_names(data)[s]))
  response <- seq_along(columns) == length(columns)
  stack_tables(lapply(which(!vapply(columns, is.factor, NA)), function(j) {
    values <- columns[[j]][rows]
    far <- which(are_far(as.double(values), if (response[j]) leap else far_leap$input))
    shown <- as.character(signif(as.double(values[far]), 7))
    shown <- if (is.object(values)) format(values[far]) else shown
    where <- lapply(split(row_names(data, rows[far]), shown), unique)
    where <- vapply(where, rows_phrase, "")[shown]
    note <- paste(ticked(names(columns)[j]), "=", shown, "in", where, "is far from the others.")
    list(
      row = rows[far],
      response = response[j],
      coded = is_missing_code(as.double(values[far])) | shown %in% shown[duplicated(shown)],
      note = note[seq_along(far)]
    )
  }))
}

# A value that may stand for "missing" is named as soon as it is fitted. Only a column's least or
# greatest value can be one, and that is quick to check.
warn_of_codes <- function(data) {
  numeric <- !is_factor(data)
  columns <- cbind(data$x[[1]][, numeric, drop = FALSE], data$y)
  ends <- ask_core(core_extremes, columns)
  coded <- is_missing_code(ends$value) & ends$leap > 1
  for (k in which(coded | ends$count > 1 & ends$leap > far_leap$input)) {
    j <- (k + 1) %/% 2
    name <- c(names(data$types)[numeric], series_names(data))[j]
    warn(
      paste("Column", ticked(name), "has", format(ends$value[k]), "in "),
      rows_phrase(row_names(data, which(columns[, j] == ends$value[k]))),
      ", far from all its other values. If that stands for a missing value, set it to NA."
    )
  }
}
