test_that("the default factor is the rms of z, which bias cannot shrink", {
  cv <- as_cv_results(c(2.9, 3, 3.1), numeric(3), 1)
  expect_close(cv_calibrate(cv)$calibration$factor, 3.0011, 1e-4)
  expect_equal(cv_calibrate(cv, "sd")$calibration$factor, 0.1)
})

test_that("calibration acts exactly once, and only when asked for", {
  fit <- gp_fit(x12, y12)
  cv <- cross_validate(fit)
  calibrated <- cv_calibrate(cv)
  expect_null(cv$calibration)
  expect_identical(cv_calibrate(calibrated), calibrated)
  expect_identical(calibrated$model, fit)
  expect_equal(
    predict(fit, 0.3, calibration = calibrated)$.sd,
    predict(fit, 0.3)$.sd * calibrated$calibration$factor
  )
  expect_equal(c(calibrated$posterior$variance), held(calibrated, ".sd")^2)
  expect_equal(plot_qq(calibrated)$data$z, sort(held(calibrated, ".z")))
  expect_match(printed(calibrated), "Calibrated by a factor")
  expect_refused(predict(fit, 0.3, calibration = cv), "cv_calibrate")
})

test_that("scaled diagnostics are cross-fitted", {
  fold <- rep(1:4, 3)
  cv <- cross_validate(known_fit(), fold)
  z <- held(cv, ".z")
  spreads <- list(rms = function(z) sqrt(mean(z^2)), sd = sd)
  for (method in names(spreads)) {
    expected <- sapply(1:12, function(i) z[i] / spreads[[method]](z[fold != fold[i]]))
    expect_equal(held(cv_calibrate(cv, method), ".z"), expected)
  }
})

test_that("each output has its own factor, on the modelling scale", {
  fit <- gp_fit(cbind(y, w) ~ ., runs(30), outcome_transform = "log")
  calibrated <- cv_calibrate(cross_validate(fit))
  width <- function(...) with(predict(fit, runs(2), ...), log(.pred_upper_w / .pred_lower_w))
  expect_equal(width(calibration = calibrated), width() * calibrated$calibration$factor[["w"]])
  expect_refused(predict(gp_fit(b ~ a, runs()), calibration = calibrated), "another model")
  both <- gp_ensemble(list(known_fit(), known_fit(fixed = replace(known, 1, 0.1))))
  calibrated <- cv_calibrate(loo_cv(both))
  expect_equal(
    predict(both, 0.5, calibration = calibrated)$.sd,
    predict(both, 0.5)$.sd * calibrated$calibration$factor
  )
})

test_that("conformal limits use the corrected quantile, and never validate themselves", {
  fit <- gp_fit(y ~ a + b + g, runs())
  cv <- cross_validate(fit)
  conformal <- cv_calibrate(cv, "conformal")
  expect_equal(conformal$calibration$scores, sort(abs(held(cv, ".z"))))
  new <- predict(fit, runs(2), level = 0.8, calibration = conformal)
  half <- new$.pred_upper - new$.pred
  expect_equal(half / predict(fit, runs(2))$.sd, rep(conformal$calibration$scores[20], 2))
  expect_equal(half, qnorm(0.9) * new$.sd)
  expect_refused(predict(fit, level = 0.99, calibration = conformal), "at least 99 held-out rows")
  expect_refused(
    predict(fit, observation_noise = FALSE, calibration = conformal),
    "new measurements"
  )
  expect_refused(calibration_curve(conformal), "by construction")
  expect_identical(metric(conformal, "coverage95"), NA_real_)
  expect_match(printed(conformal), "only new rows can test")
})

test_that("dishonest z are refused, and a driving row is named", {
  expect_refused(cv_calibrate(loo_cv(gp_fit(x12, y12))), "optimistic")
  expect_refused(
    cv_calibrate(cross_validate(known_fit(), observation_noise = FALSE)),
    "leave out the noise"
  )
  expect_refused(cv_calibrate(as_cv_results(1:2, 2:1, 1)), "at least three")
  expect_refused(cv_calibrate(as_cv_results(1:4, 1:4, 1)), "do not vary")
  expect_warning(cv_calibrate(as_cv_results(replace(y12, 4, 30), numeric(12), 1)), "Row 4 drives")
})
