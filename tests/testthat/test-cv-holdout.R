new12 <- data.frame(x = c(0.05, 0.33, 0.36, 0.8, 1.1, 1.2), y = c(0.5, 0.7, 1, -1.2, 0.1, 1.4))

test_that("new rows get predict()'s predictions, on every kind of model", {
  data <- runs(50)
  data$v <- data$a / 100
  old <- data[1:35, ]
  new <- data[36:50, ]
  models <- list(
    gp_fit(y ~ a + b + g, old),
    gp_fit(scale(y) ~ a + b, old, noise_var = v),
    gp_fit(y ~ a + b, old, outcome_transform = "warp", noise_model = c("varying", "robust")),
    gp_auto(y ~ a + b, old),
    gp_ensemble(list(gp_fit(y ~ a, old), gp_fit(y ~ log(b) + g, old))),
    quick_saas(y ~ a + b, old)
  )
  for (model in models) {
    cv <- cv_holdout(model, new)
    expect_equal(as.list(as.data.frame(cv)[c(".pred", ".sd")]), as.list(predict(model, new)[1:2]))
    expect_identical(held(cv, ".row"), 1:15)
    expect_match(printed(cv), "New rows: 15 rows.*fitted to 35 other rows.*Mahalanobis")
    expect_s3_class(cv_diagnose(cv, 19, 1), "gpcv_diagnosis")
    expect_true(all(cv_suspects(cv, 19, 1)$.row <= 15))
  }
  scaled <- held(cv_holdout(models[[2]], new), ".observed")
  expect_equal(scaled, (new$y - mean(old$y)) / sd(old$y))
})

test_that("the Mahalanobis distance and the pivoted errors are the textbook's", {
  h <- c(known, kernel = "rbf")
  dense <- dense_predict(matrix(x12), y12, matrix(new12$x), h)
  covariance <- dense_kernel(matrix(new12$x), matrix(new12$x), h) +
    diag(0.04, 6) -
    dense_kernel(matrix(new12$x), matrix(x12), h) %*% dense$weights
  error <- new12$y - dense$mean
  cv <- cv_holdout(known_fit(), new12)
  table <- as.data.frame(cv)
  expect_equal(sum(table$.pivoted_error^2), drop(error %*% solve(covariance, error)))
  turn <- order(table$.pivot)
  expect_identical(turn[1], which.max(diag(covariance)))
  expect_equal(
    table$.pivoted_error[turn],
    forwardsolve(t(chol(covariance[turn, turn])), error[turn])
  )
  expect_equal(cv_covariance(cv), covariance)
  given <- as_cv_results(new12$y, dense$mean, covariance = covariance)
  expect_equal(held(given, ".pivoted_error"), table$.pivoted_error)
  expect_true("Pivoted Cholesky errors" %in% plot_residuals(cv)$data$input)
})

test_that("a test design seldom accuses a right model, and catches narrow bars", {
  withr::local_seed(1)
  outcomes <- replicate(60, {
    p <- gp_draw(45)
    new <- data.frame(x1 = p$x[-(1:15), 1], x2 = p$x[-(1:15), 2], y = p$y[-(1:15)])
    judge <- function(h) findings(cv_holdout(gp_fit(p$x[1:15, ], p$y[1:15], fixed = h), new))
    half <- modifyList(truth, list(outputscale = 1 / 4, noise = 0.005))
    c(length(setdiff(judge(truth), "no_skill")) > 0, "over_confident" %in% judge(half))
  })
  expect_lte(mean(outcomes[1, ]), 0.1)
  expect_gte(mean(outcomes[2, ]), 0.9)
})

test_that("the model's own rows never test it", {
  data <- noisy(40)
  fit <- gp_fit(y ~ ., data[1:30, ])
  expect_message(cv <- cv_holdout(fit, data), "Left out rows 1, 2")
  expect_identical(held(cv, ".row"), 31:40)
  expect_equal(held(cv, ".z"), held(cv_holdout(fit, data[31:40, ]), ".z"))
  expect_refused(cv_holdout(fit, data[1:9, ]), "model's own")
})

