# A raster's cells as a model's new rows. Each package's raster is first made a `grid`:
#   size, width  the number of cells, and of those in a line. Blocks are of whole lines.
#   layers       their names
#   axes, crs    the names of the two coordinates, east first; and their CRS, or NULL
#   values       a function of a block's cells that gives a list of the layers
#   centres      a function of any cells that gives a matrix of their coordinates
#   fill         a function of the blocks and `f`, that gives a raster of the columns f(block)
#   advice       how to make layers of the coordinates

# NULL for anything but a raster.
as_grid <- function(x, name) {
  if (inherits(x, "SpatRaster")) {
    terra_grid(x)
  } else if (inherits(x, "stars")) {
    stars_grid(x, name)
  }
}

most_block_cells <- 50000

grid_blocks <- function(grid, cells = most_block_cells) {
  step <- max(1, cells %/% grid$width) * grid$width
  lapply(seq(1, grid$size, by = step), function(first) first:min(first + step - 1, grid$size))
}

# Adds how this model reads the grid: the inputs that are its `coordinates`, the CRS to move them
# `to`, the layers that are `masks`, and the inputs that are `lacking`.
grid_for <- function(grid, model, noise_layers = NULL) {
  data <- model$data
  parts <- pluck(components(model), "data")
  lacking <- setdiff(unlist(lapply(parts, needed_columns)), grid$layers)
  grid$coordinates <- coordinate_inputs(data, lacking, grid)
  check_clocks(data, grid)
  grid$lacking <- setdiff(lacking, grid$coordinates)
  grid$masks <- mask_layers(grid, c(unlist(lapply(parts, known_columns)), noise_layers))
  if (!is.null(grid$coordinates)) {
    grid$to <- coordinate_crs(data, grid)
    if (is.null(grid$to) && !is_on_globe(data)) warn_if_elsewhere(data, grid)
  }
  grid
}

check_clocks <- function(data, grid) {
  clocks <- intersect(names(data$types)[is_clock(data)], grid$layers)
  first <- if (length(clocks) > 0) grid$values(seq_len(grid$width))[clocks]
  for (name in names(Filter(is.numeric, first))) {
    fail(
      paste("The model's", ticked(name), "is a date or a time, and the raster's is a number."),
      "Give it as a dimension of a stars raster, or fit the model to such numbers."
    )
  }
}

known_columns <- function(data) {
  read <- as_read(data)
  responses <- c(read$outputs, all.vars(read$formula[[2]]))
  c(needed_columns(read), responses, all.vars(data$noise_term$expression))
}

coordinate_names <- list(
  c("x", "y"),
  c("lon", "lat"),
  c("long", "lat"),
  c("longitude", "latitude"),
  c("east", "north"),
  c("easting", "northing")
)

# The two inputs that the centres stand for, east first; or NULL.
coordinate_inputs <- function(data, lacking, grid) {
  declared <- list(if (!is.null(data$crs)) c("X", "Y"), data$place$columns)
  pair <- Find(function(pair) any(pair %in% lacking), declared)
  if (!is.null(pair) || !is.null(data$crs)) {
    return(pair)
  }
  lacking <- Filter(function(name) is.numeric(training_column(data, name)), lacking)
  named <- function(pair) lacking[match(tolower(pair), tolower(readable(lacking)))]
  pairs <- unique(Filter(Negate(anyNA), lapply(c(list(grid$axes), coordinate_names), named)))
  if (length(pairs) > 1) {
    each <- vapply(pairs, function(pair) listing(ticked(pair)), "")
    fail(
      paste0("The raster's coordinates could be ", paste(each, collapse = ", or "), "."),
      paste0("Give the others as layers. ", grid$advice)
    )
  }
  unlist(pairs)
}

training_column <- function(data, name) data$frame[[name]] %||% decoded_inputs(data, 1)[[name]]

# NULL leaves the centres as they are.
coordinate_crs <- function(data, grid) {
  if (is.null(grid$crs) && !is.null(data$crs)) {
    fail(
      "The model's points have a CRS, and the raster has none.",
      "Set it with terra::crs() or sf::st_set_crs()."
    )
  }
  degrees <- is_on_globe(data) && identical(grid$coordinates, data$place$columns)
  own <- data$crs %||% grid$crs
  if (degrees && !is.null(own) && !is_in_degrees(own)) "OGC:CRS84" else data$crs
}

# Plain columns have no CRS, so only the distance can show that the raster has another.
warn_if_elsewhere <- function(data, grid) {
  centres <- grid$centres(round(seq(1, grid$size, length.out = 100)))
  is_far <- function(axis) {
    seen <- range(as.double(training_column(data, grid$coordinates[axis])), na.rm = TRUE)
    gap <- max(min(centres[, axis]) - seen[2], seen[1] - max(centres[, axis]))
    isTRUE(gap > diff(seen))
  }
  if (is_far(1) || is_far(2)) {
    warn(
      "The raster lies far from the model's ",
      listing(ticked(grid$coordinates)),
      ". If those are in another CRS, project the raster, or fit the model to sf points."
    )
  }
}

# A template is often filled with NA, and would mask every cell.
mask_layers <- function(grid, used) {
  spare <- empty <- setdiff(grid$layers, used)
  for (cells in grid_blocks(grid)) {
    if (length(empty) == 0) {
      return(spare)
    }
    empty <- empty[vapply(grid$values(cells)[empty], function(values) all(is.na(values)), NA)]
  }
  if (length(empty) > 0) {
    inform("There is only NA in ", listing(ticked(empty)), ", so that is not taken for a mask.")
  }
  setdiff(spare, empty)
}

check_layers <- function(grid, name) {
  if (length(grid$lacking) == 0) {
    return(grid)
  }
  fail(
    paste0(ticked(name), " has no layer ", listing(ticked(grid$lacking), last = "or"), "."),
    c(
      suggestion(grid$lacking[1], grid$layers),
      if (length(grid$layers) > 0) paste0("Its layers are ", listing(ticked(grid$layers), 10), "."),
      "Add a layer for each input, with the input's name.",
      "For a factor such as the station, a label that the model lacks stands for a new one.",
      if (is.null(grid$coordinates)) {
        paste("If these are the coordinates, call them `x` and `y` in the model.", grid$advice)
      }
    )
  )
}

# The block's cells that no mask hides, named by their numbers.
grid_rows <- function(grid, cells) {
  rows <- grid$values(cells)
  if (!is.null(grid$coordinates)) {
    centres <- grid$centres(cells)
    if (!is.null(grid$to)) {
      centres <- moved_points(centres, grid$crs, grid$to)
    }
    for (axis in which(!grid$coordinates %in% grid$layers)) {
      rows[[grid$coordinates[axis]]] <- centres[, axis]
    }
  }
  shown <- !Reduce(`|`, lapply(rows[grid$masks], is.na), logical(length(cells)))
  `attr<-`(new_table(lapply(rows, `[`, shown)), "row.names", cells[shown])
}

# The rows of all blocks, thinned evenly where there are more than `most` cells.
spread_rows <- function(grid, most = 1e6) {
  stack_tables(lapply(grid_blocks(grid), function(cells) {
    rows <- grid_rows(grid, cells)
    count <- ceiling(nrow(rows) * min(1, most / grid$size))
    lapply(rows, `[`, evenly(seq_len(nrow(rows)), count))
  }))
}

all_cells <- function(grid) new_table(grid$values(seq_len(grid$size)))
