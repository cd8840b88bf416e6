test_that("objects saved in format 1 open, and work as they did", {
  saved <- readRDS(test_path("fixtures", "format-1.rds"))
  for (name in names(saved$models)) {
    expect_identical(saved$models[[name]]$format_version, 1L)
    expect_equal(
      predict(saved$models[[name]], runs(3)),
      saved$predictions[[name]],
      tolerance = 1e-8
    )
    expect_output(print(saved$models[[name]]))
  }
  for (name in names(saved$results)) {
    expect_equal(cv_metrics(saved$results[[name]]), saved$metrics[[name]], tolerance = 1e-8)
    expect_output(print(saved$results[[name]]), "Is the mean useful")
  }
  expect_equal(
    predict(saved$models$fit, runs(3), calibration = saved$results$calibrated)$.sd_y,
    saved$predictions$fit$.sd_y * saved$results$calibrated$calibration$factor[["y"]]
  )
  expect_identical(dim(saved$folds$train_X), c(12L, 11L, 1L))
  expect_identical(nobs(batch_cross_validation(saved$folds)), 12L)
  expect_identical(nobs(cross_validate(saved$learner)), 12L)
  for (table in saved$tables) {
    expect_identical(attr(table, "format_version"), 1L)
    expect_output(print(table))
  }
})

test_that("an object from a later version is refused", {
  fit <- known_fit()
  fit$format_version <- format_version + 1L
  expect_refused(predict(fit), "later version")
})

test_that("every class and option of format 1 answers as it did", {
  skip_if_not_installed("loo")
  skip_if_not_installed("posterior")
  saved <- readRDS(test_path("fixtures", "format-1-all.rds"))
  expect_equal(lapply(saved$models, model_answers), saved$answers$models, tolerance = 1e-6)
  expect_equal(lapply(saved$results, result_answers), saved$answers$results, tolerance = 1e-6)
})
