#' Scores of held-out predictions
#'
#' Each metric is pooled over the folds. Its standard error comes from its influence function, and
#' counts as one observation a group, a setting that was held out whole, a repeated row, or a block
#' in space or time.
#'
#' | Metric | Meaning |
#' |---|---|
#' | `rmse`, `mae` | Root mean squared and mean absolute error of `.pred` |
#' | `r2` | One less the squared error over the response's variance; `NA` if that is 0 |
#' | `mape` | Mean absolute error as a percentage of the response; `NA` if any is 0 |
#' | `mean_z`, `sd_z` | Near 0 and 1 if the error bars hold; `mean_z` > 0 is under-prediction |
#' | `nlpd` | Mean negative log predictive density |
#' | `msll` | `nlpd` less that of a normal fitted to each fold's training responses |
#' | `crps` | Mean continuous ranked probability score, in the response's units |
#' | `coverage95` | The share inside the 95% intervals; `NA` after conformal calibration |
#' | `spearman` | Rank correlation of responses and predictions |
#' | `brier` | For pass or fail: the mean squared gap between chance and outcome |
#' | `auc` | For pass or fail: how often a pass gets a higher chance than a failure |
#'
#' A count, an outcome, and a value that is censored or on a bound each stand for an interval.
#' `nlpd` takes its probability, and z is drawn from its range, so that a right model covers 95%.
#' The error of a censored value is the gap to its interval, and `crps` leaves out what lies beyond
#' the limits.
#'
#' @param cv A [cv_results] object.
#' @return A data frame with `output`, `metric`, `estimate` and `std_error`.
#' @examples
#' cv_metrics(cross_validate(gp_fit(stack.loss ~ ., stackloss)))
#' @export
cv_metrics <- function(cv) {
  cv <- current_results(cv)
  for_outputs(cv, function(s) series_metrics(cv, s))
}

series_metrics <- function(cv, s, p = pointwise(cv, s)) {
  columns <- cbind(
    p$observed,
    p$predicted,
    held_errors(p),
    p$z,
    ask(p$predictive, "log_density", p$observed),
    ask(naive_predictive(cv, s, p), "log_density", p$observed),
    held_crps(cv, s, p)
  )
  table <- ask_core(core_metrics, columns, p$unit, is_binary(p$predictive))
  if (!is.null(p$predictive$low)) {
    ranked <- spearman(known_wins(p$predictive$low, p$predictive$high), p$predicted, p$unit)
    table$estimate[table$metric == "spearman"] <- ranked[1]
    table$std_error[table$metric == "spearman"] <- ranked[2]
  }
  if (is_conformal(cv)) {
    hidden <- table$metric == "coverage95"
    table$estimate[hidden] <- table$std_error[hidden] <- NA
  }
  table
}

one_metric <- function(table, name) {
  cbind(table$estimate, table$std_error)[match(name, table$metric), ]
}

# With its standard error. The other metrics' columns are left at 0.
spearman <- function(y, predicted, unit) {
  columns <- cbind(y, predicted, matrix(0, length(y), 5))
  one_metric(ask_core(core_metrics, columns, unit, FALSE), "spearman")
}

# Gehan's score: how many values each is known to be above, less how many it is known to be below.
known_wins <- function(low, high) findInterval(low, sort(high)) - findInterval(-high, sort(-low))

#' Coverage of the predictive intervals
#'
#' The share of held-out values inside the central interval of each level.
#'
#' @inheritParams cv_metrics
#' @param levels Probabilities between 0 and 1.
#' @return A data frame with `output`, `level`, `coverage`, its 95% Clopper-Pearson limits `lower`
#'   and `upper` (which count a repeated row once, and allow for errors being alike within blocks),
#'   and `status`. That is `"good"` within 0.05 of the level, `"acceptable"` within 0.10, and beyond
#'   that `"under-confident"` (too wide) or `"over-confident"` (too narrow). These are ALchemist's
#'   cut-offs and not a test: with few rows a right model often misses them. [cv_diagnose()] is the
#'   test.
#' @examples
#' calibration_curve(cross_validate(gp_fit(stack.loss ~ ., stackloss)))
#' @export
calibration_curve <- function(cv, levels = c(0.5, 0.68, 0.8, 0.9, 0.95, 0.99)) {
  cv <- current_results(cv)
  levels <- check_levels(levels)
  if (is_conformal(cv)) {
    fail(
      "Conformal intervals cover their own rows by construction, so this would test nothing.",
      "Use the result before cv_calibrate(), or check the intervals on new rows."
    )
  }
  for_outputs(cv, function(s) {
    p <- pointwise(cv, s)
    coverage <- ask_core(core_coverage, p$z, levels)
    n <- effective_rows(cv, s, levels)
    c(
      list(level = levels, coverage = coverage),
      binomial_limits(coverage * n, n),
      list(status = coverage_status(round(coverage - levels, 10)))
    )
  })
}

# Clopper and Pearson's 95% limits for a share of k in n.
binomial_limits <- function(k, n) {
  list(lower = stats::qbeta(0.025, k, n - k + 1), upper = stats::qbeta(0.975, k + 1, n - k))
}

# How many independent rows would make the coverage at each level vary as much as the reference's.
effective_rows <- function(cv, s, levels) {
  p <- judged_points(cv, s)
  n <- length(unique(pointwise(cv, s)$row))
  if (!has_blocks(cv, s, p)) {
    return(n)
  }
  size <- abs(reference_draws(cv, s, p)$z)
  spread <- vapply(levels, function(level) mean((colMeans(size <= level_z(level)) - level)^2), 1)
  pmin(n, levels * (1 - levels) / spread)
}

coverage_status <- function(gap) {
  far <- ifelse(gap > 0, "under-confident", "over-confident")
  ifelse(abs(gap) < 0.05, "good", ifelse(abs(gap) <= 0.1, "acceptable", far))
}
