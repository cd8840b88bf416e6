# The tests behind the findings. Each has a score, which is standard normal (or smaller) for
# independent z, and a size below which it would not matter in practice.

test_level <- function(cv) false_alarm_rate / length(tested_findings) / length(cv$series)

find_symptoms <- function(cv, s, p, z = p$z, predicted = p$predicted) {
  x <- series_inputs(cv$data, s)[p$row, , drop = FALSE]
  rows <- list(x = x, factor = is_factor(cv$data), y = p$observed)
  call_core(core_symptoms, pmin(pmax(as.matrix(z), -1e50), 1e50), as.matrix(predicted), rows)
}

# Data sets x tested findings.
finding_scores <- function(symptoms, n, inputs) {
  upper_z <- function(log_p) qnorm(pmin(log_p, -1e-10), lower.tail = FALSE, log.p = TRUE)
  t <- abs(symptoms$mean) * sqrt(n) / symptoms$sd
  cbind(
    over_confident = log(symptoms$sd) * sqrt(2 * n),
    under_confident = -upper_z(stats::pchisq(
      n * symptoms$rms^2,
      n,
      lower.tail = FALSE,
      log.p = TRUE
    )),
    biased = upper_z(log(2) + stats::pt(-t, n - 1, log.p = TRUE)),
    heavy_tails = kurtosis_score(symptoms$kurtosis, n),
    uneven_spread = upper_z(log(inputs + 1) + pnorm(-symptoms$uneven, log.p = TRUE))
  )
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

# The held-out RMSE beside that of predicting the training mean.
skill <- function(cv, s, p) {
  naive <- mean_baseline(cv, s, p$at)$mean
  out <- list(
    rmse = root_mean_square(p$observed - p$predicted),
    naive = root_mean_square(p$observed - naive)
  )
  c(out, list(none = isTRUE(out$rmse > no_skill_share * out$naive)))
}

# Everything that is known of one series: its `symptoms`, its `skill`, the findings that were
# `found` and the `reference` that they were tested against. No `nsim` means no simulation.
examine <- function(cv, s, nsim = NULL, seed = NULL) {
  p <- judged_points(cv, s)
  n <- length(p$z)
  out <- list(
    symptoms = find_symptoms(cv, s, p),
    skill = skill(cv, s, pointwise(cv, s)),
    n = n,
    points = p
  )
  out$reference <- if (is.null(nsim)) "quick" else reference_kind(cv, s, nsim)
  found <- character()
  if (n >= least_tested_rows) {
    scores <- finding_scores(out$symptoms, n, length(cv$data$types))[1, ]
    open <- tested_findings[large_enough(out$symptoms) & !is.na(scores)]
    passed <- if (out$reference == "simulated" && length(open) > 0) {
      simulated_test(cv, s, p, scores[open], nsim, seed)
    } else {
      scores[open] > quick_limits(cv, s, n)[open]
    }
    found <- open[passed]
  }
  c(out, list(found = c(found, if (out$skill$none) "no_skill")))
}

simulated_test <- function(cv, s, p, observed, nsim, seed) {
  draw <- function(count, batch) {
    null <- simulated_z(cv, s, p, count, seed, batch + 10000L * (s - 1L))
    symptoms <- find_symptoms(cv, s, p, null$z, null$predicted)
    finding_scores(symptoms, length(p$z), length(cv$data$types))[, names(observed), drop = FALSE]
  }
  monte_carlo(
    observed,
    draw,
    test_level(cv),
    nsim,
    if (facts_of(cv, s)$simulation == "fixed") 500 else 10
  )
}
