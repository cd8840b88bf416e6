test_that("each step is a refit of the user's model on the first rows", {
  data <- runs(14)
  fitter <- function(d) {
    gp_fit(cbind(y, w) ~ a + b, d, kernel = "matern12", mean = "linear", outcome_transform = "log")
  }
  curve <- learning_curve(fitter(data))
  expect_identical(unique(curve$n), 5:14)
  step <- curve[curve$n == 9 & curve$metric != "sd_observed", ]
  expect_equal(step$estimate, cv_metrics(cross_validate(fitter(data[1:9, ])))$estimate)
  expect_equal(
    curve$estimate[curve$n == 9 & curve$metric == "sd_observed"],
    c(sd(data$y[1:9]), sd(data$w[1:9]))
  )
})

test_that("it says when R2 falls only because the spread has shrunk", {
  withr::local_seed(1)
  x <- c(seq(0, 1, length.out = 20), runif(100, 0.48, 0.52))
  fit <- gp_fit(x, 4 * x + rnorm(120, sd = 0.3), kernel = "rbf")
  expect_match(
    printed(learning_curve(fit, sizes = c(20, 120))),
    "only because the response's spread shrank"
  )
  steady <- learning_curve(gp_fit(y ~ a + b + g, runs(40)), sizes = c(10, 40))
  expect_no_match(printed(steady), "only because")
})

test_that("sizes that cannot be cross-validated are refused or left out", {
  expect_refused(learning_curve(known_fit(1:4, 1:4)), "at least 5 rows")
  expect_refused(learning_curve(known_fit(), sizes = 13), "from 5 to 12")
  curve <- learning_curve(gp_fit(x12, y12), sizes = c(5, 12), groups = rep(1:2, each = 6))
  expect_identical(unique(curve$n), 12L)
  expect_identical(
    unique(learning_curve(gp_ensemble(list(known_fit())), sizes = 6, folds = 3)$n),
    6L
  )
})

test_that("rows that are sorted by a column are not taken as the order of the runs", {
  data <- noisy(60)
  spread <- function(data, ...) {
    curve <- learning_curve(gp_fit(y ~ ., data), sizes = 15, seed = 1, ...)
    curve$estimate[curve$metric == "sd_observed"]
  }
  sorted <- data[order(data$y), ]
  expect_close(spread(sorted), sd(data$y), 0.3)
  expect_equal(spread(sorted, order = "data"), sd(sorted$y[1:15]))
  expect_match(
    printed(learning_curve(gp_fit(y ~ ., data[order(-data$a), ]), sizes = 15)),
    "sorted by `a`"
  )
  expect_equal(spread(cbind(data, day = as.Date("2024-01-01") + 1:60)), sd(data$y[1:15]))
})

test_that("the curve says whether more runs would help", {
  answer <- function(data) printed(learning_curve(gp_fit(y ~ ., data, kernel = "rbf"), seed = 1))
  expect_match(answer(noisy(40, sd = 0)), "Would more runs help. Yes")
  expect_match(answer(noisy(100)), "Would more runs help. Hardly")
  expect_match(answer(noisy(30, sd = 100)), "learned nothing yet")
})
