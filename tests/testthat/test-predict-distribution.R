mixture <- function(location, scale, log = FALSE, weight = location * 0 + 1 / length(location)) {
  parts <- lapply(list(location = location, scale = scale, weight = weight), matrix, 1)
  c(parts, list(warp = list(link = if (log) "log" else "identity")))
}

test_that("a mixture is not treated as one normal", {
  two <- mixture(c(-2, 2), c(0.5, 0.5))
  expect_equal(ask(two, "variance"), 4.25)
  expect_close(ask(two, "quantile", qnorm(0.975)), 2.8224, 1e-4)
  expect_close(ask(two, "log_density", 0), -8.2258, 1e-5)
  expect_equal(ask(mixture(c(-2, 2) + 1e9, c(0.5, 0.5)), "variance"), 4.25)
})

test_that("a log-normal density carries the Jacobian", {
  expect_close(ask(mixture(2, 0.5, TRUE), "log_density", exp(2)), -2.2258, 1e-4)
})

test_that("every question agrees with numerical integration", {
  location <- c(0.2, 1, 1.4)
  scale <- c(0.3, 0.2, 0.5)
  weight <- c(0.5, 0.2, 0.3)
  area <- function(f, from, to) integrate(f, from, to, rel.tol = 1e-10)$value
  for (log in c(FALSE, TRUE)) {
    blend <- function(f) function(y) vapply(y, function(v) sum(weight * f(v, location, scale)), 1)
    cdf <- blend(if (log) plnorm else pnorm)
    density <- blend(if (log) dlnorm else dnorm)
    from <- if (log) 0 else -Inf
    p <- mixture(location, scale, log, weight)
    mean <- area(function(y) y * density(y), from, Inf)
    expect_equal(ask(p, "mean"), mean)
    expect_equal(ask(p, "variance"), area(function(y) (y - mean)^2 * density(y), from, Inf))
    for (y in c(0.6, 2.5)) {
      expect_equal(ask(p, "z", y), qnorm(cdf(y)))
      expect_equal(ask(p, "quantile", qnorm(cdf(y))), y)
      expect_equal(ask(p, "log_density", y), log(density(y)))
      crps <- area(function(t) cdf(t)^2, from, y) + area(function(t) (1 - cdf(t))^2, y, Inf)
      expect_equal(ask(p, "crps", y), crps)
    }
  }
})

test_that("z does not underflow in either tail", {
  twin <- mixture(c(0, 0), c(1, 1))
  for (z in c(-1e6, -45, -29, 9, 31, 1e4)) {
    expect_equal(ask(twin, "z", z), z)
  }
})

test_that("the chance of a range is that of the draws, with the mass on its ends", {
  d <- yields(40)
  new <- d[1:6, ]
  cases <- list(
    list(gp_fit(y ~ a + b, d), c(-Inf, 50), c(20, 90)),
    list(gp_auto(gp_fit(y ~ a + b, d, outcome_transform = "log")), c(-1, 50), c(-2, 0)),
    list(gp_fit(pmin(y, 90) ~ a + b, d, bounds = c(0, 90)), c(90, 95), c(0, 89), c(91, 95)),
    list(gp_auto(round(y / 20) ~ a + b, d), c(0, 0), c(0.5, 4.5), c(1.2, 1.8), c(5, Inf)),
    list(gp_fit(y > 50 ~ a + b, d), c(1, 1), c(0, 0))
  )
  for (case in cases) {
    draws <- as.matrix(simulate(case[[1]], 5000, 1, new))
    predictive <- predict_series(case[[1]], new, NULL, TRUE)[[1]]
    for (ends in case[-1]) {
      expected <- rowMeans(draws >= ends[1] & draws <= ends[2])
      expect_lt(max(abs(chance_between(predictive, ends[1], ends[2]) - expected)), 0.025)
    }
  }
})
