skip_if_not_installed("hetGP")

test_that("a hetGP model is refitted with its own settings", {
  withr::local_seed(1)
  x <- cbind(rep(seq(0, 1, length.out = 20), each = 3))
  y <- sin(6 * x[, 1]) + rnorm(60, sd = 0.02 + 0.5 * x^2)
  fold <- rep(rep(1:4, 5), each = 3)
  fitters <- list(
    function(rows) {
      hetGP::mleHomGP(
        x[rows, , drop = FALSE],
        y[rows],
        covtype = "Matern5_2",
        known = list(beta0 = 0)
      )
    },
    function(rows) {
      hetGP::mleHetGP(x[rows, , drop = FALSE], y[rows], lower = 0.01, upper = 2, maxit = 30)
    }
  )
  for (fitter in fitters) {
    cv <- cross_validate(fitter(1:60), fold, data = x)
    expected <- predict(fitter(fold != 2), x[fold == 2, , drop = FALSE])
    expect_equal(held(cv, ".pred")[fold == 2], expected$mean)
    expect_equal(held(cv, ".sd")[fold == 2], sqrt(expected$sd2 + expected$nugs))
  }
  expect_s3_class(fitter(1:60), "hetGP")
})

test_that("a hetGP model's replicates keep the user's order, or are refused", {
  x <- cbind(rep(x12, 3))
  lot <- rep(1:3, each = 12)
  y <- withr::with_seed(1, sin(6 * x[, 1]) + lot + rnorm(36, sd = 0.05))
  model <- hetGP::mleHomGP(x, y)
  for (data in list(x, y, data.frame(x, y, lot))) {
    table <- as.data.frame(cross_validate(model, groups = lot, data = data))
    expect_identical(list(table$.observed, table$.fold), list(y, lot))
  }
  # The workspace has the rows, and is not searched.
  expect_refused(cross_validate(model, groups = lot), "order of your rows")
  expect_refused(cross_validate(model, list(1:12)), "order of your rows")
  expect_refused(cross_validate(model, data = x / 2), "does not have this model's rows")
  expect_match(plot_parity(cv <- cross_validate(model))$data$label, "in hetGP's order")
  expect_equal(cv_metrics(cv), cv_metrics(cross_validate(model, data = x)))
  model$call$Z <- y
  expect_identical(held(cross_validate(model), ".observed"), y)
})

test_that("a hetGP refit is the user's model, learned from the fold alone", {
  data <- noisy(30, 15)
  x <- as.matrix(data[1:2])
  assign("maxit", 0, globalenv())
  withr::defer(rm("maxit", envir = globalenv()))
  fitters <- list(
    function(rows, maxit = 100, lower = NULL, upper = NULL) {
      hetGP::mleHomGP(x[rows, ], data$y[rows], lower, upper, maxit = maxit)
    },
    function(rows) hetGP::mleHetGP(x[rows, ], data$y[rows])
  )
  for (fitter in fitters) {
    capture.output(whole <- fitter(1:30), rest <- fitter(11:30))
    expect_s3_class(whole, "homGP")
    cv <- cross_validate(whole, list(1:10))
    expect_equal(held(cv, ".pred"), predict(rest, x[1:10, ])$mean)
  }
  expect_true(cv$model$inputs$varying_noise)
})
