# The one test of the error bars. Each score of each output is ranked among its draws under a right
# model, and the best rank is set against the draws' own (Westfall and Young 1993).

# For each output `s`, a diagnosis: its judged `points`, their `symptoms`, its `skill`, its `lost`
# rows, the `reference` that it was tested against, the `p` of each score, and the findings that
# were `found`. Where errors are alike, it has the test's `power`. It is NULL for an output that no
# held-out row has.
diagnose <- function(cv, nsim = NULL, seed = 1L) {
  series <- tested_series(cv)
  diagnoses <- lapply(series, function(s) {
    p <- judged_points(cv, s)
    n <- length(p$z)
    list(
      s = s,
      points = p,
      n = n,
      symptoms = c(find_symptoms(cv, s, p), distance = joint_distance(cv, s)),
      skill = skill(cv, s),
      lost = lost_rows(cv$series[[s]], cv$data$y[, s]),
      reference = reference_kind(cv, s, p),
      blocks = has_blocks(cv, s, p),
      p = vapply(score_findings, function(...) if (n >= least_tested_rows) 1 else NA, 1)
    )
  })
  tested <- gather(diagnoses, "n", 1) >= least_tested_rows
  needs_draws <- function(one) one$blocks || any(test_scores(one$symptoms)$large)
  if (any(vapply(diagnoses[tested], needs_draws, NA))) {
    diagnoses[tested] <- rank_test(cv, diagnoses[tested], nsim, seed)
  }
  diagnoses <- Map(with_findings, diagnoses, pluck(cv$series[series], "facts"))
  diagnoses[match(seq_along(cv$series), series)]
}

rank_test <- function(cv, diagnoses, nsim, seed) {
  count <- max(nsim, reference_count(max(gather(diagnoses, "n", 1))))
  tick <- progress_bar("Testing", length(cv$series))
  ranks <- lapply(diagnoses, function(one) {
    tick(one$s - 1)
    score_ranks(cv, one, count, seed)
  })
  own <- do.call(cbind, pluck(ranks, "own"))
  p <- matrix(step_down(own), length(score_findings))
  critical <- sort(row_least(own))[floor(false_alarm_rate * (count + 1))]
  for (i in seq_along(diagnoses)) {
    diagnoses[[i]]$p[] <- p[, i]
    diagnoses[[i]]$power <- if (diagnoses[[i]]$blocks) mean(ranks[[i]]$doubled < critical)
  }
  diagnoses
}

# The ranks of one output's scores: its `own` in the first row, and then its draws'. And the best
# rank for spread or bias that each draw would have, with its errors `doubled`.
score_ranks <- function(cv, diagnosis, count, seed) {
  s <- diagnosis$s
  p <- diagnosis$points
  observed <- diagnosis$symptoms
  # A fault that is large enough to matter shows in a sample of very many rows.
  if (diagnosis$n > most_tested_rows) {
    p <- pointwise(cv, s, evenly(p$at, most_tested_rows))
    observed <- c(find_symptoms(cv, s, p), observed["distance"])
  }
  draws <- reference_draws(cv, s, p, count, seed)
  null <- find_symptoms(cv, s, p, draws$z, draws$predicted)
  null$distance <- draws$distance + 0 * observed$distance
  null_scores <- test_scores(null)
  null[c("mean", "sd", "distance")] <- list(2 * null$mean, 2 * null$sd, 4 * null$distance)
  if (is_binary(p$predictive)) {
    null <- utils::modifyList(null, reliability(outcomes_of(2 * draws$z, p$predicted), p$predicted))
  }
  # Estimation spreads the scores more than it does the draws'. No fit sees the order of the runs.
  spread <- 1 + estimation_allowance(cv, s) * (names(score_findings) != "drift")
  centre <- colMeans(null_scores$value, na.rm = TRUE)
  shrunk <- function(scores) {
    replace(scores, "value", list(t(centre + (t(scores$value) - centre) / spread)))
  }
  scores <- Map(rbind, shrunk(test_scores(observed)), null_scores)
  doubled <- shrunk(test_scores(null))
  # Chances near a half may be twice too bold at little cost. That is no lack of power.
  doubled$large[, "spread"] <- doubled$large[, "spread"] | is_binary(p$predictive)
  doubled <- ranks_among(doubled, scores$value)
  list(
    own = ranks_among(scores, scores$value),
    doubled = row_least(doubled[, c("spread", "distance", "bias")])
  )
}

# Ranks from the top, where a score that leads all the draws is placed by a normal tail. The scores
# of one finding share its weight, and a fault that is too small to matter has no rank.
ranks_among <- function(scores, draws) {
  present <- score_findings[!is.na(draws[1, ])]
  ranks <- array(Inf, dim(scores$value), dimnames(scores$value))
  for (name in names(present)) {
    among <- sort(draws[, name])
    value <- scores$value[, name]
    tail <- length(among) * pnorm(value, mean(among), stats::sd(among), lower.tail = FALSE)
    rank <- length(among) - findInterval(value, among) + pmin(1, tail)
    ranks[, name] <- rank * sum(present == present[name])
  }
  replace(ranks, !scores$large | is.na(ranks), Inf)
}

row_least <- function(values) do.call(pmin, asplit(values, 2))

# Adjusted p-values for the first row. Each score faces the best rank of itself and the weaker ones.
step_down <- function(ranks) {
  turn <- order(ranks[1, ], decreasing = TRUE)
  best <- Reduce(pmin, asplit(ranks, 2)[turn], accumulate = TRUE)
  p <- vapply(best, function(rank) mean(rank <= rank[1]), 1)
  rev(cummax(rev(p)))[order(turn)]
}

finding_p_values <- function(diagnosis) c(tapply(diagnosis$p, score_findings, min))[tested_findings]

# The p-value of the error bars of these outputs, or NA if none was tested.
least_p <- function(diagnoses) sort(unlist(pluck(diagnoses, "p"), use.names = FALSE))[1]

with_findings <- function(diagnosis, facts) {
  if (isTRUE(diagnosis$p[["drift"]] < diagnosis$p[["pattern"]])) {
    diagnosis$symptoms[c("along", "share")] <- list(0, diagnosis$symptoms$drift_share)
  }
  diagnosis$found <- c(
    names(which(finding_p_values(diagnosis) <= false_alarm_rate)),
    if (has_no_skill(diagnosis$skill) || has_no_skill(facts$transfer)) "no_skill",
    if (length(diagnosis$lost) > 0) "failed_folds"
  )
  diagnosis
}
