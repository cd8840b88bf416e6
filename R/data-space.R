# The inputs as a space, a map and a clock.

is_clock <- function(data) gather(data$types, "kind", "") %in% c("Date", "POSIXt")

# The space in which folds measure distances. `map` takes rows of inputs there, by dividing each by
# its range; a place's coordinates share one. On a globe, they become east and north, with a last
# column for up. `scales` are those ranges.
input_space <- function(data, s) {
  place <- place_inputs(data)
  x <- measured_inputs(data, s)
  flatten <- identity
  if (is_on_globe(data)) {
    local <- local_axes(x[, place[1]], x[, place[2]])
    place <- c(place, ncol(x) + 1)
    flatten <- function(x) `[<-`(cbind(x, 0), , place, local(x[, place[1:2], drop = FALSE]))
    x <- flatten(x)
  }
  scales <- vapply(seq_len(ncol(x)), function(j) max(x[, j]) - min(x[, j]), 1)
  scales[place] <- max(scales[place], 0)
  factor <- c(is_factor(data), if (is_on_globe(data)) FALSE)
  scales[factor | scales == 0] <- 1
  list(map = function(x) flatten(x) / rep(scales, each = nrow(x)), factor = factor, scales = scales)
}

scaled_rows <- function(data, s, space = input_space(data, s)) {
  list(x = space$map(series_inputs(data, s)), factor = space$factor, y = data$y[, s])
}

some_rows <- function(rows, kept) {
  list(x = rows$x[kept, , drop = FALSE], factor = rows$factor, y = rows$y[kept])
}

# Where rows stand in the user's table, if that can be the order of the runs. It cannot be when
# they are sorted by a response, overall or within each setting. It says nothing new when they are
# sorted by an input.
run_order <- function(data, s, rows) {
  sorted <- sort(rows)
  slopes <- function(values) {
    sign(values[sorted[-1], , drop = FALSE] - values[sorted[-length(rows)], , drop = FALSE])
  }
  y <- slopes(data$y)
  x <- slopes(series_inputs(data, s))
  is_sorted <- function(y, least) {
    abs(colSums(y, na.rm = TRUE)) > pmax(least, 0.6 * colSums(abs(y), na.rm = TRUE))
  }
  by_response <- c(is_sorted(y, 0), is_sorted(y[rowSums(x != 0) == 0, , drop = FALSE], 6))
  by_input <- abs(colSums(x)) > 0.9 * nrow(x)
  if (!any(by_response, by_input)) data$rows[rows]
}

# An order of the inputs that follows from their values, so that neither their names nor their
# positions can break a tie.
canonical_inputs <- function(data, s) {
  x <- utils::head(series_inputs(data, s), 100)
  factor <- is_factor(data)
  key <- function(j) sum((if (factor[j]) as_ids(x[, j]) else rank(x[, j])) * sqrt(seq_len(nrow(x))))
  order(vapply(seq_len(ncol(x)), key, 1))
}

# The inputs in which errors are looked at jointly: a map's, or else all of a few.
pattern_space <- function(data, s) {
  numeric <- which(!is_factor(data) & is_varying(series_inputs(data, s)))
  place_inputs(data) %||% if (length(numeric) %in% 2:4) numeric
}

# Names the inputs in which rows `x` pass those of series `s` by over a tenth of their range.
beyond_note <- function(data, s, x, subject) {
  seen <- measured_inputs(data, s)
  is_beyond <- function(j) {
    ends <- range(seen[, j])
    any(abs(x[, j] - mean(ends)) > 0.6 * diff(ends))
  }
  beyond <- Filter(is_beyond, which(!is_factor(data)))
  if (length(beyond) > 0) {
    names <- listing(ticked(readable(names(data$types)[beyond])))
    paste0(subject, " goes beyond the data's range of ", names, ".")
  }
}
