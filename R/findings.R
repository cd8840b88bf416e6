# The tests behind the findings. Each has a score, which is standard normal (or smaller) for
# independent z, and a size below which it would not matter in practice.

# The rate is shared equally among the tests and the outputs.
test_level <- function(cv) false_alarm_rate / length(tested_findings) / length(cv$series)

# Inputs go in by name, so that a tie between two does not depend on their order.
find_symptoms <- function(cv, s, p, z = p$z, predicted = p$predicted) {
  inputs <- order(readable(names(cv$data$types) %||% character()), method = "radix")
  x <- series_inputs(cv$data, s)[p$row, inputs, drop = FALSE]
  rows <- list(x = x, factor = is_factor(cv$data)[inputs], y = p$observed)
  z <- pmin(pmax(as.matrix(z), -1e50), 1e50)
  symptoms <- call_core(core_symptoms, z, as.matrix(predicted), rows)
  symptoms$input <- c(inputs, NA)[replace(symptoms$input, symptoms$input == 0, NA)]
  symptoms
}

upper_z <- function(log_p) qnorm(pmin(log_p, -1e-10), lower.tail = FALSE, log.p = TRUE)

# Data sets x tested findings.
finding_scores <- function(symptoms, n, inputs) {
  t <- abs(symptoms$mean) * sqrt(n) / symptoms$sd
  wide <- stats::pchisq(n * symptoms$rms^2, n, lower.tail = FALSE, log.p = TRUE)
  cbind(
    over_confident = log(symptoms$sd) * sqrt(2 * n),
    under_confident = -upper_z(wide),
    biased = upper_z(log(2) + stats::pt(-t, n - 1, log.p = TRUE)),
    heavy_tails = kurtosis_score(symptoms$kurtosis, n),
    uneven_spread = do.call(pmax, c(spread_scores(symptoms, inputs), na.rm = TRUE))
  )
}

# Spread is uneven between the parts of some input, or along the predictions of a skewed response.
spread_scores <- function(symptoms, inputs) {
  list(
    parts = upper_z(log(2 * (inputs + 1)) + pnorm(-symptoms$uneven, log.p = TRUE)),
    skew = upper_z(log(4) + pnorm(-abs(symptoms$skewed), log.p = TRUE))
  )
}

is_skewed <- function(symptoms, inputs) {
  scores <- spread_scores(symptoms, inputs)
  isTRUE(scores$skew > min(scores$parts, skew_rules$named, na.rm = TRUE))
}

# Anscombe and Glynn's transformation of the sample kurtosis.
kurtosis_score <- function(kurtosis, n) {
  variance <- 24 * n * (n - 2) * (n - 3) / ((n + 1)^2 * (n + 3) * (n + 5))
  standard <- (kurtosis - 3 * (n - 1) / (n + 1)) / sqrt(variance)
  skew <- 6 *
    (n^2 - 5 * n + 2) /
    ((n + 7) * (n + 9)) *
    sqrt(6 * (n + 3) * (n + 5) / (n * (n - 2) * (n - 3)))
  a <- 6 + 8 / skew * (2 / skew + sqrt(1 + 4 / skew^2))
  base <- pmax(1 + standard * sqrt(2 / (a - 4)), 1e-3)
  (1 - 2 / (9 * a) - ((1 - 2 / a) / base)^(1 / 3)) / sqrt(2 / (9 * a))
}

large_enough <- function(symptoms) {
  large <- c(
    over_confident = symptoms$sd > least_sizes$sd,
    under_confident = symptoms$rms < least_sizes$rms,
    biased = abs(symptoms$mean) > least_sizes$mean,
    heavy_tails = symptoms$kurtosis > least_sizes$kurtosis &&
      symptoms$largest > least_sizes$largest,
    uneven_spread = symptoms$ratio > least_sizes$ratio
  )
  large & !is.na(large)
}

# The scores that a finding must pass without simulation.
quick_limits <- function(cv, s, n) {
  limits <- qnorm(1 - test_level(cv)) * widening^(cv$method != "given")
  excess <- refit_excess(cv, s, n)
  limits[["over_confident"]] <- limits[["over_confident"]] + excess * sqrt(2 * n)
  limits[["heavy_tails"]] <- limits[["heavy_tails"]] +
    refit_allowance$tails * min(excess, refit_allowance$most)
  limits
}

has_no_skill <- function(skill) isTRUE(skill$rmse > no_skill_share * skill$naive)

# Everything that is known of one series: its judged `points`, their `symptoms`, its `skill`, the
# findings that were `found` and the `reference` that they were tested against. No `nsim` means no
# simulation; findings that only that could settle are then `doubted`.
examine <- function(cv, s, nsim = NULL, seed = NULL) {
  p <- judged_points(cv, s)
  exam <- list(
    points = p,
    n = length(p$z),
    inputs = varying_inputs(cv$data, s),
    symptoms = find_symptoms(cv, s, p),
    skill = skill(cv, s),
    lost = lost_rows(cv$series[[s]], cv$data$y[, s]),
    reference = reference_kind(cv, s, nsim %||% usual_nsim)
  )
  exam <- c(exam, if (exam$n >= least_tested_rows) test_findings(cv, s, exam, nsim, seed))
  skills <- list(exam$skill, facts_of(cv, s)$new_setting)
  exam$found <- c(
    character(),
    exam$found,
    if (any(vapply(skills, has_no_skill, NA))) "no_skill",
    if (length(exam$lost) > 0) "failed_folds"
  )
  exam
}

# What the quick limits make `sure` is found with or without simulation, so that the quick check is
# never the bolder one.
test_findings <- function(cv, s, exam, nsim, seed) {
  scores <- finding_scores(exam$symptoms, exam$n, exam$inputs)[1, ]
  open <- large_enough(exam$symptoms) & !is.na(scores)
  limits <- quick_limits(cv, s, exam$n)
  # A robust model expects gross errors, but the fold without the worst has seen none like it.
  unlike <- is_blocked(cv$series[[s]]$plan) || facts_of(cv, s)$tails && facts_of(cv, s)$single
  margin <- if (unlike && can_simulate(cv, s)) sure_margin else 1
  sure <- open & scores > margin * limits
  doubted <- open & !sure & scores > limits
  if (is.null(nsim)) {
    return(list(found = names(which(sure)), doubted = names(which(doubted))))
  }
  if (exam$reference == "simulated" && any(open & !sure)) {
    doubted[open & !sure] <- simulated_test(cv, s, exam, scores[open & !sure], nsim, seed)
  }
  list(found = names(which(sure | doubted)))
}

simulated_test <- function(cv, s, exam, observed, nsim, seed) {
  draw <- function(count, batch) {
    null <- simulated_z(cv, s, exam$points, count, seed, batch + 10000L * (s - 1L))
    symptoms <- find_symptoms(cv, s, exam$points, null$z, null$predicted)
    finding_scores(symptoms, exam$n, exam$inputs)[, names(observed), drop = FALSE]
  }
  batch <- if (facts_of(cv, s)$simulation == "fixed") 500 else 10
  monte_carlo(observed, draw, test_level(cv), nsim, batch)
}
