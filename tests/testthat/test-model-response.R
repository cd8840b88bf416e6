new_kinds <- list(
  warp = list(outcome_transform = "warp"),
  both = list(outcome_transform = "warp", input_transform = "warp", kernel = "anova"),
  floor = list(bounds = c(0, Inf)),
  ceiling = list(bounds = c(-Inf, 50)),
  bounds = list(bounds = c(0, 50), mean = "linear"),
  varying = list(noise_model = "varying", outcome_transform = "warp"),
  known = list(outcome_transform = "warp", noise_var = seq(0.01, 0.1, length.out = 40)),
  loo = list(outcome_transform = "warp", objective = "loo"),
  robust = list(noise_model = c("varying", "robust"), bounds = c(0, Inf))
)
fit_kind <- function(kind, d, ...) rlang::inject(gp_fit(y ~ ., d, !!!kind, ...))

test_that("gradients in the warp and the noise match finite differences", {
  for (kind in new_kinds[names(new_kinds) != "robust"]) {
    expect_gradient(fit_kind(kind, skewed()))
  }
})

test_that("a noise that varies keeps to that of rounding, and has the right gradient there", {
  d <- transform(noisy(60), y = as.double(y > 1))
  fit <- suppressMessages(gp_fit(y ~ ., d, noise_model = "varying"))
  sd <- predict(fit, noisy(200, 2))$.sd
  expect_true(all(sd > 1 / sqrt(12) & sd < 1.5))
  expect_gradient(fit)
  expect_gradient(suppressMessages(fit_kind(new_kinds$varying, transform(skewed(), y = round(y)))))
})

test_that("a learned warp goes on straight beyond the responses", {
  d <- skewed()
  for (kind in new_kinds[c("warp", "floor")]) {
    warp <- member_warp(series_members(fit_kind(kind, d), 1)[[1]])
    slope <- function(y) sqrt(ask_core(core_warp, warp, y, y * 0 + 1)$noise)
    ends <- ask_core(core_warp, warp, max(d$y) + c(0, 1, 100), NULL)$y
    expect_equal(diff(ends), c(1, 99) * slope(max(d$y)))
  }
})

test_that("a warped normal's mean and variance are those of its quantiles", {
  warps <- list(
    list(link = "asinh"),
    list(link = "bounded", bounds = c(0, Inf)),
    list(link = "bounded", bounds = c(-Inf, 9)),
    list(link = "bounded", bounds = c(0, 9))
  )
  cases <- expand.grid(
    location = c(-4, -1, 0.01, 2, 6),
    scale = c(1e-6, 0.01, 0.7, 4),
    warp_power = c(0, 0.3)
  )
  z <- seq(-9, 9, by = 0.001)
  for (warp in warps) {
    for (i in seq_len(nrow(cases))) {
      values <- c(cases[i, ], weight = 1, warp_a = 0.5, warp_b = 0.8, warp_from = 0.2, warp_to = 7)
      one <- c(lapply(values, matrix), list(warp = warp))
      y <- ask(predictive_rows(one, rep(1, length(z))), "quantile", z)
      mean <- weighted.mean(y, dnorm(z))
      sd <- sqrt(weighted.mean((y - mean)^2, dnorm(z)))
      expect_lt(abs(ask(one, "mean") - mean), 1e-3 * sd + 1e-9)
      expect_lt(abs(sqrt(ask(one, "variance")) - sd), 2e-3 * sd + 1e-7)
    }
  }
})

gamma_rows <- function(n, seed = 1) {
  withr::local_seed(seed)
  d <- data.frame(a = runif(n), b = runif(n))
  cbind(d, y = rgamma(n, 0.3) * exp(0.7 * sin(5 * d$a)))
}

test_that("a response with many tiny values is not given a lognormal's mean", {
  d <- gamma_rows(200)
  for (bounds in list(NULL, c(0, Inf))) {
    expect_equal(mean(fitted(gp_auto(y ~ ., d, bounds = bounds))) / mean(d$y), 1, tolerance = 0.2)
  }
})

