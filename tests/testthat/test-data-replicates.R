test_that("a row entered twice counts once", {
  for (seed in 1:5) {
    data <- noisy(40, seed)
    twice <- data[c(1:40, 1:5), ]
    for (config in list(list(), list(noise_var = 0.09), list(objective = "loo"))) {
      fits <- lapply(list(data, twice), function(d) do.call(gp_fit, c(list(y ~ ., d), config)))
      expect_equal(predict(fits[[2]], data), predict(fits[[1]], data))
    }
    expect_lt(abs(noise_sd(gp_fit(y ~ ., twice)) - 0.3), 0.1)
  }
  expect_equal(predict(quick_saas(y ~ ., twice), data), predict(quick_saas(y ~ ., data), data))
  expect_equal(
    held(cross_validate(gp_fit(y ~ ., twice)), ".z")[1:40],
    held(cross_validate(gp_fit(y ~ ., data)), ".z")
  )
})

test_that("a copy that was rounded on the way is no evidence of no noise either", {
  for (seed in 1:10) {
    data <- noisy(40, seed)
    expect_gt(noise_sd(gp_fit(y ~ ., rbind(data, round(data[1:5, ], 4)))), 0.2)
  }
})

test_that("centre points that tie do not say that there is no noise", {
  sds <- sapply(1:20, function(seed) {
    data <- noisy(30, seed, 0)
    data$y <- withr::with_seed(seed + 50, round(3 * data$y + rnorm(30, sd = 0.6)))
    noise_sd(gp_fit(y ~ ., rbind(data, data.frame(a = 0.5, b = 0.5, y = c(4, 4, 4)))))
  })
  expect_lt(abs(mean(sds) - 0.66), 0.08)
  expect_gt(min(sds), 0.3)
})

test_that("ties among replicates that often tie are measurements", {
  data <- data.frame(x = rep(x12, 8))
  data$y <- withr::with_seed(1, round(3 * sin(6 * data$x) + rnorm(96, sd = 0.4)))
  expect_close(noise_sd(gp_fit(y ~ x, data)), sqrt(mean(tapply(data$y, data$x, var))), 0.1)
})

test_that("bootstraps do not make a right model over-confident", {
  skip_if_not_installed("rsample")
  spreads <- sapply(1:6, function(seed) {
    data <- noisy(60, seed)
    splits <- withr::with_seed(seed, rsample::bootstraps(data, 10))
    metric(cross_validate(gp_fit(y ~ ., data), splits), "sd_z")
  })
  expect_lt(abs(mean(spreads) - 1), 0.12)
})

test_that("runs that close in on a minimum do not spoil the rest", {
  bowl <- function(x) rowSums((x - 1)^2)
  ratios <- sapply(1:8, function(seed) {
    withr::local_seed(seed)
    x <- matrix(runif(30, -5, 5), 15)
    angle <- runif(40, 0, 2 * pi)
    near <- 1 + cbind(cos(angle), sin(angle)) * 10^runif(40, -4, 0)
    new <- matrix(runif(400, -5, 5), 200)
    rmse <- function(x) sqrt(mean((predict(gp_fit(x, bowl(x)), new)$.pred - bowl(new))^2))
    rmse(rbind(x, near)) / rmse(x)
  })
  expect_lt(median(ratios), 1.1)
  expect_lt(max(ratios), 1.5)
})

test_that("the closed form equals deletion when folds split copies", {
  data <- noisy(14)[c(1:14, 1:3, 1), ]
  h <- list(lengthscale = c(0.4, 1), outputscale = 1, noise = 0.09, kernel = "matern52")
  fit <- gp_fit(y ~ ., data, fixed = h)
  for (fold in list(1:18, rep_len(1:4, 18), rep_len(1:7, 18))) {
    closed <- cross_validate(fit, fold, hyperparameters = "fixed")
    expect_equal(as.data.frame(closed), as.data.frame(cross_validate(fit, fold)))
  }
  stays <- dense_predict(
    as.matrix(data[1:14, 1:2]),
    data$y[1:14],
    as.matrix(data[2, 1:2]),
    h,
    trend = function(x) matrix(1, nrow(x))
  )
  expect_equal(held(loo_cv(fit), ".pred")[2], unname(stays$mean))
})