test_that("new rows may have gaps and groups, and wrong ones are named", {
  data <- runs(40)
  fit <- gp_fit(cbind(y, w) ~ a + b, data[1:25, ], outcome_transform = "log")
  new <- data[26:40, ]
  new$a[2] <- new$w[4] <- NA
  expect_message(cv <- cv_holdout(fit, new, groups = g), "Dropped row 27")
  expect_identical(held(cv, ".row"), c(c(1L, 3:15), c(1L, 3L, 5:15)))
  errors <- with(as.data.frame(cv), (.observed - .pred)[.output == "y"])
  sums <- tapply(abs(errors) - mean(abs(errors)), new$g[-2], sum)
  expect_equal(cv_metrics(cv)$std_error[2], sqrt(sum(sums^2) * 3 / 2) / 14)
  expect_refused(cv_holdout(fit, transform(data[26:40, ], y = -y)), "`y`.*row 26.*rules out")
  expect_refused(cv_holdout(fit, new[c("a", "b")]), "no column `y`")
  expect_refused(cv_holdout(fit, data[0, ]), "no rows")
  expect_refused(cv_improve(cv), "no longer be tested")
})

test_that("a calibration from new rows applies to the model", {
  data <- noisy(80)
  fit <- gp_fit(y ~ ., data[1:30, ], noise_var = 0.01)
  calibrated <- cv_calibrate(cv_holdout(fit, data[31:80, ]))
  ratio <- predict(fit, data[1, ], calibration = calibrated)$.sd / predict(fit, data[1, ])$.sd
  expect_equal(ratio, calibrated$calibration$factor)
})

test_that("other packages' fitted models are judged as they are", {
  skip_if_not_installed("DiceKriging")
  skip_if_not_installed("hetGP")
  km <- DiceKriging::km(~1, data.frame(x = x12), y12, "gauss", 0, 0.25, 1, 0.04)
  own <- as.data.frame(cv_holdout(known_fit(), new12))
  expect_equal(as.data.frame(cv_holdout(km, new12)), own)
  values <- list(theta = 2 * 0.25^2, g = 0.04, beta0 = 0)
  het <- hetGP::mleHomGP(matrix(x12), y12, known = values)
  table <- as.data.frame(cv_holdout(het, new12))
  expect_close(table$.pivoted_error * sqrt(het$nu_hat), own$.pivoted_error, 1e-4)
  line <- cv_learner(y ~ x, data.frame(x = x12, y = y12), function(d) lm(y ~ x, d), function(m, d) {
    stopifnot(is.na(d$y))
    list(mean = predict(m, d), sd = 1)
  })
  expect_equal(
    held(cv_holdout(line, new12), ".pred"),
    drop(cbind(1, new12$x) %*% coef(lm(y12 ~ x12)))
  )
})

test_that("new rows that tie with the model's are scored, and its own rows are not", {
  withr::local_seed(1)
  zero_heavy <- function() {
    data.frame(x = rep(1:8, 10), y = rbinom(80, 1, 0.3) * rgamma(80, 4, 0.5))
  }
  data <- zero_heavy()
  fit <- gp_fit(y ~ x, data)
  new <- zero_heavy()
  expect_silent(cv <- cv_holdout(fit, new))
  expect_equal(metric(cv, "rmse"), sqrt(mean((new$y - predict(fit, new)$.pred)^2)))
  expect_refused(cv_holdout(fit, data), "Every row")
  part <- sample(80, 50)
  expect_message(cv <- cv_holdout(gp_fit(y ~ x, data[part, ]), data), "Left out")
  expect_setequal(held(cv, ".row"), setdiff(1:80, part))
})

