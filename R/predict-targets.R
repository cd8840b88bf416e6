# Targets: new rows as the core predicts them.

# For each series and component: the inputs `x` of the new rows, their known `noise`, and the
# outputs that are `known` there.
new_targets <- function(model, newdata, noise, noisy, env) {
  new <- lapply(components(model), function(fit) {
    own <- if (is.null(newdata)) keep_rows(fit$data, first_trials(fit$data))
    x <- own$x %||% encode_newdata(fit$data, newdata, env)
    list(x = x, noise = if (noisy) new_noise(fit$data, noise, newdata, nrow(x[[1]])))
  })
  known <- known_values(model, newdata, new[[1]]$x[[1]], env)
  lapply(seq_len(ncol(model$data$y)), function(s) {
    lapply(new, function(part) {
      list(x = series_inputs(part, s), noise = part$noise[, s], known = known)
    })
  })
}

# The model's own measured rows.
own_targets <- function(model, s, noisy) {
  rows <- which(!is.na(model$data$y[first_trials(model$data), s]))
  target_rows(new_targets(model, NULL, NULL, noisy, emptyenv())[[s]], rows)
}

target_rows <- function(targets, rows) {
  lapply(targets, function(part) lapply(part, rows_of, rows))
}

complete_targets <- function(targets) {
  which(!is.na(Reduce(`+`, lapply(pluck(targets, "x"), rowSums))))
}

# Targets from rows `x` of the model's own inputs, of which each component takes its columns.
as_targets <- function(model, x, known = NULL) {
  lapply(components(model), function(fit) {
    at <- shared_columns(fit$data$x[[1]], model$data$x[[1]])
    list(x = x[, at, drop = FALSE], noise = NULL, known = known)
  })
}

# Where each column of one matrix is among those of another that has the same rows.
shared_columns <- function(part, whole) {
  if (identical(part, whole)) {
    return(seq_len(ncol(whole)))
  }
  columns <- function(x) unname(lapply(asplit(x, 2), as.vector))
  match(columns(part), columns(whole))
}

# Rows of new_targets(), and then further rows with no known noise.
stacked_targets <- function(targets, more) {
  stack <- function(a, b) {
    list(
      x = rbind(a$x, b$x),
      noise = if (!is.null(a$noise)) c(a$noise, rep(NA, nrow(b$x))),
      known = rbind(a$known, b$known)
    )
  }
  Map(stack, targets, more)
}
