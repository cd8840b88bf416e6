# The inputs as a space, a map and a clock.

map_names <- list(
  c("x", "y"),
  c("lon", "lat"),
  c("long", "lat"),
  c("longitude", "latitude"),
  c("east", "north"),
  c("easting", "northing")
)

plain_names <- function(data) tolower(readable(names(data$types) %||% character()))

# The two inputs whose names say that they are coordinates, or NULL.
map_inputs <- function(data) {
  names <- replace(plain_names(data), is_factor(data), "")
  Find(Negate(anyNA), lapply(map_names, match, names))
}

clock_names <- "^(t|time|times|date|day|week|month|year|hour|run|order|iteration|step|batch)s?$"

is_clock <- function(data) {
  gather(data$types, "kind", "") %in% c("Date", "POSIXt") | grepl(clock_names, plain_names(data))
}

# What each input is divided by in a distance: its range, which a map's two share.
input_scales <- function(data, s) {
  x <- series_inputs(data, s)[measured_rows(data, s), , drop = FALSE]
  scales <- vapply(seq_len(ncol(x)), function(j) max(x[, j]) - min(x[, j]), 1)
  map <- map_inputs(data)
  scales[map] <- max(scales[map], 0)
  replace(scales, is_factor(data) | scales == 0, 1)
}

scaled <- function(x, scales) x / rep(scales, each = nrow(x))

scaled_rows <- function(data, s) {
  rows <- series_data(data, s)
  list(x = scaled(rows$x, input_scales(data, s)), factor = rows$factor, y = rows$y)
}

some_rows <- function(rows, kept) {
  list(x = rows$x[kept, , drop = FALSE], factor = rows$factor, y = rows$y[kept])
}

# Where rows stand in the user's table, if that can be the order of the runs. It cannot be when
# they are sorted by a response, and says nothing new when they are sorted by an input.
run_order <- function(data, s, rows) {
  sorted <- sort(rows)
  slopes <- function(values) {
    sign(values[sorted[-1], , drop = FALSE] - values[sorted[-length(rows)], , drop = FALSE])
  }
  y <- slopes(data$y)
  x <- slopes(series_inputs(data, s))
  by_response <- abs(colSums(y, na.rm = TRUE)) > 0.6 * colSums(abs(y), na.rm = TRUE)
  by_input <- abs(colSums(x)) > 0.9 * nrow(x)
  if (!any(by_response, by_input)) data$rows[rows]
}

# The inputs in which errors are looked at jointly: a map's, or else all of a few.
pattern_space <- function(data, s) {
  x <- series_inputs(data, s)
  numeric <- which(!is_factor(data) & colSums(x != rep(x[1, ], each = nrow(x))) > 0)
  map_inputs(data) %||% if (length(numeric) %in% 2:4) numeric
}
