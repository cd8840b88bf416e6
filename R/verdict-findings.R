# What the held-out z of one output show: the scores of the test, and the findings that they
# support.

find_symptoms <- function(cv, s, p, z = p$z, predicted = p$predicted) {
  inputs <- canonical_inputs(cv$data, s)
  x <- series_inputs(cv$data, s)[p$row, inputs, drop = FALSE]
  rows <- list(x = x, factor = is_factor(cv$data)[inputs], y = p$observed)
  rows$order <- run_order(cv$data, s, p$row)
  rows$space <- sort(match(pattern_space(cv$data, s), inputs))
  z <- pmin(pmax(as.matrix(z), -1e50), 1e50)
  outcomes <- if (is_binary(p$predictive)) outcomes_of(z, p$predicted)
  if (!is.null(outcomes)) {
    z <- (outcomes - p$predicted) / sqrt(p$predicted * (1 - p$predicted))
  }
  symptoms <- call_core(core_symptoms, z, as.matrix(predicted), rows)
  symptoms$input <- c(inputs, NA)[replace(symptoms$input, symptoms$input == 0, NA)]
  symptoms$along <- c(NA, inputs, 0, -1)[symptoms$along + 1] # an input, the runs' order or space
  if (is.null(outcomes)) {
    symptoms
  } else {
    utils::modifyList(symptoms, reliability(outcomes, p$predicted))
  }
}

score_findings <- c(
  spread = "over_confident",
  distance = "over_confident",
  narrowness = "under_confident",
  bias = "biased",
  kurtosis = "heavy_tails",
  uneven = "uneven_spread",
  skew = "uneven_spread",
  pattern = "missed_pattern",
  drift = "missed_pattern"
)

tested_findings <- unique(score_findings)

# Data sets x scores: each `value`, on a scale where it is about normal, and whether the fault is
# `large` enough to matter.
test_scores <- function(symptoms) {
  sd <- symptoms$sd
  value <- cbind(
    spread = sd^(2 / 3),
    distance = symptoms$distance^(1 / 3),
    narrowness = -symptoms$rms^(2 / 3),
    bias = abs(symptoms$mean) / pmax(sd, 1),
    kurtosis = log(symptoms$kurtosis),
    uneven = symptoms$uneven,
    skew = abs(symptoms$skewed),
    pattern = symptoms$pattern,
    drift = symptoms$drift
  )
  large <- cbind(
    spread = sd > least_sizes$spread,
    distance = sqrt(symptoms$distance) > least_sizes$spread,
    narrowness = symptoms$rms < 1 / least_sizes$spread,
    bias = abs(symptoms$mean) > least_sizes$mean,
    kurtosis = symptoms$kurtosis > least_sizes$kurtosis & symptoms$largest > least_sizes$largest,
    uneven = symptoms$ratio > least_sizes$ratio,
    skew = symptoms$ratio > least_sizes$ratio,
    pattern = symptoms$share > least_sizes$share,
    drift = symptoms$drift_share > least_sizes$share
  )
  list(value = value, large = large & !is.na(large + value))
}

has_no_skill <- function(skill) {
  isTRUE(skill$rmse > better_share * min(skill$naive, skill$last, Inf))
}
