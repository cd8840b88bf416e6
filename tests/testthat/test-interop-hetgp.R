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
    cv <- cross_validate(fitter(1:60), fold)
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
  table <- as.data.frame(cross_validate(hetGP::mleHomGP(x, y), groups = lot))
  expect_identical(list(table$.observed, table$.fold), list(y, lot))
  expect_identical(held(cross_validate(hetGP::mleHomGP(x, 2 * y)), ".observed"), 2 * y)
  hidden <- local(hetGP::mleHomGP(x / 2, y + 1))
  expect_refused(cross_validate(hidden, groups = lot), "order of your rows")
  hidden$call$Z <- y + 1
  expect_identical(held(cross_validate(hidden), ".observed"), y + 1)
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