test_that("a warp makes no spike of the commonest rounded value", {
  d <- data.frame(g = rep_len(c("a", "b"), 28), y = rep(c(0:4, 6) / 10, c(1, 13, 10, 2, 1, 1)))
  expect_lt(abs(mean(fitted(quiet_auto(y ~ g, d))) - mean(d$y)), 0.1 * sd(d$y))
})

test_that("a warp's power has the right gradient, and is kept by `fixed`", {
  d <- gamma_rows(50)
  counts <- transform(d, y = round(20 * y))
  cells <- transform(d, y = ifelse(y < 0.01, "<0.01", y))
  fits <- list(
    fit_kind(new_kinds$warp, d),
    fit_kind(new_kinds$floor, d),
    fit_kind(new_kinds$warp, cells),
    gp_fit(y ~ ., counts, family = "count")
  )
  for (fit in fits) {
    h <- hyperparameters(fit)
    expect_gt(h$warp_power, 0.02)
    expect_gradient(fit)
    expect_identical(hyperparameters(update(fit, fixed = h)), h)
    expect_identical(rownames(confint(fit)), tidy(fit)$term)
  }
  expect_refused(update(fit, fixed = list(warp_power = 0.2)), "Fix `warp` too[.]")
  expect_refused(update(fit, fixed = replace(h, "warp_power", -1)), "from 0 to 1")
})

test_that("under a power, the moments and the CRPS are those of the quantiles", {
  d <- gamma_rows(60)
  z <- qnorm(ppoints(1e5))
  counts <- gp_fit(y ~ ., transform(d, y = round(200 * y)), family = "count")
  for (fit in list(fit_kind(new_kinds$warp, d), fit_kind(new_kinds$floor, d), counts)) {
    one <- predictive_rows(loo_cv(fit)$series[[1]]$predictive, 1)
    y <- ask(predictive_rows(one, rep(1, length(z))), "quantile", z)
    at <- y[60000]
    expect_equal(ask(one, "mean"), mean(y), tolerance = 2e-3)
    expect_equal(sqrt(ask(one, "variance")), sd(y), tolerance = 5e-3)
    pinball <- (y - at) * ((y > at) - ppoints(1e5))
    expect_equal(ask(one, "crps", at), 2 * mean(pinball), tolerance = 2e-3)
  }
})

test_that("a refit of each new kind is a fit to the other rows, and its values reproduce it", {
  d <- skewed()
  for (kind in new_kinds[names(new_kinds) != "known"]) {
    fit <- fit_kind(kind, d)
    cv <- as.data.frame(cross_validate(fit, list(1:8)))
    expect_close(cv$.pred, predict(fit_kind(kind, d[-(1:8), ]), d[1:8, ])$.pred, 1e-8)
    again <- gp_fit(y ~ ., d, fixed = hyperparameters(fit))
    # A given trend has no uncertainty, which slightly moves the odds that a row is a gross error.
    slack <- if ("robust" %in% kind$noise_model) 1e-3 else 1e-8
    expect_close(plug_in_medians(again, d[1:8, ]), plug_in_medians(fit, d[1:8, ]), slack)
  }
})

test_that("no new kind depends on the response's units", {
  d <- skewed()
  for (kind in new_kinds[names(new_kinds) != "known"]) {
    moved <- kind
    moved$bounds <- if (!is.null(kind$bounds)) 1000 * kind$bounds - 7
    other <- fit_kind(moved, transform(d, y = 1000 * y - 7, a = a / 50))
    z <- function(fit) as.data.frame(cross_validate(fit, hyperparameters = "fixed"))$.z
    expect_close(z(other), z(fit_kind(kind, d)), 1e-4)
  }
})

test_that("nothing leaves the bounds, and a response may lie on one", {
  d <- transform(yields(), y = round(y))
  expect_true(all(c(0, 100) %in% d$y))
  fit <- gp_fit(y ~ ., d, bounds = c(0, 100))
  far <- predict(fit, expand.grid(a = seq(-2, 3, 0.1), b = c(-3, 0.5, 4)), level = 0.999)
  values <- c(far$.pred, far$.pred_lower, far$.pred_upper, unlist(simulate(fit, 50, seed = 1)))
  expect_true(all(values >= 0 & values <= 100))
  expect_true(all(is.finite(as.data.frame(cross_validate(fit, 5))$.z)))
  expect_refused(gp_fit(y ~ ., d, bounds = c(0, 99)), "outside the bounds")
  expect_refused(gp_fit(y ~ ., d, bounds = c(100, 0)), "a lower and a higher")
})

