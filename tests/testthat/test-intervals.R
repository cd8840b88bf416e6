clipped <- function(n = 60, seed = 1, top = Inf) {
  withr::local_seed(seed)
  d <- data.frame(a = runif(n), b = runif(n))
  d$y <- pmin(top, pmax(0, sin(6 * d$a) + rnorm(n, sd = 0.2)))
  d
}

# A model of six rows whose warp is as good as straight, so that a dense one can check it.
six <- data.frame(a = c(0, 0.15, 0.4, 0.55, 0.7, 1), y = c(0.6, 0.9, 0.2, 0, 0, 0))
six_values <- list(lengthscale = 0.3, outputscale = 1, noise = 0.05, mean = 0, kernel = "rbf")
six_fit <- function(d = six, ...) {
  stretch <- 1e7
  fixed <- utils::modifyList(six_values, list(warp = c(stretch, 1)))
  fixed[c("outputscale", "noise")] <- lapply(fixed[c("outputscale", "noise")], `/`, stretch^2)
  gp_fit(y ~ a, d, bounds = c(0, Inf), fixed = fixed, ...)
}

test_that("the evidence and the predictions agree with rejection sampling", {
  withr::local_seed(1)
  new <- c(0.3, 0.5, 0.62, 0.9)
  x <- matrix(c(six$a, new))
  k <- dense_kernel(x, x, six_values) + diag(six_values$noise, nrow(x))
  seen <- 1:3
  weights <- solve(k[seen, seen], k[seen, -seen])
  given <- k[-seen, -seen] - k[-seen, seen] %*% weights
  draws <- matrix(rnorm(7 * 4e5), ncol = 7) %*% chol(given)
  draws <- t(t(draws) + drop(six$y[seen] %*% weights))
  kept <- rowSums(draws[, 1:3] > 0) == 0
  misfit <- sum(six$y[seen] * solve(k[seen, seen], six$y[seen]))
  evidence <- log(mean(kept)) - (misfit + c(determinant(2 * pi * k[seen, seen])$modulus)) / 2
  fit <- six_fit()
  expect_lt(abs(c(logLik(fit)) - evidence), 0.02)
  latent <- predict_targets(fit, 1, new_targets(fit, data.frame(a = new), NULL, TRUE)[[1]], TRUE)
  sd <- apply(draws[kept, 4:7], 2, sd)
  expect_lt(max(abs(1e7 * latent$location - colMeans(draws[kept, 4:7])) / sd), 0.02)
  expect_close(1e7 * latent$scale, sd, 0.03)
})

test_that("one censored row is exact", {
  d <- six[1:4, ]
  rest <- dense_predict(matrix(d$a[1:3]), d$y[1:3], matrix(d$a[4]), six_values)
  chance <- pnorm(0, rest$mean, sqrt(rest$variance + six_values$noise), log.p = TRUE)
  expect_close(c(logLik(six_fit(d))) - c(logLik(six_fit(d[1:3, ]))), chance, 1e-5)
  expect_close(held(loo_cv(six_fit(d)), ".log_density")[4], chance, 1e-5)
})

test_that("gradients with censored rows match finite differences, under every solver", {
  withr::local_seed(1)
  d <- clipped(30, top = 0.9)
  repeated <- transform(clipped(120), a = round(a * 9) / 9, b = round(b))
  fits <- list(
    gp_fit(y ~ ., d, bounds = c(0, 0.9)),
    gp_fit(y ~ ., d, bounds = c(0, Inf), mean = "linear", input_transform = "warp"),
    gp_fit(y ~ ., d, bounds = c(-Inf, 0.9), noise_model = "varying"),
    gp_fit(y ~ ., d, bounds = c(0, Inf), noise_var = rep(c(0.04, NA), 15)),
    gp_fit(y ~ ., d, bounds = c(0, Inf), approximation = "vecchia"),
    gp_fit(y ~ ., repeated, bounds = c(0, Inf))
  )
  for (fit in fits) {
    expect_gradient(fit)
  }
})

