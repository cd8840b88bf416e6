#' Choose the next runs from a table of candidates
#'
#' Picks one row at a time, and each pick allows for those before it, so that a batch is not spent
#' on one spot. It searches only `candidates`, not the space between them.
#'
#' * `"explore"` picks the run that most reduces the variance of the predictions, summed over the
#'   candidates. Several outputs count equally, each relative to its own variance.
#' * `"max"` and `"min"` pick the run that adds most to the expected improvement of the batch on the
#'   best run so far. That is taken from 1,000 joint draws of the noise-free function, so a lucky
#'   measurement does not set the bar, and a setting that was run already adds nothing.
#'
#' Of more than 1,500 candidates, a shortlist is compared jointly: the most promising, and a random
#' sample of the rest. The result is the same each time. Candidates with a missing input are passed
#' over.
#'
#' @param model A model from [gp_fit()], [gp_auto()], [saas_fit()] or [gp_ensemble()].
#' @param candidates A data frame of the runs that could be made.
#' @param n How many to pick, up to 500.
#' @param goal `"explore"`, `"max"` or `"min"`.
#' @param output With several outputs, the name of the one to pursue.
#' @return The picked rows of `candidates`, best first, with `.row` (their position there), and the
#'   `.pred` and `.sd` of a measurement.
#' @seealso [cv_ranking()], for whether the model's best rows are the best.
#' @examples
#' fit <- gp_fit(stack.loss ~ Air.Flow + Water.Temp, stackloss)
#' plan <- expand.grid(Air.Flow = seq(50, 80, 5), Water.Temp = 17:27)
#' gp_suggest(fit, plan, n = 3)
#' gp_suggest(fit, plan, n = 3, goal = "min")
#' @export
gp_suggest <- function(model, candidates, n = 1, goal = "explore", output = NULL) {
  model <- current_model(model)
  n <- check_count(n, most = 500)
  check_choice(goal, c("explore", "max", "min"))
  series <- pursued_series(model$data, output, goal)
  if (missing(candidates) || !is.data.frame(candidates) && !is.matrix(candidates)) {
    fail("`candidates` must be a data frame of the runs that could be made.", "See expand.grid().")
  }
  env <- parent.frame()
  new <- renaming("newdata", "candidates", new_targets(model, candidates, NULL, TRUE, env))
  open <- complete_targets(new[[1]])
  if (length(open) < n) {
    fail(paste0("`n` is ", n, ", and `candidates` has ", count_of(length(open), "whole row"), "."))
  }
  pool <- lapply(new, target_rows, open)
  picked <- open[
    if (goal == "explore") {
      explore(model, series, pool, n)
    } else {
      pursue(model, series, pool[[series]], n, goal_sign(goal))
    }
  ]
  table <- if (is.matrix(candidates)) as_frame(candidates, "candidates") else candidates
  table <- table[picked, , drop = FALSE]
  added <- side_by_side(model$data, function(s) {
    predictive <- predict_targets(model, s, target_rows(new[[s]], picked), TRUE)
    list(.pred = point_of(predictive), .sd = sqrt(ask(predictive, "variance")))
  })
  table[c(".row", names(added))] <- c(list(picked), added)
  table
}

goal_sign <- function(goal) if (goal == "max") 1 else -1

pursued_series <- function(data, output, goal) {
  series <- chosen_series(data, output, "output")
  if (goal != "explore" && length(series) > 1) {
    fail(
      paste0("The goal ", quoted(goal), " is for one output."),
      paste0("Name it, as in output = ", quoted(series_names(data)[1]), ".")
    )
  }
  series
}

most_shortlisted <- 1500

# Up to `size` rows: first those of highest `merit`, then a `sample` of all that are `hopeful`.
shortlist <- function(merit, hopeful, size) {
  ranked <- order(-merit)
  if (length(merit) <= size) {
    return(list(rows = ranked, sample = rep(TRUE, length(merit))))
  }
  sample <- hopeful[with_own_seed(1, sample.int(length(hopeful), min(length(hopeful), size %/% 2)))]
  rows <- utils::head(unique(c(sample, ranked)), size)
  rows <- rows[order(-merit[rows])]
  list(rows = rows, sample = rows %in% sample)
}

# Variance reduction ------------------------------------------------------------------------------

explore <- function(model, series, pool, n) {
  variances <- lapply(series, function(s) relative_variance(model, s, pool[[s]], FALSE))
  size <- max(2 * n, min(most_shortlisted, floor(sqrt(2e7 / length(series)))))
  short <- shortlist(Reduce(`+`, variances), seq_along(variances[[1]]), size)
  states <- Map(
    function(s, variance) {
      targets <- target_rows(pool[[s]], short$rows)
      latent <- variance[short$rows]
      correlation <- predict_jointly(model, s, targets, FALSE)$correlation
      noise <- relative_variance(model, s, targets, TRUE) - latent
      list(covariance = correlation * tcrossprod(sqrt(latent)), noise = pmax(noise, 1e-6 * latent))
    },
    series,
    variances
  )
  picked <- integer()
  for (i in seq_len(n)) {
    gains <- Reduce(`+`, lapply(states, variance_gains, short$sample))
    picked[i] <- which.max(replace(gains, picked, -Inf))
    states <- lapply(states, after_run, picked[i])
  }
  short$rows[picked]
}

# What measuring each row would take off the summed variance of the rows `among`.
variance_gains <- function(state, among) {
  colSums(state$covariance[among, , drop = FALSE]^2) / measured_variance(state)
}

measured_variance <- function(state) pmax(diag(state$covariance), 0) + state$noise

after_run <- function(state, row) {
  change <- state$covariance[, row] / sqrt(measured_variance(state)[row])
  replace(state, "covariance", list(state$covariance - tcrossprod(change)))
}

# Expected improvement ----------------------------------------------------------------------------

most_incumbents <- 200
improvement_draws <- 1000

pursue <- function(model, s, pool, n, sign) {
  run <- own_targets(model, s, FALSE)
  fitted <- sign * point_of(predict_targets(model, s, run, FALSE))
  run <- target_rows(run, utils::head(order(-fitted), most_incumbents))
  predictive <- predict_targets(model, s, pool, FALSE)
  hope <- function(z) sign * ask(predictive, "quantile", sign * z)
  # On a bound, hopes tie and nothing can gain, so the best expected measurement goes first.
  merit <- order(order(
    hope(1.5),
    sign * point_of(predict_targets(model, s, pool, TRUE)),
    -seq_len(nrow(pool[[1]]$x))
  ))
  rows <- shortlist(merit, which(hope(3) > max(fitted)), most_shortlisted)$rows
  both <- Map(function(a, b) list(x = rbind(a$x, b$x)), target_rows(pool, rows), run)
  draws <- sign * draw_targets(model, s, both, FALSE, improvement_draws, 1L)
  best <- apply(draws[-seq_along(rows), , drop = FALSE], 2, max)
  draws <- t(draws[seq_along(rows), , drop = FALSE])
  # Rounding lets a known setting improve on itself by a little.
  setting <- as_ids(do.call(paste, as.data.frame(do.call(cbind, pluck(both, "x")))))
  known <- setting[-seq_along(rows)]
  picked <- integer()
  for (i in seq_len(n)) {
    gains <- colMeans(pmax(draws - best, 0))
    gains[setting[seq_along(rows)] %in% c(known, setting[picked])] <- -1
    picked[i] <- which.max(replace(gains, picked, -Inf))
    best <- pmax(best, draws[, picked[i]])
  }
  rows[picked]
}
