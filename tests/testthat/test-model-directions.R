ridge <- function(n, seed = 1, sd = 0) {
  withr::local_seed(seed)
  d <- data.frame(matrix(runif(5 * n), n))
  d$y <- sin(2 * (d$X1 - 2 * d$X2 + d$X3 + 0.5 * d$X4)) + rnorm(n, 0, sd)
  d
}

rmse_on <- function(fit, new) sqrt(mean((predict(fit, new)$.pred - new$y)^2))

test_that("a direction adds its squared gap to the distance", {
  d <- runs(20)
  x <- cbind(d$a, d$b)
  h <- list(lengthscale = c(0.5, 30), outputscale = 2, noise = 0.1, mean = 3, kernel = "matern32")
  own <- list(direction = c(1, -2), direction_scale = 0.4, input_range = c(0, 10, 1, 50))
  fit <- gp_fit(x, d$y, fixed = c(h, own))
  along <- function(x) cbind(x, x[, 1] - 2 * (x[, 2] - 10) / 40)
  new <- rbind(c(0.3, 20), c(1.4, 5))
  h$lengthscale <- c(0.5, 30, 0.4)
  expected <- dense_predict(along(x), d$y, along(new), h)
  expect_equal(predict(fit, new)$.pred, expected$mean)
  expect_equal(predict(fit, new)$.sd^2, expected$variance + 0.1)
})

test_that("the gradients of directions match finite differences", {
  withr::local_seed(1)
  d <- runs(21)
  fit <- function(...) gp_fit(y ~ a + b + w + g, d, ...)
  expect_gradient(fit(kernel = "rotated"))
  expect_gradient(fit(kernel = "rotated", input_transform = "warp", objective = "loo"))
  expect_gradient(fit(kernel = ~ rq(rotate(., rank = 2)) + rotate(a, b)))
  expect_gradient(fit(kernel = "rotated", approximation = "vecchia"))
})

test_that("a ridge is found, printed and can be fixed", {
  d <- ridge(60)
  new <- ridge(200, 2)
  fit <- gp_fit(y ~ ., d, kernel = "rotated")
  expect_lt(rmse_on(fit, new), rmse_on(gp_fit(y ~ ., d), new) / 20)
  expect_match(printed(fit), "0.4 `X1` - 0.8 `X2` + 0.4 `X3` + 0.2 `X4`.", fixed = TRUE)
  again <- gp_fit(y ~ ., d, fixed = hyperparameters(fit))
  expect_equal(predict(again, new)$.pred, predict(fit, new)$.pred, tolerance = 1e-6)
})

test_that("two directions are found", {
  two <- function(d) replace(d, "y", list(d$y + cos(3 * (d$X4 + d$X5))))
  fit <- function(kernel) gp_fit(y ~ ., two(ridge(70)), kernel = kernel)
  new <- two(ridge(200, 2))
  expect_lt(rmse_on(fit(~ rbf(rotate(., rank = 2))), new), rmse_on(fit("rbf"), new) / 10)
})

test_that("directions do not depend on the inputs' units, and are learned in each fold", {
  d <- ridge(40, sd = 0.05)
  fit <- gp_fit(y ~ ., d, kernel = "rotated")
  stretched <- transform(d, X2 = 1000 * X2 + 5)
  expect_equal(fitted(gp_fit(y ~ ., stretched, kernel = "rotated")), fitted(fit), tolerance = 1e-4)
  cv <- cross_validate(fit, list(1:8))
  expect_equal(held(cv, ".pred"), predict(update(fit, data = d[-(1:8), ]), d[1:8, ])$.pred)
})

test_that("gp_auto() takes a direction only where it pays", {
  fit <- gp_auto(y ~ ., ridge(60, sd = 0.05))
  expect_match(printed(fit), "changes fastest along")
  expect_lt(rmse_on(fit, ridge(200, 2)), 0.08)
  expect_no_match(printed(gp_auto(y ~ a + b, noisy(40))), "fastest")
})

test_that("a rotation needs numeric inputs and one distance", {
  d <- runs()
  expect_refused(gp_fit(y ~ a + g, d, kernel = "rotated"), "at least 2 numeric inputs")
  expect_refused(gp_fit(y ~ a + b, d, kernel = ~ rotate(., rank = 2)), "at least 3 numeric")
  expect_refused(gp_fit(y ~ a + b, d, kernel = ~ anova(rotate(.))), "no one distance")
  expect_refused(gp_fit(y ~ a + b, d, kernel = ~ rotate(., rnk = 1)), "Did you mean `rank`")
})

test_that("a map's printed direction is across its grain, in its own units", {
  d <- transform(noisy(60), b = 2 * b)
  d$y <- sin(4 * (cospi(1 / 6) * d$a + sinpi(1 / 6) * d$b))
  expect_match(
    printed(gp_fit(y ~ ., d, kernel = "rotated")),
    "along 0.87 `a` + 0.5 `b`.",
    fixed = TRUE
  )
  far <- gp_fit(y ~ ., transform(d, b = 1000 * b), kernel = "rotated")
  expect_match(printed(far), "scaled to a range of 1")
})
