test_that("a trend formula is universal kriging on its own terms", {
  data <- runs(30)
  h <- list(lengthscale = 0.3, outputscale = 0.5, noise = 0.02, kernel = "matern32")
  mean <- ~ sqrt(b) + g + a:b
  fit <- gp_fit(y ~ a, data[1:24, ], mean = mean, fixed = h)
  design <- model.matrix(mean, data)
  trend <- function(x) design[match(x[, 1], data$a), ]
  expected <- dense_predict(
    cbind(data$a[1:24]),
    data$y[1:24],
    cbind(data$a[25:30]),
    h,
    trend = trend
  )
  expect_equal(predict(fit, data[25:30, ])$.pred, unname(expected$mean))
  expect_equal(predict(fit, data[25:30, ], FALSE)$.sd^2, unname(expected$variance))
  expect_named(hyperparameters(fit)$mean, c("(Intercept)", "sqrt(b)", "gv", "gw", "I(a * b)"))
  expect_equal(predict(update(fit, fixed = hyperparameters(fit)))$.pred, predict(fit)$.pred)
  expect_equal(
    predict(update(fit, mean = "constant")),
    predict(gp_fit(y ~ a, data[1:24, ], fixed = h))
  )
  expect_equal(
    predict(update(update(fit, mean = ~g), data = data)),
    predict(gp_fit(y ~ a, data, mean = ~g, fixed = h))
  )
})

test_that("a level that the trend never saw is the mean of the others, whatever their names", {
  data <- runs(30)
  new <- data.frame(a = 0.5, g = "new")
  fit <- function(data) suppressWarnings(predict(gp_fit(y ~ a + g, data, mean = "linear"), new))
  expect_equal(fit(transform(data, g = chartr("uvw", "zay", g))), fit(data), tolerance = 1e-6)
})

test_that("a trend that cannot be used is refused", {
  expect_refused(gp_fit(y ~ a, runs(), mean = ~ a:g), "interaction")
  expect_refused(gp_fit(y ~ a, runs(), mean = ~ log(b) * g), "`log\\(b\\):g`")
  expect_refused(gp_fit(y ~ a, runs(), mean = ~ 0 + a), "intercept")
  expect_refused(gp_fit(y ~ a, runs(), mean = ~ log(y)), "also among the inputs")
  expect_refused(gp_fit(y ~ a, runs(), mean = ~B), "no column `B`")
  expect_refused(gp_fit(runs()[1:2], runs()$y, mean = ~ log(a)), "not a column of `x`")
})

test_that("a new level is covered under a trend that has a coefficient for each", {
  covered <- sapply(1:12, function(seed) {
    data <- transform(noisy(128, seed), g = rep(letters[1:16], 8))
    data$y <- data$y + withr::with_seed(seed, rnorm(16, sd = 2))[factor(data$g)]
    old <- data$g %in% letters[1:6]
    sapply(list("linear", ~g), function(mean) {
      new <- suppressWarnings(predict(gp_fit(y ~ ., data[old, ], mean = mean), data[!old, ]))
      mean(data$y[!old] > new$.pred_lower & data$y[!old] < new$.pred_upper)
    })
  })
  expect_true(all(rowMeans(covered) > 0.87 & rowMeans(covered) < 0.99))
})

test_that("a factor's coefficients are from its first level, as in lm()", {
  data <- runs(40)
  turned <- transform(data, g = factor(g, c("v", "w", "u")))
  fits <- lapply(list(data, turned), function(d) gp_fit(y ~ a + b, d, mean = ~g))
  means <- lapply(fits, function(fit) hyperparameters(fit)$mean)
  expect_named(means[[2]], c("(Intercept)", "gu", "gw"))
  expect_equal(means[[2]][["gu"]], -means[[1]][["gv"]], tolerance = 1e-4)
  expect_equal(predict(fits[[2]], data), predict(fits[[1]], data), tolerance = 1e-4)
})
