test_that("msll and the baselines use each fold's own training rows", {
  data <- runs()
  data$y[4] <- 1e4
  for (fold in list(1:24, rep_len(1:2, 24))) {
    cv <- cross_validate(gp_fit(y ~ a + b + g, data), fold, hyperparameters = "fixed")
    each <- function(f) sapply(1:24, function(i) f(data[fold != fold[i], ], data[i, ]))
    naive <- each(function(train, row) dnorm(row$y, mean(train$y), sd(train$y), log = TRUE))
    expect_equal(metric(cv, "msll"), metric(cv, "nlpd") + mean(naive))
    line <- each(function(train, row) predict(lm(y ~ a + b + g, train), row))
    expect_equal(linear_baseline(cv, 1, 1:24), unname(line), tolerance = 1e-6)
  }
})

test_that("standard errors agree with the jackknife", {
  withr::local_seed(1)
  mean <- rnorm(300, 10, 2)
  y <- mean + rnorm(300)
  table <- cv_metrics(as_cv_results(y, mean, 1.2))
  left_out <- sapply(1:300, function(i) cv_metrics(as_cv_results(y[-i], mean[-i], 1.2))$estimate)
  jackknife <- apply(left_out, 1, sd) * 299 / sqrt(300)
  smooth <- !table$metric %in% c("msll", "spearman")
  expect_close(table$std_error[smooth], jackknife[smooth], 0.03)
  expect_close(table$std_error[11], jackknife[11], 0.15)
})

test_that("a group is one observation in a standard error", {
  group <- rep(1:4, 3)
  cv <- cross_validate(known_fit(), groups = group)
  means <- tapply(abs(y12 - held(cv, ".pred")), group, mean)
  expect_equal(cv_metrics(cv)$std_error[2], sd(means) / 2)
})

test_that("an undefined metric is NA", {
  expect_identical(metric(as_cv_results(rep(2, 5), 1:5, 1), "r2"), NA_real_)
  expect_identical(metric(as_cv_results(0:4, 1:5, 1), "mape"), NA_real_)
})

test_that("coverage has ALchemist's status bands and Clopper-Pearson limits", {
  at <- function(inside, level) {
    calibration_curve(as_cv_results(rep(c(0, 9), c(inside, 20 - inside)), numeric(20), 1), level)
  }
  status <- sapply(c(16, 17, 18, 14, 19, 13), function(k) at(k, 0.8)$status)
  expect_identical(
    status,
    c("good", "acceptable", "acceptable", "acceptable", "under-confident", "over-confident")
  )
  for (k in c(0, 17, 20)) {
    expect_equal(c(at(k, 0.95)$lower, at(k, 0.95)$upper), c(binom.test(k, 20)$conf.int))
  }
})

test_that("as_cv_results() takes several outputs and checks what it is given", {
  y <- cbind(p = y12, q = 2 * y12)
  cv <- as_cv_results(y, y[, 2:1] + 1, 2)
  expect_equal(metric(cv, "mean_z"), c(-0.5, -0.5))
  expect_match(printed(cv), "treated as independent")
  expect_identical(
    held(suppressMessages(as_cv_results(1:4, c(1, NA, 2, 2), 1)), ".row"),
    c(1L, 3L, 4L)
  )
  expect_refused(as_cv_results(1:3, 1:3, c(1, 0, 1)), "row 2")
  expect_refused(as_cv_results(1:3, 1:2, 1), "2 x 1")
  expect_refused(as_cv_results(1, 1, 1), "at least two")
})

test_that("the linear baseline has not seen a held-out group either", {
  data <- transform(noisy(48), day = rep(letters[1:6], each = 8))
  data$y <- data$y + withr::with_seed(1, rnorm(6, sd = 15))[factor(data$day)]
  expected <- unlist(lapply(letters[1:6], function(day) {
    predict(lm(y ~ a + b, data[data$day != day, ]), data[data$day == day, ])
  }))
  cv <- cross_validate(gp_fit(y ~ ., data), groups = "day")
  expect_equal(linear_baseline(cv, 1, 1:48), unname(expected))
  expect_match(printed(cv), paste(signif(sqrt(mean((data$y - expected)^2)), 3), "for a linear"))
})
