# A terra raster as a grid (data-raster.R).

terra_grid <- function(raster) {
  need_package("terra", "Reading a <SpatRaster>")
  layers <- if (terra::hasValues(raster)) names(raster)
  crs <- terra::crs(raster)
  list(
    size = terra::ncell(raster),
    width = terra::ncol(raster),
    layers = layers,
    axes = c("x", "y"),
    crs = if (nzchar(crs)) crs,
    values = function(cells) if (is.null(layers)) list() else terra_values(raster, cells),
    centres = function(cells) terra::xyFromCell(raster, cells),
    fill = function(blocks, f) terra_fill(raster, blocks, f),
    advice = "terra::init(raster, \"x\") makes a layer of a coordinate."
  )
}

# The first of a block's lines, and their number.
terra_lines <- function(raster, cells) c(cells[1] - 1, length(cells)) / terra::ncol(raster) + 1:0

terra_values <- function(raster, cells) {
  lines <- terra_lines(raster, cells)
  table <- terra::values(raster, dataframe = TRUE, row = lines[1], nrows = lines[2])
  setNames(as.list(table), names(raster))
}

terra_fill <- function(raster, blocks, f) {
  out <- NULL
  for (cells in blocks) {
    columns <- f(cells)
    if (is.null(out)) {
      out <- terra::rast(raster, nlyrs = length(columns), names = names(columns), keeptime = FALSE)
      # terra puts a result that is too big for memory in a file, by default in single precision.
      terra::writeStart(out, "", datatype = "FLT8S", progress = 0)
    }
    lines <- terra_lines(raster, cells)
    terra::writeValues(out, unlist(columns, use.names = FALSE), lines[1], lines[2])
  }
  terra::writeStop(out)
}
