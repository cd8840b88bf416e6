skip_if_not_installed("rsample")

data <- cbind(runs(), lot = rep(1:6, 4))
fit <- gp_fit(y ~ a + b, data)

test_that("v-fold, grouped and shuffled LOO sets are folds", {
  withr::local_seed(1)
  expect_equal(
    held(cross_validate(fit, rsample::loo_cv(data)), ".z"),
    held(cross_validate(fit), ".z")
  )
  repeated <- cross_validate(
    fit,
    rsample::vfold_cv(data, 4, repeats = 2),
    hyperparameters = "fixed"
  )
  expect_identical(held(repeated, ".repeat"), rep(1:2, each = 24))
  expect_equal(
    cv_metrics(cross_validate(fit, rsample::group_vfold_cv(data, lot))),
    cv_metrics(cross_validate(fit, groups = data$lot))
  )
  expect_refused(cross_validate(fit, rsample::vfold_cv(data[-1, ])), "for 23 rows")
  expect_refused(cross_validate(fit, rsample::vfold_cv(data[24:1, ])), "same order")
})

test_that("time splits train on the past only", {
  splits <- rsample::rolling_origin(data, initial = 12, assess = 4, skip = 3)
  cv <- cross_validate(fit, splits)
  expect_identical(held(cv, ".row"), 13:24)
  expect_equal(
    held(cv, ".pred")[5:8],
    predict(gp_fit(y ~ a + b, data[1:16, ]), data[17:20, ])$.pred
  )
  expect_equal(
    linear_baseline(cv, 1, 5:8),
    unname(predict(lm(y ~ a + b, data[1:16, ]), data[17:20, ])),
    tolerance = 1e-6
  )
  expect_match(printed(cv), "rolling_origin")
})

test_that("bootstraps repeat their training rows", {
  splits <- withr::with_seed(1, rsample::bootstraps(data, 2, apparent = TRUE))
  table <- as.data.frame(cross_validate(fit, splits))
  first <- splits$splits[[1]]
  expected <- predict(gp_fit(y ~ a + b, rsample::analysis(first)), rsample::assessment(first))
  expect_equal(table$.pred[table$.repeat == 1], expected$.pred)
  expect_identical(max(table$.repeat), 2L)
})

test_that("a single split and a validation set are folds", {
  withr::local_seed(1)
  three <- rsample::initial_validation_split(data)
  parts <- list(
    list(two <- rsample::initial_split(data), rsample::training(two), rsample::testing(two)),
    list(rsample::validation_set(three), rsample::training(three), rsample::validation(three)),
    list(three, rsample::training(three), rsample::validation(three))
  )
  for (part in parts) {
    test <- part[[3]][order(match(part[[3]]$a, data$a)), ]
    expected <- predict(gp_fit(y ~ a + b, part[[2]]), test)$.pred
    expect_equal(held(cross_validate(fit, part[[1]]), ".pred"), expected, tolerance = 1e-6)
  }
})