test_that("bounds do as well as a logit by hand", {
  ratios <- vapply(1:10, FUN.VALUE = 1, function(seed) {
    d <- yields(seed = seed)
    new <- yields(300, seed + 100)
    by_hand <- 100 * plogis(predict(gp_fit(qlogis(y / 100) ~ ., d), new)$.pred)
    ours <- predict(gp_fit(y ~ ., d, bounds = c(0, 100)), new)$.pred
    sqrt(mean((ours - new$y)^2) / mean((by_hand - new$y)^2))
  })
  expect_lt(median(ratios), 1.05)
})

test_that("each predictive's answers agree with integrals of its density", {
  d <- skewed()
  for (kind in new_kinds[c("warp", "floor", "bounds", "robust")]) {
    all <- cross_validate(fit_kind(kind, d), hyperparameters = "fixed")$series[[1]]$predictive
    one <- predictive_rows(all, 3)
    at <- function(question, y) ask(predictive_rows(one, rep(1, length(y))), question, y)
    ends <- at("quantile", c(-7, 7))
    knots <- at("quantile", seq(-7, 7, 0.5))
    integral <- function(f, from = ends[1], to = ends[2]) {
      cuts <- unique(c(from, knots[knots > from & knots < to], to))
      parts <- Map(function(a, b) integrate(f, a, b)$value, head(cuts, -1), cuts[-1])
      sum(unlist(parts))
    }
    density <- function(y) exp(at("log_density", y))
    cdf <- function(y) pnorm(at("z", y))
    y <- d$y[3]
    expect_close(integral(density, to = y) + cdf(ends[1] + 1e-9), cdf(y), 1e-5)
    expect_close(cdf(at("quantile", c(-2, 1))), pnorm(c(-2, 1)), 1e-7)
    moment <- function(f) integral(function(v) f(v) * density(v)) + f(ends[1]) * cdf(ends[1] + 1e-9)
    mean <- moment(identity)
    expect_close(at("mean", 0), mean, 1e-4)
    expect_close(at("variance", 0), moment(function(v) (v - mean)^2), 1e-4)
    crps <- integral(function(v) cdf(v)^2, to = y) + integral(function(v) (1 - cdf(v))^2, y)
    expect_close(at("crps", y), crps, 1e-4)
  }
})

test_that("a few values just past a bound are put on it", {
  d <- yields()
  on_bound <- replace(d, "y", list(replace(d$y, 4, 100)))
  for (fitter in list(gp_fit, gp_auto)) {
    expected <- fitter(y ~ ., on_bound, bounds = c(0, 100))
    for (value in c(100.9, 100 + 1e-13)) {
      d$y[4] <- value
      expect_message(fit <- fitter(y ~ ., d, bounds = c(0, 100)), "just outside .* row 4")
      expect_identical(predict(fit), predict(expected))
    }
  }
  new <- transform(yields(10, 2), y = replace(y, 2, -0.4))
  expect_message(cv <- cv_holdout(fit, new), "row 2")
  expect_identical(held(cv, ".observed")[2], 0)
  expect_refused(cv_holdout(fit, transform(new, y = replace(y, 3, 120))), "120 in row 3")
})

test_that("a large known noise does not bias a learned warp", {
  for (config in list(list(bounds = c(0, Inf)), list(outcome_transform = "warp"))) {
    fit <- do.call(gp_fit, c(list(dist ~ speed, cars, noise_var = 230), config))
    expect_close(mean(predict(fit)$.pred), mean(cars$dist), 0.04)
  }
})

test_that("a warp still reaches a log where the known noise is in proportion", {
  data <- skewed(sd = 0)
  truth <- data$y^3
  data$y <- truth * (1 + withr::with_seed(1, rnorm(40, sd = 0.1)))
  fit <- gp_fit(y ~ ., data, noise_var = (0.1 * truth)^2, bounds = c(0, Inf))
  expect_lt(median(abs(held(cross_validate(fit, 5, seed = 1), ".pred") / truth - 1)), 0.15)
})
