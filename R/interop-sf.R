# sf points as a table with their coordinates in the columns X and Y, and their CRS as an attribute.

# The points are first moved to `crs`, if both have one.
without_geometry <- function(table, crs = NULL) {
  if (!inherits(table, c("sf", "sfc"))) {
    return(table)
  }
  need_package("sf", "Reading sf points")
  points <- sf::st_geometry(table)
  kinds <- as.character(sf::st_geometry_type(points))
  row <- which(kinds != "POINT")[1]
  if (!is.na(row)) {
    cell_error(
      "geometry",
      row,
      paste("a", kinds[row]),
      "",
      "Give points, as sf::st_centroid() does."
    )
  }
  if (!is.null(crs) && !is.na(sf::st_crs(points))) {
    points <- sf::st_transform(points, crs)
  }
  frame <- if (inherits(table, "sf")) {
    sf::st_drop_geometry(table)
  } else {
    new_table(list(NA[seq_along(points)]))[0]
  }
  coordinates <- matrix(sf::st_coordinates(points), length(points))
  frame <- with_coordinates(frame, coordinates)
  `attr<-`(frame, "crs", if (!is.na(sf::st_crs(points))) sf::st_crs(points)$wkt)
}

with_coordinates <- function(frame, coordinates) {
  names <- c("X", "Y", "Z")[seq_len(min(3, ncol(coordinates)))]
  for (j in seq_along(names)) {
    if (!is.null(frame[[names[j]]]) && !same_values(frame[[names[j]]], coordinates[, j])) {
      fail(
        paste0(
          "Column ",
          ticked(names[j]),
          " is not the points' coordinate, which needs that name."
        ),
        "Rename it, or remove it."
      )
    }
    frame[[names[j]]] <- coordinates[, j]
  }
  frame
}

# In a formula the geometry stands for X + Y. And `.` takes each coordinate once, though the table
# may have kept the columns that it was made from.
geometry_formula <- function(formula, table, frame) {
  if (!inherits(table, "sf") || length(formula) != 3) {
    return(formula)
  }
  both <- setNames(list(quote((X + Y))), attr(table, "sf_column"))
  right <- do.call(substitute, list(formula[[3]], both))
  for (name in if ("." %in% all.vars(right)) {
    setdiff(names(frame), c("X", "Y", all.vars(formula)))
  }) {
    twin <- is.numeric(frame[[name]]) &&
      any(vapply(frame[c("X", "Y")], same_values, NA, frame[[name]]))
    if (twin) right <- call("-", right, as.name(name))
  }
  formula[[3]] <- right
  formula
}
