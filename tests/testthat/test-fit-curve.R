curve_fit <- function(d, ...) quietly(gp_fit(d$x, d$y, linked = TRUE, ...))

as_wide <- function(p, rows, column = ".pred") matrix(p[[column]], rows)

test_that("a curve predicts as well as its outputs do alone, and its intervals hold", {
  d <- curves(50, 30)
  new <- curves(200, 30, seed = 2)
  p <- predict(curve_fit(d), new$x, long = TRUE)
  alone <- predict(gp_fit(d$x, d$y), new$x, long = TRUE)
  expect_lt(mean((p$.pred - c(new$y))^2), 1.1 * mean((alone$.pred - c(new$y))^2))
  expect_equal(sd((c(new$y) - p$.pred) / p$.sd), 1, tolerance = 0.2)
  totals <- Reduce(`+`, simulate(curve_fit(d), 300, 1, new$x))
  limits <- apply(totals, 1, quantile, c(0.025, 0.975))
  expect_gt(mean(rowSums(new$y) > limits[1, ] & rowSums(new$y) < limits[2, ]), 0.9)
})

test_that("a curve of one shape is that of its one score", {
  d <- noisy(25)
  shape <- seq(1, 3, length.out = 10)
  fit <- gp_fit(d[1:2], outer(d$y, shape) + rep(1:10, each = 25), linked = TRUE)
  new <- noisy(4, 2)
  one <- predict(gp_fit(y ~ ., d), new)
  p <- predict(fit, new, long = TRUE)
  expect_equal(as_wide(p, 4), outer(one$.pred, shape) + rep(1:10, each = 4), tolerance = 1e-5)
  expect_equal(as_wide(p, 4, ".sd"), outer(one$.sd, shape), tolerance = 1e-5)
  expect_equal(p$.pred[p$.output == "y3"], predict(fit, new)$.pred_y3)
  expect_equal(p$.row, rep(1:4, 10))
})

test_that("the components are chosen inside each fold, on any number of threads", {
  d <- curves(25)
  d$y[c(3, 20), 5] <- NA
  rest <- list(x = d$x[-(1:2), ], y = d$y[-(1:2), ])
  for (given in list(NULL, c("t1", "t2"))) {
    cv <- function(d) as.data.frame(cross_validate(curve_fit(d), list(1:2), given = given))
    p <- predict(curve_fit(rest), cbind(d$x, d$y)[1:2, ], given = given, long = TRUE)
    expect_equal(cv(d)[c(".pred", ".sd")], p[c(".pred", ".sd")])
    changed <- d
    changed$y[1, 3:12] <- 5
    expect_identical(cv(changed)$.pred, cv(d)$.pred)
  }
  run <- function(threads) {
    withr::local_options(gpcv.threads = threads)
    as.data.frame(cross_validate(curve_fit(d), 3, seed = 1))
  }
  expect_identical(run(1), run(3))
})

test_that("given points of a curve correct the others, and not themselves", {
  fit <- curve_fit(curves(50))
  new <- curves(200, seed = 2)
  rows <- cbind(new$x, new$y)
  rows$t1[1] <- NA
  alone <- predict(fit, rows)
  given <- predict(fit, rows, given = c("t1", "t2", "t3"))
  expect_lt(sd(rows$t9 - given$.pred_t9), 0.7 * sd(rows$t9 - alone$.pred_t9))
  expect_equal(sd((rows$t9 - given$.pred_t9) / given$.sd_t9), 1, tolerance = 0.25)
  expect_identical(given$.pred_t2, alone$.pred_t2)
  expect_identical(given[1, ], alone[1, ])
})

test_that("an output in other units is not lost", {
  d <- curves(40)
  d$y[, 12] <- 1e-6 * sin(6 * d$x$a)
  new <- curves(100, seed = 2)$x
  p <- predict(curve_fit(d), new)
  errors <- sin(6 * new$a) - 1e6 * p$.pred_t12
  expect_lt(sd(errors), sd(sin(6 * new$a)) / 2)
  expect_gt(mean(abs(errors) < 2e6 * p$.sd_t12), 0.9)
})

