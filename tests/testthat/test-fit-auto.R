test_that("a refit repeats everything, weights included, and is free of units and threads", {
  d <- skewed()
  held <- function(d) as.data.frame(cross_validate(gp_auto(y ~ ., d), list(1:8)))
  cv <- held(d)
  alone <- predict(gp_auto(y ~ ., d[-(1:8), ]), d[1:8, ])
  expect_close(cv$.pred, alone$.pred, 1e-8)
  expect_close(cv$.sd, alone$.sd, 1e-8)
  expect_close(held(transform(d, y = replace(y, 1:8, 1e3 + 1:8)))$.pred, cv$.pred, 1e-8)
  expect_close(held(transform(d, y = 1000 * y - 7, a = a / 50))$.z, cv$.z, 1e-3)
  withr::local_options(gpcv.threads = 1)
  expect_identical(held(d), cv)
})

test_that("the point prediction is the mean, and the median is the true one", {
  d <- skewed(sd = 0.6)
  model <- gp_auto(y ~ ., d)
  draws <- as.matrix(simulate(model, 40000, seed = 1, newdata = d[1:5, ]))
  expect_close(predict(model, d[1:5, ])$.pred, rowMeans(draws), 0.02)
  median <- predict(model, d[1:5, ], point = "median")$.pred
  expect_lt(max(abs(rowMeans(draws < median) - 0.5)), 0.01)
  expect_close(sum(fitted(model)), sum(d$y), 0.06)
  expect_lt(sum(predict(model, point = "median")$.pred), 0.95 * sum(fitted(model)))
  expect_refused(logLik(model), "no single likelihood")
})

test_that("printing says what was learned", {
  withr::local_seed(1)
  d <- data.frame(conc = 10^runif(60, -6, 0), t = runif(60))
  d$yield <- exp(sin(log10(d$conc)) + d$t + rnorm(60, 0, 0.1))
  text <- printed(gp_auto(yield ~ ., d))
  expect_match(text, "`yield` is skewed")
  expect_match(text, "`conc` acts on a log scale")
})

test_that("far from the rows, no member's warp runs away", {
  x <- seq(0, 1, length.out = 20)
  y <- sin(30 * x^4) * exp(3 * x)
  far <- predict(gp_auto(x, y), c(-5, 0.975, 1.2, 3, 50))
  expect_lt(max(abs(far$.pred[-5]), far$.sd[-5]), 30 * max(abs(y)))
  line <- gp_fit(x, exp(4 * x), outcome_transform = "warp", mean = "linear")
  expect_lt(predict(line, 200)$.pred, 1e6)
})

test_that("a noise-free response gives no weight to varying noise", {
  x <- seq(0, 1, length.out = 30)
  weights <- tidy(gp_auto(x, sin(12 * x^3)))
  expect_lt(weights$estimate[grepl("varying", weights$term)], 1e-10)
})

test_that("it takes several outputs, bounds, known noise, a kernel and a model", {
  d <- transform(yields(), z = a + b + sin(1:60) / 10)
  both <- gp_auto(cbind(y, z) ~ ., d, bounds = list(y = c(0, 100)))
  alone <- gp_auto(y ~ a + b, d, bounds = c(0, 100))
  expect_close(predict(both)[[1]], predict(alone)$.pred, 1e-10)
  expect_identical(predict(gp_auto(gp_fit(y ~ a + b, d, bounds = c(0, 100)))), predict(alone))
  expect_equal(nrow(tidy(gp_auto(z ~ a + b, d, noise_var = 0.01, kernel = "rq"))), 6)
  drift <- gp_auto(gp_fit(z ~ a, d, mean = ~ sqrt(b)))
  expect_gt(diff(predict(drift, data.frame(a = 0.5, b = c(0.1, 0.9)))$.pred), 0.6)
  expect_refused(gp_auto(alone, d), "its own data")
})

test_that("it is saved whole, and is an engine of parsnip", {
  d <- skewed()
  model <- gp_auto(y ~ ., d)
  expect_identical(predict(unserialize(serialize(model, NULL)), d), predict(model, d))
  skip_if_not_installed("parsnip")
  fit <- parsnip::fit(gp_reg(engine = "gpcv_auto"), y ~ ., d)
  expect_close(predict(fit, d)$.pred, predict(model, d)$.pred, 1e-10)
})

