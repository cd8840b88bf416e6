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
