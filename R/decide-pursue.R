# Runs that add most to the expected improvement on one goal, or to the hypervolume of several.
# Outcomes are scaled: larger is better, each goal's measured range is 1, and 0 is the reference
# point, which a run outside the limits counts as.

most_incumbents <- 200
improvement_draws <- 1000
below_worst <- 0.1

# Each candidate has a `chance` of giving a response, and a `priority` from caution().
pursue <- function(model, aim, pool, runs, chance, priority, n) {
  aim$goals <- lapply(aim$goals, with_scale, model)
  runs <- with_outcomes(model, aim, notable_runs(aim, runs))
  merit <- screened(model, aim, pool$new, runs$predicted[runs$counts, , drop = FALSE], priority)
  fresh <- pool$fresh
  short <- fresh[shortlist(merit$rank[fresh], which(merit$hopeful[fresh]), most_shortlisted)$rows]
  outcomes <- joint_outcomes(model, aim, some_candidates(pool, short, aimed_series(aim)), runs)
  batch <- call_core(core_pick_batch, outcomes, priority[short], min(n, length(short)))
  rows <- utils::head(union(short[batch$rows], order(-merit$rank)), n)
  unit <- if (length(aim$goals) == 1) aim$goals[[1]]$range else 1
  list(
    rows = rows,
    gain = chance[rows] * c(unit * batch$gains, double(n - length(batch$rows))),
    chance = chance[rows] * improving(model, aim, some_candidates(pool, rows)$new, runs),
    left = unit * batch$left,
    share = batch$left / prod(apply(runs$predicted, 2, function(y) max(y) - min(y))),
    started = any(runs$counts),
    unbeatable = length(aim$goals) == 1 && any(runs$measured[runs$counts, ] == largest_value)
  )
}

with_scale <- function(goal, model) {
  y <- model$data$y[measured_rows(model$data, goal$series), goal$series]
  long_tail <- is_logged(components(model)[[1]]) && identical(goal$wants, "max")
  c(goal, range = max(y) - min(y), worst = min(utility(y, goal$wants)), top = if (long_tail) max(y))
}

scaled <- function(values, goal) scaled_utility(utility(values, goal$wants), goal)

scaled_utility <- function(utility, goal) (utility - goal$worst) / goal$range + below_worst

# The far tail of a log-normal decides its expected improvement, and nothing measured speaks for it.
# So a row's values are drawn in to a quarter above its `median` or the top measurement.
damped <- function(values, median, goal) {
  if (is.null(goal$top)) {
    return(values)
  }
  top <- pmax(median, goal$top)
  pmin(values, top) + top * (1 - (top / pmax(values, top))^4) / 4
}

goal_columns <- function(aim, f) do.call(cbind, lapply(aim$goals, f))

pareto_rows <- function(points) call_core(core_pareto_front, points)

# Above 0 for the `points` that none of the `others` is as good as.
margins <- function(points, others) {
  call_core(core_margins, points, others[pareto_rows(others), , drop = FALSE])
}

# Of very many runs, only those that measured nearest to the front need predictions, with some
# pending ones and a spread of the rest.
notable_runs <- function(aim, runs, most = 10 * most_incumbents) {
  if (length(runs$rows) <= 2 * most) {
    return(runs)
  }
  open <- which(!runs$unmeasured & !is_ruled_out(runs, aim$limits))
  measured <- goal_columns(aim, function(goal) scaled(runs$y[open, goal$series], goal))
  measured[is.na(measured)] <- 0
  best <- utils::head(open[order(-margins(measured, measured))], most)
  pending <- utils::head(which(runs$unmeasured), most_pending)
  some_runs(runs, sort(unique(c(best, pending, evenly(seq_along(runs$rows), most)))))
}

