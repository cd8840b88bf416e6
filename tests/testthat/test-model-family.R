test_that("logicals, two classes, and 0 and 1 are one and the same pass or fail", {
  d <- kinds(40)
  new <- kinds(5, 2)
  expect_message(fit <- gp_fit(pass ~ a, d), "chance of `pass` being TRUE")
  spellings <- list(
    d$pass + 0,
    ifelse(d$pass, "Yes", "no "),
    factor(d$pass, c(FALSE, TRUE, NA), c("z", "a"))[, drop = TRUE]
  )
  for (y in spellings) {
    expect_equal(predict(quiet_fit(y ~ a, cbind(d, y)), new), predict(fit, new))
  }
  flipped <- predict(quiet_fit(I(!pass) ~ a, d), new)
  expect_equal(flipped$.pred, 1 - predict(fit, new)$.pred, tolerance = 1e-5)
  expect_gt(hyperparameters(gp_fit(pass ~ a, d, family = "gaussian"))$noise, 0)
})

test_that("options that only a measurement has keep 0 and 1 a measurement", {
  d <- kinds(30)
  expect_null(gp_fit(pass ~ a, d, noise_var = 0.1)$data$family)
  expect_null(quiet_fit(pass ~ a, d, noise_model = "robust")$data$family)
  expect_refused(gp_fit(pass ~ a, d, family = "binary", noise_var = 0.1), "no known noise")
  expect_refused(gp_fit(pass ~ a, d, family = "binary", objective = "loo"), "`objective`")
  expect_refused(gp_fit(count ~ a, d, family = "count", outcome_transform = "log"), "learned")
})

test_that("only gp_auto() reads counts and a bound at 0, and says so", {
  d <- kinds(50)
  d$amount <- pmax(d$value, 0)
  expect_null(quiet_fit(count ~ a, d)$data$family)
  expect_message(counts <- gp_auto(count ~ a, d), "is read as counts")
  expect_match(printed(counts), "is read as counts")
  expect_message(amounts <- gp_auto(amount ~ a, d), "has a bound there")
  expect_identical(min(predict(amounts)$.pred_lower), 0)
  for (formula in c(count ~ a, amount ~ a)) {
    expect_null(quiet_auto(formula, d, family = "gaussian")$data$family)
  }
  expect_null(gp_auto(amount ~ a, d, bounds = c(-Inf, Inf))$data$family)
  for (formula in c(I(count + 100) ~ a, I(5 * count) ~ a, I(count - 1) ~ a)) {
    expect_false("count" %in% quiet_auto(formula, d)$data$family)
  }
})

test_that("a probit fit agrees with rejection sampling", {
  withr::local_seed(1)
  d <- data.frame(a = c(0, 0.2, 0.35, 0.6, 0.8, 1), y = c(1, 1, 0, 1, 0, 0))
  values <- list(lengthscale = 0.4, outputscale = 2, mean = 0.3, kernel = "rbf")
  x <- matrix(c(d$a, 0.1, 0.5, 0.9))
  f <- matrix(rnorm(9 * 1e6), ncol = 9) %*% chol(dense_kernel(x, x, values) + diag(1e-9, 9)) + 0.3
  weight <- exp(rowSums(pnorm(t(t(f[, 1:6]) * (2 * d$y - 1)), log.p = TRUE)))
  fit <- quiet_fit(y ~ a, d, fixed = values)
  expect_lt(abs(c(logLik(fit)) - log(mean(weight))), 0.01)
  predicted <- predict(fit, data.frame(a = x[7:9]), level = 0.8)
  chances <- pnorm(f[, 7:9])
  expect_lt(max(abs(predicted$.pred - colSums(chances * weight) / sum(weight))), 0.005)
  below <- colSums(t(t(chances) < predicted$.pred_lower) * weight) / sum(weight)
  expect_lt(max(abs(below - 0.1)), 0.015)
})

test_that("gradients match finite differences for each kind, under every solver", {
  withr::local_seed(1)
  d <- kinds(30)
  repeated <- transform(kinds(120), a = round(a * 9) / 9, b = round(b))
  for (formula in c(pass ~ a + b, count ~ a + b, cell ~ a + b)) {
    family <- if (formula[[2]] == "count") "count" else "auto"
    fit <- quiet_fit(formula, d, family = family, mean = "linear")
    expect_gradient(fit)
    expect_gradient(suppressMessages(update(fit, approximation = "vecchia")))
    expect_gradient(suppressMessages(update(fit, data = repeated)))
  }
  expect_gradient(gp_fit(exp(5 * value) ~ a + b, d, outcome_transform = "warp"))
})

