verdict_of <- function(model, ...) {
  cv <- cross_validate(model, ..., seed = 1)
  list(
    answers = grep("[?]", capture.output(cv), value = TRUE),
    findings = as.list(cv_diagnose(cv, 59, seed = 1)[c("finding", "cause")]),
    suspects = cv_suspects(cv, 59, seed = 1)$.row
  )
}

test_that("the verdict does not depend on column order, constant columns, level names or units", {
  for (seed in 1:8) {
    data <- runs(30, seed)[1:4]
    data$y <- data$y + withr::with_seed(seed, rt(30, 2) * 0.15 * data$a)
    expected <- verdict_of(gp_fit(y ~ ., data), 5)
    variants <- list(
      data[c(3, 2, 4, 1)],
      cbind(data, as.data.frame(matrix(1, 30, 20))),
      transform(data, g = chartr("uvw", "zay", g)),
      transform(data, y = 1e6 * y, b = b / 1e3 - 7)
    )
    for (variant in variants) {
      expect_identical(verdict_of(gp_fit(y ~ ., variant), 5), expected)
    }
  }
})

test_that("constant columns do not move a fit", {
  for (n in c(30, 900)) {
    data <- noisy(n)
    padded <- cbind(data, as.data.frame(matrix(1, n, 20)))
    for (fitter in list(gp_fit, gp_auto)) {
      predicted <- function(data) predict(suppressMessages(fitter(y ~ ., data)), padded[1:9, ])
      expect_equal(predicted(padded), predicted(data), tolerance = 1e-6)
    }
  }
})

test_that("the verdict does not depend on the order of an ensemble's members", {
  for (seed in 1:6) {
    data <- runs(40, seed)
    data$y <- data$y + withr::with_seed(seed, rnorm(40, sd = (data$b > 35) * 0.8))
    fits <- list(gp_fit(y ~ a, data), gp_fit(y ~ a + b + g, data, kernel = "rbf"))
    expect_identical(verdict_of(gp_ensemble(fits), 4), verdict_of(gp_ensemble(rev(fits)), 4))
  }
})

test_that("with few settings, the verdict answers for a repeat run and for a new setting", {
  data <- data.frame(x = rep(1:6, 5))
  data$y <- c(1, 5, 0, 6, 2, 7)[data$x] + withr::with_seed(1, rnorm(30, sd = 0.15))
  cv <- cross_validate(gp_fit(y ~ x, data))
  whole <- metric(cross_validate(gp_fit(y ~ x, data), groups = data$x), "rmse")
  expect_match(printed(cv), "For a repeat run, yes. At a new setting, no")
  expect_match(printed(cv), paste("held out whole, RMSE is", signif(whole, 3)))
  expect_match(printed(cv_diagnose(cv, seed = 1)), "no_skill At a new setting")
  line <- cross_validate(gp_fit(data["x"], data$x + sin(1:30) / 10))
  expect_match(printed(line), "At a new setting, yes")
})

test_that("a good log model of a skewed response is called useful", {
  withr::local_seed(4)
  x <- c(runif(29), 4)
  fit <- gp_fit(x, exp(3 * sin(5 * x) * (x < 4) + rnorm(30, sd = 0.2)), outcome_transform = "log")
  cv <- cross_validate(fit)
  expect_match(printed(cv), "useful\\? Yes")
  far <- predict(fit, 5)
  expect_true(far$.pred > far$.pred_lower && far$.pred < far$.pred_upper)
  expect_gt(cv$posterior$mean[30], held(cv, ".pred")[30])
})

test_that("skew is the finding, and its tail is not suspect", {
  skip_if_not_installed("boot")
  cv <- cross_validate(gp_fit(time ~ ., boot::poisons))
  expect_match(printed(cv_diagnose(cv, seed = 1)), "uneven_spread.*skewed.*\"log\"")
  expect_identical(nrow(cv_suspects(cv, seed = 1)), 0L)
  typo <- transform(boot::poisons, time = replace(time, 9, 2.2))
  expect_identical(cv_suspects(cross_validate(gp_fit(time ~ ., typo)), seed = 1)$.row, 9L)
})

test_that("missing-value codes are named, and nothing else", {
  for (seed in 1:6) {
    data <- noisy(50, seed)
    data$a[3] <- data$b[20] <- -999
    cv <- cross_validate(suppressWarnings(gp_fit(y ~ ., data)), 5, seed = 1)
    expect_match(printed(cv), "stand out\\? Yes: check rows 3 and 20.*`a` = -999")
    expect_identical(cv_suspects(cv, seed = 1)$.row, c(3L, 20L))
    data <- noisy(50, seed)
    data$y[c(5, 17, 30, 44)] <- c(-999, 9999, 25)[seed %% 3 + 1]
    fit <- suppressWarnings(gp_fit(y ~ ., data))
    found <- cv_suspects(cross_validate(fit, 5, seed = 1), seed = 1)
    expect_identical(found$.row, c(5L, 17L, 30L, 44L))
  }
})

