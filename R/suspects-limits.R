# How far out one row may be before it stands out.

# The |z| that n clean rows all stay within, however they are correlated.
z_limit <- function(n, alpha) qnorm(1 - alpha / (2 * n))

# A response that is an interval stands out only as far as its nearer end does.
least_z <- function(p) {
  pmin(pmax(0, ask(p$predictive, "z_low", p$observed)), ask(p$predictive, "z_high", p$observed))
}

# The same for so many `passes` in `trials` that share one chance. There are at most k of m if that
# chance is under a Beta(k + 1, m - k), whose probit is nearly normal in its upper tail.
least_total_z <- function(predictive, passes, trials) {
  shared <- shared_variance(predictive)
  so_few <- function(k, location) {
    probit <- function(z) qnorm(stats::qbeta(pnorm(z), k + 1, pmax(trials - k, 1)))
    z <- (probit(0) - location) / sqrt(shared + ((probit(3) - probit(0)) / 3)^2)
    qnorm(ifelse(k < trials, pmin(rowSums(predictive$weight * pnorm(z)), 0.5), 0.5))
  }
  so_few(passes, predictive$location) - so_few(trials - passes, -predictive$location)
}

# For each trial, its row's `share` of passes and the `z` of that. The first trials of the rows that
# are `beyond` the limit come worst first. Few rows say little of the noise that a row's trials
# share, so the limit is Student's.
trial_totals <- function(cv, s, p) {
  batch <- trial_batches(cv, p)
  first <- which(!duplicated(batch))
  trials <- tabulate(batch)
  passes <- c(rowsum(p$observed, batch))
  z <- least_total_z(predictive_rows(p$predictive, first), passes, trials)
  freedom <- max(length(first_trials(cv$data)) - facts_of(cv, s)$parameters, 1)
  limit <- stats::qt(pnorm(z_limit(length(z), row_level(cv))), freedom)
  beyond <- utils::head(order(-abs(z)), sum(abs(z) > limit))
  list(share = (passes / trials)[batch], z = z[batch], beyond = first[beyond])
}

row_level <- function(cv) false_alarm_rate / length(cv$series)

# z_limit() for z as they come: a refit on few rows makes the largest larger, and when all the
# error bars are too narrow no single row is to blame.
quick_z_limit <- function(cv, s, z) {
  limit <- z_limit(length(z), row_level(cv))
  limit * max(exp(limit * estimation_allowance(cv, s)), stats::mad(z, 0))
}

# Whether a row's z is ordinary for a response that the other rows show to be skewed: their spread
# at its level, and a Cornish-Fisher term for their tail.
skew_explains <- function(cv, s, p, row, z) {
  others <- p$row != row
  if (is_binary(p$predictive) || all(others) || sum(others) < 4 * least_tested_rows) {
    return(FALSE)
  }
  rest <- lapply(p[c("row", "observed", "z", "predicted")], `[`, others)
  symptoms <- find_symptoms(cv, s, c(rest, p["predictive"]))
  if (!isTRUE(symptoms$skewed * sign(z) > skew_score)) {
    return(FALSE)
  }
  place <- rank(p$predicted)
  line <- stats::lm.fit(cbind(1, place[others]), abs(p$z[others]))$coefficients
  spread <- max(1, sum(line * c(1, place[!others])) / mean(abs(p$z[others])), na.rm = TRUE)
  limit <- z_limit(length(p$z), row_level(cv))
  abs(z) < spread * (limit + abs(symptoms$skewness) * (limit^2 - 1) / 6)
}

# The rows that stand out without further tests, with a `note` on any far value.
quick_suspects <- function(cv, s, p) {
  far <- far_held(cv, s)
  if (has_trials(cv$data)) {
    far <- far[!duplicated(cv$data$rows[far$row]), ]
    worst <- p$row[utils::head(trial_totals(cv, s, p)$beyond, 1)]
    return(list(row = if (nrow(far) > 0) far$row else worst, note = unique(far$note)))
  }
  z <- least_z(p)
  missed <- abs(z[match(far$row, p$row)]) > level_z(0.95)
  far <- far[which(!far$response | far$coded | missed), ]
  i <- which.max(abs(z))
  margin <- if (facts_of(cv, s)$own && facts_of(cv, s)$refitted) sure_margin else 1
  worst <- nrow(far) == 0 &&
    cv$options$observation_noise &&
    abs(z[i]) > margin * quick_z_limit(cv, s, p$z) &&
    !skew_explains(cv, s, p, p$row[i], z[i])
  list(row = if (worst) p$row[i] else unique(far$row), note = unique(far$note))
}

# The far_values() of a result. New rows answer only for themselves.
far_held <- function(cv, s, ...) {
  far <- far_values(cv$data, s, ...)
  if (cv$method == "holdout") far[far$row %in% cv$series[[s]]$row, ] else far
}

# Gross errors can widen every interval, so z is also set against its own bulk.
may_stand_out <- function(p) {
  limit <- z_limit(length(p$z), false_alarm_rate)
  normal <- without_tails(p)
  bulk <- stats::mad(ask(normal$predictive, "z", p$observed), 0)
  max(abs(least_z(p))) > limit || isTRUE(max(abs(least_z(normal))) > max(2, 1.5 * limit * bulk))
}

# With the heaviest normals of the mixture alone, so that heavy tails excuse nothing.
without_tails <- function(p) {
  weight <- p$predictive$weight
  heaviest <- weight >= weight[cbind(seq_len(nrow(weight)), max.col(weight, "first"))] * (1 - 1e-9)
  p$predictive$weight <- heaviest / rowSums(heaviest)
  p
}
