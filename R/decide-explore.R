# Runs that most reduce the variance of the predictions.

# Each candidate counts by its `chance` of being of use, as a place to predict and as a run. Its
# `priority` is from caution().
explore <- function(model, series, pool, runs, chance, priority, n) {
  variances <- lapply(series, function(s) relative_variance(model, s, pool$new[[s]], FALSE))
  weight <- pmax(chance, 1e-30)
  merit <- Reduce(`+`, variances) * weight
  size <- max(2 * n, min(most_shortlisted, floor(sqrt(2e7 / length(series)))))
  short <- shortlist(merit, seq_along(merit), size)
  runs <- some_runs(runs, utils::head(which(runs$unmeasured), most_pending))
  states <- lapply(series, function(s) {
    joint_state(
      model,
      s,
      target_rows(pool$new[[s]], short$rows),
      some_runs(runs, is.na(runs$y[, s]))
    )
  })
  weight <- weight[short$rows]
  counted <- weight * short$sample
  total <- sum(vapply(states, function(state) sum(counted * diag(state$covariance)), 1))
  picked <- gain <- NULL
  for (i in seq_len(n)) {
    gains <- weight * Reduce(`+`, lapply(states, variance_gains, counted)) / total
    picked[i] <- which.max(replace(gains * pmax(priority[short$rows], 1e-9), picked, -Inf))
    gain[i] <- gains[picked[i]]
    states <- lapply(states, after_run, picked[i])
  }
  rows <- short$rows[picked]
  share <- sqrt(max(total, 0) / sum(counted) / length(series))
  list(rows = rows, gain = gain, chance = chance[rows], share = share)
}

# The `covariance` of the noise-free function at some rows, once the `pending` runs are in, and
# the variance of their `noise`.
joint_state <- function(model, s, targets, pending) {
  own <- seq_len(nrow(targets[[1]]$x))
  targets <- stacked_targets(targets, as_targets(model, pending$x, pending$known))
  latent <- relative_variance(model, s, targets, FALSE)
  noise <- relative_variance(model, s, targets, TRUE) - latent
  state <- list(
    covariance = predict_jointly(model, s, targets, FALSE)$correlation * tcrossprod(sqrt(latent)),
    noise = pmax(noise, 1e-6 * latent)
  )
  state <- Reduce(after_run, length(own) + seq_along(pending$rows), state)
  list(covariance = state$covariance[own, own, drop = FALSE], noise = state$noise[own])
}

# What measuring each row would take off the weighted sum of the rows' variances.
variance_gains <- function(state, weight) {
  drop(weight %*% state$covariance^2) / measured_variance(state)
}

measured_variance <- function(state) pmax(diag(state$covariance), 0) + state$noise

after_run <- function(state, row) {
  change <- state$covariance[, row] / sqrt(measured_variance(state)[row])
  replace(state, "covariance", list(state$covariance - tcrossprod(change)))
}
