every_row <- gp_control(neighbours = 60, tolerance = 1e-9)

test_that("with all rows as neighbours, the approximation is the exact model", {
  data <- runs(37)
  new <- runs(9, 2)
  options <- list(
    list(kernel = "rq", mean = "linear"),
    list(kernel = "anova", input_transform = "warp", outcome_transform = "warp"),
    list(kernel = ~ matern32(a, g) * periodic(b, period = 30) + linear(a, b), mean = "zero"),
    list(kernel = "matern12", noise_model = "varying", bounds = c(0, 9)),
    list(kernel = "rbf", noise_var = replace(data$a / 50, 1:9, NA), outcome_transform = "log"),
    list(kernel = "rbf", prior = "botorch")
  )
  for (simd in core_instruction_sets()) {
    withr::local_options(gpcv.simd = simd)
    for (own in options) {
      fit <- function(...) do.call(gp_fit, c(list(y ~ a + b + g, data, ...), own))
      exact <- fit(control = every_row)
      near <- fit(control = every_row, approximation = "vecchia")
      expect_equal(log_posterior_of(near)(), log_posterior_of(exact)(), tolerance = 1e-7)
      # The same member under the other solver.
      near$fits[[1]]$members <- exact$fits[[1]]$members
      near$fits[[1]]$members[[1]]$form$neighbours <- 60L
      expect_equal(plug_in_medians(near, new), plug_in_medians(exact, new), tolerance = 1e-7)
      expect_equal(predict(near, new)$.sd, predict(exact, new)$.sd, tolerance = 0.02)
      expect_equal(logLik(near), logLik(exact), tolerance = 1e-7)
      for (folds in list("loo", rep_len(1:4, 37))) {
        closed <- lapply(list(near, exact), cross_validate, folds, hyperparameters = "fixed")
        expect_equal(closed[[1]]$posterior, closed[[2]]$posterior, tolerance = 1e-6)
      }
    }
  }
})

test_that("so are its mode, its joint covariances, its draws and its robust fit", {
  data <- noisy(40)
  both <- function(...) {
    lapply(c("vecchia", "none"), function(approximation) {
      gp_fit(y ~ ., data, control = every_row, approximation = approximation, ...)
    })
  }
  same <- function(fits, f, tolerance = 1e-6) {
    expect_equal(f(fits[[1]]), f(fits[[2]]), tolerance = tolerance)
  }
  same(both(), coef, 1e-3)
  same(both(fixed = c(truth[-4], list(tails = c(0.1, 1, 1, 1)))), fitted)
  fits <- both(fixed = truth[-4])
  same(fits, function(fit) {
    cv_covariance(cross_validate(fit, 4, seed = 1, hyperparameters = "fixed"))
  })
  same(fits, function(fit) simulate(fit, 3, 1, noisy(12, 2)), 1e-5)
  same(fits, function(fit) apply(simulate(fit, 2e4, 1), 1, quantile, c(0.1, 0.9)), 0.02)
})

test_that("the gradient is right with few neighbours", {
  set.seed(1)
  few <- function(...) {
    gp_fit(
      y ~ a + b + g,
      runs(70),
      ...,
      approximation = "vecchia",
      control = gp_control(neighbours = 6)
    )
  }
  # The neighbours follow the parameters, but not as far as a step of the differences.
  expect_gradient(few(kernel = "matern52", mean = "linear", outcome_transform = "warp"))
  expect_gradient(few(kernel = "anova", input_transform = "warp", noise_model = "varying"))
})

test_that("the default is close to exact, and depends on neither threads nor the order of rows", {
  data <- noisy(700)
  new <- noisy(200, 2)
  near <- gp_fit(y ~ ., data, approximation = "vecchia")
  crps <- function(fit) metric(cv_holdout(fit, new), "crps")
  expect_lt(crps(near) / crps(gp_fit(y ~ ., data)), 1.03)
  expect_match(printed(near), "approximate \\(Vecchia, 30 neighbours")
  expect_equal(
    predict(update(near, data = data[700:1, ]), new),
    predict(near, new),
    tolerance = 1e-6
  )
  expect_equal(predict(near, new[7, ]), predict(near, new)[7, ], ignore_attr = TRUE)
  cv <- cross_validate(near, rep(1:2, 350))
  expect_match(printed(cv), "approximate.*No fault shows")
  odd <- seq(1, 700, 2)
  expect_equal(
    held(cv, ".pred")[odd],
    predict(update(near, data = data[-odd, ]), data[odd, ])$.pred
  )
  withr::local_options(gpcv.threads = 1)
  expect_identical(
    predict(update(near), new),
    withr::with_options(list(gpcv.threads = 3), predict(near, new))
  )
})