test_that("new inputs and responses are converted to the model's units", {
  skip_if_not_installed("units")
  timed <- function(data, length, time) {
    data$a <- units::set_units(units::set_units(data$a, "m"), length, mode = "standard")
    data$y <- `units<-`(as.difftime(data$y + 3, units = "mins"), time)
    data
  }
  data <- timed(noisy(30), "m", "mins")
  fits <- list(
    gp_fit(y ~ a + b, data),
    gp_fit(log(as.double(y)) ~ sqrt(as.double(a)) + b, data),
    gp_fit(data[1:2], data["y"])
  )
  for (fit in fits) {
    expect_equal(
      as.data.frame(cv_holdout(fit, timed(noisy(9, 2), "km", "hours"))),
      as.data.frame(cv_holdout(fit, timed(noisy(9, 2), "m", "mins")))
    )
  }
  expect_refused(predict(fit, transform(data, a = units::set_units(b, "kg"))), "units of `a`")
  hours <- as.difftime((as.double(data$y) + 0.1) / 60, units = "hours")
  given <- as_cv_results(data$y, hours, as.difftime(6, units = "secs"))
  expect_equal(held(given, ".z"), rep(-1, 30))
})

test_that("augment() gives the new rows' own columns", {
  new <- runs(9, 2)
  cv <- cv_holdout(gp_fit(log(y) ~ a + g, runs()), new)
  expect_equal(augment(cv)[c("a", "g", "y")], new[c("a", "g", "y")])
  expect_equal(augment(cv, data = new)[names(new)], new)
  expect_refused(augment(cv, data = runs()), "that cv_holdout.. was given")
  by_columns <- cv_holdout(gp_fit(runs()[c("a", "b")], runs()$y), new)
  expect_equal(augment(by_columns, data = new)[names(new)], new)
})

test_that("known noise, bounds and periods are converted too", {
  skip_if_not_installed("units")
  as_in <- function(values, given, wanted = given) {
    units::set_units(units::as_units(values, given), wanted, mode = "standard")
  }
  data <- transform(noisy(30), y = y + 3, v = 0.09)
  fit_with <- function(data, bounds, period) {
    kernel <- ~ periodic(a, period = period) + rbf(b)
    gp_fit(y ~ a + b, data, noise_var = "v", bounds = bounds, kernel = kernel)
  }
  expected <- predict(fit_with(data, c(0, 6), 1.5), data)
  data[c("a", "y")] <- list(as_in(data$a, "h"), as_in(data$y, "kg"))
  data$v <- as_in(data$v, "kg2", "g2")
  for (period in list(as_in(90, "min"), as.difftime(90, units = "mins"))) {
    fit <- fit_with(data, as_in(c(0, 6000), "g"), period)
    expect_equal(predict(fit, data), expected, tolerance = 1e-6)
    new <- replace(data, "v", list(as_in(rep(0.09, 30), "kg2")))
    expect_equal(predict(fit, new), expected, tolerance = 1e-6)
  }
})

test_that("errors that are only jointly too large leave an estimated model unsure", {
  fit <- gp_fit(y ~ ., noisy(30))
  cv <- cv_holdout(fit, noisy(60, 5))
  freedom <- 30 - cv$series[[1]]$facts$parameters
  expect_equal(mahalanobis_range(cv, 1)$usual, 60 * qf(c(0.025, 0.975), 60, freedom))
  diagnosis <- replace(diagnose(cv)[[1]], "power", 1)
  diagnosis$symptoms$rms <- 1
  expect_null(first_doubt(cv, 1, diagnosis))
  cv$series[[1]]$joint$errors <- rep(2, 60)
  expect_match(first_doubt(cv, 1, diagnosis), "not jointly")
})

use_result <- function(cv) {
  readers <- list(cv_metrics, cv_diagnose, cv_suspects, cv_ranking, cv_importance, as.data.frame)
  readers <- c(readers, calibration_curve, augment, fitted, residuals, summary)
  for (reader in readers) {
    expect_no_error(printed(reader(cv)))
  }
  for (plot in list(autoplot, plot_parity, plot_qq, plot_residuals, plot_outputs, plot_distance)) {
    expect_no_error(ggplot2::ggplot_build(plot(cv)))
  }
  expect_no_error(cv_report(cv, withr::local_tempfile()))
}

