places <- function(n = 26, seed = 1) {
  withr::local_seed(seed)
  data <- data.frame(t = runif(n, 0, 6), lon = runif(n, -170, 170), lat = runif(n, -60, 80))
  data$g <- rep_len(c("u", "v", "w"), n)
  data$y <- sin(2 * pi * data$t / 1.5) + data$t / 3 + data$lat / 80 + rnorm(n, sd = 0.2)
  data
}

composed <- list(
  "product",
  "anova",
  ~ rbf(t) + periodic(t) * rq(lon, g) + matern12(lat),
  ~ (linear(t, lat) + periodic(t, period = 1.5)) * matern32(sphere(lon, lat)) + anova(g, t)
)

test_that("every composed kernel's gradient matches finite differences", {
  withr::local_seed(1)
  for (simd in core_instruction_sets()) {
    withr::local_options(gpcv.simd = simd)
    for (kernel in c(composed, "rq")) {
      for (transform in c("normalize", "warp")) {
        data <- places(if (transform == "warp") 26 else 101)
        fit <- suppressWarnings(gp_fit(
          y ~ .,
          data,
          kernel = kernel,
          input_transform = transform,
          control = gp_control(1)
        ))
        expect_gradient(fit)
      }
    }
  }
})

test_that("every composed kernel equals a dense reference", {
  data <- places(110)
  old <- 1:101
  one <- function(v, l, kernel = "matern52", ...) {
    h <- list(lengthscale = l, outputscale = 1, kernel = kernel, ...)
    dense_kernel(as.matrix(v), as.matrix(v), h, colnames(v) %in% "g")
  }
  x <- cbind(as.matrix(data[1:3]), g = match(data$g, c("u", "v", "w")))
  of <- function(...) x[, c(...), drop = FALSE]
  circle <- function(period, l) exp(-2 * sin(pi * outer(data$t, data$t, "-") / period)^2 / l^2)
  radians <- of("lon", "lat") * pi / 180
  angle <- acos(pmin(
    tcrossprod(sin(radians[, 2])) +
      tcrossprod(cos(radians[, 2])) * cos(outer(radians[, 1], radians[, 1], "-")),
    1
  ))
  references <- list(
    function(l, h) Reduce(`*`, lapply(1:4, function(j) one(of(j), l[j]))),
    function(l, h) Reduce(`*`, lapply(1:4, function(j) 1 + h$share[j] * (one(of(j), l[j]) - 1))),
    function(l, h) {
      one(of("t"), l[1], "rbf") +
        h$weight[1] * circle(h$period, l[2]) * one(of("lon", "g"), l[3:4], "rq", alpha = h$alpha) +
        h$weight[2] * one(of("lat"), l[5], "matern12")
    },
    function(l, h) {
      globe <- function(l) {
        r <- sqrt(3) * 360 / pi * sin(angle / 2) / l
        (1 + r) * exp(-r)
      }
      middle <- apply(of("t", "lat")[old, ], 2, function(v) mean(range(v)))
      (1 + tcrossprod(scale(of("t", "lat"), middle, l[1:2]))) *
        globe(l[3]) +
        h$weight[1] * circle(1.5, l[4]) * globe(l[5]) +
        h$weight[2] *
          (1 + h$share[1] * (one(of("g"), l[6]) - 1)) *
          (1 + h$share[2] * (one(of("t"), l[7]) - 1))
    }
  )
  for (i in seq_along(composed)) {
    h <- hyperparameters(gp_fit(y ~ ., data[old, ], kernel = composed[[i]]))
    k <- h$outputscale * references[[i]](unname(h$lengthscale), h)
    weights <- solve(k[old, old] + diag(h$noise, 101), k[old, -old])
    new <- predict(gp_fit(y ~ ., data[old, ], fixed = h), data[-old, ])
    expect_equal(new$.pred, h$mean + c(crossprod(weights, data$y[old] - h$mean)), tolerance = 1e-6)
    expected <- diag(k)[-old] - colSums(weights * k[old, -old]) + h$noise
    expect_equal(new$.sd^2, unname(expected), tolerance = 1e-6)
  }
})