test_that("many rows are approximate unasked, and limits are refused at once", {
  data <- noisy(35000)
  fit <- gp_fit(y ~ ., data, kernel = "matern52")
  expect_close(noise_sd(fit), 0.3, 0.02)
  expect_lt(max(abs(predict(fit, data[1:50, ])$.pred - with(data, sin(4 * a) + b)[1:50])), 0.12)
  expect_refused(update(fit, approximation = "none"), "at most 20,000 rows")
  expect_refused(update(fit, objective = "loo"), "no leave-one-out objective")
  expect_refused(check_row_limit(5e6 + 1), "at most 5,000,000 rows")
})

test_that("replicates that are pooled give what they give one by one", {
  set.seed(1)
  data <- runs(30)[sample(30, 130, TRUE), 1:4]
  data$y <- data$y + rnorm(130, sd = 0.2)
  x <- cbind(data$a, data$b, as_ids(data$g))
  h <- list(lengthscale = c(0.3, 30, 2), outputscale = 1, kernel = "rbf")
  for (noise in list(rep(0.05, 130), runif(130, 0.02, 0.1))) {
    known <- if (noise[1] != 0.05) noise
    fit <- gp_fit(y ~ ., data, noise_var = known, fixed = c(h, noise = if (is.null(known)) 0.05))
    dense <- function(test) {
      ones <- function(x) matrix(1, nrow(x))
      p <- dense_predict(
        x[-test, ],
        data$y[-test],
        x[test, , drop = FALSE],
        h,
        noise[-test],
        ones,
        1:3 == 3
      )
      cbind(p$mean, sqrt(p$variance + noise[test]))
    }
    for (folds in list(1:130, rep_len(1:3, 130), as_ids(data$a) %% 4)) {
      cv <- cross_validate(fit, folds, hyperparameters = "fixed")
      test <- which(folds == folds[2])
      expect_close(cbind(held(cv, ".pred"), held(cv, ".sd"))[test, ], dense(test))
    }
    k <- dense_kernel(x, x, h, 1:3 == 3) + diag(noise)
    r <- data$y - hyperparameters(fit)$mean
    expect_close(c(logLik(fit)), -(sum(r * solve(k, r)) + determinant(2 * pi * k)$modulus[1]) / 2)
  }
  expect_gradient(gp_fit(y ~ ., data, outcome_transform = "warp", noise_model = "varying"))
  # A jitter far below the length-scales keeps the rows apart.
  apart <- transform(data, a = a + 1e-9 * runif(130))
  fits <- lapply(list(data, apart), gp_fit, formula = y ~ ., kernel = "rbf", control = every_row)
  expect_equal(
    fits[[1]]$fits[[1]]$log_posterior,
    fits[[2]]$fits[[1]]$log_posterior,
    tolerance = 1e-6
  )
  expect_equal(predict(fits[[1]], runs(5, 2)), predict(fits[[2]], runs(5, 2)), tolerance = 1e-4)
  spreads <- lapply(fits, function(fit) apply(simulate(fit, 4000, 1), 1, sd))
  expect_equal(spreads[[1]], spreads[[2]], tolerance = 0.03)
})

test_that("kept factorisations change no result, and keep to their budget", {
  fit <- gp_fit(y ~ ., noisy(250))
  other <- update(fit, data = noisy(250, 2))
  first <- lapply(list(fit, other), predict, noisy(3))
  expect_identical(lapply(list(fit, other), predict, noisy(3)), first)
  expect_gt(length(kept$entries), 1)
  withr::local_options(gpcv.cache_mb = 1, gpcv.threads = 1)
  models <- list(other, update(fit, kernel = "rq"), fit)
  for (model in models) {
    last <- predict(model, noisy(3))
  }
  expect_identical(last, first[[1]])
  expect_length(kept$entries, 2)
})

test_that("many replicates of few settings stay exact, with known noise too", {
  data <- data.frame(x = rep(1:50 / 50, 420), v = c(0.04, 0.09, 0.2))
  data$y <- withr::with_seed(1, sin(6 * data$x) + rnorm(21000, sd = sqrt(data$v)))
  precision <- tapply(1 / data$v, data$x, sum)
  means <- tapply(data$y / data$v, data$x, sum) / precision
  for (approximation in c("auto", "none")) {
    fit <- gp_fit(y ~ x, data, noise_var = v, approximation = approximation)
    expect_no_match(printed(fit), "Vecchia")
  }
  h <- lapply(hyperparameters(fit), unname)
  pooled <- gp_fit(1:50 / 50, c(means), noise_var = c(1 / precision), fixed = h)
  expect_equal(predict(fit, x12)$.pred, predict(pooled, x12)$.pred, tolerance = 1e-5)
})