test_that("the closed form of a censored model is close to deleting each fold", {
  d <- clipped(40)
  fit <- gp_fit(y ~ ., d, bounds = c(0, Inf))
  given <- hyperparameters(fit)
  fit <- gp_fit(y ~ ., d, fixed = given)
  for (folds in list(as.list(1:40), split(1:40, 1:4))) {
    closed <- as.data.frame(cross_validate(fit, folds, hyperparameters = "fixed"))
    for (rows in folds[1:4]) {
      deleted <- predict(gp_fit(y ~ ., d[-rows, ], fixed = given), d[rows, ])
      expect_lt(max(abs(closed$.pred[rows] - deleted$.pred)), 0.01)
    }
  }
})

test_that("a bound takes its mass, keeps the total, and costs no accuracy", {
  figures <- vapply(1:8, FUN.VALUE = numeric(3), function(seed) {
    d <- clipped(seed = seed)
    new <- clipped(400, seed + 100)
    fits <- list(gp_fit(y ~ a, d, bounds = c(0, Inf)), gp_fit(y ~ a, d))
    rmse <- vapply(fits, function(fit) sqrt(mean((predict(fit, new)$.pred - new$y)^2)), 1)
    trough <- simulate(fits[[1]], 2000, newdata = data.frame(a = 0.78), seed = 1)
    c(mean(unlist(trough) == 0), sum(fitted(fits[[1]])) / sum(d$y), rmse[1] / rmse[2])
  })
  expect_gt(median(figures[1, ]), 0.98)
  expect_lt(max(abs(figures[2, ] - 1)), 0.05)
  expect_lt(mean(figures[3, ]), 1)
})

test_that("counts that pile up on a bound keep their total", {
  withr::local_seed(1)
  d <- data.frame(a = runif(80))
  d$y <- rpois(80, exp(3 * sin(6 * d$a) - 0.5))
  for (fitter in list(gp_fit, gp_auto)) {
    fit <- suppressMessages(fitter(y ~ a, d, bounds = c(0, Inf)))
    expect_lt(abs(sum(fitted(fit)) / sum(d$y) - 1), 0.05)
  }
})

test_that("z is randomised on a bound, by a fixed seed, and is standard normal", {
  fit <- gp_fit(y ~ a, clipped(200), bounds = c(0, Inf))
  new <- clipped(1500, 2)
  table <- as.data.frame(cv_holdout(fit, new))
  expect_identical(table, as.data.frame(cv_holdout(fit, new)))
  expect_lt(abs(sd(table$.z) - 1), 0.15)
  expect_lt(abs(mean(table$.z[new$y == 0 & new$a > 0.65 & new$a < 0.9])), 0.15)
  expect_true(all(table$.log_density[new$y == 0] <= 0))
})

test_that("the leave-one-out objective is refused with censored rows", {
  expect_refused(gp_fit(y ~ a, clipped(), bounds = c(0, Inf), objective = "loo"), "on a bound")
})

test_that("new rows can be drawn where most responses lie on a bound", {
  fit <- gp_fit(am ~ wt + hp, mtcars, bounds = c(0, 1))
  draws <- as.matrix(simulate(fit, 2000, seed = 1))
  expect_lt(max(abs(rowMeans(draws) - predict(fit)$.pred)), 0.04)
})

test_that("a fold that trains on no censored row equals a fit to its rows", {
  d <- kinds(60)
  held <- which(d$value < -0.5)
  fit <- function(d) quiet_fit(cell ~ a + b, d)
  cv <- as.data.frame(cross_validate(fit(d), list(held)))
  expect_equal(cv$.pred, predict(quiet_fit(value ~ a + b, d[-held, ]), d[held, ])$.pred)
})

test_that("a mixture's interval ends exactly on a bound", {
  for (ends in list(c(1.7, 2.9), c(1.3, 3.1), c(1.9, 2.7))) {
    d <- transform(noisy(60), y = pmin(pmax(y + 1.5, ends[1]), ends[2]))
    p <- predict(gp_fit(y ~ a + b, d, bounds = ends, noise_model = "robust"), noisy(200, 2))
    gaps <- c(p$.pred_lower - ends[1], ends[2] - p$.pred_upper)
    expect_identical(unique(gaps[gaps < 1e-9]), 0)
  }
})
