test_that("joint draws have the dense posterior covariance", {
  x <- cbind(x12)
  new <- cbind(c(0.05, 0.1, 0.5, 1.2))
  h <- c(known, kernel = "rbf")
  dense <- dense_predict(x, y12, new, h)
  latent <- dense_kernel(new, new, h) - dense_kernel(new, x, h) %*% dense$weights
  for (noisy in c(TRUE, FALSE)) {
    draws <- t(simulate(known_fit(), 4e4, 1, new[, 1], observation_noise = noisy))
    expected <- latent + diag(noisy * known$noise, 4)
    sd <- sqrt(diag(expected))
    expect_lt(max(abs(colMeans(draws) - dense$mean) / sd), 0.02)
    expect_lt(max(abs(cov(draws) - expected) / tcrossprod(sd)), 0.025)
  }
})

test_that("each row's draws follow predict(), for every kind of model", {
  data <- yields(30)
  new <- data.frame(a = c(0.2, 0.7, NA), b = 0.5, row.names = c("p", "q", "r"))
  models <- list(
    gp_auto(y ~ ., data, bounds = c(0, 100)),
    gp_fit(y ~ ., data, outcome_transform = "log", noise_model = "robust"),
    gp_ensemble(list(gp_fit(y ~ a, data), gp_fit(y ~ b + a, data))),
    quick_saas(y ~ ., data)
  )
  for (model in models) {
    draws <- as.matrix(simulate(model, 5000, 1, new))
    bars <- predict(model, new, level = 0.6)
    expect_lt(max(abs(rowMeans(draws < bars$.pred_upper)[1:2] - 0.8)), 0.025)
    expect_true(all(is.na(draws["r", ])))
  }
  expect_true(all(abs(as.matrix(simulate(models[[1]], 500, 1, new[1:2, ])) - 50) <= 50))
})

test_that("draws without noise pass through the data, and repeat at a repeated row", {
  fit <- gp_fit(x12, x12^2, noise_var = 0, kernel = "rbf")
  draws <- as.matrix(simulate(fit, 5, 1, c(x12, 2, 2, 0:300 / 300), observation_noise = FALSE))
  expect_lt(max(abs(draws[1:12, ] - x12^2)), 1e-3)
  expect_lt(max(abs(draws[13, ] - draws[14, ])), 1e-3)
  expect_refused(simulate(fit, newdata = runif(5001)), "at most 5,000 rows")
})

test_that("two new levels are as unlike each other as any two levels", {
  data <- transform(noisy(60), g = letters[1:6])
  data$y <- data$y + c(-3, 0, 2, 1, -1, 4)
  new <- data.frame(a = 0.5, b = c(0.5, 0.6, 0.5), g = c("new", "new", "other"))
  for (mean in c("constant", "linear")) {
    fit <- gp_fit(y ~ ., data, mean = mean)
    draws <- suppressWarnings(simulate(fit, 4000, 1, new, observation_noise = FALSE))
    correlation <- cor(t(draws))
    expect_gt(correlation[1, 2], 0.95)
    expect_lt(correlation[1, 3], 0.4)
  }
})

test_that("outputs are drawn with the correlation of their held-out errors", {
  withr::local_seed(1)
  d <- data.frame(a = runif(80), shared = rnorm(80, sd = 0.3))
  d$u <- sin(4 * d$a) + d$shared + rnorm(80, sd = 0.1)
  d$v <- d$a - d$shared + rnorm(80, sd = 0.1)
  d$w <- d$a^2 + rnorm(80, sd = 0.3)
  d$v[1:20] <- NA
  fit <- quietly(gp_fit(cbind(u, v, w) ~ a, d))
  new <- data.frame(a = c(0.2, 0.7))
  for (rows in list(new, NULL)) {
    draws <- sapply(simulate(fit, 2000, 1, rows), function(one) unlist(one[nrow(one), ]))
    expect_lt(abs(cor(draws)["u", "v"] + 0.9), 0.07)
    expect_lt(abs(cor(draws)["u", "w"]), 0.25)
  }
  spread <- apply(simulate(fit, 4000, 1, new)$v, 1, sd)
  expect_close(spread, predict(fit, new)$.sd_v, 0.05)
})

test_that("the interval for a sum over a curve holds", {
  d <- curves(60)
  new <- curves(300, seed = 2)
  totals <- Reduce(`+`, simulate(gp_fit(d$x, d$y), 300, 1, new$x))
  limits <- apply(totals, 1, quantile, c(0.025, 0.975))
  expect_gt(mean(rowSums(new$y) > limits[1, ] & rowSums(new$y) < limits[2, ]), 0.9)
})

test_that("on very many rows, one fold gives the outputs' correlation", {
  d <- noisy(4500)
  error <- d$y - sin(4 * d$a) - d$b
  d$w <- d$a + error + withr::with_seed(2, rnorm(4500, sd = 0.3))
  fit <- gp_fit(cbind(y, w) ~ a + b, d, approximation = "vecchia", kernel = "rbf")
  expect_lt(abs(error_correlation(fit)[1, 2] - sqrt(0.5)), 0.05)
})
