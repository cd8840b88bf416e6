# Whether chains have mixed: split R-hat and bulk effective sample size, on normal scores of ranks.

split_scores <- function(draws) {
  half <- nrow(draws) %/% 2
  halves <- cbind(utils::head(draws, half), utils::tail(draws, half))
  matrix(qnorm((rank(halves) - 3 / 8) / (length(halves) + 1 / 4)), half)
}

# `draws` is iterations x chains.
chain_summary <- function(draws) {
  if (nrow(draws) < 8 || min(draws) == max(draws)) {
    return(c(rhat = NA, ess = NA))
  }
  z <- split_scores(draws)
  n <- nrow(z)
  covariances <- rowMeans(apply(z, 2, function(chain) {
    stats::acf(chain, min(n - 1, 500), "covariance", plot = FALSE)$acf
  }))
  within <- covariances[1] * n / (n - 1)
  total <- covariances[1] + stats::var(colMeans(z))
  correlations <- c(1, 1 - (within - covariances[-1]) / total)
  # Geyer's rule: sum neighbouring pairs while they stay positive and falling.
  pairs <- colSums(matrix(correlations[seq_len(length(correlations) %/% 2 * 2)], 2))
  time <- 2 * sum(cummin(pairs[cumsum(pairs <= 0) == 0])) - 1
  c(rhat = sqrt(total / within), ess = length(z) / max(time, 1 / log10(length(z))))
}