test_that("ordinary skewed columns have no far values", {
  withr::local_seed(1)
  columns <- c(
    replicate(100, exp(rnorm(30, sd = 2)), FALSE),
    replicate(100, rnorm(12), FALSE),
    list(c(0, 10^(-3:3)), rep(0:1, c(28, 2)), 990:1010, c(numeric(20), 1, 5, 30))
  )
  expect_lte(sum(vapply(columns, function(v) any(are_far(v, far_leap$input)), NA)), 1)
})

test_that("a linear model is called better only beyond chance", {
  expect_no_match(printed(cross_validate(gp_fit(stack.loss ~ ., stackloss))), "does better")
  line <- transform(noisy(60), y = y + 9 * b)
  rough <- gp_fit(y ~ ., line, kernel = "matern12", fixed = list(lengthscale = 0.1, noise = 0.1))
  expect_match(printed(cross_validate(rough)), "a linear model does better")
})

test_that("no input is called the most influential", {
  expect_match(printed(gp_fit(stack.loss ~ ., stackloss)), "Length-scales: Air.Flow .* Water.Temp")
})

test_that("print(), glance() and cv_diagnose() report one test", {
  for (seed in 1:12) {
    data <- noisy(40, seed)[c(1:40, 1:10), ]
    data$y <- data$y + (seed > 6) * withr::with_seed(seed, rt(40, 2) / 3)[c(1:40, 1:10)]
    cv <- cross_validate(gp_fit(y ~ ., data), if (seed %% 2 == 0) cut(data$a, 4))
    said <- regmatches(printed(cv), regexpr("(?<=hold\\? No \\()[^)]*", printed(cv), perl = TRUE))
    found <- subset(cv_diagnose(cv), finding != "no_skill")
    expect_identical(paste(said, collapse = ""), toString(found$finding))
    expect_identical(glance(cv)$verdict == "fails", nrow(found) > 0)
    expect_identical(glance(cv)$p_value <= 0.05, nrow(found) > 0)
    expect_identical(min(found$p_value, glance(cv)$p_value), glance(cv)$p_value)
    expect_true(!grepl("stand out? Yes", printed(cv), fixed = TRUE) || nrow(cv_suspects(cv)) > 0)
  }
})

test_that("text names rows as the user sees them", {
  data <- noisy(60)[21:60, ]
  data$y[5] <- data$y[5] + 4
  data$a[2] <- NA
  expect_message(fit <- gp_fit(y ~ ., data), "Dropped row 22")
  cv <- cross_validate(fit)
  expect_match(printed(cv), "furthest is row 25")
  expect_identical(cv_suspects(cv, seed = 1)$.row, 5L)
  expect_match(printed(cv_suspects(cv, seed = 1)), " 25 5 y")
  expect_match(printed(cv_diagnose(cv, seed = 1)), "row 25 is")
  expect_warning(cv_calibrate(cv), "Row 25 drives")
  expect_refused(gp_fit(y ~ ., transform(data, b = replace(b, 3, Inf))), "row 23")
  typo <- transform(mtcars, mpg = replace(mpg, 4, 51))
  expect_match(printed(cross_validate(gp_fit(mpg ~ wt, typo))), "furthest is row Hornet 4 Drive")
})

test_that("the default calibration narrows only on evidence, and a few rows cannot decide it", {
  level <- 1:40
  z <- withr::with_seed(1, sample(qnorm(ppoints(40))))
  factor_of <- function(z, ...) {
    suppressWarnings(cv_calibrate(as_cv_results(level + z, level, 1), ...))$calibration$factor
  }
  expect_identical(factor_of(0.85 * z), 1)
  expect_equal(factor_of(0.85 * z, "rms"), 0.85 * sqrt(mean(z^2)))
  expect_equal(factor_of(2 * z), factor_of(2 * z, "rms"))
  expect_close(factor_of(0.3 * z), 0.3, 0.05)
  expect_lt(factor_of(replace(z, 1:2, 99)), 1.7)
  expect_gt(factor_of(replace(z, 1:2, 99), "rms"), 20)
})

test_that("a failed fold rules out an all-clear", {
  picky <- cv_learner(
    y ~ a,
    noisy(40),
    function(train) {
      stopifnot("3" %in% rownames(train))
      lm(y ~ poly(a, 3), train)
    },
    function(model, test) list(mean = predict(model, test), sd = sigma(model))
  )
  cv <- suppressWarnings(cross_validate(picky))
  expect_match(printed(cv), "hold\\? Unsure. Some folds failed")
  expect_match(printed(cv_diagnose(cv)), "failed_folds No prediction was made for row 3")
})

