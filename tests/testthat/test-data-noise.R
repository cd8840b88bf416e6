with_noise <- function(n = 30) cbind(noisy(n), v = rep_len(c(1e-4, 1), n))

test_that("predictions use the known noise that cross-validation used", {
  data <- transform(with_noise(), se = sqrt(v))
  fits <- list(
    gp_fit(y ~ a + b, data, noise_var = v),
    gp_fit(y ~ a + b, data, noise_var = "v"),
    gp_fit(y ~ a + b, data, noise_var = data$v),
    gp_fit(y ~ a + b, data, noise_var = se^2),
    suppressMessages(gp_fit(data[c("a", "b", "v")], data$y, noise_var = v)),
    quick_saas(y ~ a + b, data, noise_var = v)
  )
  new <- transform(data, v = rev(v), se = rev(se))
  for (fit in fits) {
    latent <- predict(fit, observation_noise = FALSE)$.sd^2
    expect_equal(predict(fit)$.sd^2, latent + data$v)
    expect_equal(predict(fit, new)$.sd^2, latent + new$v)
  }
})

test_that("a new row without a noise of its own takes that of the rows nearby", {
  skip_if_not_installed("MASS")
  data <- transform(MASS::mcycle, junk = sin(1:133), v = ifelse(times < 14, 1.5, 26)^2)
  for (formula in c(accel ~ times, accel ~ times + junk)) {
    fit <- gp_fit(formula, data, noise_var = v)
    new <- data.frame(times = c(5, 30), junk = 0.1)
    expect_equal(predict(fit, new)$.sd^2 - predict(fit, new, FALSE)$.sd^2, c(1.5, 26)^2)
  }
})

test_that("a log model with known noise predicts near its responses", {
  x <- seq(0, 1, length.out = 30)
  y <- exp(8 * x + 0.05 * sin(1:30))
  fit <- gp_fit(x, y, noise_var = (0.05 * y)^2, outcome_transform = "log")
  expect_close(fitted(fit), y, 0.1)
  new <- predict(fit, x[-1] - 0.01)
  latent <- predict(fit, x[-1] - 0.01, observation_noise = FALSE)
  expect_close((new$.sd^2 - latent$.sd^2) / new$.pred^2, rep(0.05^2, 29), 0.02)
  expect_lt(predict(fit, 0, noise_var = 1e4)$.sd, 500)
})

test_that("rows whose variance is NA have their noise inferred", {
  sds <- sapply(1:10, function(seed) {
    data <- noisy(60, seed, 0)
    runs <- rep(c(1, 4), 30)
    data$y <- data$y + withr::with_seed(seed + 20, rnorm(60, sd = 0.4 / sqrt(runs)))
    fit <- gp_fit(y ~ a + b, data, noise_var = ifelse(runs > 1, 0.16 / runs, NA))
    expect_identical(nobs(cross_validate(fit, 5)), 60L)
    again <- update(fit, fixed = hyperparameters(fit))
    expect_equal(predict(again)$.pred, predict(fit)$.pred)
    noise_sd(fit)
  })
  expect_lt(abs(mean(sds) - 0.4), 0.04)
})

test_that("variances go to their own output, on its own scale", {
  data <- transform(runs(), vy = 0.01, vw = 0.2)
  variances <- function(fit) c(loo_cv(fit)$observed_Yvar[1, 1, ])
  fit <- gp_fit(cbind(y, w) ~ a, data, noise_var = cbind(w = vw, y = vy))
  expect_identical(variances(fit), c(0.01, 0.2))
  expect_identical(variances(update(fit, noise_var = c(w = 0.2, y = 0.01))), c(0.01, 0.2))
  expect_identical(
    variances(gp_fit(cbind(y, w) ~ a, data, noise_var = c("vw", "vy"))),
    c(0.01, 0.2)
  )
  swapped <- update(fit, cbind(w, y) ~ .)
  expect_identical(variances(swapped), c(0.2, 0.01))
  expect_equal(predict(swapped, data)$.sd_y, predict(fit, data)$.sd_y)
  expect_identical(variances(update(fit, w ~ ., data = data[1:12, ])), 0.2)
  expect_refused(update(fit, log(y) ~ .), "not that of `log\\(y\\)`")
  expect_refused(update(fit, noise_var = cbind(w = 1:24, z = 1)), "Name them for the outputs")
  expect_refused(gp_fit(y ~ a, data, noise_var = matrix(1, 24, 2)), "2 columns for 1 output")
})

test_that("`.` leaves out the columns that noise_var names, and says so", {
  data <- transform(noisy(20), sd = 0.1 + a / 10)
  inputs <- function(fit) names(hyperparameters(fit)$lengthscale)
  for (noise in rlang::exprs(sd, "sd", sd^2 / 3, data$sd^2, data[["sd"]])) {
    expect_message(fit <- rlang::inject(gp_fit(y ~ ., data, noise_var = !!noise)), "input.*`sd`")
    expect_identical(inputs(fit), c("a", "b"))
  }
  equal <- data$sd
  expect_identical(inputs(gp_fit(y ~ ., data, noise_var = equal)), c("a", "b", "sd"))
  expect_identical(inputs(gp_fit(y ~ . + sd, data, noise_var = sd)), c("a", "b", "sd"))
  expect_refused(gp_fit(y ~ ., data, noise_var = "SD"), "Did you mean `sd`")
  expect_refused(gp_fit(y ~ ., data, noise_var = data$SD), "no column `SD`")
})

test_that("a row that is switched off by a huge variance does not widen its neighbours", {
  new <- noisy(200, 2)
  for (huge in c(1e2, 1e6)) {
    fit <- gp_fit(y ~ a + b, noisy(40), noise_var = replace(rep(0.09, 40), 1:8, huge))
    expect_lt(max(predict(fit, new)$.sd), 0.7)
    expect_match(printed(fit), "varies about sd 0.3")
  }
})

test_that("one new row may lack its known noise", {
  fit <- gp_fit(y ~ a + b, transform(noisy(30), v = 0.05 + a / 10), noise_var = v)
  new <- transform(noisy(2, 2), v = c(NA, 0.1))
  expect_equal(predict(fit, new[1, ]), predict(fit, new)[1, ])
  expect_equal(predict(fit, new[1, ]), predict(fit, new[1, 1:2]))
})
