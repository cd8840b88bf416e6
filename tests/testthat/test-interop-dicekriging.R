skip_if_not_installed("DiceKriging")

test_that("closed-form k-fold equals DiceKriging's cv(), residual covariance included", {
  data <- runs(20)
  folds <- unname(split(1:20, rep(1:4, each = 5)))
  for (mean in c("constant", "linear")) {
    model <- DiceKriging::km(
      if (mean == "linear") ~. else ~1,
      data[1:2],
      data$y,
      "gauss",
      coef.cov = c(0.3, 20),
      coef.var = 2,
      nugget = 0.05
    )
    theirs <- DiceKriging::cv(model, folds, type = "UK", trend.reestim = TRUE, light = FALSE)
    fit <- gp_fit(
      data[1:2],
      data$y,
      kernel = "rbf",
      mean = mean,
      fixed = list(lengthscale = c(0.3, 20), outputscale = 2, noise = 0.05)
    )
    ours <- cross_validate(fit, folds, hyperparameters = "fixed")
    expect_equal(held(ours, ".pred"), unname(unlist(theirs$mean)))
    expect_equal(cv_covariance(ours), theirs$cvcov.mat, ignore_attr = TRUE)
  }
})

test_that("a km is refitted with its own settings", {
  data <- runs(20)
  fold <- rep(1:4, 5)
  fitter <- function(rows, ...) {
    DiceKriging::km(
      ~a,
      data[rows, 1:2],
      data$y[rows],
      "matern3_2",
      parinit = c(0.5, 20),
      control = list(trace = FALSE),
      ...
    )
  }
  for (config in list(
    list(nugget.estim = TRUE),
    list(nugget = 0.1, upper = c(1, 40)),
    list(coef.cov = c(0.4, 30), coef.var = 1)
  )) {
    cv <- cross_validate(do.call(fitter, c(list(1:20), config)), fold, seed = 1)
    expected <- DiceKriging::predict.km(
      do.call(fitter, c(list(fold != 2), config)),
      data[fold == 2, 1:2],
      "UK"
    )
    expect_equal(held(cv, ".pred")[fold == 2], expected$mean, tolerance = 1e-3)
    expect_equal(held(cv, ".sd")[fold == 2], expected$sd, tolerance = 1e-2)
  }
})

test_that("a km's known noise and replicates are respected", {
  design <- data.frame(x = rep(x12, 2))
  y <- c(y12, y12 + 0.2)
  fixed <- list(
    design = design,
    response = y,
    covtype = "gauss",
    coef.trend = 0,
    coef.cov = 0.25,
    coef.var = 1
  )
  expected <- as.data.frame(loo_cv(known_fit(design$x, y)))
  for (noise in list(list(nugget = 0.04), list(noise.var = rep(0.04, 24)))) {
    expect_equal(
      as.data.frame(cross_validate(do.call(DiceKriging::km, c(fixed, noise)), "loo")),
      expected
    )
  }
})

test_that("a km's refit takes nothing from the workspace or from all the rows", {
  data <- runs(20)
  quiet <- list(trace = FALSE)
  fitter <- function(rows, parinit = NULL, upper = NULL, ...) {
    design <- data[rows, 1:2]
    DiceKriging::km(
      ~1,
      design,
      data$y[rows],
      parinit = parinit,
      upper = upper,
      control = quiet,
      ...
    )
  }
  assign("parinit", c(1e-3, 1e-3), globalenv())
  withr::defer(rm("parinit", envir = globalenv()))
  plain <- DiceKriging::km(~1, data[1:2], data$y, control = quiet)
  expected <- held(cross_validate(plain, 4, seed = 1), ".z")
  expect_equal(held(cross_validate(fitter(1:20), 4, seed = 1), ".z"), expected)
  more <- function(...) DiceKriging::update(fitter(1:15), data[16:20, 1:2], data$y[16:20], ...)
  expect_equal(held(cross_validate(more(), 4, seed = 1), ".z"), expected)
  expect_match(printed(cross_validate(more(cov.reestim = FALSE), 4)), "optimistic")
  withr::local_package("DiceKriging")
  penalty <- list(fun = "SCAD")
  capture.output(penalised <- fitter(1:20, covtype = "gauss", penalty = penalty, nugget = 0.01))
  expect_identical(cross_validate(penalised, list(1:3))$model$inputs$config$penalty, penalty)
})

test_that("new rows get the known noise of a km's nearest rows", {
  data <- transform(noisy(40), v = (0.02 + a)^2 / 4)
  h <- list(lengthscale = c(0.4, 1), outputscale = 1, mean = 0, kernel = "rbf")
  model <- DiceKriging::km(~1, data[1:2], data$y, "gauss", 0, c(0.4, 1), 1, noise.var = data$v)
  own <- gp_fit(data[1:2], data$y, noise_var = data$v, fixed = h)
  expect_equal(
    held(cv_holdout(model, noisy(20, 2)), ".sd"),
    held(cv_holdout(own, noisy(20, 2)), ".sd")
  )
})

test_that("a bound that came in a variable is the user's, whatever its digits", {
  data <- runs(20)
  most <- c(1, 40) * pi / 3
  model <- DiceKriging::km(~1, data[1:2], data$y, upper = most, control = list(trace = FALSE))
  expect_equal(cross_validate(model, list(1:3))$model$inputs$config$upper, most)
})
