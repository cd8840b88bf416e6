test_that("coef(), logLik(), fitted() and residuals() agree with the rest", {
  data <- runs()
  fit <- gp_fit(y ~ a + b, data)
  expect_named(coef(fit), c("lengthscale[a]", "lengthscale[b]", "outputscale", "noise", "mean"))
  expect_equal(coef(fit)[["noise"]], hyperparameters(fit)$noise)
  expect_identical(attr(logLik(fit), "df"), 5L)
  expect_equal(unname(fitted(fit) + residuals(fit)), data$y)
  expect_equal(unname(fitted(fit)), predict(fit)$.pred)
  cv <- cross_validate(fit)
  expect_equal(unname(residuals(cv)), data$y - held(cv, ".pred"))
  expect_match(printed(summary(cv)), "Are the predictions useful.*crps")
  expect_match(printed(summary(fit)), "Kernel.*outputscale")
  logged <- gp_fit(y ~ a, data, outcome_transform = "log")
  expect_equal(c(logLik(logged)), c(logLik(gp_fit(log(y) ~ a, data))) - sum(log(data$y)))
  two <- gp_fit(cbind(y, w) ~ a + b, data)
  expect_equal(coef(two)[, "y"], coef(fit))
  expect_equal(residuals(two)[, "y"], residuals(fit))
  expect_refused(logLik(gp_ensemble(list(fit))), "no single likelihood")
})

test_that("update() changes settings, formula, data and noise", {
  data <- runs()[1:4]
  fit <- gp_fit(y ~ ., data, kernel = "rbf", noise_var = 0.01)
  same <- function(a, b) expect_equal(predict(a), predict(b))
  same(
    update(fit, mean = "linear"),
    gp_fit(y ~ ., data, kernel = "rbf", noise_var = 0.01, mean = "linear")
  )
  same(update(fit, . ~ . - b), gp_fit(y ~ a + g, data, kernel = "rbf", noise_var = 0.01))
  same(
    update(fit, data = runs(12), noise_var = NULL),
    gp_fit(y ~ a + b + g, runs(12), kernel = "rbf")
  )
  same(update(quick_saas(x12, y12), seed = 2), quick_saas(x12, y12, seed = 2))
  expect_refused(update(fit, data = runs(12)), "noise_var")
  expect_refused(update(fit, kernal = "rq"), "Did you mean `kernel`")
  expect_refused(update(known_fit(), . ~ 1), "without a formula")
  expect_refused(update(gp_ensemble(list(fit))), "members")
})

test_that("simulate() draws repeat measurements jointly", {
  h <- c(known[-4], kernel = "rbf")
  draws <- t(simulate(gp_fit(x12, y12, fixed = h), 20000, seed = 1))
  k <- dense_kernel(cbind(x12), cbind(x12), h)
  given <- dense_predict(cbind(x12), y12, cbind(x12), h, trend = function(x) matrix(1, nrow(x)))
  miss <- diag(12) - t(given$weights)
  expect_lt(max(abs(colMeans(draws) - given$mean)), 0.01)
  expected <- miss %*% k %*% t(miss) + 0.04 * (crossprod(given$weights) + diag(12))
  expect_lt(max(abs(cov(draws) - expected)), 0.003)
})

test_that("the tidiers keep broom's contracts", {
  data <- rbind(NA, runs())
  fit <- suppressMessages(gp_fit(y ~ a + g, data))
  cv <- cross_validate(fit)
  two <- gp_fit(cbind(y, w) ~ a, runs())
  for (x in list(fit, cv, two, loo_cv(two), quick_saas(x12, y12))) {
    expect_identical(nrow(glance(x)), 1L)
  }
  expect_identical(glance(cv)$rmse, metric(cv, "rmse"))
  expect_named(tidy(quick_saas(x12, y12)), c("output", "term", "estimate", "std.error"))
  expect_identical(tidy(cv)$std.error, cv_metrics(cv)$std_error)
  expect_identical(augment(cv)$a, runs()$a)
  expect_identical(augment(cv, data)$w, runs()$w)
  expect_equal(augment(fit)$.resid, unname(residuals(fit)))
  expect_identical(augment(fit, newdata = runs(2))$.pred, predict(fit, runs(2))$.pred)
  expect_identical(augment(loo_cv(known_fit()))$x, x12)
  skip_if_not_installed("yardstick")
  expect_equal(yardstick::rmse(augment(cv), .observed, .pred)$.estimate, metric(cv, "rmse"))
})

test_that("formula() and a huge simulate() answer in gpcv's terms", {
  fit <- gp_fit(y ~ ., runs()[1:4])
  expect_equal(formula(fit), y ~ a + b + g, ignore_attr = TRUE)
  expect_refused(formula(known_fit()), "no formula")
  expect_refused(simulate(gp_fit(y ~ a, noisy(100)), 1e6), "at most 500,000 draws")
})
