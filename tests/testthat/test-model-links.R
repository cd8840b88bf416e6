# `low` in every row, and `high` in the first few.
fidelities <- function(n = 60, scarce = 10, seed = 1, sd = 0) {
  withr::local_seed(seed)
  d <- data.frame(a = runif(n), b = runif(n))
  d$low <- sin(6 * d$a) * cos(4 * d$b) + rnorm(n, sd = sd)
  d$high <- 2 * d$low + d$a^2 + rnorm(n, sd = sd / 4)
  d$high[-seq_len(scarce)] <- NA
  d
}

linked_fit <- function(d, ..., fit = gp_fit) {
  quietly(fit(cbind(high, low) ~ a + b, d, linked = TRUE, ...))
}

lengthened <- function(d) {
  long <- rbind(
    cbind(d[1:2], source = "low", y = d$low),
    cbind(d[1:2], source = "high", y = d$high)
  )
  long[!is.na(long$y), ]
}

expect_predicts <- function(p, y, rmse) {
  expect_lt(sqrt(mean((p$.pred_high - y)^2)), rmse)
  expect_gt(mean(y > p$.pred_lower_high & y < p$.pred_upper_high), 0.85)
}

test_that("a scarce output learns from a dense one, whether or not their rows nest", {
  new <- fidelities(200, 200, 2)
  d <- fidelities()
  expect_predicts(predict(linked_fit(d), new), new$high, 0.02)
  expect_predicts(predict(linked_fit(d, fit = gp_auto), new), new$high, 0.02)
  d$low[1:10] <- NA
  expect_predicts(predict(linked_fit(d), new), new$high, 0.05)
  expect_match(printed(linked_fit(d)), "It leans on `low` \\(slope 2")
})

test_that("a link is a trend, and carries its source's variance", {
  d <- fidelities(30, 12, sd = 0.1)
  h <- list(lengthscale = c(0.3, 0.4), outputscale = 1, noise = 0.01, mean = 0.2, kernel = "rbf")
  fit <- linked_fit(d, fixed = list(low = h, high = c(h, list(link = c(1.5, 0)))))
  x <- as.matrix(d[1:2])
  new <- data.frame(a = c(0.2, 1.3), b = c(0.5, 0.9), low = c(0.4, NA))
  low <- dense_predict(x, d$low, as.matrix(new[1:2]), h)
  rest <- dense_predict(x[1:12, ], d$high[1:12] - 1.5 * d$low[1:12], as.matrix(new[1:2]), h)
  carried <- 1.5^2 * (low$variance + 0.01)
  expect_equal(predict(fit, new)$.pred_high, 1.5 * low$mean + rest$mean)
  expect_equal(predict(fit, new)$.sd_high^2, carried + rest$variance + 0.01)
  given <- predict(fit, new, given = "low")
  expect_equal(given$.pred_high, 1.5 * c(0.4, low$mean[2]) + rest$mean)
  expect_equal(given$.sd_high^2, c(0, carried[2]) + rest$variance + 0.01)
  latent <- predict(fit, new, observation_noise = FALSE)
  expect_equal(latent$.sd_high^2, 1.5^2 * low$variance + rest$variance)
})

test_that("a third output allows for the errors that its two sources share", {
  d <- fidelities(30, 30, sd = 0.1)
  d$top <- d$high - 2 * d$low
  h <- list(lengthscale = c(0.3, 0.4), outputscale = 1, noise = 0.01, mean = 0, kernel = "rbf")
  fixed <- list(low = h, high = c(h, list(link = c(2, 0))), top = c(h, list(link = c(-2, 0, 1, 0))))
  fit <- gp_fit(cbind(low, high, top) ~ a + b, d, linked = TRUE, fixed = fixed)
  p <- predict(fit, data.frame(a = c(0.5, 3), b = 0.5))
  # All three have the same own variance, and that of `low` cancels in `top`.
  expect_equal(p$.sd_high^2, 5 * p$.sd_low^2)
  expect_equal(p$.sd_top^2, 2 * p$.sd_low^2)
})

