# Samples in a square of 4 km, in the metres of UTM zone 32.
field <- function(n = 40, seed = 1) {
  withr::local_seed(seed)
  rows <- data.frame(x = 5e5 + 4000 * runif(n), y = 5e6 + 4000 * runif(n), height = runif(n))
  rows$soil <- rep_len(c("clay", "sand"), n)
  signal <- sin(rows$x / 900) + cos(rows$y / 1300) + rows$height + (rows$soil == "sand")
  transform(rows, z = signal + rnorm(n, sd = 0.1), w = 2 * signal + rnorm(n, sd = 0.1))
}

field_crs <- "EPSG:32632"

# Its cell centres, from the north-west along each line, as terra orders them.
field_cells <- function(columns = 5, lines = 4) {
  centres <- function(n) 4000 * (seq_len(n) - 0.5) / n
  cells <- expand.grid(x = 5e5 + centres(columns), y = 5e6 + rev(centres(lines)))
  cells$height <- (seq_len(nrow(cells)) %% 7) / 7
  cells$soil <- factor(rep_len(c("sand", "sand", "clay"), nrow(cells)), c("sand", "clay"))
  cells
}

field_raster <- function(cells = field_cells(), layers = setdiff(names(cells), c("x", "y"))) {
  grid <- terra::rast(
    terra::ext(5e5, 504000, 5e6, 5004000),
    ncols = length(unique(cells$x)),
    nrows = length(unique(cells$y)),
    crs = field_crs
  )
  each <- lapply(layers, function(name) `names<-`(terra::setValues(grid, cells[[name]]), name))
  if (length(layers) == 0) grid else do.call(c, each)
}

expect_layers <- function(raster, table) {
  values <- if (inherits(raster, "stars")) {
    lapply(unclass(raster), c)
  } else {
    setNames(as.list(terra::values(raster, dataframe = TRUE)), names(raster))
  }
  testthat::expect_equal(values, as.list(table))
}
