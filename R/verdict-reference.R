# What z look like when the model is right. The test, the bands and the limits read the same draws,
# which are correlated as these say:
#   "simulated"    one of gpcv's own models, cross-validated on the same folds, unless it
#                  carries the errors of other outputs
#   "covariance"   the errors' covariance, which came with the predictions
#   "blocks"       each unit's errors may be all alike, as nothing more is known
#   "independent"  the same, where every unit is one row

reference_kind <- function(cv, s, p) {
  series <- cv$series[[s]]
  own <- series$facts$own && !isTRUE(series$facts$carried)
  if (own && fixed_seconds(series$plan) <= most_reference_seconds) {
    "simulated"
  } else if (!is.null(series$correlation)) {
    "covariance"
  } else if (anyDuplicated(p$unit)) {
    "blocks"
  } else {
    "independent"
  }
}

# A rough cost of the closed form. It only picks a method, so it must not depend on a clock.
fixed_seconds <- function(plan) {
  sizes <- if (is.null(plan$train)) length(plan$unit) else lengths(plan$train) + lengths(plan$test)
  sum(as.double(sizes)^3) / 4e10
}

# `z` and `predicted`, with a row for each of the points `p` and a column for each draw, and a
# joint_distance() for each draw. Each output has a random stream of its own.
reference_draws <- function(cv, s, p, count = reference_count(length(p$z)), seed = 1L) {
  kind <- reference_kind(cv, s, p)
  normals <- function(n) matrix(stats::rnorm(n * count), n)
  draws <- if (kind == "simulated") model_draws(cv, s, p, count, seed)
  joint <- length(cv$series[[s]]$joint$errors)
  with_own_seed((seed + 7919 * s) %% .Machine$integer.max, {
    z <- switch(
      kind,
      simulated = draws$z,
      covariance = correlated(cv$series[[s]]$correlation[p$at, p$at, drop = FALSE], normals),
      normals(max(p$unit))[p$unit, , drop = FALSE]
    )
    fold <- as_ids(p$fold)
    z <- z * exp(estimation_allowance(cv, s) * normals(max(fold)))[fold, , drop = FALSE]
    list(
      z = randomised(z, p, normals),
      predicted = draws$predicted %||% array(p$predicted, dim(z)),
      distance = stats::rchisq(count, joint) / joint
    )
  })
}

reference_count <- function(n) {
  round(min(reference_size$most, max(reference_size$least, reference_size$values / n)))
}

# The draws keep the hyperparameters as they are, and this is the one allowance for estimating them.
# It is the sd of the log of each fold's error bars, and the share by which the scores spread more.
estimation_allowance <- function(cv, s) {
  plan <- cv$series[[s]]$plan
  rows <- if (is.null(plan$train)) length(measured_rows(cv$data, s)) else mean(lengths(plan$train))
  parameters <- facts_of(cv, s)$refitted * facts_of(cv, s)$parameters
  most_allowance * sqrt(parameters / max(rows - parameters, parameters, 1))
}

correlated <- function(correlation, normals) {
  root <- pivoted_root(correlation)
  crossprod(root, normals(nrow(root)))[order(attr(root, "pivot")), , drop = FALSE]
}

model_draws <- function(cv, s, p, count, seed) {
  series <- cv$series[[s]]
  folds <- sort(unique(p$fold))
  component <- leading_component(pooled_model(cv), s)
  draws <- call_core(core_null_draws, component, plan_folds(series$plan, folds), count, seed, s)
  place <- match(series$place[p$at], which(test_folds(series$plan) %in% folds))
  # The closed form cannot predict a row that alone sets a term of the trend.
  lapply(draws, function(values) replace(values, is.na(values), 0)[place, , drop = FALSE])
}

# One of an ensemble's fits stands in for them all, whatever their order.
leading_component <- function(model, s) {
  fits <- series_fits(model, s)
  first <- pluck(pluck(fits, "members"), 1)
  turn <- order(
    gather(fits, "log_posterior", NA),
    gather(pluck(first, "form"), "kernel", ""),
    vapply(first, function(member) sum(atan(unlist(member$values))), 1)
  )
  core_mixture(model, s)[[turn[1]]]
}

# Whether errors may be so alike that few of them are independent.
has_blocks <- function(cv, s, p) {
  series <- cv$series[[s]]
  shared <- !is.null(series$joint) || 2 * max(p$unit) <= length(unique(p$row))
  isTRUE(series$plan$blocked) || cv$method == "holdout" || shared
}