test_that("advice is given only where it applies", {
  data <- noisy(90, sd = 0)
  data$y <- exp(2 * data$y + withr::with_seed(1, rnorm(90, sd = 0.4)))
  advice <- function(...) {
    paste(cv_diagnose(cross_validate(gp_fit(...), 5, seed = 1), seed = 1)$action)
  }
  expect_match(advice(y ~ ., data), "\"log\"", all = FALSE)
  for (formula in c(I(y - 5) ~ ., I(y - min(y)) ~ ., log(y + 20) ~ .)) {
    expect_no_match(paste(advice(formula, data), collapse = ""), "\"log\"")
  }
  tight <- function(kernel) {
    advice(
      y ~ .,
      noisy(40),
      kernel = kernel,
      noise_var = 1e-4,
      fixed = list(outputscale = 1, lengthscale = 9)
    )
  }
  expect_match(tight("rbf"), "kernel = \"matern32\"", all = FALSE)
  expect_match(tight("matern32"), "kernel = \"matern12\"", all = FALSE)
  expect_no_match(paste(tight("matern12"), collapse = ""), "kernel")
  x <- seq(0, 1, length.out = 50)
  step <- cross_validate(gp_fit(x, sin(3 * x) + (x > 0.5), noise_var = 0, kernel = "matern32"))
  said <- paste(printed(cv_diagnose(step, seed = 1)), printed(cv_suspects(step, seed = 1)))
  expect_match(said, "Add runs around.*Hardest to predict")
  expect_no_match(said, "measur")
})

test_that("among many rows, gross errors are named though a robust model's tails take them in", {
  data <- noisy(2550)
  wrong <- seq(10, 2550, by = 43)
  data$y[wrong] <- data$y[wrong] + 6
  fit <- suppressMessages(gp_fit(y ~ ., data, noise_model = "robust"))
  expect_setequal(cv_suspects(loo_cv(fit), seed = 1)$.row, wrong)
})

test_that("gross errors are named though they hide each other, or the model bends to them", {
  warped <- function(...) gp_fit(..., outcome_transform = "warp")
  for (fitter in list(gp_fit, gp_auto, warped)) {
    for (seed in 1:3) {
      named <- function(data) {
        cv_suspects(cross_validate(fitter(y ~ a + b, data), 5, seed = 1), seed = 1)$.row
      }
      data <- noisy(50, seed)
      expect_length(named(data), 0)
      data$y[c(7, 31)] <- data$y[c(7, 31)] + c(9, 9 * (-1)^seed)
      expect_setequal(named(data), c(7, 31))
      yields <- transform(noisy(30, seed), y = 61 + 31 * (a + b + sin(1:30)^2) / 3)
      yields$y[c(2, 9, 14, 20, 27)] <- 0
      expect_setequal(named(yields), c(2, 9, 14, 20, 27))
    }
  }
})

test_that("a value that stands for missing is named however many rows have it", {
  data <- noisy(50)
  cases <- list(
    list(transform(data, a = replace(a, 1:16, -999)), "`a` (has|=) -999 in rows 1, 2, "),
    list(transform(data, y = replace(y, 1:20, 1e31)), "`y` (has|=) 1e\\+31 in rows 1, 2, "),
    list(transform(data, b = replace(b, 1:30, 9999)), "`b` (has|=) 9999 in rows 1, 2, ")
  )
  for (case in cases) {
    expect_warning(fit <- suppressMessages(gp_fit(y ~ ., case[[1]])), case[[2]])
    expect_match(printed(cross_validate(fit, 5, seed = 1)), case[[2]])
  }
})

test_that("inputs that the response was computed from are named", {
  data <- noisy(40)
  data[c("r1", "r2", "r3")] <- withr::with_seed(2, 5000 + 1000 * (data$y + matrix(rnorm(120), 40)))
  said <- function(response) printed(cross_validate(gp_fit(y ~ ., replace(data, "y", response)), 5))
  expect_match(said(list(round(rowMeans(data[4:6])))), "`r1`, `r2` and `r3` reproduce the response")
  expect_match(said(list(data$r1 / data$r2)), "`r1` and `r2` reproduce")
  expect_no_match(said(data["y"]), "reproduce")
})

test_that("the skill of a model of trials is about each row's share", {
  withr::local_seed(1)
  d <- data.frame(a = runif(40))
  d$passed <- rbinom(40, 100, 0.15 + 0.12 * sin(6 * d$a))
  cv <- cross_validate(
    quiet_fit(cbind(passed, 100 - passed) ~ a, d, family = "binary"),
    5,
    seed = 1
  )
  chance <- tapply(held(cv, ".pred"), held(cv, ".row"), mean)
  rmse <- number(sqrt(mean((d$passed / 100 - chance)^2)))
  expect_match(printed(cv), paste("useful\\? Yes\\..*share of passes, RMSE", rmse))
})

test_that("stations that are held out whole are new sites, though a few are alike", {
  withr::local_seed(1)
  stations <- data.frame(id = 1:30, height = runif(30), forest = runif(30))
  stations[2, -1] <- stations[1, -1]
  d <- merge(stations, data.frame(year = 1:4))
  d$y <- sin(4 * d$height) + d$year / 4 + rnorm(120, sd = 0.2)
  fit <- gp_fit(y ~ height + forest + year, d)
  expect_match(printed(cross_validate(fit, 5, seed = 1)), "At a known site")
  expect_no_match(printed(cross_validate(fit, 5, groups = d$id, seed = 1)), "At a known site")
})
