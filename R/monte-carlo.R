# Tests that refit the model to data drawn from it, for where that changes z and can be afforded.

# The parameters that each fold estimates, for each row that it trains on.
refit_excess <- function(cv, s) {
  plan <- cv$series[[s]]$plan
  rows <- if (is.null(plan$train)) length(measured_rows(cv$data, s)) else mean(lengths(plan$train))
  facts_of(cv, s)$refitted * facts_of(cv, s)$parameters / rows
}

has_few_rows <- function(cv, s) refit_excess(cv, s) > 1 / settled_rows

# The outputs share the time.
can_afford <- function(cv, s, fits) {
  (facts_of(cv, s)$seconds %||% Inf) * fits * length(cv$series) <= most_simulated_seconds
}

can_refit_draws <- function(cv, s, p, nsim) {
  facts <- facts_of(cv, s)
  matters <- facts$refitted && (has_few_rows(cv, s) || has_blocks(cv, s, p))
  matters && facts$single && can_afford(cv, s, length(unique(p$fold)) * nsim)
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
