test_that("the inputs are not blamed where a few large values decide the RMSE", {
  d <- noisy(60)
  d$y[c(5, 25, 45)] <- 30
  cv <- cross_validate(gp_fit(y ~ a + b, d, noise_model = "robust"), 5, seed = 1)
  expect_match(printed(cv), "no better than always predicting the average.*do rank the rows")
  expect_match(printed(cv_diagnose(cv)), "a few large values")
  d$y <- withr::with_seed(1, rnorm(60))
  cv <- cross_validate(gp_fit(y ~ a + b, d), 5, seed = 1)
  expect_match(printed(cv_diagnose(cv)), "The inputs say little")
})