test_that("a period is learned, and carries a forecast", {
  months <- data.frame(t = c(time(co2)), y = c(co2))[229:468, ]
  kernel <- ~ rbf(t) + periodic(t) * rbf(t) + matern12(t)
  fit <- gp_fit(y ~ t, months[1:216, ], kernel = kernel)
  expect_close(hyperparameters(fit)$period, 1, 0.002)
  expect_lt(sqrt(mean((predict(fit, months[-(1:216), ])$.pred - months$y[-(1:216)])^2)), 1)
  expect_match(printed(fit), "period (1|0.99).*periodic\\(t\\)")
})

test_that("a globe has no seam", {
  fit <- gp_fit(y ~ lon + lat, places(), kernel = ~ matern32(sphere(lon, lat)))
  new <- predict(fit, data.frame(lon = c(180, -180, 10, 100), lat = c(5, 5, 90, 90)))
  expect_equal(new[c(1, 3), ], new[c(2, 4), ], ignore_attr = TRUE)
})

test_that("a kernel formula is read and not evaluated", {
  refused <- function(kernel, pattern) {
    expect_refused(gp_fit(y ~ t + g, places(), kernel = kernel), pattern)
  }
  refused(~ rbf(.) + stop("evaluated"), "cannot have `stop")
  refused(~ matern(.), "Did you mean `matern")
  refused(~ rbf(T, g), "Did you mean `t`") # nolint: T_and_F_symbol_linter.
  refused(~ rbf(t), "uses `g`")
  refused(~ periodic(g) + rbf(t), "one numeric input")
  refused(~ periodic(t, period = -1) * rbf(g), "positive number")
  refused(~ rbf(sphere(t, g)), "longitude")
  refused(y ~ rbf(.), "no left side")
  expect_refused(gp_fit(x12, y12, fixed = list(period = 1)), "no parameter `period`")
  year <- 1.5
  fit <- gp_fit(y ~ t, places(), kernel = ~ periodic(t, period = year) + linear(t))
  year <- 99
  expect_identical(hyperparameters(update(fit))$period, 1.5)
})

test_that("a warped input follows its formula, and finds a log scale", {
  withr::local_seed(1)
  data <- data.frame(dose = 10^runif(240, -3, 3), b = runif(240))
  data$y <- sin(log10(data$dose)) + data$b + rnorm(240, sd = 0.05)
  old <- 1:40
  rmse <- function(...) {
    sqrt(mean((predict(gp_fit(..., data = data[old, ]), data[-old, ])$.pred - data$y[-old])^2))
  }
  expect_lt(rmse(y ~ ., input_transform = "warp"), 1.3 * rmse(y ~ log(dose) + b))
  fit <- gp_fit(y ~ ., data[old, ], input_transform = "warp")
  expect_match(printed(fit), "`dose` acts on a log scale")
  h <- modifyList(hyperparameters(fit), list(input_warp = c(dose = 9, b = -2)))
  by_hand <- function(v, c) {
    u <- (v - min(v[old])) / diff(range(v[old]))
    bent <- function(u, c) sign(u) * log1p(expm1(c) * abs(u)) / c
    (if (c > 0) bent(u, c) else 1 - bent(1 - u, -c)) * diff(range(v[old]))
  }
  x <- cbind(by_hand(data$dose, 9), by_hand(data$b, -2))
  expected <- dense_predict(x[old, ], data$y[old], x[-old, ], h)$mean
  expect_equal(predict(update(fit, fixed = h), data[-old, ])$.pred, expected, tolerance = 1e-6)
})

test_that("an ordered factor uses its order", {
  data <- transform(runs(), step = rep(1:4, 6))
  sizes <- c("tiny", "small", "big", "huge", "vast")
  data$size <- ordered(sizes[data$step], sizes)
  fit <- gp_fit(y ~ a + size, data)
  new <- data.frame(a = 0.5, size = c("vast", "big"), step = c(5, 3))
  expect_equal(predict(fit, new), predict(gp_fit(y ~ a + step, data), new))
  expect_refused(predict(fit, data.frame(a = 0.5, size = "odd")), "not among its ordered levels")
})