test_that("a known source corrects an earlier one that is missing", {
  d <- fidelities(30, 30, sd = 0.1)
  d$top <- d$low + d$a
  h <- list(lengthscale = c(0.3, 0.4), outputscale = 1, noise = 0.01, mean = 0, kernel = "rbf")
  fixed <- list(low = h, high = c(h, list(link = c(2, 0))), top = c(h, list(link = c(1, 0, 0, 0))))
  fit <- gp_fit(cbind(low, high, top) ~ a + b, d, linked = TRUE, fixed = fixed)
  new <- data.frame(a = c(0.5, 3), b = 0.5, low = NA_real_, high = c(1, -2))
  before <- predict(fit, new)
  after <- predict(fit, new, given = c("low", "high"))
  # With own variances of v, `high` has 5 v, of which `low` brings 4 v.
  expect_equal(after$.pred_top, before$.pred_top + 2 / 5 * (new$high - before$.pred_high))
  expect_equal(after$.sd_top^2, (1 + 1 / 5) * before$.sd_low^2)
  latent <- predict(fit, new, given = c("low", "high"), observation_noise = FALSE)
  expect_equal(latent$.pred_top, after$.pred_top)
})

test_that("three fidelities each gain", {
  three <- function(d) transform(d, mid = 1.5 * low + sin(3 * b), high = 2 * low + sin(3 * b) + a)
  d <- three(fidelities(80))
  d$mid[-(1:25)] <- d$high[-(1:9)] <- NA
  new <- three(fidelities(200, seed = 2))
  fit <- quietly(gp_fit(cbind(high, mid, low) ~ a + b, d, linked = TRUE))
  expect_predicts(predict(fit, new), new$high, 0.02)
})

test_that("a source's noise is not passed on where the rows show that it is its own", {
  noisy_low <- function(d) replace(d, "low", list(d$low + rnorm(nrow(d), sd = 0.3)))
  withr::local_seed(3)
  fit <- linked_fit(noisy_low(transform(fidelities(80, 80), high = high + rnorm(80, sd = 0.05))))
  new <- noisy_low(transform(fidelities(300, 300, 2), high = high + rnorm(300, sd = 0.05)))
  fit <- update(fit, cbind(low, high) ~ .)
  for (given in list(NULL, "low")) {
    p <- predict(fit, new, given = given)
    expect_lt(sqrt(mean((new$high - p$.pred_high)^2)), 0.25)
    expect_equal(sd((new$high - p$.pred_high) / p$.sd_high), 1, tolerance = 0.3)
  }
})

test_that("an unrelated output is left alone", {
  d <- transform(fidelities(40, 20), high = ifelse(is.na(high), NA, exp(a) + b^2))
  fit <- linked_fit(d)
  expect_match(printed(fit), "do not bear out a link with `low`")
  alone <- quietly(gp_fit(high ~ a + b, d))
  expect_equal(predict(fit, d)$.pred_high, predict(alone, d)$.pred, tolerance = 1e-6)
})

test_that("no held-out value reaches a prediction of its row, unless it is given to another", {
  d <- fidelities(30, 14, sd = 0.05)
  folds <- list(1:3, 4:6)
  first <- function(d, ...) {
    table <- as.data.frame(cross_validate(linked_fit(d), folds, ...))
    matrix(table$.pred[table$.row == 2], dimnames = list(c("high", "low")))[, 1]
  }
  changed <- function(name) `[<-`(d, 2, name, d[2, name] + 3)
  expect_identical(first(changed("low")), first(d))
  expect_identical(first(changed("high")), first(d))
  for (given in c("low", "high")) {
    other <- setdiff(c("low", "high"), given)
    moved <- first(changed(given), given = given) - first(d, given = given)
    expect_identical(moved[[given]], 0)
    expect_gt(abs(moved[[other]]), 0.5)
    expect_identical(first(changed(other), given = given), first(d, given = given))
  }
})

