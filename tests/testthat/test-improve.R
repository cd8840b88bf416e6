decades <- function() {
  withr::local_seed(1)
  d <- data.frame(conc = 10^runif(50, -6, 0), t = runif(50))
  transform(d, y = sin(log10(d$conc)) + d$t + rnorm(50, 0, 0.05))
}

test_that("each call makes the model whose gain on the same folds is given", {
  result <- cross_validate(gp_fit(y ~ ., skewed()), 4, seed = 1)
  remedies <- cv_improve(result)
  expect_named(remedies, c("output", "remedy", "call", "gain", "std_error", "findings"))
  crps <- function(model) glance(cross_validate(model, 4, seed = 1))$crps
  models <- lapply(remedies$call, function(call) eval(str2lang(call)))
  expect_equal(remedies$gain, 1 - vapply(models, crps, 1) / crps(result$model))
  expect_false(is.unsorted(-remedies$gain))
  expect_true("gp_auto()" %in% remedies$remedy)
})

test_that("a remedy that is plainly due is in the verdict, and wins", {
  cv <- cross_validate(gp_fit(y ~ ., decades()), 5, seed = 1)
  expect_match(printed(cv), "`conc` may act on a log scale")
  expect_false(grepl("No fault shows", printed(cv)))
  remedies <- cv_improve(cv)
  expect_gt(remedies$gain[remedies$remedy == "warps of the inputs"], 0.7)
  expect_match(printed(remedies), "best clear gain")
  expect_false(grepl("log scale", printed(cross_validate(gp_fit(y ~ log(conc) + t, decades()), 5))))
  piled <- cross_validate(gp_fit(y ~ ., yields()), 5, seed = 1)
  expect_match(printed(piled), "bounds = c(0, 100)", fixed = TRUE)
})

test_that("only remedies that apply are tried, for each output", {
  d <- transform(yields(), z = a - b + sin(1:60) / 10)
  remedies <- cv_improve(cross_validate(gp_fit(cbind(y, z) ~ ., d, noise_var = 0.01), 3, seed = 1))
  expect_false(any(grepl("varying|log", remedies$call)))
  expect_equal(remedies$output[grepl("bounds = list(y =", remedies$call, fixed = TRUE)], "y")
  expect_refused(cv_improve(loo_cv(gp_fit(y ~ a, d))), "seen the held-out rows")
  expect_refused(cv_improve(as_cv_results(d$y, d$a, 1)), "own models")
})

test_that("every call in the advice runs", {
  d <- stats::na.omit(airquality)
  cv <- cross_validate(gp_fit(Ozone ~ Solar.R + Wind + Temp, d), 10, seed = 1)
  advice <- cv_diagnose(cv)$action
  calls <- unlist(regmatches(advice, gregexpr("update\\(cv[^.]*\\)", advice)))
  expect_gte(length(calls), 3)
  for (call in calls) {
    expect_s3_class(eval(str2lang(call)), "gpcv_fit")
  }
})

test_that("without a clear gain, the remedy that clears the findings is named", {
  cv <- cross_validate(gp_fit(Ozone ~ Solar.R + Wind + Temp, na.omit(airquality)), 10, seed = 1)
  expect_match(
    printed(cv_improve(cv)),
    "better in CRPS. The best that leaves no finding is: gp_auto"
  )
})
