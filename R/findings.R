# The tests behind the findings. Each has a score, which is judged against the reference, and a
# size below which it would not matter in practice.

# The rate is shared equally among the tests and the outputs.
test_level <- function(cv) false_alarm_rate / length(tested_findings) / length(cv$series)

find_symptoms <- function(cv, s, p, z = p$z, predicted = p$predicted) {
  inputs <- canonical_inputs(cv$data, s)
  x <- series_inputs(cv$data, s)[p$row, inputs, drop = FALSE]
  rows <- list(x = x, factor = is_factor(cv$data)[inputs], y = p$observed)
  rows$order <- run_order(cv$data, s, p$row)
  rows$space <- sort(match(pattern_space(cv$data, s), inputs))
  z <- pmin(pmax(as.matrix(z), -1e50), 1e50)
  symptoms <- call_core(core_symptoms, z, as.matrix(predicted), rows)
  symptoms$input <- c(inputs, NA)[replace(symptoms$input, symptoms$input == 0, NA)]
  symptoms$along <- c(NA, inputs, 0, -1)[symptoms$along + 1] # an input, the runs' order or space
  symptoms
}

upper_z <- function(log_p) qnorm(pmin(log_p, -1e-10), lower.tail = FALSE, log.p = TRUE)

# Data sets x tested findings. The cube roots make a spread's score about normal.
finding_scores <- function(symptoms, n, inputs) {
  cbind(
    over_confident = symptoms$sd^(2 / 3),
    under_confident = -symptoms$rms^(2 / 3),
    biased = abs(symptoms$mean) / pmax(symptoms$sd, 1),
    heavy_tails = kurtosis_score(symptoms$kurtosis, n),
    uneven_spread = do.call(pmax, c(spread_scores(symptoms, inputs), na.rm = TRUE)),
    missed_pattern = symptoms$pattern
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
    uneven_spread = symptoms$ratio > least_sizes$ratio,
    missed_pattern = symptoms$share > least_sizes$share
  )
  large & !is.na(large)
}

# The scores that a finding must pass. The reference keeps the hyperparameters as they are, so a
# refit is allowed more, unless whole blocks have allowed for the worst already.
finding_limits <- function(cv, s, null, exam) {
  widths <- if (facts_of(cv, s)$refitted && exam$reference != "blocks") {
    widening$refit
  } else {
    widening$fixed
  }
  limits <- mapply(upper_limit, asplit(null, 2), widening = widths, alpha = test_level(cv))
  excess <- refit_excess(cv, s)
  # At fixed hyperparameters the errors nearly cancel. Those of refits need not.
  independent <- stats::qt(1 - test_level(cv) / 2, exam$n - 1) / sqrt(exam$n)
  limits[["biased"]] <- max(limits[["biased"]], if (excess > 0) independent)
  limits[["over_confident"]] <- limits[["over_confident"]] * exp(excess)^(2 / 3)
  limits[["heavy_tails"]] <- limits[["heavy_tails"]] +
    refit_allowance$tails * min(excess, refit_allowance$most)
  limits
}

# How often error bars half as wide as they should be would get a finding.
test_power <- function(symptoms, limits, exam) {
  spreads <- c("mean", "sd", "rms")
  symptoms[spreads] <- lapply(symptoms[spreads], `*`, 2)
  scores <- finding_scores(symptoms, exam$n, exam$inputs)
  beyond <- function(finding) scores[, finding] > limits[[finding]]
  mean((beyond("over_confident") & symptoms$sd > least_sizes$sd) | beyond("biased"))
}

has_no_skill <- function(skill) {
  isTRUE(skill$rmse > no_skill_share * min(skill$naive, skill$last, Inf))
}

# Everything that is known of one series: its judged `points`, their `symptoms`, its `skill`, the
# findings that were `found` and the `reference` that they were tested against. Where errors are
# alike it has the tests' `power`. No `nsim` means that nothing is refitted.
examine <- function(cv, s, nsim = NULL, seed = NULL) {
  p <- judged_points(cv, s)
  exam <- list(
    points = p,
    n = length(p$z),
    inputs = varying_inputs(cv$data, s),
    symptoms = find_symptoms(cv, s, p),
    skill = skill(cv, s),
    lost = lost_rows(cv$series[[s]], cv$data$y[, s]),
    reference = reference_kind(cv, s, p),
    refitted = !is.null(nsim) && can_refit_draws(cv, s, p, nsim)
  )
  exam <- c(exam, if (exam$n >= least_tested_rows) test_findings(cv, s, exam, nsim, seed))
  if (length(exam$found) == 0) {
    exam$boldness <- excess_boldness(cv, s, p)
  }
  skills <- list(exam$skill, facts_of(cv, s)$elsewhere)
  exam$found <- c(
    character(),
    exam$found,
    if (any(vapply(skills, has_no_skill, NA))) "no_skill",
    if (length(exam$lost) > 0) "failed_folds"
  )
  exam
}

# What passes the limits is found with or without refits, so that print() is never the bolder one.
test_findings <- function(cv, s, exam, nsim, seed) {
  open <- large_enough(exam$symptoms)
  exam <- sampled_exam(cv, s, exam)
  p <- exam$points
  blocks <- has_blocks(cv, s, p)
  if (!any(open) && !blocks) {
    return(NULL)
  }
  draws <- reference_draws(cv, s, p)
  null <- find_symptoms(cv, s, p, draws$z, draws$predicted)
  limits <- finding_limits(cv, s, finding_scores(null, exam$n, exam$inputs), exam)
  scores <- finding_scores(exam$symptoms, exam$n, exam$inputs)[1, ]
  found <- open & (scores > limits) %in% TRUE
  joint <- mahalanobis_test(cv, s)
  sharp <- isTRUE(joint$exact) && !facts_of(cv, s)$mixture && !facts_of(cv, s)$tails
  if (sharp && joint$chance < test_level(cv) && open[["over_confident"]]) {
    found[["over_confident"]] <- TRUE
  }
  unsettled <- open & !found & !is.na(scores)
  if (exam$refitted && any(unsettled)) {
    found[unsettled] <- refitted_test(cv, s, exam, scores[unsettled], nsim, seed)
  }
  list(found = names(which(found)), power = if (blocks && !sharp) test_power(null, limits, exam))
}

# A fault that is large enough to matter shows in a sample of very many rows.
sampled_exam <- function(cv, s, exam) {
  if (exam$n <= most_tested_rows) {
    return(exam)
  }
  p <- pointwise(cv, s, evenly(exam$points$at, most_tested_rows))
  replace(exam, c("points", "n", "symptoms"), list(p, length(p$z), find_symptoms(cv, s, p)))
}

refitted_test <- function(cv, s, exam, observed, nsim, seed) {
  draw <- function(count, batch) {
    null <- model_draws(cv, s, exam$points, "refit", count, seed, batch + 10000L * (s - 1L))
    symptoms <- find_symptoms(cv, s, exam$points, null$z, null$predicted)
    finding_scores(symptoms, exam$n, exam$inputs)[, names(observed), drop = FALSE]
  }
  monte_carlo(observed, draw, test_level(cv), nsim, 10)
}

is_powerless <- function(exam) isTRUE(exam$power < least_power)

power_sentence <- function(exam) {
  if (is_powerless(exam)) {
    paste(
      "Few of these errors are independent: bars half as wide as they should be would be caught",
      "only",
      percent(exam$power),
      "of the time."
    )
  }
}
