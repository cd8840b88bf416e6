test_that("a calibration applies only to its own model and rows", {
  data <- runs()
  fit <- gp_fit(y ~ a + b, data)
  calibrated <- cv_calibrate(cross_validate(fit), "rms")
  others <- list(
    gp_fit(y ~ a, data),
    gp_fit(y ~ a + b, runs(seed = 2)),
    gp_fit(y ~ a + b, data[-1, ]),
    gp_fit(y ~ a + b, data, kernel = "matern12"),
    gp_fit(data[1:2], data$w),
    gp_ensemble(list(fit, gp_fit(y ~ a, data)))
  )
  for (other in others) {
    expect_refused(predict(other, calibration = calibrated), "another model")
  }
  expected <- predict(fit, data, calibration = calibrated)
  for (same in list(gp_fit(y ~ b + a, data[24:1, ]), gp_fit(data[1:2], data$y))) {
    expect_equal(predict(same, data, calibration = calibrated), expected, tolerance = 1e-6)
  }
  elsewhere <- function(y) cv_calibrate(as_cv_results(y, y + sin(1:24), 0.5))
  expect_gt(predict(fit, calibration = elsewhere(data$y))$.sd[1], predict(fit)$.sd[1])
  expect_refused(predict(fit, calibration = elsewhere(data$w)), "other rows")
})

test_that("augment() checks the rows that it is given", {
  data <- runs()
  for (fit in list(gp_fit(y ~ a + b, data), gp_fit(unname(as.matrix(data[1:2])), data$y))) {
    expect_identical(augment(fit, data)$w, data$w)
    for (other in list(data[24:1, ], runs(seed = 2))) {
      expect_refused(augment(fit, other), "other rows")
      expect_refused(augment(loo_cv(fit), other), "other rows")
    }
  }
})

test_that("folds must have been made from the model's rows", {
  skip_if_not_installed("rsample")
  data <- runs()
  turned <- data[24:1, ]
  fits <- list(gp_fit(y ~ a + b, data), gp_fit(data[1:2], data$y), gp_fit(scale(data$a), data$y))
  for (fit in fits) {
    expect_refused(cross_validate(fit, gen_kfold_cv_folds(turned[1:2], turned$y)), "another order")
    expect_refused(cross_validate(fit, rsample::vfold_cv(turned, 3)), "another order")
    expect_identical(nobs(cross_validate(fit, rsample::vfold_cv(data, 3))), 24L)
  }
  tests <- list(1:8, 9:16, 17:24)
  splits <- lapply(tests, function(test) rsample::make_splits(data[-test, ], data[test, ]))
  for (fit in fits[1:2]) {
    expect_equal(
      held(cross_validate(fit, rsample::manual_rset(splits, letters[1:3])), ".z"),
      held(cross_validate(fit, tests), ".z")
    )
  }
})

test_that("values that were fitted to the same rows are called optimistic", {
  data <- runs(30)
  for (config in list(list(), list(kernel = "rbf", mean = "linear"), list(prior = "botorch"))) {
    fit <- do.call(gp_fit, c(list(y ~ a + b + g, data), config))
    h <- hyperparameters(fit)
    rounded <- lapply(c(6, 2), function(k) rapply(h, signif, "numeric", NULL, "replace", k))
    for (fixed in c(list(h, h[c("lengthscale", "kernel")]), rounded)) {
      cv <- cross_validate(update(fit, fixed = fixed), 5)
      expect_match(printed(cv), "^Cross-validation at fixed.*optimistic")
      expect_refused(cv_calibrate(cv), "optimistic")
    }
  }
  pilot <- hyperparameters(gp_fit(y ~ a + b + g, runs(30, 2)))
  said <- printed(cross_validate(gp_fit(y ~ a + b + g, data, fixed = pilot)))
  expect_no_match(said, "optimistic|Refit|No fault shows")
})