test_that("a count's moments, quantiles and scores are those of its probabilities", {
  for (times in c(1, 40)) {
    d <- transform(kinds(40), count = count * times + (times > 1) * seq_len(40))
    fit <- quiet_auto(count ~ a, d, family = "count")
    cv <- cross_validate(fit, 2, seed = 1)
    p <- pointwise(cv, 1, 1:6)
    k <- 0:(400 * times)
    for (i in 1:6) {
      mass <- exp(ask(predictive_rows(p$predictive, rep(i, length(k))), "log_density", k))
      one <- predictive_rows(p$predictive, i)
      expect_close(sum(mass), 1)
      expect_close(ask(one, "mean"), sum(k * mass), 1e-3)
      expect_close(ask(one, "variance"), sum(k^2 * mass) - sum(k * mass)^2, 2e-3)
      expect_equal(ask(one, "quantile", 1), k[cumsum(mass) >= pnorm(1)][1])
      crps <- sum((cumsum(mass) - (k >= p$observed[i]))^2)
      expect_close(ask(one, "crps", p$observed[i]), crps, 2e-3)
    }
  }
})

test_that("draws are whole and agree with predict(), with the noise and without", {
  d <- kinds(50)
  new <- data.frame(a = c(0.1, 0.3, 0.9), b = 0.5)
  for (fit in list(quiet_auto(pass ~ a + b, d), quiet_auto(count ~ a + b, d))) {
    noisy <- predict(fit, new)
    latent <- predict(fit, new, observation_noise = FALSE, level = 0.8)
    expect_equal(latent$.pred, noisy$.pred, tolerance = 1e-6)
    draws <- as.matrix(simulate(fit, 20000, 1, new))
    expect_identical(draws, round(draws))
    expect_lt(max(abs(rowMeans(draws) - noisy$.pred) / noisy$.sd), 0.03)
    means <- as.matrix(simulate(fit, 20000, 1, new, observation_noise = FALSE))
    expect_close(apply(means, 1, sd), latent$.sd, 0.1)
    expect_lt(max(abs(rowMeans(means < latent$.pred_lower) - 0.1)), 0.015)
    expect_lt(max(abs(rowMeans(means > latent$.pred_upper) - 0.1)), 0.015)
  }
})

test_that("no chance is certain, even where the classes separate", {
  d <- data.frame(a = 1:40, y = 1:40 > 20)
  for (fit in list(quiet_fit(y ~ a, d, mean = "linear"), quiet_auto(y ~ a, d))) {
    predicted <- predict(fit, data.frame(a = c(-1e4, 1, 40, 1e4)))
    chances <- unlist(predicted[c(".pred", ".pred_lower", ".pred_upper")])
    expect_true(all(chances > 0 & chances < 1))
    expect_lt(max(abs(predicted$.pred[2:3] - 0:1)), 0.05)
  }
})

test_that("totals of counts and of zero-heavy responses are kept", {
  for (seed in 1:3) {
    d <- transform(kinds(100, seed), amount = pmax(value - 0.5, 0)^2)
    for (name in c("count", "amount")) {
      fit <- quiet_auto(reformulate(c("a", "b"), name), d)
      expect_close(sum(fitted(fit)), sum(d[[name]]), 0.07)
    }
  }
})

test_that("counts of trials are those trials, and a row stays a row", {
  fit <- gp_fit(cbind(dead, alive) ~ dose, doses, family = "binary")
  each <- data.frame(dose = rep(doses$dose, each = 20), y = c(outer(1:20, doses$dead, "<=")))
  unshared <- update(fit, fixed = list(noise = 0))
  expect_equal(predict(unshared), predict(quiet_fit(y ~ dose, each), doses))
  expect_equal(residuals(fit), doses$dead / 20 - fitted(fit), ignore_attr = TRUE)
  expect_identical(c(nobs(fit), nrow(augment(fit)), nrow(simulate(fit))), rep(8L, 3))
  for (folds in list(NULL, "loo", as.list(1:8), 1:8)) {
    table <- as.data.frame(cross_validate(fit, folds))
    expect_identical(table$.fold, table$.row)
    expect_equal(table$.pred[41], predict(update(fit, data = doses[-3, ]), doses[3, ])$.pred)
  }
  new <- data.frame(dose = c(2.5, 9), dead = c(3, 0), alive = c(4, 0))
  expect_identical(held(cv_holdout(fit, new), ".observed"), rep(c(1, 0), 3:4))
})

