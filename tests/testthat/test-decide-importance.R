by_input <- function(table, column = "importance") table[[column]][order(table$input)]

test_that("importance is the total Sobol index, on every route", {
  set.seed(1)
  data <- as.data.frame(replicate(4, (sample(150) - 0.5) / 75 - 1))
  data$y <- with(data, V1 + 2 * V2 * V3 + V2^2)
  parts <- c(1 / 3, 4 / 9 + 4 / 45, 4 / 9, 0)
  expected <- parts / (1 / 3 + 4 / 9 + 4 / 45)
  fit <- gp_fit(y ~ ., data, kernel = "rbf")
  line <- cv_learner(y ~ ., data, function(d) lm(y ~ V1 + V2:V3 + I(V2^2), d), function(m, d) {
    list(mean = predict(m, d), sd = 1)
  })
  both <- gp_ensemble(list(fit, update(fit, . ~ V3 + V2 + V1)))
  results <- list(
    cross_validate(fit, 5),
    loo_cv(fit),
    cross_validate(line, 5),
    cross_validate(both, 3),
    cv_holdout(update(fit, data = data[1:40, ]), data[-(1:40), ])
  )
  for (cv in results) {
    expect_lt(max(abs(by_input(cv_importance(cv)) - expected)), 0.08)
  }
  expect_match(printed(cv_importance(results[[1]])), "to the rest: `V4`")
})

test_that("an overfitted input is not called important", {
  called <- vapply(
    1:30,
    function(seed) {
      data <- transform(noisy(30, seed), c = withr::with_seed(-seed, runif(30)))
      table <- cv_importance(cross_validate(gp_fit(y ~ ., data, kernel = "rbf", ard = FALSE), 5))
      by_input(table)[c(1, 3)] > 2 * by_input(table, "std_error")[c(1, 3)]
    },
    logical(2)
  )
  expect_gt(sum(called[1, ]), 15)
  expect_lt(sum(called[2, ]), 3)
})

test_that("inputs that stand in for each other are reported together", {
  data <- transform(runs(60), twin = log(a + 1), code = c(u = 2, v = 7, w = 3)[g])
  table <- cv_importance(cross_validate(gp_fit(y ~ . - w, data), 5, seed = 1))
  expect_lt(max(table$importance[table$input != "b"]), 0.03)
  expect_identical(attr(table, "together")$input, c("a + twin", "g + code"))
  expect_gt(attr(table, "together")$importance[1], 0.6)
  expect_match(printed(table), "`a \\+ twin` can stand in for each other")
  expect_length(ggplot2::layer_data(plot_importance(table), 3)$x, 7)
  expect_refused(cv_importance(as_cv_results(1:9, 9:1, 1)), "cv_learner")
})

test_that("a column's terms count as one input", {
  data <- transform(noisy(80, sd = 0.1), y = y - sin(4 * a) - b + 6 * a^2)
  expected <- by_input(cv_importance(cross_validate(gp_fit(y ~ a + b, data), 5, seed = 1)))
  fits <- list(
    gp_fit(y ~ a + b, data, mean = ~ a + I(a^2)),
    gp_fit(y ~ a + b, data, mean = ~ poly(a, 2) + a:b),
    gp_fit(y ~ sqrt(a) + I(a^2) + b, data)
  )
  for (fit in fits) {
    half <- update(fit, data = data[1:40, ])
    for (cv in list(cross_validate(fit, 5, seed = 1), cv_holdout(half, data[41:80, ]))) {
      table <- cv_importance(cv)
      expect_identical(table$input, c("a", "b"))
      expect_lt(max(abs(table$importance - expected)), 0.12)
    }
  }
})

test_that("a label that is held out whole neither matters nor stands in for what does", {
  withr::local_seed(1)
  d <- data.frame(site = rep(letters[1:20], 5), mined = rep(0:1, 50), a = runif(100))
  d$y <- 2 * d$mined + rnorm(20, sd = 0.3) + d$a + rnorm(100, sd = 0.2)
  cv <- cross_validate(gp_fit(y ~ ., d), 5, groups = site, seed = 1)
  importance <- cv_importance(cv)
  expect_identical(importance$input[1], "mined")
  expect_gt(importance$importance[1], 0.5)
  expect_identical(importance$importance[importance$input == "site"], 0)
  plain <- cross_validate(gp_fit(y ~ mined + a, d), 5, groups = d$site, seed = 1)
  expect_equal(linear_rival(cv, 1)$rmse, linear_rival(plain, 1)$rmse)
})

test_that("a label that the folds hold out whole is not said to be useless", {
  said <- printed(cv_importance(cross_validate(gp_fit(y ~ a + b + g, runs(40)), groups = "g")))
  expect_match(said, "whole levels of `g`")
  expect_no_match(said, "rest: .*`g`")
})
