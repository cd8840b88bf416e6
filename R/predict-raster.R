# A raster's predictions, a block of cells at a time. The blocks share the factorisations that
# predict-cache.R keeps.

check_raster_options <- function(data, noise, given, long) {
  if (long) {
    fail("A raster has one value for each cell and layer, so it cannot be `long`.", "Leave it out.")
  }
  if (!is.null(given) && !is.null(data$long)) {
    fail(
      "In the long form, `given` outputs are further rows, which a raster cannot have.",
      "Give each output a column of its own and use linked = TRUE, or predict a data frame."
    )
  }
  if (inherits(noise, c("SpatRaster", "stars"))) {
    fail("`noise_var` cannot be a raster.", "Add it to `newdata` as a layer, and give its name.")
  }
}

# predict_rows(rows, noise) gives a table.
predict_grid <- function(grid, data, noise, predict_rows) {
  series <- series_names(data)
  noise <- noise_matrix(noise, grid$size, series, data$output_units)
  if (!is.null(noise)) {
    colnames(noise) <- series
  }
  tick <- progress_bar("Predicting cells", grid$size)
  predict_block <- function(cells) {
    tick(cells[1] - 1)
    rows <- grid_rows(grid, cells)
    shown <- attr(rows, "row.names")
    lapply(predict_rows(rows, rows_of(noise, shown)), `[`, match(cells, shown))
  }
  once_each(grid$fill(grid_blocks(grid, most_block_cells / length(series)), predict_block))
}

# Holds back warnings and notes until the end, and drops those that name nothing new.
once_each <- function(code) {
  notes <- list()
  hold <- function(note) {
    topics <- note_topics(conditionMessage(note))
    said <- lapply(notes, function(old) intersect(topics, old$topics))
    for (k in which(lengths(said) > 0)) {
      notes[[k]]$again <<- TRUE
    }
    if (!all(topics %in% unlist(said))) {
      notes <<- c(notes, list(list(note = note, topics = topics, again = FALSE)))
    }
    rlang::cnd_muffle(note)
  }
  value <- withCallingHandlers(code, warning = hold, gpcv_message = hold)
  for (held in notes) {
    say_again <- if (inherits(held$note, "warning")) warn else inform
    say_again(conditionMessage(held$note), if (held$again) " Later cells have this too.")
  }
  value
}

# The columns that a note names, with each level that it names. Its rows differ between blocks.
note_topics <- function(text) {
  text <- readable(text)
  named <- function(pattern) regmatches(text, gregexpr(pattern, text))[[1]]
  columns <- named("`[^`]*`")
  if (length(columns) == 0) text else paste(toString(columns), named("\"[^\"]*\""))
}
