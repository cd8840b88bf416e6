# How close SAAS's closed-form LOO comes to refitting, with equal and with PSIS weights.
# 50 rows, 30 inputs of which 3 matter. Usage: Rscript inst/bench/mixtures.R

library(gpcv)

one_data_set <- function(seed) {
  set.seed(seed)
  x <- matrix(runif(50 * 30), 50)
  fit <- saas_fit(x, sin(4 * x[, 1]) + 2 * x[, 2]^2 + x[, 3] + rnorm(50, sd = 0.1))
  scales <- apply(sapply(hyperparameters(fit), `[[`, "lengthscale"), 1, median)
  results <- list(
    refit = cross_validate(fit, "loo"),
    equal = loo_cv(fit),
    psis = ensemble_loo_cv(fit, weights = "psis")
  )
  refit <- as.data.frame(results$refit)
  sapply(results, function(cv) {
    gap <- (as.data.frame(cv)$.pred - refit$.pred) / refit$.sd
    c(
      unlist(glance(cv)[c("rmse", "nlpd", "sd_z")]),
      gap_in_sd = sqrt(mean(gap^2)),
      found_all_3 = all(order(scales)[1:3] <= 3)
    )
  })
}

print(round(Reduce(`+`, lapply(1:5, one_data_set)) / 5, 3))
