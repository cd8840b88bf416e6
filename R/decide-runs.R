# The runs that have been made or started, with those that have no response.

# For the model's rows, and then those that it dropped for want of any response:
#   x           their inputs, as the model's data have them
#   low, high   rows x series: what each response is known to lie between, or NA
#   y           the responses, likewise
#   rows        where they are in the user's table
#   known       the outputs that are `given`, or NULL
all_runs <- function(model, s, env) {
  data <- model$data
  own <- first_trials(data)
  dropped <- dropped_runs(model, env)
  padded <- function(y) rbind(y[own, , drop = FALSE], matrix(NA, length(dropped$rows), ncol(y)))
  runs <- list(
    x = rbind(series_inputs(data, s)[own, , drop = FALSE], dropped$x),
    y = padded(data$y),
    low = padded(data$low %||% data$y),
    high = padded(data$high %||% data$y),
    rows = c(data$rows[own], dropped$rows)
  )
  if (!is.null(data$trials)) {
    runs$low[] <- 0
    runs$high[] <- 1
  }
  known <- own_known(model)
  runs$known <- if (!is.null(known)) rbind(known, matrix(NA, length(dropped$rows), ncol(known)))
  runs$level <- if (!is.null(data$long)) c(row_levels(data), dropped$level)
  runs
}

dropped_runs <- function(model, env) {
  data <- model$data
  rows <- setdiff(seq_len(data$n_given), data$rows)
  frame <- if (is.null(data$terms)) {
    columns <- do.call(c, unname(pluck(pluck(components(model), "data"), "dropped")))
    new_table(as.list(columns)[!duplicated(names(columns))])
  } else if (nrow(data$frame) == data$n_given) {
    data$frame[rows, , drop = FALSE]
  }
  if (NROW(frame) == 0) {
    return(NULL)
  }
  x <- quietly(model_inputs(model, frame, env))[[1]]
  whole <- which(!is.na(rowSums(x)))
  level <- if (!is.null(data$long)) {
    tryCatch(row_levels(data, frame), gpcv_error = function(e) rep(NA, length(rows)))
  }
  list(x = x[whole, , drop = FALSE], rows = rows[whole], level = level[whole])
}

# The runs that bear on these `series`, and which of them are `unmeasured`. Beside a linked output
# that was measured, NA says only that this one has not been run, unless NA means that it `failed`.
# In a batch, it pads the shorter elements.
runs_for <- function(model, series, failed, env) {
  runs <- all_runs(model, series[1], env)
  gaps <- is.na(runs$y)
  runs$unmeasured <- rowSums(gaps[, series, drop = FALSE]) > 0
  apart <- if (!is.null(runs$level)) {
    runs$unmeasured <- rowSums(!gaps) == 0
    !runs$level %in% series
  } else if (length(model$data$batch) > 0) {
    runs$unmeasured
  } else {
    runs$unmeasured & is_linked(model) & !failed & rowSums(!gaps) > 0
  }
  some_runs(runs, !apart)
}

some_runs <- function(runs, kept) lapply(runs, rows_of, kept)

# Beyond so many, pending runs are still never suggested, but the picks do not allow for them.
most_pending <- 500

# Whether each run's measurement kept to a limit, or NA if that is not known.
kept_to <- function(runs, limit) {
  low <- runs$low[, limit$series]
  high <- runs$high[, limit$series]
  inside <- is_within(low, limit) & is_within(high, limit)
  replace(inside, !inside & high >= limit$low & low <= limit$high, NA)
}

# The chance that a run at each row of `x` gives a response, from a binary model of the runs.
completion_chances <- function(data, runs, x, failed) {
  if (!failed || !any(runs$unmeasured)) {
    return(rep(1, nrow(x)))
  }
  problem <- new_data(list(runs$x), cbind(1 - runs$unmeasured), NULL, data$types, "completed")
  model <- quietly(fit_gp(problem, check_config(default_config(gp_fit))))
  point_of(predict_targets(model, 1, as_targets(model, x), TRUE))
}

# A failure teaches little, so the gain stays high wherever no run has worked. It therefore counts
# as losing what was hoped for.
caution <- function(model, aim, new, chance) {
  outcomes <- Filter(
    function(limit) is_pass_fail(model$data, limit$series),
    aim$limits
  )
  chance <- chance * chance_within(model, outcomes, new) + smallest_spread
  pmax(2 * chance / max(chance) - 1, 0)
}

is_ruled_out <- function(runs, limits) {
  Reduce(`&`, lapply(limits, kept_to, runs = runs), rep(TRUE, length(runs$rows))) %in% FALSE
}

unmeasured_note <- function(data, rows, failed) {
  rows <- sort(rows)
  if (length(rows) > 0) {
    paste0(
      paste("The response is missing in", rows_phrase(data$labels[rows] %||% rows)),
      if (failed) {
        ", so the picks and their `.chance` allow for where runs fail."
      } else {
        ", so the picks allow for what is pending. If runs failed, give unmeasured = \"failed\"."
      }
    )
  }
}
