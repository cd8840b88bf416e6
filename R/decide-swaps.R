# Predictions at rows that take some of their inputs from other rows.

#' @export
swapped_points.gpcv_model <- function(model, s, fold, swaps, blends) {
  follow <- follower(model$data, blends)
  x <- do.call(
    rbind,
    lapply(swaps, function(swap) {
      x <- swapped_table(series_inputs(model$data, s), list(swap), identity)
      follow(x, swap$row, swap$inputs, function(j, column) column[swap$donor])
    })
  )
  mixture <- core_mixture(map_data(model, function(data, ...) keep_rows(data, fold$train)), s)
  for (k in seq_along(mixture)) {
    members <- fold$fits[[k]]$members %||% mixture[[k]]$members
    mixture[[k]]$members <- lapply(members, replace, "uncertainty", NULL)
  }
  for (k in which(lengths(fold$sources) > 0)) {
    mixture[[1]]$sources[[k]]$members <- fold$sources[[k]]$members
  }
  targets <- as_targets(model, x, swapped_known(model, swaps))
  point_of(emulate(core_predict, mixture, targets, FALSE, keep = FALSE))
}

# Outputs that are `given` stay as they were measured.
swapped_known <- function(model, swaps) rows_of(own_known(model), unlist(pluck(swaps, "row")))

# The swapped rows go after the user's own, and the learner predicts them as a fold.
#' @export
swapped_points.gpcv_learner <- function(model, s, fold, swaps, blends) {
  data <- model$data
  name <- if (is.null(model$inputs$frame)) "x" else "frame"
  table <- model$inputs[[name]]
  columns <- function(inputs) {
    found <- if (name == "x") inputs else unlist(input_variables(data)[inputs])
    require_columns(table, if (name == "frame") found, "data")
    found
  }
  swaps <- lapply(swaps, function(swap) {
    replace(swap, c("row", "donor"), list(data$rows[swap$row], data$rows[swap$donor]))
  })
  rows <- unlist(pluck(swaps, "row"))
  model$inputs[[name]] <- rbind(table, swapped_table(table, swaps, columns, blends))
  model$inputs$noise <- rows_of(model$inputs$noise, c(seq_len(nrow(table)), rows))
  test <- nrow(table) + seq_along(rows)
  predictives <- with_own_seed(1, predict_fold(model, data$rows[fold$train], test, TRUE))
  point_of(predictives[[s]])
}

# Each swap's rows in turn, with `columns(its inputs)` from its donors.
swapped_table <- function(table, swaps, columns, blends = list()) {
  out <- table[unlist(pluck(swaps, "row")), , drop = FALSE]
  last <- 0
  for (swap in swaps) {
    at <- last + seq_along(swap$row)
    if (length(swap$inputs) > 0) {
      out[at, columns(swap$inputs)] <- table[swap$donor, columns(swap$inputs), drop = FALSE]
    }
    if (length(other_parts(blends, swap$inputs)) > 0) {
      out[at, ] <- rebalanced(out[at, , drop = FALSE], swap$inputs, blends, columns)
    }
    last <- last + length(at)
  }
  out
}
