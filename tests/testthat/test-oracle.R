test_that("closed-form LOO agrees with BoTorch on every instruction set", {
  for (simd in core_instruction_sets()) {
    withr::local_options(gpcv.simd = simd)
    for (case in oracle("loo_fixed")) {
      fit <- gp_fit(
        case$x,
        case$y,
        noise_var = case$noise_var,
        kernel = case$kernel,
        fixed = case$fixed,
        outcome_transform = case$outcome_transform
      )
      results <- list(
        noisy = loo_cv(fit),
        latent = loo_cv(fit, observation_noise = FALSE),
        internal = loo_cv(fit, untransform = FALSE)
      )
      for (name in names(results)) {
        expect_identical(dim(results[[name]]$posterior$mean), c(nrow(case$y), 1L, ncol(case$y)))
        expect_close(results[[name]]$posterior$mean, case[[name]]$mean)
        expect_close(results[[name]]$posterior$variance, case[[name]]$variance)
      }
    }
  }
})

test_that("an ensemble's members and mixture agree with BoTorch", {
  case <- oracle("ensemble")
  fits <- lapply(case$members, function(h) gp_fit(case$x, case$y, kernel = case$kernel, fixed = h))
  cv <- ensemble_loo_cv(gp_ensemble(fits))
  for (name in c("mean", "variance", "mixture_mean", "mixture_variance")) {
    expect_close(cv$posterior[[name]], case[[name]])
  }
  expect_identical(dim(cv$observed_Y), c(14L, 5L, 1L, 1L))
  expect_identical(dim(cv$posterior$mixture_mean), c(14L, 1L, 1L))
})

test_that("prior = 'botorch' reproduces SingleTaskGP, fitted and refitted", {
  misses <- function(cv, expected) {
    sd <- sqrt(c(expected$variance))
    sum(
      abs(held(cv, ".pred") - c(expected$mean)) > 0.02 * sd | abs(held(cv, ".sd") - sd) > 0.02 * sd
    )
  }
  for (case in oracle("fitted")) {
    fit <- gp_fit(case$x, case$y, noise_var = case$noise_var, kernel = "rbf", prior = "botorch")
    expect_close(hyperparameters(fit)$lengthscale, case$lengthscale, 0.01)
    expect_identical(misses(loo_cv(fit), case$loo), 0L)
    folds <- gen_loo_cv_folds(case$x, case$y, case$noise_var)
    expect_lte(
      misses(batch_cross_validation(folds, kernel = "rbf", prior = "botorch"), case$refit),
      1
    )
  }
})

test_that("metrics and coverage agree with scikit-learn and SciPy", {
  case <- oracle("diagnostics")
  cv <- as_cv_results(case$observed, case$mean, case$sd)
  for (name in names(case$metrics)) {
    expect_close(metric(cv, name), case$metrics[[name]], 1e-7)
  }
  expected <- do.call(rbind, lapply(case$calibration, as.data.frame))
  expect_equal(calibration_curve(cv, expected$level)[names(expected)], expected, tolerance = 1e-7)
})

test_that("the SAAS posterior agrees with NumPyro within Monte Carlo error", {
  case <- oracle("saas")
  fit <- saas_fit(case$x, case$y, num_samples = 2000, chains = 2, max_tree_depth = 8, seed = 1)
  draws <- saas_draws(fit, 1)
  draws[, , 1:8] <- log(draws[, , 1:8])
  for (j in 1:9) {
    expected <- case$posterior[[j]]
    error <- expected$sd * sqrt(1 / chain_summary(draws[, , j])[["ess"]] + 1 / expected$ess)
    expect_lt(abs(mean(draws[, , j]) - expected$mean), 4 * error)
    expect_close(sd(draws[, , j]), expected$sd, 0.15)
  }
})