test_that("a short-range term does not crowd out the rows a period back", {
  cycle <- function(t) sinpi(t / 100) + 0.5 * sinpi(t / 50)
  data <- data.frame(t = 1:1200)
  data$y <- cycle(data$t) + withr::with_seed(1, 0.15 * c(arima.sim(list(ar = 0.5), 1200)))
  kernels <- c(~ periodic(t, period = 200) + rbf(t), ~ matern12(t) + periodic(t, period = 200))
  for (kernel in kernels) {
    fit <- gp_fit(y ~ t, data, kernel = kernel, approximation = "vecchia")
    ahead <- predict(fit, data.frame(t = 1201:1400))$.pred
    expect_lt(sqrt(mean((ahead - cycle(1201:1400))^2)), 0.05)
  }
})

test_that("a kept factorisation goes with its model", {
  release_emulators()
  fit <- gp_fit(y ~ ., noisy(250))
  twin <- unserialize(serialize(fit, NULL))
  expect_identical(twin, fit)
  expect_identical(predict(twin, noisy(3)), predict(fit, noisy(3)))
  handle <- kept$entries[[1]]$handle
  rm(fit)
  gc()
  expect_refused(call_core(core_predict, handle, list(), TRUE), "pointer")
  expect_identical(nrow(predict(twin, noisy(3))), 3L)
  expect_length(kept$entries, 1)
})

test_that("replicates of a single setting have no neighbours, and equal the exact model", {
  data <- transform(noisy(120)["y"], a = 3)
  fits <- lapply(c("vecchia", "none"), function(kind) gp_fit(y ~ a, data, approximation = kind))
  expect_equal(predict(fits[[1]], data[1, ]), predict(fits[[2]], data[1, ]), tolerance = 1e-3)
})

test_that("the approximation's estimated loss is near that of the exact variances", {
  withr::local_seed(1)
  x <- matrix(runif(8400), 2100)
  for (kernel in c("rbf", "matern12")) {
    fixed <- list(lengthscale = rep(0.6, 4), outputscale = 1, noise = 0.01, mean = 0)
    sd <- function(approximation) {
      fit <- gp_fit(x, rowSums(x), kernel = kernel, fixed = fixed, approximation = approximation)
      list(fit, mean(held(loo_cv(fit), ".sd")))
    }
    near <- sd("vecchia")
    loss <- near[[2]] / sd("none")[[2]] - 1
    expect_lt(abs(vecchia_losses(1, near[[1]], 1) - loss), 0.003 + 0.4 * loss)
  }
})

test_that("by default, many noisy rows are approximate and a smooth simulator is exact", {
  d <- noisy(2100)
  expect_message(near <- gp_fit(y ~ ., d), "approximate .Vecchia, 30 neighbours.. That adds about")
  expect_identical(near$fits, gp_fit(y ~ ., d, approximation = "vecchia")$fits)
  expect_false(is_approximate(gp_fit(y ~ ., d, fixed = hyperparameters(near))))
  expect_false(is_approximate(gp_fit(y ~ ., transform(d, a = round(a, 1), b = round(b, 1)))))
  exact <- suppressMessages(gp_fit(y ~ ., noisy(2100, sd = 0), kernel = "rbf"))
  expect_match(printed(exact), "exact, as Vecchia's approximation would add")
  d$exact <- noisy(2100, sd = 0)$y
  expect_message(both <- gp_fit(cbind(y, exact) ~ ., d, kernel = "rbf"), "except for `exact`")
  expect_identical(both$fits[[2]]$members, exact$fits[[1]]$members)
  expect_lt(max(abs(predict(both, d[1:9, ])$.pred_exact - d$exact[1:9])), 1e-3)
  wave <- curves(2100)
  expect_message(curve <- gp_fit(wave$x, wave$y, linked = TRUE, kernel = "rbf"), "approximate")
  expect_lt(sd(predict(curve, wave$x[1:50, ])$.pred_t6 - wave$y[1:50, 6]), 0.06)
})

test_that("a panel that the approximation serves badly is exact, though its own error bars pass", {
  d <- na.omit(ggplot2::txhousing[ggplot2::txhousing$year < 2013, ])
  d <- d[withr::with_seed(1, sample(nrow(d), 2200)), ]
  crps <- function(...) {
    fit <- suppressMessages(gp_fit(log(sales) ~ date + month + city, d, ...))
    metrics <- cv_metrics(loo_cv(fit))
    metrics$estimate[metrics$metric == "crps"]
  }
  expect_lt(crps(), 0.97 * crps(approximation = "vecchia"))
})

test_that("approximate chances are near the exact ones, though the sites settle only roughly", {
  d <- transform(noisy(500, sd = 1), y = y > 0.5)
  fixed <- list(lengthscale = c(0.3, 0.6), outputscale = 1, kernel = "rbf")
  chances <- function(...) suppressMessages(predict(gp_fit(y ~ ., d, fixed = fixed, ...))$.pred)
  expect_lt(root_mean_square(chances(approximation = "vecchia") - chances()), 0.02)
})
