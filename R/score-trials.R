# Held-out results for rows that are counts of trials, which have a value for each trial.

# As judged_points(), but a row of many trials is one point, with its share of passes.
row_points <- function(cv, s) {
  p <- judged_points(cv, s)
  if (!has_trials(cv$data)) {
    return(p)
  }
  row <- cv$data$rows[p$row]
  first <- !duplicated(row)
  replace(pointwise(cv, s, p$at[first]), "observed", list(stats::ave(p$observed, row)[first]))
}

# For each trial, its batch: a row of the user's in one fold.
trial_batches <- function(cv, p) as_ids(paste(cv$data$rows[p$row], p$fold))

# For each trial, how many its batch has.
trial_counts <- function(cv, p) {
  batch <- trial_batches(cv, p)
  tabulate(batch)[batch]
}

# The variance on the probit scale that a row's trials share, for each member.
shared_variance <- function(predictive) pmax(predictive$scale^2 + (predictive$blur %||% 0)^2 - 1, 0)

# The variance of the share of passes among so many `trials`. The covariance of two is an integral
# over their correlation on the probit scale, which is smooth in its arcsine.
share_variance <- function(p, trials) {
  shared <- shared_variance(p$predictive)
  angle <- asin(rowSums(p$predictive$weight * shared / (1 + shared)))
  density <- exp(-qnorm(p$predicted)^2 / (1 + sin(outer(angle, stats::ppoints(11))))) / (2 * pi)
  (p$predicted * (1 - p$predicted) + (trials - 1) * angle * rowMeans(density)) / trials
}

# In each `group`, how much of an independent trial one is worth, given that it shares its batch.
trial_worth <- function(cv, p, group) {
  trials <- trial_counts(cv, p)
  alone <- p$predicted * (1 - p$predicted)
  variances <- rowsum(cbind(alone, trials * share_variance(p, trials)), group)
  pmin(unname(variances[, 1] / variances[, 2]), 1, na.rm = TRUE)
}
