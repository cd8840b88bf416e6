# What z looks like when the model is right. A verdict compares the observed z with one of:
#   "simulated"    responses drawn from the fit and cross-validated in the same way
#   "independent"  independent standard normals, for predictions made elsewhere
#   "widened"      the same with wider limits, where simulating would cost too much or change little

# The parameters that each fold estimates, for each of n rows.
refit_excess <- function(cv, s, n) facts_of(cv, s)$refitted * facts_of(cv, s)$parameters / n

has_few_rows <- function(cv, s, n) refit_excess(cv, s, n) > 1 / settled_rows

is_blocked <- function(plan) {
  !is.null(plan$train) || (!isTRUE(plan$shuffled) && mean(lengths(plan$test)) > block_rows)
}

can_simulate <- function(cv, s) reference_kind(cv, s, fewest_nsim) == "simulated"

reference_kind <- function(cv, s, nsim) {
  facts <- facts_of(cv, s)
  if (is.null(facts$simulation)) {
    return(if (cv$method == "given") "independent" else "widened")
  }
  n <- nrow(cv$data$y)
  affordable <- if (facts$simulation == "fixed") {
    n * ncol(cv$series[[s]]$predictive$location)^(1 / 3) <= most_simulated_rows
  } else {
    seconds <- facts$seconds * length(unique(judged_points(cv, s)$fold)) * nsim
    (!facts$refitted || has_few_rows(cv, s, n)) && seconds <= most_simulated_seconds
  }
  if (affordable) "simulated" else "widened"
}

# `z` and `predicted` for `count` simulated data sets: matrices with a row for each of `p`.
simulated_z <- function(cv, s, p, count, seed, stream) {
  series <- cv$series[[s]]
  folds <- sort(unique(p$fold))
  plan <- plan_folds(series$plan, folds)
  draws <- null_draws(cv$model, s, plan, series$facts$simulation, count, seed, stream)
  place <- match(series$place[p$at], which(test_folds(series$plan) %in% folds))
  whole <- is.finite(colSums(draws$z[place, , drop = FALSE]))
  lapply(draws, function(values) values[place, whole, drop = FALSE])
}

# Which of the `observed` scores are beyond the upper `alpha` tail of their simulations.
# `draw(count, batch)` gives a matrix of scores with a column for each. It stops as soon as every
# answer is settled: too many simulations are above the score, or it is far above them all.
monte_carlo <- function(observed, draw, alpha, nsim, batch_size) {
  allowed <- floor(alpha * (nsim + 1) + 1e-9) - 1
  scores <- NULL
  tick <- progress_bar("Simulating", nsim)
  for (done in seq(0, nsim - 1, by = batch_size)) {
    scores <- rbind(scores, draw(min(batch_size, nsim - done), done %/% batch_size + 1L))
    tick(nrow(scores))
    above <- colSums(scores >= rep(observed, each = nrow(scores)), na.rm = TRUE)
    lead <- (observed - colMeans(scores, na.rm = TRUE)) / apply(scores, 2, stats::sd, na.rm = TRUE)
    clear <- above == 0 & nrow(scores) >= early_stop$draws & lead > early_stop$lead
    if (all(above > max(allowed, 0) | clear, na.rm = TRUE)) {
      break
    }
  }
  # With too few simulations to reach so far into the tail, a t tail stands in.
  beyond <- above == 0 & lead > stats::qt(1 - alpha, early_stop$freedom)
  found <- if (allowed >= 0) above <= allowed else beyond
  found & !is.na(lead)
}

fewest_nsim <- 19

check_nsim <- function(nsim) check_count(nsim, fewest_nsim, 1e5)
