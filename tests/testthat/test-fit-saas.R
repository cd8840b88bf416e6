test_that("SAAS finds the three inputs that matter among thirty", {
  withr::local_seed(1)
  x <- matrix(runif(50 * 30), 50)
  fit <- saas_fit(x, sin(4 * x[, 5]) + 2 * x[, 12]^2 + x[, 27] + rnorm(50, sd = 0.05))
  scales <- sapply(hyperparameters(fit), `[[`, "lengthscale")
  expect_identical(dim(scales), c(30L, 16L))
  expect_setequal(order(apply(scales, 1, median))[1:3], c(5, 12, 27))
  expect_match(printed(fit), "divergence.*R-hat.*Effective sample size.*20 more")
})

test_that("a sampled model is the mixture of its members", {
  fit <- quick_saas(y ~ a + g, runs())
  parts <- gp_ensemble(lapply(hyperparameters(fit), function(h) {
    gp_fit(y ~ a + g, runs(), fixed = h)
  }))
  expect_equal(predict(fit, runs(3)), predict(parts, runs(3)))
  expect_equal(loo_cv(fit)$posterior, loo_cv(parts)$posterior)
  expect_identical(
    dim(loo_cv(quick_saas(x12, y12, thinning = 1))$posterior$mean),
    c(12L, 32L, 1L, 1L)
  )
  expect_match(printed(parts), "Ensemble of 4 fits")
  expect_refused(saas_fit(x12, y12, thinning = 0), "thinning")
})

test_that("the seed decides the draws", {
  expect_identical(
    withr::with_seed(1, quick_saas(x12, y12, seed = NULL)),
    withr::with_seed(1, quick_saas(x12, y12, seed = NULL))
  )
  expect_false(identical(coef(quick_saas(x12, y12)), coef(quick_saas(x12, y12, seed = 2))))
})

test_that("an ensemble needs the same rows and scale", {
  expect_refused(gp_ensemble(known_fit()), "list of models")
  expect_refused(gp_ensemble(list(known_fit(), 1)), "fits\\[\\[2\\]\\]")
  expect_refused(gp_ensemble(list(known_fit(), known_fit(y = -y12))), "other rows")
  expect_refused(
    gp_ensemble(list(gp_fit(x12, y12 + 3), gp_fit(x12, y12 + 3, outcome_transform = "log"))),
    "logarithm"
  )
})

test_that("outcomes are said to be taken as measurements", {
  expect_message(quick_saas(pass ~ a + b, kinds(20)), "`pass` .* measurement")
})