test_that("a fold equals a fit to the other rows, on any number of threads", {
  d <- fidelities(30, 14, sd = 0.05)
  rows <- c(1:3, 20:24)
  for (given in list(NULL, "low")) {
    cv <- cross_validate(linked_fit(d), list(rows), given = given)
    p <- predict(linked_fit(d[-rows, ]), d[rows, ], given = given)
    expect_equal(held(cv, ".pred"), c(p$.pred_high[1:3], p$.pred_low))
    expect_equal(held(cv, ".sd"), c(p$.sd_high[1:3], p$.sd_low))
  }
  run <- function(threads) {
    withr::local_options(gpcv.threads = threads)
    as.data.frame(cross_validate(linked_fit(d), 4, seed = 1))
  }
  expect_identical(run(1), run(3))
})

test_that("hyperparameters() can be fixed, and the closed form keeps them", {
  d <- fidelities(30, 14, sd = 0.05)
  fit <- linked_fit(d)
  fixed <- linked_fit(d, fixed = hyperparameters(fit))
  expect_equal(predict(fixed, d)$.pred_high, predict(fit, d)$.pred_high, tolerance = 1e-4)
  expect_equal(held(loo_cv(fixed), ".pred"), held(cross_validate(fixed), ".pred"))
})

test_that("the long form gives what the wide one does", {
  d <- fidelities(30, 12, sd = 0.05)
  long <- lengthened(d)
  wide <- linked_fit(d)
  fit <- gp_fit(y ~ ., long, linked = "source")
  new <- fidelities(4, 4, 2)
  expect_equal(predict(fit, new), predict(wide, new))
  both <- predict(wide, new, given = "low")
  expect_equal(
    predict(fit, lengthened(new), given = "low")$.pred,
    c(both$.pred_low, both$.pred_high)
  )
  expect_equal(predict(gp_fit(y ~ a + b, long, linked = "source"), new), predict(fit, new))
  for (given in list(NULL, "low")) {
    expect_equal(
      cv_metrics(cross_validate(fit, given = given)),
      cv_metrics(cross_validate(wide, given = given))
    )
  }
  expect_equal(cv_metrics(loo_cv(fit)), cv_metrics(loo_cv(wide)))
  expect_equal(held(cross_validate(fit), ".row")[1:12], 31:42)
  expect_equal(unname(fitted(fit) + residuals(fit)), long$y)
  expect_equal(dim(simulate(fit, 3)), c(42, 3))
  expect_equal(
    glance(cv_holdout(fit, lengthened(new)))$rmse_high,
    glance(quietly(cv_holdout(wide, new)))$rmse_high
  )
  expect_equal(coef(update(fit, linked = FALSE)), coef(gp_fit(y ~ ., long)))
  expect_refused(predict(fit, cbind(new, source = "mid")), "\"mid\" in row 1, which is none")
})

test_that("draws of a linked output have its predictive spread, and move with its source", {
  fit <- linked_fit(fidelities(20, 12, sd = 0.05))
  new <- data.frame(a = c(0.5, 0.52), b = 1.2)
  draws <- simulate(fit, 3000, 1, new)
  expect_close(apply(draws$high, 1, sd), predict(fit, new)$.sd_high, 0.06)
  expect_gt(cor(unlist(draws$high[1, ]), unlist(draws$high[2, ])), 0.8)
  expect_gt(cor(unlist(draws$high[1, ]), unlist(draws$low[1, ])), 0.8)
})

test_that("logarithms, and pass or fail, are linked on their own scales", {
  d <- fidelities(50, 12)
  new <- fidelities(50, 50, 2)
  logged <- linked_fit(transform(d, low = exp(low), high = exp(high)), outcome_transform = "log")
  expect_equal(log(predict(logged, new)$.pred_high), new$high, tolerance = 0.05)
  passes <- linked_fit(transform(fidelities(60, 25), high = high > 0.3))
  expect_gt(mean((predict(passes, new)$.pred_high > 0.5) == (new$high > 0.3)), 0.85)
})

test_that("the verdict and cv_improve() offer links and directions where they are due", {
  cv <- cross_validate(quietly(gp_fit(cbind(high, low) ~ a + b, fidelities(40))))
  expect_match(printed(cv), "follows `low`, which more rows have")
  best <- cv_improve(cv)[1, ]
  expect_equal(best$call, "update(cv$model, linked = TRUE)")
  expect_gt(best$gain, 0.8)
  d <- transform(noisy(40), y = sin(9 * (a - b)))
  cv <- cross_validate(gp_fit(y ~ ., d), 5, seed = 1)
  expect_match(printed(cv), "direction that is not an axis")
  expect_gt(with(cv_improve(cv), gain[grepl("rotated", call)]), 0.8)
  expect_no_match(printed(cross_validate(gp_fit(y ~ ., noisy(40)), 5, seed = 1)), "direction")
})

