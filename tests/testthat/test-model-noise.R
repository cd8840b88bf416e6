test_that("varying noise bends, and predict() uses it", {
  skip_if_not_installed("MASS")
  d <- MASS::mcycle
  fit <- gp_fit(accel ~ times, d, noise_model = "varying")
  sd <- predict(fit, data.frame(times = c(8, 30, 55)))$.sd
  expect_true(sd[2] > 5 * sd[1] && sd[2] > 1.5 * sd[3])
  cv <- as.data.frame(cross_validate(fit, 10, repeats = 5, seed = 1))
  fifth <- cut(rank(d$times, ties.method = "first"), 5)[cv$.row]
  expect_gte(min(tapply(abs(cv$.z) < qnorm(0.975), fifth, mean)), 0.9)
  expect_match(printed(fit), "noise changes with `times`")
  expect_refused(gp_fit(accel ~ times, d, noise_model = "varying", noise_var = 1), "Keep one")
})

test_that("a robust fit ignores five gross errors in sixty rows", {
  truth <- function(d) sin(5 * d$a) + d$b^2
  ratios <- vapply(1:12, FUN.VALUE = 1, function(seed) {
    withr::local_seed(seed)
    d <- data.frame(a = runif(60), b = runif(60))
    new <- data.frame(a = runif(300), b = runif(300))
    d$y <- truth(d) + rnorm(60, 0, 0.1)
    rmse <- function(fit) sqrt(mean((predict(fit, new)$.pred - truth(new))^2))
    clean <- rmse(gp_fit(y ~ ., d))
    d$y[1:5] <- d$y[1:5] + sample(c(-1, 1), 5, TRUE) * runif(5, 1, 4)
    rmse(gp_fit(y ~ ., d, noise_model = "robust")) / clean
  })
  expect_lt(median(ratios), 1.3)
})

test_that("a gross error in a response without noise is ignored too", {
  x <- seq(0, 1, length.out = 30)
  y <- replace(sin(3 * x), 12, 500)
  fit <- gp_fit(x, y, noise_var = 0, noise_model = "robust")
  expect_lt(max(abs(predict(fit, x)$.pred - sin(3 * x))), 0.01)
})

test_that("a robust fit does not bend its warp until the rows on a bound are gross errors", {
  ratios <- vapply(1:12, FUN.VALUE = 1, function(seed) {
    withr::local_seed(seed)
    d <- data.frame(a = runif(60), b = runif(60))
    d$rain <- rbinom(60, 1, plogis(sin(4 * d$a) + d$b)) * rgamma(60, 1.2, 0.05)
    fit <- gp_fit(rain ~ a + b, d, bounds = c(0, Inf), noise_model = "robust")
    mean(fitted(fit)) / mean(d$rain)
  })
  expect_lt(max(abs(log(ratios))), log(1.3))
})

test_that("a level whose responses tie gives no other level an absurd noise", {
  withr::local_seed(1)
  d <- expand.grid(alive = c(TRUE, FALSE), state = c("u", "v"), run = 1:30)[1:2]
  d$y <- ifelse(d$alive, 1000 - (d$state == "v") * rexp(120), runif(120, 0, 1000))
  fit <- gp_fit(y ~ ., d, noise_model = "varying", kernel = "matern52")
  expect_lt(max(predict(fit)$.sd, held(loo_cv(fit), ".sd")), 1000)
})
