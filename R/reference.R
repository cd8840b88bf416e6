# What z look like when the model is right. Every test, band and limit reads the same draws, which
# are correlated as these say:
#   "model"        one of gpcv's own, cross-validated on the same folds
#   "covariance"   the errors' covariance, which came with the predictions
#   "blocks"       each unit's errors may be all alike, as nothing more is known
#   "independent"  the same, where every unit is one row

reference_kind <- function(cv, s, p) {
  series <- cv$series[[s]]
  if (series$facts$own && fixed_seconds(series$plan) <= most_reference_seconds) {
    "model"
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

# `z` and `predicted`, with a row for each of the points `p` and a column for each draw. They have
# their own seed, so that a verdict or a plot is the same each time.
reference_draws <- function(cv, s, p, count = reference_count(length(p$z))) {
  kind <- reference_kind(cv, s, p)
  if (kind == "model") {
    return(model_draws(cv, s, p, "fixed", count, 1L, 0L))
  }
  normals <- function(n) with_own_seed(1, matrix(stats::rnorm(n * count), n))
  z <- if (kind == "covariance") {
    root <- pivoted_root(cv$series[[s]]$correlation[p$at, p$at, drop = FALSE])
    crossprod(root, normals(nrow(root)))[order(attr(root, "pivot")), , drop = FALSE]
  } else {
    normals(max(p$unit))[p$unit, , drop = FALSE]
  }
  list(z = z, predicted = array(p$predicted, dim(z)))
}

reference_count <- function(n) {
  round(min(reference_size$most, max(reference_size$least, reference_size$values / n)))
}

# The model with every row of the result, which after cv_holdout() are more than it was fitted to.
pooled_model <- function(cv) cv$pooled %||% cv$model

model_draws <- function(cv, s, p, method, count, seed, stream) {
  series <- cv$series[[s]]
  folds <- sort(unique(p$fold))
  draws <- null_draws(
    pooled_model(cv),
    s,
    plan_folds(series$plan, folds),
    method,
    count,
    seed,
    stream
  )
  place <- match(series$place[p$at], which(test_folds(series$plan) %in% folds))
  # A row can be undefined in every draw, and a draw can have a fold that failed.
  z <- draws$z[place, , drop = FALSE]
  never <- rowSums(is.finite(z)) == 0
  whole <- is.finite(colSums(z[!never, , drop = FALSE]))
  lapply(draws, function(values) {
    values <- values[place, whole, drop = FALSE]
    values[never, ] <- 0
    values
  })
}

# The upper `alpha` tail of some draws, as a normal tail that matches their top quarter would have
# it.
upper_limit <- function(draws, alpha, widening = 1) {
  draws <- draws[is.finite(draws)]
  start <- stats::quantile(draws, 0.75, names = FALSE)
  edge <- qnorm(0.75)
  spread <- mean(pmax(draws - start, 0)) / (stats::dnorm(edge) - edge / 4)
  start + widening * spread * (stats::qt(1 - alpha, max(1, length(draws) / 3)) - edge)
}

# Whether errors may be so alike that few of them are independent.
has_blocks <- function(cv, s, p) {
  series <- cv$series[[s]]
  shared <- !is.null(series$joint) || 2 * max(p$unit) <= length(unique(p$row))
  isTRUE(series$plan$blocked) || cv$method == "holdout" || shared
}