test_that("replicates that differ cannot be free of noise", {
  data <- noisy(20)[c(1:20, 7), ]
  rownames(data) <- NULL
  data$y[21] <- data$y[21] + 0.3
  expect_refused(gp_fit(y ~ ., data, noise_var = 0), "rows 7 and 21")
  expect_refused(gp_fit(y ~ ., data, fixed = list(noise = 0)), "rows 7 and 21")
  expect_refused(quick_saas(y ~ ., data, noise_var = 1e-20), "rows 7 and 21")
  expect_identical(nobs(gp_fit(y ~ ., data, noise_var = c(numeric(20), 0.1))), 21L)
  expect_identical(nobs(gp_fit(y ~ ., data[c(1:20, 7), ], noise_var = 0)), 21L)
})

test_that("settings that differ in the last bit are replicates", {
  exact <- data.frame(x = rep(x12, 2), y = c(y12, y12 + 0.1), same = 0.3)
  rounded <- transform(exact, x = x * rep(c(1, 1 + 2e-16), each = 12), same = c(0.3, 0.1 + 0.2))
  expect_equal(
    as.data.frame(cross_validate(gp_fit(y ~ ., rounded))),
    as.data.frame(cross_validate(gp_fit(y ~ ., exact))),
    tolerance = 1e-6
  )
})

test_that("rows far closer than the design's spacing are one setting", {
  for (inputs in 1:3) {
    withr::local_seed(inputs)
    site <- rep(1:20, each = 4)
    x <- (replicate(inputs, sample(20)) / 20)[site, , drop = FALSE] + runif(80 * inputs, 0, 0.002)
    cv <- cross_validate(gp_fit(x, rnorm(20, sd = 0.5)[site] + rnorm(80, sd = 0.03)))
    expect_identical(held(cv, ".fold"), site)
    expect_gt(metric(cv, "rmse"), 0.3)
    expect_match(printed(cv), "nearly the same inputs")
  }
})

test_that("ordinary designs are not taken for clusters", {
  withr::local_seed(1)
  designs <- c(
    replicate(40, matrix(runif(sample(c(15, 60, 240), 1))), FALSE),
    replicate(20, matrix(rnorm(120), ncol = sample(2, 1)), FALSE),
    replicate(20, matrix(10^runif(60, -3, 3)), FALSE),
    list(cbind(10^(-5:6)), as.matrix(expand.grid(1:80, 1:3)), cbind(c(runif(48), -999, -998)))
  )
  for (x in designs) {
    fit <- known_fit(x, rnorm(nrow(x)))
    folds <- held(cross_validate(fit, hyperparameters = "fixed"), ".fold")
    expect_identical(folds, seq_len(nrow(x)))
  }
})

test_that("a second output does not change the first's folds", {
  data <- noisy(14)[rep(1:14, 2), ]
  data$y <- data$y + sin(1:28) / 5
  data$w <- data$a + cos(1:28) / 5
  data$y[c(1:6, 15:20)] <- NA
  both <- suppressMessages(gp_fit(cbind(y, w) ~ a + b, data))
  alone <- suppressMessages(gp_fit(y ~ a + b, data))
  for (folds in list(NULL, 4)) {
    table <- as.data.frame(cross_validate(both, folds, seed = 1))
    expect_equal(
      table[table$.output == "y", ],
      as.data.frame(cross_validate(alone, folds, seed = 1))
    )
  }
})

test_that("every row of overlapping folds is judged and plotted", {
  data <- noisy(60)
  data$y[45] <- data$y[45] + 12
  cv <- cross_validate(gp_fit(y ~ ., data), lapply(11:56, function(i) i + 0:4))
  expect_match(printed(cv), "of 50 rows.*furthest is row 45")
  expect_setequal(plot_parity(cv)$data$.row, 11:60)
  expect_true("heavy_tails" %in% findings(cv))
})

test_that("tied measurements all count, so a setting's mean stays where it is", {
  skip_if_not_installed("MASS")
  tables <- list(
    list(price ~ cut + color, as.data.frame(ggplot2::diamonds)),
    list(y ~ trt + period, MASS::epil),
    list(sqrt(count) ~ spray, InsectSprays)
  )
  for (table in tables) {
    expect_silent(fit <- gp_fit(table[[1]], table[[2]]))
    y <- eval(table[[1]][[2]], table[[2]])
    expect_close(mean(fitted(fit)), mean(y), 0.01)
  }
})

tied_responses <- list(
  rounded = function(f) round(3 * f + rnorm(length(f))),
  counts = function(f) rpois(length(f), exp(f)),
  zero_heavy = function(f) pmax(0, f + rnorm(length(f))),
  failures = function(f) rbinom(length(f), 1, 0.6) * (5 + f + rnorm(length(f), sd = 0.1)),
  binary = function(f) rbinom(length(f), 1, plogis(2 * f)),
  dead_control = function(f) ifelse(f == f[1], 0, 5 + f + rnorm(length(f)))
)

