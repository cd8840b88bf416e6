# Two inputs that are the coordinates of a place: sf points, or those of sphere() in a kernel. The
# kernel, the trend, folds, targets and maps all read `data$place`:
#   columns  their names, east first
#   globe    whether they are degrees of longitude and latitude
#   west     if so, where the longitudes start: they lie in [west, west + 360)

set_place <- function(data, columns, globe) {
  if (!all(columns %in% kernel_inputs(data)) || any(is_factor(data)[columns])) {
    return(data)
  }
  data$place <- list(columns = columns, globe = globe)
  if (!globe) {
    return(data)
  }
  longitudes <- unlist(lapply(data$x, function(x) x[, columns[1]]))
  data$place$west <- western_edge(longitudes)
  if (identical(wrap_longitudes(longitudes, data$place$west), longitudes)) {
    return(data)
  }
  data$x <- lapply(data$x, wrap_place, data$place)
  if (!is.null(data$terms)) {
    data$frame <- wrap_place(data$frame, data$place)
    data$x <- list(fill_missing(frame_inputs(data, data$frame))[data$rows, , drop = FALSE])
  }
  data
}

# The middle of the widest gap, so that a region across the date line is in one piece.
western_edge <- function(longitudes) {
  around <- sort(unique(longitudes %% 360))
  gaps <- diff(c(around, around[1] + 360))
  widest <- which.max(round(gaps, 9))
  first <- (around[widest] + gaps[widest] + 180) %% 360 - 180
  first - gaps[widest] / 2
}

wrap_longitudes <- function(values, west) values - 360 * floor((values - west) / 360)

# A table, matrix or list of columns, with one longitude for each meridian.
wrap_place <- function(table, place) {
  east <- place$columns[1]
  if (is.null(place$west) || !east %in% c(colnames(table), names(table))) {
    return(table)
  }
  if (is.matrix(table)) {
    table[, east] <- wrap_longitudes(table[, east], place$west)
  } else if (is.numeric(table[[east]])) {
    table[[east]] <- wrap_longitudes(table[[east]], place$west)
  }
  table
}

# The two inputs, or NULL.
place_inputs <- function(data) {
  inputs <- match(data$place$columns, names(data$types))
  if (length(inputs) > 0 && !anyNA(inputs)) inputs
}

is_on_globe <- function(data) isTRUE(data$place$globe)

km_per_degree <- 111.195

# East, north and up from the middle of the rows, in degrees of a great circle.
local_axes <- function(longitude, latitude) {
  points <- function(east, north) {
    cbind(cospi(north / 180) * cbind(cospi(east / 180), sinpi(east / 180)), sinpi(north / 180))
  }
  middle <- colMeans(points(longitude, latitude))
  east <- atan2(middle[2], middle[1]) * 180 / pi
  north <- atan2(middle[3], sqrt(sum(middle[1:2]^2))) * 180 / pi
  axes <- points(east + c(90, 0, 0), c(0, north + 90, north))
  function(x) tcrossprod(points(x[, 1], x[, 2]), axes) * 180 / pi
}
