draw_map <- function(n = 80) {
  x <- matrix(runif(2 * n), n)
  h <- modifyList(truth, list(lengthscale = 0.25, noise = 0.005))
  list(x = x, y = drop(rnorm(n) %*% chol(dense_kernel(x, x, h) + diag(h$noise, n))), h = h)
}
block_of <- function(x) 2 * (x[, 1] > 0.5) + (x[, 2] > 0.5)
faults <- function(cv) setdiff(findings(cv, nsim = 19), "no_skill")

line_learner <- function(data) {
  cv_learner(y ~ ., data, function(train) lm(y ~ ., train), function(model, test) {
    list(mean = predict(model, test), sd = sigma(model))
  })
}

test_that("the reference has the errors' covariance", {
  fit <- known_fit()
  cv <- cross_validate(fit, rep(1:3, each = 4), hyperparameters = "fixed")
  z <- reference_draws(cv, 1, judged_points(cv, 1), 20000)$z
  expect_lt(max(abs(tcrossprod(z) / 20000 - cov2cor(cv_covariance(cv)))), 0.04)
})

test_that("a right model in spatial blocks is seldom accused, in words or in bands", {
  withr::local_seed(1)
  outcomes <- replicate(60, {
    p <- draw_map()
    cv <- cross_validate(gp_fit(p$x, p$y, fixed = p$h), block_of(p$x))
    band <- qq_table(cv, 0.95)
    curve <- calibration_curve(cv, 0.8)
    table <- as.data.frame(cv)
    given <- as_cv_results(p$y, table$.pred, table$.sd, p$x, block_of(p$x))
    c(
      length(faults(cv)) > 0,
      length(faults(given)) > 0,
      any(band$z < band$lower | band$z > band$upper),
      curve$lower > 0.8 || curve$upper < 0.8,
      length(faults(as_cv_results(p$y, table$.pred, table$.sd, p$x))) > 0
    )
  })
  expect_lte(max(rowMeans(outcomes)[1:4]), 0.12)
  expect_gt(mean(outcomes[5, ]), 0.6)
})

test_that("blocks count once in standard errors, and shuffled labels do not", {
  p <- withr::with_seed(1, draw_map())
  fit <- gp_fit(p$x, p$y, fixed = p$h)
  units <- function(folds) max(pointwise(cross_validate(fit, folds), 1)$unit)
  expect_identical(units(block_of(p$x)), 4L)
  expect_identical(units(rep_len(1:4, 80)), 80L)
  skip_if_not_installed("rsample")
  expect_identical(units(rsample::rolling_origin(data.frame(p$x), 40, 10)), 4L)
})

test_that("few blocks never get an all-clear", {
  data <- transform(noisy(60), y = a + withr::with_seed(2, rnorm(60)))
  cv <- cross_validate(line_learner(data), cut(data$a, 3))
  expect_match(printed(cv), "hold\\? Unsure. These errors may share one cause")
  expect_match(printed(cv_diagnose(cv)), "each block or group as one.*the test is weak")
})

test_that("missed_pattern finds a wave, a drift and a patch, and says where", {
  evidence <- function(model) {
    found <- cv_diagnose(cross_validate(model, 10, seed = 1), seed = 1)
    found$evidence[found$finding == "missed_pattern"]
  }
  data <- noisy(100)
  expect_match(evidence(line_learner(transform(data, y = y + sin(15 * b)))), "along `b`")
  expect_match(evidence(gp_fit(y ~ ., transform(data, y = y + 1:100 / 100))), "order of the runs")
  patch <- transform(data, y = y - sin(4 * a) + sin(2 * pi * a) * sin(2 * pi * b))
  expect_match(evidence(line_learner(patch)), "rows nearby")
  expect_length(evidence(gp_fit(y ~ ., data)), 0)
})

test_that("rows that are sorted by the response are no drift", {
  data <- noisy(100, sd = 0.8)
  for (rows in list(order(data$y), order(data$a > 0.5, -data$y))) {
    expect_identical(faults(cross_validate(gp_fit(y ~ ., data[rows, ]), 10, seed = 1)), character())
  }
})

test_that("a simulator is cleared only if the folds vouch for the full fit", {
  currin <- function(x) {
    a <- x[, 1]
    (1 - exp(-0.5 / x[, 2])) *
      (2300 * a^3 + 1900 * a^2 + 2092 * a + 60) /
      (100 * a^3 + 500 * a^2 + 4 * a + 20)
  }
  withr::local_seed(1)
  new <- matrix(runif(600), 300)
  outcomes <- replicate(40, {
    x <- matrix(runif(2 * sample(15:60, 1)), ncol = 2)
    fit <- gp_fit(x, currin(x), noise_var = 0)
    bars <- predict(fit, new)
    said <- printed(cross_validate(fit))
    poor <- mean(abs(currin(new) - bars$.pred) < 1.96 * bars$.sd) < 0.8
    c(poor && grepl("No fault shows", said), grepl("cannot vouch", said))
  })
  expect_identical(sum(outcomes[1, ]), 0L)
  expect_gt(sum(outcomes[2, ]), 0)
})

test_that("a wrong covariance, sd or inputs is refused", {
  given <- function(...) as_cv_results(y12, 0 * y12, ...)
  expect_refused(given(), "`sd` is missing")
  expect_refused(given(covariance = diag(3)), "12 x 12")
  expect_refused(given(covariance = 2 - diag(12)), "positive definite")
  expect_refused(given(2, covariance = diag(12)), "`covariance` implies 1")
  expect_refused(given(1, inputs = 1:5), "12")
  expect_equal(held(given(1, groups = rep(3:1, 4)), ".observed"), y12)
})

test_that("replicates that are listed in order of their response are no drift", {
  skip_if_not_installed("MASS")
  skip_if_not_installed("survival")
  fit <- quiet_fit(survival::Surv(time, cens) ~ temp, MASS::motors, bounds = c(0, Inf))
  expect_length(findings(cross_validate(fit, 10, seed = 1)), 0)
})