# Adds each run's `predicted` outcomes, and its `measured` ones, for which a prediction stands in if
# it has none. A censored one is as good as it may be. A run `counts` if it was measured within the
# limits, and is `possible` if it may be within them in a draw.
with_outcomes <- function(model, aim, runs) {
  targets <- as_targets(model, runs$x, runs$known)
  runs$predicted <- goal_columns(aim, function(goal) {
    scaled(point_of(predict_targets(model, goal$series, targets, FALSE)), goal)
  })
  # A goal for pass or fail is about the chance, which no one run measures.
  measured <- goal_columns(aim, function(goal) {
    best <- utility_range(runs$low[, goal$series], runs$high[, goal$series], goal$wants)$high
    pmin(scaled_utility(best, goal), largest_value) *
      if (is_pass_fail(model$data, goal$series)) NA else 1
  })
  runs$measured <- ifelse(is.na(measured), runs$predicted, measured)
  runs$counts <- !runs$unmeasured
  runs$possible <- rep(TRUE, length(runs$rows))
  for (limit in aim$limits) {
    known <- kept_to(runs, limit)
    whole <- is_whole(model$data, limit$series)
    predictive <- predict_targets(model, limit$series, targets, whole)
    chance <- chance_between(predictive, limit$low, limit$high)
    runs$counts <- runs$counts & ifelse(is.na(known), chance >= 0.5, known)
    runs$possible <- runs$possible & ifelse(whole & !is.na(known), known, chance > 0.01)
  }
  runs
}

# A `rank` for each candidate from its own distribution, and whether it is `hopeful` at all. The
# weights make a rough integral over its better half. Where nothing can gain, as on a bound, the
# best expected measurement goes first.
screened <- function(model, aim, new, front, priority) {
  weight <- priority * chance_within(model, aim$limits, new)
  hopes <- lapply(aim$goals, function(goal) {
    predictive <- predict_targets(model, goal$series, new[[goal$series]], FALSE)
    point <- point_of(predict_targets(model, goal$series, new[[goal$series]], TRUE))
    hopes <- c(list(point), lapply(c(1.5, 3), hope, predictive, goal$wants))
    lapply(hopes, function(values) scaled(damped(values, point, goal), goal))
  })
  lead <- lapply(1:3, function(k) margins(do.call(cbind, pluck(hopes, k)), rbind(front, 0)))
  gain <- weight * drop(pmax(do.call(cbind, lead), 0) %*% c(0.6, 0.25, 0.02))
  list(
    rank = order(order(gain, weight * rank(lead[[1]]), -seq_along(gain))),
    hopeful = gain > 0 & weight > max(weight) / 100
  )
}

# The best value within `z` standard deviations.
hope <- function(z, predictive, wants) {
  at <- function(z) ask(predictive, "quantile", z)
  if (is.numeric(wants)) pmin(pmax(wants, at(-z)), at(z)) else at(if (wants == "max") z else -z)
}

# The runs that are pending, and those nearest to the front.
incumbents <- function(runs) {
  lead <- margins(runs$predicted, rbind(runs$predicted[runs$counts, , drop = FALSE], 0))
  turn <- order(-lead)
  pending <- runs$unmeasured[turn]
  some_runs(
    runs,
    c(utils::head(turn[pending], most_pending), utils::head(turn[!pending], most_incumbents))
  )
}

# For each goal, joint draws of the noise-free outcomes at the candidates, and then at the runs.
# Limits too are on the noise-free function, so that no pick banks on a lucky measurement; but those
# on a count, or on pass or fail, are on what happens.
joint_outcomes <- function(model, aim, pool, runs) {
  runs <- incumbents(some_runs(runs, runs$possible))
  new <- lapply(pool$new, function(own) {
    if (!is.null(own)) stacked_targets(own, as_targets(model, runs$x, runs$known))
  })
  draw <- joint_drawer(model, new, aimed_series(aim), improvement_draws)
  within <- TRUE
  for (limit in aim$limits) {
    whole <- is_whole(model$data, limit$series)
    known <- c(logical(length(pool$rows)), whole & kept_to(runs, limit) %in% TRUE)
    within <- within & (is_within(draw(limit$series, whole), limit) | known)
  }
  lapply(aim$goals, function(goal) {
    s <- goal$series
    values <- damped(draw(s, FALSE), point_of(predict_targets(model, s, new[[s]], FALSE)), goal)
    pmax(scaled(values, goal), 0) * within
  })
}

# The chance that each row's measurement is within the limits, and that no run's is as good.
improving <- function(model, aim, new, runs) {
  count <- 4 * improvement_draws
  draw <- joint_drawer(model, new, aimed_series(aim), count)
  outcomes <- goal_columns(aim, function(goal) {
    c(scaled(draw(goal$series, !is_pass_fail(model$data, goal$series)), goal))
  })
  better <- margins(outcomes, runs$measured[runs$counts, , drop = FALSE]) > 0
  within <- lapply(aim$limits, function(limit) is_within(draw(limit$series, TRUE), limit))
  rowMeans(matrix(Reduce(`&`, within, better), ncol = count))
}