test_that("each output has its own kind, and equals its model alone", {
  d <- kinds(40)
  family <- c(count = "count")
  all <- quiet_fit(cbind(pass, count, cell) ~ a, d, family = family, noise_model = "robust")
  expect_equal(predict(all)$.pred_pass, predict(quiet_fit(pass ~ a, d))$.pred)
  alone <- gp_fit(count ~ a, d, family = "count", noise_model = "robust")
  expect_equal(predict(all)$.pred_count, predict(alone)$.pred)
  again <- quiet_fit(cbind(pass, count, cell) ~ a, d, family = family, fixed = hyperparameters(all))
  expect_equal(predict(again, point = "median")$.pred_pass, round(predict(all)$.pred_pass))
  expect_refused(gp_fit(cbind(pass, count) ~ a, d, family = rep("auto", 3)), "3 elements for 2")
})

test_that("a fold keeps the reading, and the closed form is that of deleting it", {
  d <- kinds(40)
  for (family in c("binary", "count")) {
    d$y <- if (family == "binary") d$pass else d$count
    fit <- gp_fit(y ~ a, d, family = family)
    folds <- split(1:40, 1:4)
    rest <- d[-folds[[1]], ]
    refit <- predict(gp_fit(y ~ a, rest, family = family), d[folds[[1]], ])$.pred
    expect_equal(held(cross_validate(fit, folds), ".pred")[folds[[1]]], refit)
    given <- gp_fit(y ~ a, d, family = family, fixed = hyperparameters(fit))
    deleted <- predict(update(given, data = rest), d[folds[[1]], ])$.pred
    closed <- held(cross_validate(given, folds, hyperparameters = "fixed"), ".pred")
    expect_equal(closed[folds[[1]]], deleted, tolerance = 1e-5)
  }
})

test_that("degenerate outcomes and counts get a result or a clear error", {
  d <- kinds(50)
  expect_refused(gp_fit(I(a > 2) ~ b, d), "only one class")
  expect_refused(gp_fit(count ~ a, d, family = "binary"), "neither 0 nor 1")
  expect_refused(gp_fit(I(count - 1) ~ a, d, family = "count"), "-1 in row .* not a count")
  expect_refused(gp_fit(I(count / 2) ~ a, d, family = "count"), "[.]5 in row .* not a count")
  d$y <- seq_len(50) == 7
  chances <- held(cross_validate(quiet_auto(y ~ a + b, d), 5, seed = 1), ".pred")
  expect_true(all(chances > 1e-3 & chances < 0.5))
  expect_lt(mean(chances), 0.05)
  d$g <- factor(d$count == 0 & d$a > 0.7)
  expect_refused(gp_fit(count ~ a + g, d, family = "count", mean = "linear"), "term of the trend")
  top <- data.frame(a = rep(1:4, each = 5), y = rep(c(0, 1), c(15, 5)))
  expect_identical(original_rows(quiet_fit(y ~ a, top)$data, 1), 1:20)
})

test_that("new rows that a reading rules out are refused, unless it was a guess", {
  d <- kinds(40)
  new <- transform(kinds(10, 2), count = replace(count, 3, 2.4))
  expect_refused(cv_holdout(gp_fit(count ~ a, d, family = "count"), new), "2.4 in row 3")
  expect_warning(cv_holdout(quiet_auto(count ~ a, d), new), "rules out its value in row 3")
})

test_that("awkward tables with each kind of response get a result, or gpcv's own refusal", {
  worked <- vapply(1:60, fuzz_kind_case, NA)
  expect_gt(mean(worked), 0.25)
})

batches <- function(sd, seed) {
  withr::local_seed(seed)
  x <- runif(40)
  data.frame(x, k = rbinom(40, 50, pnorm(2 * x - 1 + rnorm(40, sd = sd))))
}

test_that("variation between batches of trials is noise, and not signal", {
  for (seed in 1:3) {
    d <- batches(0.4, seed)
    fit <- gp_fit(cbind(k, 50 - k) ~ x, d, family = "binary")
    expect_lt(root_mean_square(fitted(fit) - pnorm((2 * d$x - 1) / sqrt(1 + 0.4^2))), 0.07)
    expect_close(sqrt(hyperparameters(fit)$noise), 0.4, 0.35)
  }
  expect_gradient(fit)
  expect_gradient(update(fit, approximation = "vecchia"))
  again <- update(fit, fixed = hyperparameters(fit))
  expect_equal(fitted(again), fitted(fit), tolerance = 0.01)
  expect_output(print(fit), "share a\\s+noise")
})