test_that("longitudes a turn apart are one place, for every part of a model", {
  data <- with(noisy(50), data.frame(lon = 120 * a - 150, lat = 60 * b, y))
  turned <- transform(data, lon = lon + 360 * (seq_along(lon) %% 2))
  kernel <- ~ matern32(sphere(lon, lat))
  fitters <- list(
    function(d) gp_auto(y ~ lon + lat, d, kernel = kernel),
    function(d) gp_fit(y ~ lon + lat, d, kernel = kernel, mean = ~ lon + I(lon^2)),
    function(d) gp_fit(d[1:2], d$y, kernel = kernel, noise_model = "varying")
  )
  for (fitter in fitters) {
    fit <- fitter(data)
    expect_equal(predict(fit, turned), predict(fit, data))
    expect_equal(predict(fitter(turned), data), predict(fit, data), tolerance = 1e-5)
  }
  z_for <- function(target) {
    held(cross_validate(fit, target = transform(target, lat = lat + 3)), ".z")
  }
  expect_equal(z_for(turned), z_for(data))
})

test_that("a period can be a duration, is printed with its unit, and must exceed the step", {
  hours <- data.frame(t = as.POSIXct("2024-01-01", "UTC") + 3600 * (1:96))
  hours$y <- sinpi(1:96 / 12) + withr::with_seed(1, rnorm(96, sd = 0.1))
  fit <- gp_fit(y ~ t, hours, kernel = ~ periodic(t, period = as.difftime(1, units = "days")))
  expect_equal(predict(fit), predict(gp_fit(y ~ t, hours, kernel = ~ periodic(t, period = 86400))))
  expect_match(printed(fit), "period 1 days")
  learned <- gp_fit(y ~ t, hours, kernel = ~ periodic(t))
  expect_match(printed(learned), "period (23.9.* hours|1.* days)")
  expect_refused(
    gp_fit(y ~ t, hours, kernel = ~ periodic(t, period = 24)),
    "period is 24 secs and the rows are 1 hours apart"
  )
  days <- data.frame(t = as.Date("2024-01-01") + 1:40, y = sinpi(1:40 / 3.5) + sin(1:40) / 9)
  week <- gp_fit(y ~ t, days, kernel = ~ periodic(t, period = as.difftime(1, units = "weeks")))
  expect_identical(hyperparameters(week)$period, 7)
})

test_that("two periods are both found, and so is one whole cycle", {
  for (seed in 1:4) {
    noise <- withr::with_seed(seed, rnorm(200, sd = 0.15))
    data <- data.frame(t = 1:200, y = sinpi(1:200 / 3.5) + 0.7 * sinpi(1:200 / 15.2 + seed) + noise)
    for (kernel in c(~ periodic(t) + periodic(t), ~ periodic(t) + periodic(t, period = 7))) {
      period <- hyperparameters(gp_fit(y ~ t, data, kernel = kernel))$period
      expect_close(sort(period), c(7, 30.4), 0.02)
    }
    one <- data.frame(t = 1:60, y = sinpi(1:60 / 30 + seed / 3) + noise[1:60])
    expect_close(hyperparameters(gp_fit(y ~ t, one, kernel = ~ periodic(t)))$period, 60, 0.1)
  }
})

test_that("a warped input goes on as a logarithm beyond its rows", {
  for (seed in 1:5) {
    data <- withr::with_seed(seed, data.frame(c = 10^runif(30, -3, 0), e = rnorm(30, sd = 0.03)))
    fit <- gp_fit(log10(c) + e ~ c, data, input_transform = "warp")
    far <- predict(fit, data.frame(c = 4 * max(data$c)))
    expect_lt(abs(far$.pred - log10(4 * max(data$c))), 3 * far$.sd)
  }
})
