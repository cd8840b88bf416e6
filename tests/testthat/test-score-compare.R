test_that("differences are paired, with standard errors", {
  data <- runs(40)
  good <- cross_validate(gp_fit(y ~ a + b + g, data))
  poor <- cross_validate(gp_fit(y ~ b, data))
  table <- cv_compare(poor = poor, good = good, again = good)
  mae <- table[table$metric == "mae", ]
  gap <- abs(data$y - held(poor, ".pred")) - abs(data$y - held(good, ".pred"))
  expect_identical(mae$verdict, c("best", "cannot tell apart", "worse"))
  expect_equal(c(mae$difference[3], mae$std_error[3]), c(mean(gap), sd(gap) / sqrt(40)))
  expect_equal(table$estimate[table$metric == "rmse" & table$model == "poor"], metric(poor, "rmse"))
  expect_match(printed(table), "poor .* worse")
  expect_identical(cv_compare(list(poor = poor, good = good)), cv_compare(poor, good))
})

test_that("equally good models are seldom told apart", {
  withr::local_seed(1)
  told <- replicate(200, {
    y <- rnorm(30)
    table <- cv_compare(
      a = as_cv_results(y, y + rnorm(30), 1),
      b = as_cv_results(y, y + rnorm(30), 1)
    )
    "worse" %in% table$verdict[table$metric == "crps"]
  })
  expect_lt(mean(told), 0.09)
})

test_that("results that cannot be paired are refused", {
  cv <- cross_validate(gp_fit(x12, y12))
  expect_refused(cv_compare(cv), "at least two")
  expect_refused(cv_compare(a = cv, b = 1), "`b` must be")
  expect_refused(
    cv_compare(a = cv, b = cross_validate(known_fit(x12[-1], y12[-1]))),
    "different rows"
  )
  expect_refused(cv_compare(a = cv, b = cross_validate(known_fit(y = rev(y12)))), "different rows")
  expect_refused(cv_compare(a = cv, b = loo_cv(gp_fit(x12, y12))), "optimistic")
  expect_refused(
    cv_compare(a = cv, b = cross_validate(known_fit(), observation_noise = FALSE)),
    "observation_noise"
  )
})

test_that("unequal folds give no winner, and like shuffles do", {
  data <- data.frame(x = rep(x12, 4), junk = sin(1:48))
  data$y <- withr::with_seed(1, rnorm(12)[rep(1:12, 4)] + rnorm(48, sd = 0.02))
  results <- list(
    x = cross_validate(gp_fit(y ~ x, data)),
    junk = cross_validate(gp_fit(y ~ x + junk, data), "loo")
  )
  expect_warning(table <- cv_compare(results), "folds differ")
  expect_identical(unique(table$verdict), "cannot tell apart")
  shuffled <- function(f, seed) cross_validate(gp_fit(f, runs(40)), 5, seed = seed)
  table <- cv_compare(good = shuffled(y ~ a + b + g, 1), poor = shuffled(y ~ b, 2))
  expect_identical(table$verdict[1:2], c("best", "worse"))
  expect_match(printed(table), "differ by their shuffling")
})

test_that("default folds that differ give way to shared ones", {
  models <- list(both = gp_fit(Volume ~ ., trees), height = gp_fit(Volume ~ Height, trees))
  expected <- cv_compare(lapply(models, cross_validate, groups = trees$Height))
  expect_identical(expected$verdict[1:2], c("best", "worse"))
  for (candidates in list(lapply(models, cross_validate), models)) {
    expect_silent(table <- cv_compare(candidates))
    expect_equal(table, expected, ignore_attr = "notes")
    expect_match(printed(table), "refitted on shared")
  }
  five <- cv_compare(lapply(models, cross_validate, 5))
  expect_identical(five$verdict[1:2], c("best", "worse"))
})

test_that("a model takes the folds of the result beside it", {
  fit <- gp_fit(y ~ a + b, runs())
  fold <- rep(1:3, 8)
  rough <- update(fit, kernel = "matern12")
  expect_equal(
    cv_compare(a = cross_validate(fit, fold), b = rough),
    cv_compare(a = cross_validate(fit, fold), b = cross_validate(rough, fold))
  )
  expect_refused(cv_compare(a = cross_validate(fit), b = gp_fit(y ~ a, runs(20))), "same rows")
})

test_that("a difference must be larger to count among more models", {
  errors <- 5 + withr::with_seed(1, scale(rnorm(200))[, 1]) / 10
  # Their paired difference in absolute error is 2.4 standard errors.
  gap <- rep(c(-1, 1), 100) * sqrt(199) / 200 + 2.4 / sqrt(200) / sqrt(200)
  with_errors <- function(e) as_cv_results(1:200, 1:200 + e, 5)
  results <- lapply(list(a = errors, b = errors + gap, c = errors + 1, d = errors + 2), with_errors)
  verdict_among <- function(k) {
    table <- cv_compare(results[seq_len(k)])
    table$verdict[table$metric == "mae" & table$model == "b"]
  }
  expect_identical(vapply(c(2, 4), verdict_among, ""), c("worse", "cannot tell apart"))
})

test_that("shared folds keep a row's trials together", {
  d <- expand.grid(a = 1:10, b = 1:10)
  d$passed <- withr::with_seed(1, rbinom(100, 3, plogis(d$a - 5)))
  results <- lapply(c("a", "b"), function(input) {
    fit <- quiet_fit(reformulate(input, "cbind(passed, 3 - passed)"), d, family = "binary")
    cross_validate(fit, 4, seed = 1)
  })
  cv <- on_shared_folds(results)[[1]]
  expect_false(splits(cv$series[[1]]$plan, as_ids(cv$data$rows)))
})
