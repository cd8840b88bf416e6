test_that("results go into loo_compare()", {
  skip_if_not_installed("loo")
  good <- cross_validate(gp_fit(y ~ a + b + g, runs()))
  poor <- cross_validate(gp_fit(y ~ b, runs()))
  gap <- held(poor, ".log_density") - held(good, ".log_density")
  for (table in list(
    loo::loo_compare(poor, good),
    loo::loo_compare(list(loo::kfold(poor), loo::kfold(good)))
  )) {
    expect_equal(
      unname(unlist(table[2, c("elpd_diff", "se_diff")])),
      c(sum(gap), sd(gap) * sqrt(24))
    )
  }
  expect_refused(loo::loo_compare(good, loo_cv(known_fit())), "different rows")
})

test_that("PSIS weights use every draw, and correct equal weights' optimism", {
  skip_if_not_installed("loo")
  fit <- saas_fit(y ~ a + b + g, runs(), seed = 1)
  smoothed <- ensemble_loo_cv(fit, weights = "psis")
  expect_identical(dim(smoothed$posterior$mean), c(24L, 256L, 1L, 1L))
  log_density <- dnorm(
    runs()$y,
    smoothed$posterior$mean[, , 1, 1],
    sqrt(smoothed$posterior$variance[, , 1, 1]),
    log = TRUE
  )
  theirs <- suppressWarnings(loo::loo(t(log_density), r_eff = rep(1, 24)))
  expect_equal(held(smoothed, ".log_density"), unname(theirs$pointwise[, "elpd_loo"]))
  expect_equal(smoothed$pareto_k, loo::pareto_k_values(theirs))
  expect_gt(metric(smoothed, "nlpd"), metric(ensemble_loo_cv(fit), "nlpd"))
  expect_match(printed(smoothed), "Pareto k")
})

test_that("SAAS draws go into posterior, which agrees on R-hat and ESS", {
  skip_if_not_installed("posterior")
  fit <- saas_fit(cbind(y, w) ~ a + b, runs(), chains = 2, seed = 1)
  draws <- posterior::as_draws(fit)
  expect_identical(dim(draws), c(256L, 2L, 10L))
  noise <- posterior::extract_variable_matrix(draws, "w.noise")
  expect_equal(mean(noise), coef(fit)["noise", "w"])
  ours <- chain_summary(noise)
  expect_close(ours[["ess"]], posterior::ess_bulk(noise), 0.1)
  expect_close(ours[["rhat"]], posterior::rhat(noise), 0.02)
  expect_gt(chain_summary(cbind(noise[, 1], noise[, 2] + 1))[["rhat"]], 1.5)
})

test_that("loo_compare() makes cv_compare()'s checks, and takes names", {
  skip_if_not_installed("loo")
  fit <- gp_fit(y ~ a + b, runs())
  cv <- cross_validate(fit)
  logged <- cross_validate(gp_fit(log(y) ~ a + b, runs()))
  expect_refused(loo::loo_compare(cv, logged), "different rows or responses")
  expect_refused(loo::loo_compare(cv, loo_cv(fit)), "optimistic")
  expect_refused(loo::loo_compare(cv, cross_validate(fit, 3)), "folds differ")
  expect_match(printed(loo::loo_compare(first = cv, second = cv)), "first.*second")
})

test_that("Pareto k is judged by the number of draws", {
  skip_if_not_installed("loo")
  smoothed <- ensemble_loo_cv(quick_saas(y ~ a + b + g, runs()), weights = "psis")
  over <- sum(smoothed$pareto_k > 1 - 1 / log10(32))
  expect_match(printed(smoothed), paste0("above 0.34 they are unreliable \\(", over, " values"))
})

test_that("another package's result brings no false warning", {
  skip_if_not_installed("loo")
  cv <- cross_validate(gp_fit(y ~ a + b, runs()))
  theirs <- loo::kfold(cross_validate(gp_fit(y ~ a, runs())))
  theirs <- structure(theirs[c("estimates", "pointwise")], class = c("kfold", "loo"), K = 24L)
  expect_silent(loo::loo_compare(list(loo::kfold(cv), theirs)))
  expect_silent(loo::loo_compare(theirs, loo::kfold(cv)))
  expect_silent(loo::loo_compare(cv, structure(theirs, yhash = "their own")))
})
