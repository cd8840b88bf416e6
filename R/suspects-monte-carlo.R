# Tests that refit the model to data drawn from it, as cv_suspects() does where it can afford to.

# The outputs share the time.
can_afford <- function(cv, s, fits) {
  (facts_of(cv, s)$seconds %||% Inf) * fits * length(cv$series) <= most_simulated_seconds
}

# Whether a score is beyond the upper `alpha` tail of its simulations, which `draw(count, batch)`
# gives. It stops as soon as too many are above the score, or that is far above them all.
monte_carlo <- function(observed, draw, alpha, nsim, batch_size = 20) {
  allowed <- floor(alpha * (nsim + 1) + 1e-9) - 1
  scores <- NULL
  tick <- progress_bar("Simulating", nsim)
  for (done in seq(0, nsim - 1, by = batch_size)) {
    batch <- draw(min(batch_size, nsim - done), done %/% batch_size + 1L)
    scores <- c(scores, stats::na.omit(batch))
    tick(length(scores))
    above <- sum(scores >= observed)
    lead <- (observed - mean(scores)) / stats::sd(scores)
    clear <- above == 0 && length(scores) >= early_stop$draws && lead > early_stop$lead
    if (isTRUE(above > max(allowed, 0) || clear)) {
      break
    }
  }
  # With too few simulations to reach so far into the tail, a t tail stands in.
  beyond <- above == 0 && lead > stats::qt(1 - alpha, early_stop$freedom)
  !is.na(lead) && if (allowed >= 0) above <= allowed else beyond
}

check_nsim <- function(nsim) check_count(nsim, 19, 1e5)

# A simulation stops early once it has `draws` and the score leads them all by `lead` sd. By
# judgement: a normal tail there is under 1e-5. With too few draws to reach the level, a t tail with
# `freedom` stands in.
early_stop <- list(draws = 30, lead = 4.5, freedom = 10)

# What the refits of all outputs may cost.
most_simulated_seconds <- 20
