# sf points as a table with their coordinates in the columns X and Y, and perhaps Z. Its attributes
# are their `crs`, and their `place`: whether they are on a `globe`, and which `columns` they are.
without_geometry <- function(table) {
  if (!inherits(table, c("sf", "sfc"))) {
    return(table)
  }
  need_package("sf", "Reading sf points")
  points <- sf::st_geometry(table)
  kinds <- as.character(sf::st_geometry_type(points))
  row <- which(kinds != "POINT")[1]
  if (!is.na(row)) {
    fix <- "Give points, as sf::st_centroid() does."
    cell_error("geometry", row, paste("a", kinds[row]), "", fix)
  }
  frame <- if (inherits(table, "sf")) {
    sf::st_drop_geometry(table)
  } else {
    new_table(list(NA[seq_along(points)]))[0]
  }
  frame <- with_coordinates(frame, sf::st_coordinates(points))
  attr(frame, "crs") <- if (!is.na(sf::st_crs(points))) sf::st_crs(points)$wkt
  attr(frame, "place") <- list(columns = c("X", "Y"), globe = isTRUE(sf::st_is_longlat(points)))
  frame
}

# New rows, with any points in the CRS of the model's `data`.
new_points <- function(table, data) {
  if (!inherits(table, c("sf", "sfc"))) {
    return(table)
  }
  need_package("sf", "Reading sf points")
  wanted <- intersect(c("X", "Y", "Z"), c(names(data$types), term_variables(data$terms)))
  own_columns <- is.null(data$crs) && all(wanted %in% names(table))
  if (inherits(table, "sf") && (length(wanted) == 0 || own_columns)) {
    return(sf::st_drop_geometry(table))
  }
  if (is.null(data$crs) != is.na(sf::st_crs(table))) {
    lacking <- if (is.null(data$crs)) "the model's data have" else "these have"
    fail(
      paste0("Points can be compared only in a known CRS, and ", lacking, " none."),
      "Set it with sf::st_set_crs(), or give the model's own coordinates as columns X and Y."
    )
  }
  without_geometry(if (is.null(data$crs)) table else sf::st_transform(table, data$crs))
}

# A matrix of coordinates in another CRS, with NA for those that have no place there.
moved_points <- function(points, from, to) {
  need_package("sf", "Reading a raster's CRS")
  if (sf::st_crs(from) == sf::st_crs(to)) {
    return(points)
  }
  moved <- explain_errors(
    sf::sf_project(from, to, points, keep = TRUE, warn = FALSE, authority_compliant = FALSE),
    "Cannot move the raster's cells to the model's CRS",
    "Check the CRS of both."
  )
  replace(moved, !is.finite(moved), NA)
}

is_in_degrees <- function(crs) {
  need_package("sf", "Reading a raster's CRS")
  isTRUE(sf::st_is_longlat(sf::st_crs(crs)))
}

with_coordinates <- function(frame, coordinates) {
  for (name in intersect(c("X", "Y", "Z"), colnames(coordinates))) {
    if (!is.null(frame[[name]]) && !same_values(frame[[name]], coordinates[, name])) {
      fail(
        paste("Column", ticked(name), "is not the points' coordinate, which needs that name."),
        "Rename it, or remove it."
      )
    }
    frame[[name]] <- unname(coordinates[, name])
  }
  frame
}

# The columns that the table kept when the points were made from them: a name, or NA, for X and Y.
coordinate_twins <- function(frame) {
  others <- setdiff(names(Filter(is.numeric, frame)), c("X", "Y"))
  twin <- function(axis) c(Find(function(name) same_values(frame[[name]], axis), others), NA)[1]
  vapply(frame[c("X", "Y")], function(axis) as.character(twin(axis)), "")
}

# The points are inputs unless the formula says something of them. In it, the geometry stands for
# X + Y, and `.` takes each coordinate once.
geometry_formula <- function(formula, table, frame) {
  if (!inherits(table, "sf") || length(formula) != 3) {
    return(formula)
  }
  both <- setNames(list(quote((X + Y))), attr(table, "sf_column"))
  formula[[3]] <- do.call(substitute, list(formula[[3]], both))
  twins <- coordinate_twins(frame)
  named <- all.vars(formula)
  if (!any(c(".", "X", "Y", twins) %in% named)) {
    formula[[3]] <- call("+", call("+", formula[[3]], quote(X)), quote(Y))
  }
  for (name in if ("." %in% named) setdiff(twins, c(named, NA))) {
    formula[[3]] <- call("-", formula[[3]], as.name(name))
  }
  formula
}
