# A stars raster as a grid (data-raster.R). Its attributes or its bands are layers, and so are any
# other dimensions beyond the two of the map.

stars_grid <- function(raster, name) {
  need_package("stars", "Reading a <stars> raster")
  raster <- stars::st_as_stars(raster) # reads a proxy
  if ("band" %in% names(dim(raster)) && length(raster) == 1) {
    raster <- split(raster, "band")
  }
  dimensions <- stars::st_dimensions(raster)
  axes <- attr(dimensions, "raster")$dimensions
  if (length(intersect(axes, names(dimensions))) != 2) {
    fail(
      paste(ticked(name), "is a <stars> object, but no raster."),
      "Give it two raster dimensions, or convert it with sf::st_as_sf() or as.data.frame()."
    )
  }
  shape <- dim(dimensions)
  others <- setdiff(names(shape), axes)
  steps <- lapply(
    setNames(nm = others),
    stars::st_get_dimension_values,
    .x = raster,
    center = FALSE
  )
  map <- unname(as.matrix(sf::st_coordinates(dimensions[axes])[axes]))
  along <- function(cells, name) arrayInd(cells, shape)[, match(name, names(shape))]
  list(
    size = prod(shape),
    width = shape[[1]],
    layers = c(names(raster), others),
    axes = axes,
    crs = if (!is.na(sf::st_crs(raster))) sf::st_crs(raster)$wkt,
    values = function(cells) {
      c(lapply(unclass(raster), `[`, cells), Map(`[`, steps, lapply(others, along, cells = cells)))
    },
    centres = function(cells) {
      map[along(cells, axes[1]) + shape[[axes[1]]] * (along(cells, axes[2]) - 1), , drop = FALSE]
    },
    fill = function(blocks, f) stars_fill(dimensions, blocks, f),
    advice = "sf::st_coordinates(raster) gives the coordinates, to add as attributes."
  )
}

stars_fill <- function(dimensions, blocks, f) {
  out <- list()
  for (cells in blocks) {
    columns <- f(cells)
    for (name in names(columns)) {
      if (is.null(out[[name]])) {
        out[[name]] <- array(NA_real_, dim(dimensions))
      }
      out[[name]][cells] <- columns[[name]]
    }
  }
  stars::st_as_stars(out, dimensions = dimensions)
}
