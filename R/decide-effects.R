# What a model predicts along some inputs, as a mean over rows of its data for the others.

# The values of input j to predict at: its levels, or up to `size` along its range.
effect_grid <- function(data, s, j, size) {
  values <- series_inputs(data, s)[measured_rows(data, s), j]
  if (!is.null(data$types[[j]]$levels)) {
    return(sort(as.double(utils::head(names(sort(-table(values))), 60))))
  }
  if (all(values %in% 0:1)) {
    sort(unique(values))
  } else {
    seq(min(values), max(values), length.out = size)
  }
}

# Rows of the data that are spread over the responses.
background_rows <- function(data, s, count) {
  rows <- measured_rows(data, s)
  rows <- rows[order(data$y[rows, s])]
  rows[unique(ceiling((seq_len(count) - 0.5) / count * length(rows)))]
}

# Each row of `grid`, which has a column for each of the `inputs`, with each background row in turn.
effect_targets <- function(model, s, inputs, grid, background, blends) {
  all <- series_inputs(model$data, s)
  rows <- rep(background, nrow(grid))
  x <- all[rows, , drop = FALSE]
  x[, inputs] <- grid[rep(seq_len(nrow(grid)), each = length(background)), ]
  column_at <- function(j, column) {
    if (!is.numeric(column) || all(x[, j] %in% all[, j])) {
      return(column[nearest_value(x[, j], all[, j])])
    }
    stats::approx(all[, j], as.double(column), x[, j], rule = 2, ties = min)$y
  }
  as_targets(model, follower(model$data, blends)(x, rows, inputs, column_at))
}

# The mean over the rows is taken within each joint draw, so that the band is that of the mean.
effect_profile <- function(model, s, j, level, blends) {
  grid <- effect_grid(model$data, s, j, 25)
  background <- background_rows(model$data, s, 800 %/% max(12, length(grid)))
  targets <- effect_targets(model, s, j, cbind(grid), background, blends)
  draws <- colMeans(array(
    draw_targets(model, s, targets, FALSE, 400, 1L),
    c(length(background), length(grid), 400)
  ))
  band <- apply(draws, 1, stats::quantile, c(1 - level, 1, 1 + level) / 2, names = FALSE)
  list(value = grid, estimate = band[2, ], lower = band[1, ], upper = band[3, ])
}

effect_surface <- function(model, s, inputs, blends) {
  grid <- as.matrix(expand.grid(lapply(inputs, effect_grid, data = model$data, s = s, size = 30)))
  if (any(vapply(blends, function(blend) all(inputs %in% blend$inputs), NA))) {
    grid <- grid[leaves_room(model$data, s, inputs, grid), , drop = FALSE]
  }
  others <- ncol(series_inputs(model$data, s)) > 2
  background <- background_rows(model$data, s, if (others) max(12, 6000 %/% nrow(grid)) else 1)
  targets <- effect_targets(model, s, inputs, grid, background, blends)
  points <- matrix(point_of(predict_targets(model, s, targets, FALSE)), length(background))
  list(x = grid[, 1], y = grid[, 2], estimate = colMeans(points))
}

# Whether two parts of one blend add up to no more than they do in some row.
leaves_room <- function(data, s, inputs, grid) {
  rows <- measured_rows(data, s)
  x <- series_inputs(data, s)[rows, , drop = FALSE]
  raw <- raw_inputs(data, x, data$frame, data$rows[rows])
  part <- function(k) {
    stats::approx(x[, inputs[k]], raw[, inputs[k]], grid[, k], rule = 2, ties = min)$y
  }
  part(1) + part(2) <= max(rowSums(raw[, inputs])) * (1 + 1e-9)
}

most_effects <- 12

# The inputs that vary, one for each column of the user's. Of many, those that move a prediction
# most.
default_effects <- function(model, s, blends) {
  data <- model$data
  x <- measured_inputs(data, s)
  inputs <- which(is_varying(x))
  inputs <- intersect(inputs, free_inputs(data))
  if (length(inputs) <= most_effects) {
    return(inputs)
  }
  rows <- background_rows(data, s, max(2, min(20, 2e7 %/% length(inputs)^2)))
  swaps <- lapply(c(list(integer()), inputs), function(j) {
    list(inputs = j, row = rows, donor = rev(rows))
  })
  points <- swapped_points(model, s, list(train = measured_rows(data, s)), swaps, blends)
  points <- matrix(points, length(rows))
  sort(inputs[order(-colSums((points[, -1] - points[, 1])^2))[seq_len(most_effects)]])
}
