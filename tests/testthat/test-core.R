test_that("every gradient matches finite differences", {
  withr::local_seed(1)
  data <- runs(21)
  config <- c(
    lapply(kernels()$name, function(kernel) list(kernel = kernel)),
    list(
      list(kernel = "rq", mean = "linear"),
      list(kernel = "rbf", ard = FALSE, prior = "none"),
      list(kernel = "matern52", prior = "botorch", mean = "linear"),
      list(kernel = "matern32", noise_var = rep(c(0, 0.01, 0.05), 7), mean = "zero"),
      list(kernel = "rbf", noise_var = rep(c(NA, 0.01, 0.05), 7)),
      list(kernel = "rbf", fixed = list(noise = 0.02, lengthscale = c(0.3, 20, 1)))
    )
  )
  fits <- list(quick_saas(y ~ a + b + g, data), quick_saas(y ~ a + b, data, noise_var = 0.01))
  for (objective in c("mll", "loo")) {
    fits <- c(
      fits,
      lapply(config, function(s) {
        do.call(gp_fit, c(list(y ~ a + b + g, data, objective = objective), s))
      })
    )
  }
  for (simd in core_instruction_sets()) {
    withr::local_options(gpcv.simd = simd)
    for (fit in fits) {
      at <- log_posterior_of(fit)
      theta <- at()$theta + rnorm(length(at()$theta), sd = 0.3)
      expect_equal(
        at(theta)$gradient,
        central_differences(function(t) at(t)$value, theta),
        tolerance = 1e-5
      )
    }
  }
})

test_that("the algebra is right at every size around a panel and a tile", {
  withr::local_seed(2)
  for (simd in core_instruction_sets()) {
    withr::local_options(gpcv.simd = simd)
    for (n in c(2:10, 23:25, 95:98, 193, 391)) {
      x <- cbind(runif(n), runif(n), rep_len(1:2, n))
      h <- list(
        lengthscale = c(0.2, 0.5, 2),
        outputscale = 2,
        noise = 0.1,
        mean = 1,
        kernel = kernels()$name[n %% 5 + 1]
      )
      if (h$kernel == "rq") {
        h$alpha <- 0.7
      }
      y <- rnorm(n)
      fit <- gp_fit(data.frame(x[, 1:2], g = factor(x[, 3])), y, fixed = h)
      k <- dense_kernel(x, x, h, c(FALSE, FALSE, TRUE)) + diag(0.1, n)
      q <- solve(k)
      expect_equal(held(loo_cv(fit), ".pred"), y - drop(q %*% (y - 1)) / diag(q), tolerance = 1e-10)
      expect_equal(held(loo_cv(fit), ".sd"), 1 / sqrt(diag(q)), tolerance = 1e-10)
      expect_equal(predict(fit)$.sd^2, 0.2 - 0.01 * diag(q), tolerance = 1e-10)
      expected <- -(sum((y - 1) * q %*% (y - 1)) + c(determinant(k)$modulus) + n * log(2 * pi)) / 2
      expect_equal(c(logLik(fit)), expected, tolerance = 1e-10)
    }
  }
})

test_that("gradients hold over several tiles", {
  for (objective in c("mll", "loo")) {
    at <- log_posterior_of(gp_fit(y ~ a + g, runs(205), kernel = "rq", objective = objective))
    theta <- at()$theta
    expect_equal(
      at(theta)$gradient,
      central_differences(function(t) at(t)$value, theta),
      tolerance = 1e-5
    )
  }
})

test_that("the objectives are the restricted likelihood and the LOO density", {
  at <- log_posterior_of(gp_fit(x12, y12, kernel = "rbf", prior = "none"))
  y <- c(scale(y12))
  k <- dense_kernel(
    cbind(x12),
    cbind(x12),
    list(lengthscale = 0.3, outputscale = 2, kernel = "rbf")
  ) +
    diag(0.1, 12)
  contrasts <- qr.Q(qr(rep(1, 12)), complete = TRUE)[, -1]
  reduced <- crossprod(contrasts, k %*% contrasts)
  u <- crossprod(contrasts, y)
  expected <- -(sum(u * solve(reduced, u)) + c(determinant(reduced)$modulus) + 11 * log(2 * pi)) / 2
  expect_equal(at(log(c(0.3, 2, 0.1)))$value, expected, tolerance = 1e-7)

  by_loo <- gp_fit(x12, y12, kernel = "rbf", prior = "none", objective = "loo")
  expect_equal(by_loo$fits[[1]]$log_posterior, sum(held(loo_cv(by_loo), ".log_density")))
  by_mll <- gp_fit(x12, y12, kernel = "rbf", prior = "none")
  expect_lt(metric(loo_cv(by_loo), "nlpd"), metric(loo_cv(by_mll), "nlpd"))
})