test_that("an output that no held-out row has is left untested", {
  data <- runs(50)
  for (linked in c(FALSE, TRUE)) {
    fit <- gp_fit(cbind(y, w) ~ a + b, data[1:30, ], linked = linked)
    whole <- cv_metrics(cv_holdout(fit, data[31:50, ]))
    cv <- expect_silent(cv_holdout(fit, transform(data[31:50, ], y = NA)))
    expect_equal(cv_metrics(cv)$estimate, whole$estimate[whole$output == "w"])
    expect_match(printed(cv), "No held-out row has `y`")
    expect_identical(glance(cv)$verdict_y, NA_character_)
    expect_refused(plot_qq(cv, outputs = "y"), "No held-out row has `y`")
    expect_refused(cv_calibrate(cv), "every output")
    use_result(cv)
  }
  expect_refused(cv_holdout(fit, transform(data[31:50, ], y = NA, w = NA)), "No complete row")
})

test_that("folds may hold out the rows of one source alone", {
  data <- transform(runs(50), source = rep(c("cheap", "dear"), c(35, 15)))
  fit <- gp_fit(y ~ a + b, data, linked = "source")
  cv <- cross_validate(fit, as.list(36:50))
  expect_equal(held(cv, ".pred")[1], predict(update(fit, data = data[-36, ]), data[36, ])$.pred)
  expect_identical(unique(cv_improve(cv)$output), "dear")
  expect_identical(unique(cv_compare(a = cv, b = cv)$output), "dear")
  use_result(cv)
  use_result(cross_validate(fit, as.list(36:50), hyperparameters = "fixed"))
})

test_that("a batch in which every value is below its limit has a report", {
  data <- kinds(60)
  fit <- quiet_fit(cbind(value, cell) ~ a + b, data[1:50, ])
  use_result(cv_holdout(fit, transform(data[51:60, ], cell = "<-0.75")))
})

test_that("bars that look narrow are said to, even where the test is weak", {
  fit <- gp_auto(y ~ ., noisy(20))
  new <- noisy(100, 2)
  p <- predict(fit, new)
  new$y <- p$.pred + 1.5 * p$.sd * withr::with_seed(1, rnorm(100))
  expect_match(printed(cv_holdout(fit, new)), "look 1.. times too narrow.*the test is weak")
})

test_that("an output that the new rows lack is not tested", {
  new <- runs(30, 2)
  for (fit in list(
    gp_fit(cbind(y, log(w)) ~ a + b, runs()),
    gp_fit(runs()[1:2], runs()[c("y", "w")])
  )) {
    cv <- cv_holdout(fit, new[c("a", "b", "y")])
    expect_identical(cv_metrics(cv), cv_metrics(cv_holdout(fit, transform(new, w = NA_real_))))
    expect_match(printed(cv), "No held-out row has `.*w")
    expect_no_match(printed(cv), "For `")
    expect_refused(cv_holdout(fit, new[c("a", "b")]), "no column `y`")
  }
})

test_that("no joint distance is taken from the rows that a limit has let through", {
  d <- transform(noisy(120), y = pmax(y, 0))
  fit <- gp_fit(y ~ a + b, d[1:60, ], bounds = c(0, Inf))
  new <- d[61:120, ]
  expect_false(grepl("Mahalanobis", printed(cv_holdout(fit, new))))
  expect_match(printed(cv_holdout(fit, new[new$y > 0, ])), "Mahalanobis")
  new$y <- ifelse(new$y < 0.3, "<0.3", new$y)
  expect_false(grepl("Mahalanobis", printed(cv_holdout(gp_fit(y ~ a + b, noisy(60, 2)), new))))
})

test_that("a matrix of outputs is tested without the output beside it, and the reverse", {
  with_matrix <- function(d) `$<-`(transform(d, z = a - y), "m", as.matrix(d[c("y", "w")]))
  fit <- gp_fit(cbind(z, m) ~ a + b, with_matrix(runs()))
  new <- with_matrix(runs(30, 2))
  whole <- cv_metrics(cv_holdout(fit, new))
  for (kept in c("m", "z")) {
    some <- cv_metrics(cv_holdout(fit, new[c("a", "b", kept)]))
    expect_equal(some$estimate, whole$estimate[startsWith(whole$output, kept)])
  }
})