test_that("the chances of batches agree with quadrature", {
  d <- data.frame(x = c(0, 1), k = c(2, 9), m = c(10, 12))
  held <- list(lengthscale = 1e6, outputscale = 0.8, noise = 0.3, mean = 0)
  fit <- gp_fit(cbind(k, m - k) ~ x, d, family = "binary", kernel = "rbf", fixed = held)
  grid <- qnorm(ppoints(400))
  f <- sqrt(0.8) * grid
  chances <- pnorm(outer(f, sqrt(0.3) * grid, "+"))
  weight <- rowMeans(dbinom(2, 10, chances)) * rowMeans(dbinom(9, 12, chances))
  expect_equal(fitted(fit)[[1]], weighted.mean(rowMeans(chances), weight), tolerance = 2e-3)
})

test_that("a row of trials is a suspect by its total", {
  d <- batches(0, 1)
  suspects <- function(d) {
    cv_suspects(cross_validate(gp_fit(cbind(k, 50 - k) ~ x, d, family = "binary")))
  }
  expect_identical(nrow(suspects(d)), 0L)
  worst <- which.max(d$x)
  d$k[worst] <- 15
  expect_equal(unlist(suspects(d)[c(".row", ".observed")]), c(worst, 0.3), ignore_attr = TRUE)
  fit <- gp_fit(cbind(k, 50 - k) ~ x, d, family = "binary")
  expect_output(print(cross_validate(fit)), paste("check row", worst))
  shared <- 0.3 * qnorm(ppoints(2e4))
  one <- replace(
    chance_predictive(0.5),
    c("location", "scale"),
    list(matrix(1), matrix(sqrt(1.09)))
  )
  exact <- qnorm(mean(pbinom(20, 50, pnorm(1 + shared))))
  expect_equal(least_total_z(one, 20, 50), exact, tolerance = 0.02)
})

test_that("a learning curve and a holdout count rows of trials as rows", {
  fit <- gp_fit(cbind(k, 50 - k) ~ x, batches(0, 1), family = "binary")
  curve <- learning_curve(fit, sizes = c(10, 40), folds = "loo")
  brier <- curve$estimate[curve$metric == "brier"]
  expect_equal(brier[1], glance(cross_validate(update(fit, data = batches(0, 1)[1:10, ])))$brier)
  expect_output(print(cv_holdout(fit, batches(0, 2))), "40 other rows")
})

test_that("two columns of 0 and 1 are not taken for trials, and rows without any are reported", {
  expect_refused(gp_fit(cbind(am, vs) ~ wt, mtcars, family = "binary"), "two outputs, or trials")
  expect_equal(
    fitted(gp_fit(cbind(am, 1 - am) ~ wt, mtcars, family = "binary")),
    fitted(quiet_fit(am ~ wt, mtcars))
  )
  empty <- rbind(doses, c(9, 0, 0))
  expect_message(gp_fit(cbind(dead, alive) ~ dose, empty, family = "binary"), "Left out row 9")
})

test_that("an output that leaves the formula takes its family and bounds along", {
  d <- kinds(30)
  both <- gp_fit(
    cbind(value, count) ~ a,
    d,
    family = c(count = "count"),
    bounds = list(count = c(0, 99))
  )
  expect_equal(predict(update(both, value ~ .)), predict(gp_fit(value ~ a, d)))
})

test_that("where nothing can pass a bound, the best expected measurements are suggested", {
  withr::local_seed(1)
  d <- data.frame(x = runif(60))
  d$y <- pmax(0, 4 * d$x - 2 + rnorm(60, 0, 0.5))
  fit <- quiet_auto(y ~ x, d)
  plan <- data.frame(x = seq(1, 0, -0.1))
  expect_identical(gp_suggest(fit, plan, 3, "min")$.row, order(predict(fit, plan)$.pred)[1:3])
})

test_that("a far input is named among rows of trials", {
  withr::local_seed(1)
  d <- data.frame(dose = runif(20))
  d$passed <- rbinom(20, 8, pnorm(2 * d$dose - 1))
  d$dose[4] <- -999
  cv <- cross_validate(quietly(gp_fit(cbind(passed, 8 - passed) ~ dose, d, family = "binary")), 5)
  expect_match(printed(cv), "check row 4,.*-999 in row 4 is far")
  expect_equal(cv_suspects(cv)$.row[1], 4)
})