test_that("a curve goes through every route", {
  d <- curves(24)
  new <- curves(10, seed = 2)
  logged <- curve_fit(replace(d, "y", list(exp(d$y))), outcome_transform = "log")
  fit <- curve_fit(d)
  expect_equal(log(fitted(logged)), fitted(fit), tolerance = 1e-5)
  expect_equal(log(simulate(logged, 2, 1)$t4), simulate(fit, 2, 1)$t4, tolerance = 1e-4)
  expect_match(printed(gp_auto(fit)), "Curve: 24 rows.*Mixture of")
  expect_s3_class(update(fit, linked = FALSE), "gpcv_fit")
  expect_equal(names(hyperparameters(fit))[1], "component 1")
  cv <- cross_validate(fit, 4, seed = 1)
  expect_match(printed(cv), "Of 12 outputs")
  expect_lt(mean(metric(loo_cv(fit), "rmse")), mean(metric(cv, "rmse")))
  expect_equal(
    held(cv_holdout(fit, cbind(new$x, new$y)), ".pred"),
    predict(fit, new$x, long = TRUE)$.pred
  )
  expect_equal(cv_importance(cv, "t8")$input[1], "b")
  expect_equal(unique(learning_curve(fit, sizes = c(12, 24), folds = 3)$n), c(12, 24))
  expect_equal(gp_suggest(fit, new$x, goal = "max", output = "t12")$.row, which.max(new$y[, 12]))
  expect_s3_class(plot_effects(fit, outputs = "t3"), "ggplot")
})

test_that("plot_curves() has the held-out predictions, worst row first", {
  cv <- cross_validate(curve_fit(curves(15)), 3, seed = 1)
  table <- as.data.frame(cv)
  worst <- which.max(tapply((table$.observed - table$.pred)^2, table$.row, mean))
  shown <- plot_curves(cv)$data
  expect_equal(levels(shown$panel)[1], paste("Row", worst))
  expect_equal(nlevels(shown$panel), 9)
  plot <- plot_curves(cv, rows = 4)
  expect_equal(plot$data$predicted, table$.pred[table$.row == 4])
  expect_equal(ggplot2::layer_data(plot, 2)$x, 1:12)
  expect_equal(output_places(c("nm400.5", "nm410", "nm450"))$at, c(400.5, 410, 450))
  expect_equal(output_places(c("Jan", "Feb", "Mar"))$at, 1:3)
  expect_refused(plot_curves(cv, rows = 99), "rows that were held out")
  expect_refused(plot_curves(loo_cv(known_fit())), "at least three outputs")
})

test_that("what a curve cannot take is refused", {
  d <- curves(15)
  expect_refused(curve_fit(d, bounds = c(-2, 2)), "curve, which cannot take `bounds`")
  expect_refused(curve_fit(d, noise_var = 0.1), "known noise")
  expect_refused(predict(curve_fit(d), noise_var = 0.1), "learned with it")
  d$y[1:8, 2] <- NA
  expect_refused(curve_fit(d), "`t2` is missing in 53%")
})

test_that("a curve takes its own calibration, and no other model's", {
  fit <- curve_fit(curves(20))
  calibrated <- cv_calibrate(cross_validate(fit, 4, seed = 1), "rms")
  factor <- calibrated$calibration$factor[["t3"]]
  expect_equal(predict(fit, calibration = calibrated)$.sd_t3, factor * predict(fit)$.sd_t3)
  expect_refused(predict(update(fit, kernel = "rbf"), calibration = calibrated), "another model")
})

test_that("a curve predicts no rows, and rows with a missing input", {
  fit <- curve_fit(curves(15))
  expect_equal(dim(predict(fit, data.frame(a = 0, b = 0)[0, ], long = TRUE)), c(0, 6))
  expect_equal(is.na(predict(fit, data.frame(a = c(NA, 1), b = 0))$.pred_t2), c(TRUE, FALSE))
})

test_that("a curve has the guards of other models", {
  data <- curves(24)
  d <- cbind(data$x, subject = ordered(letters[c(3, 1, 4, 2, 6, 5)], letters[c(3, 1, 4, 2, 6, 5)]))
  d$y <- exp(data$y)
  fit <- gp_fit(y ~ a + b + subject, d[1:18, ], linked = TRUE, outcome_transform = "log")
  expect_match(printed(cross_validate(fit, groups = subject)), "has no rank")
  d$y[20, 2] <- 0
  expect_refused(cv_holdout(fit, d[19:24, ]), "row 20, which the model rules out")
})