test_that("what cannot be linked is refused, with the reason", {
  d <- fidelities(20)
  fit <- linked_fit(d)
  expect_refused(gp_fit(low ~ a, d, linked = TRUE), "needs several outputs")
  expect_refused(gp_fit(low ~ a + b, d, linked = "a"), "has 20 values")
  expect_refused(gp_fit(low ~ a + b, d, linked = 1), "TRUE, FALSE or the name")
  expect_refused(linked_fit(d, mean = "zero"), "part of the trend")
  expect_refused(linked_fit(d, fixed = list(mean = 0)), "Fix both")
  expect_refused(gp_ensemble(list(fit, fit)), "gp_auto")
  expect_refused(predict(fit, d, given = "mid"), "no output `mid`")
  expect_refused(predict(fit, d[1:2], given = "low"), "no column `low`")
  expect_refused(predict(fit, d, given = c("low", "high")), "Leave one out")
  expect_refused(cross_validate(update(fit, linked = FALSE), given = "low"), "linked = TRUE")
  calibrated <- cv_calibrate(cross_validate(fit, given = "low"))
  expect_refused(predict(fit, d, calibration = calibrated), "other outputs `given`")
})

test_that("levels that share no runs do not pass their noise on", {
  fit <- gp_fit(weight ~ Time + Diet, ChickWeight, linked = "Diet")
  alone <- gp_fit(weight ~ Time, ChickWeight[ChickWeight$Diet == 4, ])
  new <- data.frame(Time = 10, Diet = "4")
  expect_close(predict(fit, new)$.sd, predict(alone, new)$.sd, 0.2)
  cv <- cross_validate(gp_fit(mpg ~ wt, mtcars, linked = "am"))
  expect_gt(min(metric(cv, "sd_z")), 0.75)
})

test_that("a given value serves its own row only, and says when it cannot", {
  fit <- linked_fit(fidelities(30, 14, sd = 0.05))
  new <- data.frame(a = 0.5, b = 0.5, low = c(NA, 3))
  expect_equal(predict(fit, new, given = "low")[1, ], predict(fit, new[1, ]))
  new$low <- c("0.2", ">3")
  expect_message(predict(fit, new, given = "low"), "censored in row 2, so it is not used")
  long <- gp_fit(y ~ ., lengthened(fidelities(30)), linked = "source")
  new <- data.frame(a = 0.5, b = 0.5, source = "high", y = NA, low = 1)
  expect_refused(predict(long, new, given = "low"), "Add a row for it")
  closed <- cross_validate(fit, hyperparameters = "fixed", given = "low")
  expect_match(printed(closed), "cross_validate(fit, given = \"low\")", fixed = TRUE)
  dear <- cv_holdout(fit, transform(fidelities(9, 9, 2), low = NA))
  expect_match(printed(dear), "No held-out row has `low`")
  expect_refused(gp_auto(len ~ dose, ToothGrowth, linked = supp), "in quotes")
})

test_that("decisions use the outputs that are given", {
  d <- fidelities(80, 80, sd = 0.5)
  truth <- d$high
  d$high[-(1:20)] <- NA
  fit <- linked_fit(d)
  goal <- c(high = 1)
  best <- gp_best(fit, d[21:80, ], goal, given = "low")
  expect_identical(
    best$.row,
    which.min(abs(predict(fit, d[21:80, ], given = "low")$.pred_high - 1))
  )
  picks <- gp_suggest(fit, d[21:80, ], 3, c(high = "max"), given = "low")
  expect_equal(picks$.pred_high, predict(fit, picks, given = "low")$.pred_high)
  expect_gt(truth[20 + picks$.row[1]], sort(truth[21:80], TRUE)[4])
  expect_identical(nrow(gp_suggest(fit, d[21:80, ], 2, output = "high", given = "low")), 2L)
  expect_match(printed(gp_best(fit, d[21:80, ], goal)), "`low` would be used only if named")
})