test_that("the optimiser finds the best of ten L-BFGS-B starts", {
  withr::local_seed(3)
  a <- runif(32, -5, 10)
  b <- runif(32, 0, 15)
  branin <- data.frame(a, b, y = (b - 5.1 * (a / (2 * pi))^2 + 5 * a / pi - 6)^2 + 9.6 * cos(a))
  problems <- list(
    branin,
    cbind(stackloss[1:3], y = stackloss[[4]]),
    runs()[1:4],
    cbind(swiss[-1], y = swiss[[1]])
  )
  for (data in problems) {
    for (kernel in candidate_kernels("auto")) {
      fit <- gp_fit(y ~ ., data, kernel = kernel)
      at <- log_posterior_of(fit)
      first <- at()
      rival <- -min(replicate(10, {
        start <- first$theta + c(rnorm(length(first$theta) - 1), -runif(1, 0, 10))
        optim(
          start,
          function(t) -at(t)$value,
          function(t) -at(t)$gradient,
          method = "L-BFGS-B",
          lower = first$lower,
          upper = first$upper
        )$value
      }))
      expect_gt(fit$fits[[1]]$log_posterior + (nrow(data) - 1) * log(sd(data$y)), rival - 2)
    }
  }
})

test_that("results are identical for any number of threads", {
  both <- function(code) {
    lapply(1:2, function(threads) withr::with_options(list(gpcv.threads = threads), code()))
  }
  jobs <- list(
    function() cross_validate(gp_fit(cbind(y, w) ~ ., runs())),
    function() {
      cross_validate(
        gp_fit(y ~ a + b, runs(700), kernel = "rbf"),
        3,
        hyperparameters = "fixed",
        seed = 1
      )
    },
    function() predict(gp_fit(y ~ a + b, runs(400), kernel = "rq", objective = "loo")),
    function() quick_saas(y ~ a + b, runs(), chains = 2)
  )
  for (job in jobs) {
    do.call(expect_identical, both(job))
  }
})

test_that("the sampler recovers a correlated normal", {
  covariance <- (0.85 + diag(0.15, 4)) * tcrossprod(c(0.1, 1, 3, 20))
  draws <- core_sample_normal(solve(covariance), 1000, 8000, 1)
  expect_lt(max(abs(colMeans(draws)) / sqrt(diag(covariance))), 0.06)
  expect_close(cov(draws), covariance, 0.08)
})

test_that("an object edited by hand is refused and cannot crash R", {
  fit <- known_fit()
  fit$fits[[1]]$members[[1]]$values$lengthscale <- rep(1, 5)
  expect_refused(predict(fit), "do not fit together")
  fit <- known_fit()
  fit$data$y[] <- NA
  expect_refused(predict(fit), "no rows")
  fit <- known_fit()
  fit$data$x[[1]] <- matrix(1, 3, 1)
  expect_refused(loo_cv(fit), "do not fit together")
})

test_that("the low-rank optimiser stops at a mode", {
  withr::local_seed(1)
  x <- matrix(runif(15 * 120), 15)
  y <- x[, 1] + rnorm(15, sd = 0.1)
  fit <- gp_fit(x, y, kernel = "rbf", control = gp_control(tolerance = 1e-9))
  h <- hyperparameters(fit)
  ranges <- apply(x, 2, function(v) diff(range(v)))
  free <- log(c(h$lengthscale / ranges, c(h$outputscale, h$noise) / var(y)))
  expect_lt(max(abs(log_posterior_of(fit)(free)$gradient)), 1e-3)
})

test_that("the widest instruction set is the default", {
  expect_identical(core_default_instruction_set(), rev(core_instruction_sets())[1])
})
