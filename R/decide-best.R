#' The best predicted rows
#'
#' Names the candidate with the best prediction. For several goals it names the trade-offs: the
#' candidates that no other is predicted to match or beat in every goal. Unlike [gp_suggest()], it
#' gives no credit for uncertainty, so use it to choose a setting once the runs are done.
#'
#' A candidate keeps to a limit if its `.pred` does; for counts and for pass or fail, if its median
#' does. The best of many predictions tends to be too hopeful, so confirm it with a run.
#'
#' @inheritParams gp_suggest
#' @param candidates A data frame of settings to choose from. `NULL` means the model's own rows.
#' @param goal `"max"`, `"min"` or a value to hit. With several outputs, name those to pursue:
#'   `c(yield = "max", pH = 7)`.
#' @return Rows of `candidates`, best first in the first goal, with `.row` (their position there),
#'   and the `.pred` and `.sd` of a measurement. With `limits`, `.chance` is that of keeping to
#'   them, and there are no rows if no candidate is predicted to.
#' @examples
#' fit <- gp_fit(cbind(mpg, qsec) ~ wt + hp, mtcars)
#' gp_best(fit, goal = c(mpg = "max"), limits = list(qsec = c(-Inf, 17)))
#' gp_best(fit, goal = c(mpg = "max", qsec = "min"))
#' @export
gp_best <- function(model, candidates = NULL, goal, limits = NULL, given = NULL) {
  model <- current_model(model)
  model <- knowing(model, check_given(given, model))
  if (missing(goal)) {
    fail("`goal` is missing.", paste0("Give ", goal_forms, "."))
  }
  best_rows(model, candidates, goal, limits, parent.frame())$table
}

# The `table` of gp_best(), with its `aim`. For all the candidates: the `points` that are predicted,
# for each goal; and which of them are `within` the limits.
best_rows <- function(model, candidates, goal, limits, env) {
  aim <- read_aim(model$data, joint_goals(goal, model$data), limits)
  check_not_given(aim, model)
  series <- gather(aim$goals, "series", 0L)
  pool <- if (is.null(candidates)) {
    own_candidates(model, aim)
  } else {
    of_sources(model$data, read_candidates(model, candidates, env), series)
  }
  if (length(pool$rows) == 0) {
    fail("`candidates` has no whole row.")
  }
  within <- predicted_within(model, aim$limits, pool$new)
  points <- lapply(series, function(s) {
    point_of(predict_targets(model, s, pool$new[[s]], TRUE))
  })
  utilities <- do.call(cbind, Map(utility, points, pluck(aim$goals, "wants")))
  best <- which(within)[pareto_rows(utilities[within, , drop = FALSE])]
  chance <- chance_within(model, aim$limits, pool$new)
  notes <- c(
    best_note(aim, model$data, pool$rows, best, chance),
    beyond_note(model$data, series[1], pool$x[best, , drop = FALSE], "The choice"),
    if (!is.null(candidates)) unused_outputs_note(model, pool, series),
    unmeasured_best_note(model, aim, some_candidates(pool, best), env)
  )
  more <- if (length(aim$limits) > 0) list(.chance = chance[best])
  table <- choice_table(model, pool, best, more, notes)
  list(table = table, aim = aim, points = points, within = within)
}

# As read_candidates(). In a batch, rows without a response are padding.
own_candidates <- function(model, aim) {
  data <- model$data
  s <- aim$goals[[1]]$series
  own <- first_trials(data)
  pool <- list(
    table = given_frame(data),
    rows = data$rows[own],
    new = new_targets(model, NULL, NULL, TRUE, emptyenv()),
    x = series_inputs(data, s)[own, , drop = FALSE]
  )
  some_candidates(pool, which(length(data$batch) == 0 | !is.na(data$y[own, s])))
}

predicted_within <- function(model, limits, new) {
  each <- lapply(limits, function(limit) {
    predictive <- predict_targets(model, limit$series, new[[limit$series]], TRUE)
    is_within(ask(predictive, if (is_whole(model$data, limit$series)) "median" else "point"), limit)
  })
  Reduce(`&`, each, rep(TRUE, nrow(new[[1]][[1]]$x)))
}

best_note <- function(aim, data, rows, best, chance) {
  if (length(best) == 0) {
    likeliest <- paste0(rows[which.max(chance)], ", at ", percent(max(chance)), ".")
    return(paste0(
      paste0("No candidate is predicted to have ", limits_phrase(aim$limits, data), "."),
      if (max(chance) >= 0.01) paste(" The likeliest is row", likeliest)
    ))
  }
  paste0(
    if (length(best) > 1) paste("The", length(best), "trade-offs") else "The best predicted",
    paste(" of", count_of(length(rows), "row"), "for", aim_phrase(aim, data)),
    "."
  )
}

unmeasured_best_note <- function(model, aim, best, env) {
  runs <- runs_for(model, gather(aim$goals, "series", 0L), FALSE, env)
  settings <- shared_settings(best, runs$x)
  only <- setdiff(settings$runs[runs$unmeasured], settings$runs[!runs$unmeasured])
  rows <- best$rows[settings$candidates %in% only]
  if (length(rows) > 0) {
    paste0("The model has a run with no response at `.row` ", listing(rows), ". Did it fail?")
  }
}