test_that("a model's logarithm, trend, robust noise and approximation carry over", {
  d <- skewed(60)
  logged <- gp_auto(gp_fit(y ~ a + b, d, outcome_transform = "log"))
  expect_gt(min(predict(logged, noisy(200) * 3 - 1)$.pred_lower), 0)
  expect_identical(predict(gp_auto(logged)), predict(logged))
  line <- transform(noisy(60), y = y + 10 * b)
  far <- data.frame(a = 0.5, b = c(2, 3))
  for (mean in list("linear", ~b)) {
    trended <- gp_auto(gp_fit(y ~ a + b, line, mean = mean))
    expect_gt(diff(predict(trended, far)$.pred), 6)
    expect_identical(predict(gp_auto(y ~ a + b, line, mean = mean)), predict(trended))
  }
  sparse <- gp_fit(y ~ a + b, d, approximation = "vecchia", control = gp_control(neighbours = 12))
  expect_match(printed(gp_auto(sparse)), "Vecchia, 12 neighbours")
  spoilt <- noisy(60)
  spoilt$y[1:4] <- 30
  robust <- gp_auto(gp_fit(y ~ a + b, spoilt, noise_model = "robust"))
  expect_lt(sqrt(mean((predict(robust, noisy(200, 2))$.pred - noisy(200, 2)$y)^2)), 0.45)
  updated <- update(gp_auto(y ~ a + b, spoilt), noise_model = "robust")
  expect_identical(predict(updated), predict(robust))
  expect_refused(gp_auto(y ~ a + b, spoilt, noise_model = "varying"), "by itself")
})

test_that("it has BoTorch's shapes in a batch cross-validation", {
  d <- noisy(10)
  folds <- gen_loo_cv_folds(d[1:2], d$y)
  expected <- cross_validate(gp_auto(d[1:2], d$y), "loo")$posterior
  expect_identical(dim(expected$mean), c(10L, 1L, 1L))
  expect_equal(batch_cross_validation(folds, gp_auto)$posterior, expected)
  expect_equal(batch_cross_validation(folds, function(x, y) gp_auto(x, y))$posterior, expected)
})

test_that("it is a mixture to every function that asks", {
  best <- gp_auto(y ~ ., noisy(25))
  expect_identical(ensemble_loo_cv(best)$posterior, loo_cv(best)$posterior)
  expect_identical(efficient_loo_cv(best)$posterior, loo_cv(best)$posterior)
  expect_refused(ensemble_loo_cv(best, weights = "psis"), "equal weight")
  expect_refused(logLik(best), "A mixture")
})

test_that("under a log, members that hardly count do not decide the sd", {
  skip_if_not_installed("MASS")
  fit <- gp_auto(gp_fit(brain ~ body, MASS::mammals, outcome_transform = "log"))
  new <- predict(fit, data.frame(body = 1000))
  expect_lt(new$.sd, new$.pred_upper)
})

test_that("a member's weight pays for the parameters that the rows decided", {
  d <- kinds(20)
  control <- gp_control(tolerance = 0.03)
  worth <- function(...) {
    fit <- gp_fit(value ~ a + b, d, control = control, ...)$fits[[1]]
    decided <- (fit$members[[1]]$uncertainty$inflation - 1) * 19 / 2
    fit$log_posterior - decided * 20 / (20 - decided)
  }
  warped <- worth(kernel = "rbf", input_transform = "warp", outcome_transform = "warp")
  weights <- unlist(pluck(series_members(gp_auto(value ~ a + b, d), 1), "weight"))
  expect_equal(5 * log(weights[[2]] / weights[[4]]), warped - worth(kernel = "rbf"))
})

test_that("on many rows only the leaders are fitted, and roughness between close rows is seen", {
  withr::local_seed(1)
  x <- sort(runif(1000))
  y <- 3 * sin(6 * x) + cumsum(rnorm(1000, sd = 2 * sqrt(diff(c(0, x))))) + rnorm(1000, sd = 0.02)
  held <- seq(3, 1000, 5)
  fit <- gp_auto(x[-held], y[-held])
  weights <- coef(fit)
  expect_lte(length(weights), 2)
  expect_match(names(which.max(weights)), "Matern 1/2")
  error <- function(fit) root_mean_square(predict(fit, x[held])$.pred - y[held])
  expect_lt(error(fit), 1.03 * error(gp_fit(x[-held], y[-held], kernel = "matern12")))
})