test_that("a candidate of one source is not picked for another", {
  fit <- gp_fit(y ~ a + b, lengthened(fidelities()), linked = "source")
  plan <- expand.grid(a = 1:5 / 5, b = 1:5 / 5, source = c("low", "high"))
  for (goal in list(c(high = "max"), "explore")) {
    picks <- gp_suggest(fit, plan, 3, goal, output = if (is.null(names(goal))) "high")
    expect_identical(as.character(picks$source), rep("high", 3))
  }
  expect_identical(as.character(gp_best(fit, plan, c(high = "max"))$source), "high")
  expect_refused(gp_suggest(fit, plan), "several values of `source`")
  expect_refused(gp_suggest(fit, plan[1:25, ], 1, c(high = "max")), "No candidate has .high")
})

test_that("importance and the linear baseline know what is given", {
  d <- fidelities(60, 60, sd = 0.3)
  d$high <- 2 * d$low + withr::with_seed(3, rnorm(60, sd = 0.1))
  cv <- cross_validate(linked_fit(d), "loo", given = "low")
  expect_lt(max(cv_importance(cv, "high")$importance), 0.01)
  line <- lm(high ~ a + b + low, d)
  rmse <- sqrt(mean((residuals(line) / (1 - hatvalues(line)))^2))
  expect_close(linear_rival(cv, 1)$rmse, rmse, 1e-3)
  blind <- cross_validate(cv$model, "loo")
  expect_gt(max(cv_importance(blind, "high")$importance), 0.2)
  expect_match(printed(cv_compare(cv, blind)), "differ in what is `given`")
})

test_that("folds for a target hold out whole runs, so a given source helps", {
  d <- fidelities(40, 24, sd = 0.5)
  target <- fidelities(20, 20, 2)[1:2]
  long <- gp_fit(y ~ a + b, lengthened(d), linked = "source")
  cv <- cross_validate(long, target = target, given = "low")
  wide <- cross_validate(linked_fit(d), target = target, given = "low")
  rmse <- function(cv) metric(cv, "rmse")[shown_names(cv) == "high"]
  expect_close(rmse(cv), rmse(wide), 0.1)
})

test_that("refusals of links name the real obstacle", {
  expect_refused(gp_fit(y ~ a, runs(), linked = "source"), "no column `source`")
  trials <- transform(doses, lab = c("u", "v"))
  for (linked in list(TRUE, "lab")) {
    expect_refused(
      quiet_fit(cbind(dead, alive) ~ dose, trials, family = "binary", linked = linked),
      "each trial a row"
    )
  }
})

test_that("a logged response in the long form is not offered a second logarithm", {
  d <- transform(lengthened(fidelities(30, 15, sd = 0.1)), y = exp(y + 9))
  cv <- cross_validate(gp_fit(log(y) ~ a + b, d, linked = "source"), 3, seed = 1)
  expect_false("log" %in% names(facts_of(cv, 1)$remedies))
})

test_that("a given output takes no goal or limit", {
  d <- fidelities()
  fit <- linked_fit(d)
  for (pick in list(gp_best, gp_suggest)) {
    expect_refused(pick(fit, d, goal = c(low = "min"), given = "low"), "`low` is `given`")
    limited <- function() {
      pick(fit, d, goal = c(high = "min"), limits = list(low = 0:1), given = "low")
    }
    expect_refused(limited(), "remove the other rows")
  }
})

test_that("a target, importance and the report say how they treat a given output", {
  d <- fidelities(40, 25, sd = 0.05)
  fit <- linked_fit(d)
  cv <- cross_validate(fit, target = fidelities(30, seed = 2), given = "low")
  expect_match(printed(cv), "not its values of `low`")
  expect_match(printed(cv_importance(cv, "high")), "adds to the given `low`")
  best <- best_rows(knowing(fit, "low"), d, c(high = "max"), NULL, environment())
  expect_named(best_columns(best, fit$data, "low")[2:4], c("low", "a", "b"))
})
