layer_of <- function(plot, geom) {
  ggplot2::layer_data(plot, which(vapply(plot$layers, function(l) inherits(l$geom, geom), NA))[1])
}

test_that("parity bars are intervals, not variances, and misses are labelled", {
  plot <- plot_parity(as_cv_results(c(1, 2, 30), c(1, 3, 2), 2))
  bars <- layer_of(plot, "GeomLinerange")
  expect_close((bars$ymax - bars$ymin) / 2, rep(3.92, 3), 1e-4)
  expect_identical(bars$x, c(1, 2, 30))
  expect_identical(trimws(layer_of(plot, "GeomText")$label), "3")
})

test_that("the Q-Q plot has y = x and the usual positions", {
  plot <- plot_qq(as_cv_results(1:10, numeric(10), 1))
  expect_close(range(plot$data$theoretical), c(-1.6449, 1.6449), 1e-4)
  expect_equal(
    unlist(layer_of(plot, "GeomAbline")[c("slope", "intercept")]),
    c(slope = 1, intercept = 0)
  )
})

test_that("a right model leaves the Q-Q band about one time in twenty", {
  withr::local_seed(1)
  leaves <- function(band, z) {
    mean(apply(z, 2, function(v) any(sort(v) < band$lower | sort(v) > band$upper)))
  }
  for (n in c(15, 600)) {
    rate <- leaves(plot_qq(as_cv_results(rnorm(n), numeric(n), 1))$data, matrix(rnorm(n * 1000), n))
    expect_true(rate > 0.025 && rate < 0.08)
  }
  p <- gp_draw(20)
  cv <- loo_cv(gp_fit(p$x, p$y, fixed = truth))
  rate <- leaves(
    plot_qq(cv)$data,
    crossprod(chol(cov2cor(cv_covariance(cv))), matrix(rnorm(20 * 2000), 20))
  )
  expect_true(rate > 0.025 && rate < 0.08)
})

test_that("the calibration plot shows the curve and names both sides", {
  cv <- loo_cv(known_fit())
  plot <- plot_calibration(cv)
  expect_equal(layer_of(plot, "GeomRibbon")$ymin, calibration_curve(cv, plot$data$level)$lower)
  expect_match(layer_of(plot, "GeomText")$label, "Under-confident")
})

test_that("residual panels are labelled in each input's own terms", {
  data <- cbind(runs(), day = as.Date("2024-01-01") + 30 * 1:24, same = 5)
  cv <- loo_cv(gp_fit(y ~ b + g + day + same, data))
  axes <- ggplot2::ggplot_build(plot_residuals(cv))$layout$panel_params
  labels <- lapply(axes, function(panel) panel$x$get_labels()[!is.na(panel$x$get_breaks())])
  expect_identical(unlist(labels[[3]]), c("u", "v", "w"))
  expect_match(unlist(labels[[4]]), "^202")
  expect_identical(unlist(labels[[5]]), "5")
  expect_identical(unique(plot_residuals(cv, "g")$data$input), c("Prediction", "g"))
  expect_refused(plot_residuals(cv, "G"), "Did you mean `g`")
})

test_that("every plot draws for every kind of result", {
  withr::local_pdf(NULL)
  fit <- gp_fit(cbind(y, w) ~ ., runs(), outcome_transform = "log")
  two <- cross_validate(fit, 4, repeats = 2, seed = 1)
  for (cv in list(two, loo_cv(quick_saas(x12, y12)), as_cv_results(1:3, 3:1, 1))) {
    for (f in list(plot_parity, plot_qq, plot_calibration, plot_residuals)) {
      expect_silent(print(f(cv)))
    }
    expect_silent(plot(cv))
  }
  expect_identical(nrow(ggplot2::ggplot_build(autoplot(two))$layout$layout), 8L)
  expect_silent(plot(cv_calibrate(two, "conformal")))
  expect_silent(plot(learning_curve(fit, sizes = c(8, 24))))
  expect_silent(plot(cv_compare(a = two, b = two)))
})

test_that("a count is marked as a miss only if it is outside its interval", {
  d <- transform(kinds(150), count = withr::with_seed(2, rpois(150, exp(2 * f))))
  cv <- cross_validate(quiet_fit(count ~ a + b, d, family = "count"), 5, seed = 1)
  outside <- plot_parity(cv)$data
  outside <- outside$.row[outside$miss]
  for (plot in list(plot_map(cv), plot_residuals(cv))) {
    expect_setequal(plot$data$.row[plot$data$miss], outside)
  }
  bars <- plot_frequencies(cv)$data
  expect_gt(max(bars$to - bars$from), 0)
  expect_equal(c(bars$to[1], bars$observed[1], sum(bars$observed)), c(0, sum(d$count == 0), 150))
})

test_that("a map of trials has the z of each row's total", {
  d <- transform(kinds(30), passed = withr::with_seed(2, rbinom(30, 50, pnorm(f))))
  cv <- cross_validate(
    quiet_fit(cbind(passed, 50 - passed) ~ a + b, d, family = "binary"),
    5,
    seed = 1
  )
  points <- plot_map(cv)$data
  expect_identical(sort(points$.row), 1:30)
  expect_gt(sd(points$z), 0.5)
})

test_that("curves are chosen by position or by name", {
  data <- curves(20, 4)
  rownames(data$x) <- letters[1:20]
  cv <- cross_validate(gp_fit(data$x, data$y), 4, seed = 1)
  expect_equal(plot_curves(cv, "c")$data, plot_curves(cv, 3)$data)
})

test_that("only zero is in a narrower class of counts than the rest, and the caption says so", {
  plot_of <- function(times, plus) {
    d <- transform(kinds(), count = times * count + plus)
    plot_frequencies(loo_cv(gp_fit(count ~ a + b, d, family = "count")))
  }
  expect_match(plot_of(9, 0)$labels$caption, "Zero has")
  expect_no_match(plot_of(1, 0)$labels$caption, "Zero has")
  classes <- plot_of(9, 2)$data
  expect_length(unique(classes$to - classes$from), 1)
  expect_identical(sum(classes$observed), 80L)
})
