test_that("predictions equal universal kriging when only the trend is estimated", {
  data <- runs(30)
  x <- cbind(data$a, data$b, match(data$g, c("u", "v", "w")))
  h <- list(lengthscale = c(0.3, 30, 2), outputscale = 0.5, noise = 0.02, kernel = "matern32")
  trends <- list(constant = function(x) matrix(1, nrow(x)), linear = function(x) {
    cbind(1, x[, 1:2], x[, 3] == 2, x[, 3] == 3)
  })
  for (mean in names(trends)) {
    fit <- gp_fit(y ~ a + b + g, data[1:24, ], fixed = h, mean = mean)
    expected <- dense_predict(
      x[1:24, ],
      data$y[1:24],
      x[25:30, ],
      h,
      trend = trends[[mean]],
      factor = 1:3 == 3
    )
    new <- predict(fit, data[25:30, ], level = 0.8)
    expect_equal(new$.pred, expected$mean)
    expect_equal(new$.sd^2, expected$variance + 0.02)
    expect_equal(new$.pred_upper, qnorm(0.9, new$.pred, new$.sd))
    expect_equal(predict(fit, data[25:30, ], observation_noise = FALSE)$.sd^2, expected$variance)
  }
})

test_that("the allowance for estimation follows its formula", {
  data <- runs(30)
  x <- cbind(data$a, data$b)
  old <- 1:24
  fit <- gp_fit(x[old, ], data$y[old], kernel = "rq")
  h <- hyperparameters(fit)
  theta <- log(c(h$lengthscale, h$outputscale, h$noise, h$alpha))
  at <- function(t) {
    list(
      lengthscale = exp(t[1:2]),
      outputscale = exp(t[3]),
      noise = exp(t[4]),
      alpha = exp(t[5]),
      kernel = "rq"
    )
  }
  krige <- function(t) {
    dense_predict(x[old, ], data$y[old], x[-old, ], at(t), trend = function(x) matrix(1, nrow(x)))
  }
  covariance <- function(t) dense_kernel(x[old, ], x[old, ], at(t)) + diag(exp(t[4]), 24)
  q <- solve(covariance(theta))
  q <- q - tcrossprod(rowSums(q)) / sum(q)
  v <- central_differences(function(t) drop(covariance(t) %*% q %*% data$y[old]), theta)
  information <- crossprod(v, q %*% v) / 2
  spread <- solve(information + diag(1 / c(3, 3, 9, 16, 2.25)))
  j <- central_differences(function(t) krige(t)$mean, theta)
  inflation <- 1 + 2 * sum(diag(spread %*% information)) / 23
  expected <- inflation * (krige(theta)$variance + h$noise + 3 * rowSums(j %*% spread * j))
  expect_equal(predict(fit, x[-old, ])$.sd^2, expected, tolerance = 1e-5)
  expect_equal(
    predict(fit, x[-old, ], observation_noise = FALSE)$.sd^2,
    expected - h$noise,
    tolerance = 1e-5
  )
})

test_that("a noisy model smooths its own rows", {
  new <- predict(known_fit(), x12)
  expect_gt(min(abs(new$.pred - y12)), 1e-3)
  expect_true(all(new$.sd^2 > 0.04))
})

test_that("new rows take the given noise, or that of the nearest rows", {
  fit <- known_fit(fixed = known[-3], noise_var = rep(c(0.01, 0.09), 6))
  latent <- predict(fit, 0:1, observation_noise = FALSE)$.sd^2
  expect_equal(predict(fit, 0:1)$.sd^2, latent + c(0.01, 0.09))
  expect_equal(predict(fit, data.frame(x = 0:1, v = 2:3), noise_var = v)$.sd^2, latent + 2:3)
  expect_refused(predict(fit, 0:1, noise_var = 1, observation_noise = FALSE), "not used")
  expect_refused(predict(fit, 0:1, level = 95), "between 0 and 1")
})

test_that("a log outcome is log-normal", {
  fit <- known_fit(
    y = exp(y12),
    fixed = list(lengthscale = 0.25, outputscale = 0.96, noise = 0.04, mean = 0),
    outcome_transform = "log"
  )
  expect_close(unlist(predict(fit, 100)), c(1, 2.1612, 0.14086, 7.0991), 1e-4)
  expect_close(predict(fit, 100, point = "mean")$.pred, 1.6487, 1e-4)
})

test_that("newdata is matched by name", {
  data <- runs()
  fit <- gp_fit(y ~ log(a) + poly(b, 2) + g, data)
  expect_equal(predict(fit, data[3:5, 5:1]), predict(fit)[3:5, ], ignore_attr = TRUE)
  expect_refused(predict(fit, data[-2]), "no column `b`")
  expect_refused(predict(gp_fit(y ~ a, data), data.frame(a = "3,5")), "row 1")
  expect_identical(nrow(predict(gp_fit(y ~ a + g, data), data[0, ])), 0L)
  plain <- gp_fit(as.matrix(data[1:2]), data$y)
  expected <- predict(plain, data[1, ])
  expect_identical(predict(plain, c(b = data$b[1], a = data$a[1])), expected)
  expect_identical(predict(plain, unname(as.matrix(data[1, 1:2]))), expected)
  expect_refused(predict(plain, matrix(1, 1, 3)), "3 columns")
})

test_that("missing values give NA, and a new level warns and is wider", {
  fit <- gp_fit(y - b / 40 ~ a + g, runs())
  new <- predict(fit, data.frame(a = c(0.5, NA, 0.5), g = c(" u", "u", NA)))
  expect_identical(is.na(new$.pred_upper), c(FALSE, TRUE, TRUE))
  expect_warning(unseen <- predict(fit, data.frame(a = 0.5, g = "z")), "\"z\".*row 1")
  expect_gt(unseen$.sd, 1.5 * new$.sd[1])
  expect_refused(predict(fit, data.frame(a = 0.5, g = "U")), "letter case")
})

test_that("blocks of rows do not affect each other", {
  fit <- gp_fit(x12, y12)
  grid <- seq(0, 1, length.out = 500)
  expect_equal(
    predict(fit, grid)[c(1, 97, 500), ],
    predict(fit, grid[c(1, 97, 500)]),
    ignore_attr = TRUE
  )
})

test_that("under a warp, uncertain hyperparameters widen the bars and leave the mean", {
  d <- transform(kinds(40), amount = exp(value))
  for (options in list(list(outcome_transform = "warp"), list(bounds = c(0, Inf)))) {
    fit <- do.call(gp_fit, c(list(amount ~ a + b, d), options))
    certain <- predict(update(fit, fixed = hyperparameters(fit)))
    expect_true(all(predict(fit)$.sd > certain$.sd))
    expect_equal(fitted(fit), certain$.pred, tolerance = 0.002, ignore_attr = TRUE)
  }
})