test_that("a well-replicated setting is fitted at its mean, whatever ties there are", {
  for (seed in 1:5) {
    for (draw in tied_responses) {
      data <- data.frame(g = rep(letters[1:6], 200))
      data$y <- withr::with_seed(seed, draw(rep(seq(-2, 2, length.out = 6), 200)))
      error <- fitted(suppressMessages(gp_fit(y ~ g, data))) - ave(data$y, data$g)
      expect_lt(max(abs(error)), 0.05 * sd(data$y))
      expect_identical(nobs(suppressMessages(gp_auto(y ~ g, data))), 1200L)
    }
  }
})

test_that("every row is used or reported", {
  for (seed in 1:10) {
    for (draw in tied_responses) {
      withr::local_seed(seed)
      data <- data.frame(x = sample(12, 30, TRUE))
      data$y <- draw(sin(data$x))
      data <- rbind(data, data.frame(x = 13, y = rep(0.123, 1 + seed %% 3)))
      said <- paste(capture_messages(fit <- gp_fit(y ~ x, data)), collapse = " ")
      listed <- sub(".*count once: rows? ([^.]*) repeats? .*|.*", "\\1", said)
      unused <- as.integer(strsplit(listed, "[^0-9]+")[[1]])
      h <- hyperparameters(fit)
      used <- setdiff(seq_len(nrow(data)), unused)
      constant <- function(x) matrix(1, nrow(x))
      dense <- dense_predict(cbind(data$x[used]), data$y[used], cbind(1:13), h, trend = constant)
      expect_equal(predict(fit, data.frame(x = 1:13))$.pred, unname(dense$mean), tolerance = 1e-5)
    }
  }
})

test_that("copies and thinned rows are reported", {
  data <- noisy(40)[c(1:40, 1:5), ]
  rownames(data) <- NULL
  pattern <- "rows 41, 42, 43, 44 and 45 repeat rows 1, 2, 3, 4 and 5"
  expect_message(fit <- gp_fit(y ~ ., data), pattern)
  expect_match(c(printed(fit), printed(cross_validate(fit))), pattern)
  expect_message(gp_fit(y ~ ., rbind(data[1:40, ], round(data[1:5, ], 4))), "come from 40 rows")
})

test_that("whole numbers have at least the noise of rounding", {
  data <- data.frame(x = rep(1:20, 2))
  for (y in list(data$x %/% 7, as.double(data$x > 10))) {
    for (unit in c(1, 0.1, 1e9)) {
      data$y <- y * unit
      expect_message(fit <- gp_fit(y ~ x, data, family = "gaussian"), "comes in steps of")
      expect_close(noise_sd(fit), unit / sqrt(12), 0.01)
    }
  }
  expect_lt(noise_sd(expect_silent(gp_fit(1:20, (1:20)^2))), 0.01)
})

test_that("rounded rows that were entered twice are no evidence of no noise", {
  for (seed in 1:5) {
    data <- transform(noisy(40, seed), y = round(y, 1))
    for (again in list(1:10, 1:20, 1:40)) {
      fit <- suppressMessages(gp_fit(y ~ ., data[c(1:40, again), ]))
      expect_gt(noise_sd(fit), 0.6 * noise_sd(gp_fit(y ~ ., data)))
    }
  }
})

test_that("a response that a few repeated settings decide is fitted at each", {
  designs <- c(lapply(c(3, 5, 9), seq_len), list(letters[1:3], letters[1:15]))
  for (x in designs) {
    data <- data.frame(x = rep(x, 8), y = withr::with_seed(length(x), rnorm(length(x))))
    for (fitter in list(gp_fit, gp_auto)) {
      fit <- suppressMessages(fitter(y ~ x, data))
      expect_lt(sqrt(mean((fitted(fit) - data$y)^2)), 0.01 * sd(data$y))
    }
  }
})

test_that("a fixed noise is judged on the scale of the warp, in any units", {
  d <- transform(warpbreaks, breaks = 1e7 * breaks)
  for (transform in c("log", "warp")) {
    fit <- gp_fit(breaks ~ ., d, outcome_transform = transform)
    h <- hyperparameters(fit)
    expect_identical(hyperparameters(update(fit, fixed = h)), h)
    expect_refused(update(fit, fixed = replace(h, "noise", 0)), "given as zero")
  }
})
