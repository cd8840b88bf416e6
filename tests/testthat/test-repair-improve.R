decades <- function() {
  withr::local_seed(1)
  d <- data.frame(conc = 10^runif(50, -6, 0), t = runif(50))
  transform(d, y = sin(log10(d$conc)) + d$t + rnorm(50, 0, 0.05))
}

test_that("each call makes the model whose gain on the same folds is given", {
  result <- cross_validate(gp_fit(y ~ ., skewed()), 4, seed = 1)
  remedies <- cv_improve(result)
  expect_named(remedies, c("output", "remedy", "call", "gain", "std_error", "findings"))
  crps <- function(model) glance(cross_validate(model, 4, seed = 1))$crps
  models <- lapply(remedies$call, function(call) eval(str2lang(call)))
  expect_equal(remedies$gain, 1 - vapply(models, crps, 1) / crps(result$model))
  expect_false(is.unsorted(-remedies$gain))
  expect_true("gp_auto()" %in% remedies$remedy)
})

test_that("a remedy that the data call for is in the verdict, and wins", {
  cv <- cross_validate(gp_fit(y ~ ., decades()), 5, seed = 1)
  expect_match(printed(cv), "`conc` may act on a log scale")
  expect_false(grepl("No fault shows", printed(cv)))
  remedies <- cv_improve(cv)
  expect_gt(remedies$gain[remedies$remedy == "warps of the inputs"], 0.7)
  expect_match(printed(remedies), "best clear gain")
  expect_false(grepl("log scale", printed(cross_validate(gp_fit(y ~ log(conc) + t, decades()), 5))))
  piled <- cross_validate(gp_fit(y ~ ., yields()), 5, seed = 1)
  expect_match(printed(piled), "bounds = c(0, 100)", fixed = TRUE)
})

test_that("only remedies that apply are tried, for each output", {
  d <- transform(yields(), z = a - b + sin(1:60) / 10)
  remedies <- cv_improve(cross_validate(gp_fit(cbind(y, z) ~ ., d, noise_var = 0.01), 3, seed = 1))
  expect_false(any(grepl("varying|log", remedies$call)))
  expect_equal(remedies$output[grepl("bounds = list(y =", remedies$call, fixed = TRUE)], "y")
  expect_refused(cv_improve(loo_cv(gp_fit(y ~ a, d))), "seen the held-out rows")
  expect_refused(cv_improve(as_cv_results(d$y, d$a, 1)), "own models")
})

test_that("every call in the advice runs", {
  d <- stats::na.omit(airquality)
  cv <- cross_validate(gp_fit(Ozone ~ Solar.R + Wind + Temp, d), 10, seed = 1)
  advice <- cv_diagnose(cv)$action
  calls <- unlist(regmatches(advice, gregexpr("update\\(cv[^.]*\\)", advice)))
  expect_gte(length(calls), 3)
  for (call in calls) {
    expect_s3_class(eval(str2lang(call)), "gpcv_fit")
  }
})

test_that("without a clear gain, the remedy that clears the findings is named", {
  cv <- cross_validate(gp_fit(Ozone ~ Solar.R + Wind + Temp, na.omit(airquality)), 10, seed = 1)
  expect_match(
    printed(cv_improve(cv)),
    "better in CRPS.*tried. The best that leaves no finding is: gp_auto"
  )
})

test_that("a known noise that is wrong has the remedy of inferring it", {
  data <- noisy(30)
  fits <- list(
    gp_fit(y ~ ., data, noise_var = 0),
    gp_fit(data[1:2], data$y, noise_var = 1e-6),
    gp_fit(y ~ ., data, fixed = list(noise = 0))
  )
  for (fit in fits) {
    cv <- cross_validate(fit, 5, seed = 1)
    remedies <- cv_improve(cv)
    mended <- eval(str2lang(remedies$call[remedies$remedy == "noise that is inferred"]))
    expect_equal(predict(mended), predict(gp_fit(y ~ ., data)))
  }
})

test_that("advice that was not tried is a call that tries it", {
  data <- transform(noisy(60, sd = 0.1), y = pmax(0.001, y - 0.8))
  said <- printed(cross_validate(suppressMessages(gp_fit(y ~ ., data)), 5, seed = 1))
  expect_match(said, "cv_improve() tests whether bounds = c(0, Inf) helps", fixed = TRUE)
  expect_no_match(said, "update\\(")
})

test_that("calls run when the results came from a list", {
  results <- lapply(list(y ~ a, y ~ b), function(f) cross_validate(gp_fit(f, noisy(15)), 3))
  tables <- c(
    lapply(results, cv_improve),
    Map(cv_improve, results),
    sapply(results, cv_improve, simplify = FALSE)
  )
  for (i in seq_along(tables)) {
    model <- eval(str2lang(tables[[i]]$call[1]))
    expect_identical(model$data$formula, results[[2 - i %% 2]]$data$formula)
  }
})

stations <- function(seed = 1, count = 30, years = 6) {
  withr::local_seed(seed)
  sites <- data.frame(lon = runif(count), lat = runif(count), elev = runif(count))
  sites$level <- 3 * sites$elev + rnorm(count, sd = 0.5)
  data <- cbind(sites[rep(seq_len(count), years), ], year = rep(seq_len(years), each = count))
  transform(data, t = data$level + sin(data$year) + rnorm(nrow(data), sd = 0.05))
}

test_that("at repeated sites, the verdict and the remedies answer for a new site too", {
  data <- stations()
  fit <- gp_fit(t ~ lon + lat + elev + year, data)
  cv <- cross_validate(fit, 5, seed = 1)
  said <- printed(cv)
  expect_match(said, "`lon`, `lat` and `elev` mark repeated sites")
  whole <- cross_validate(fit, 10, groups = lon, seed = 1)
  rmse <- as.double(sub(".*At a new site, RMSE is ([0-9.]+),.*", "\\1", said))
  expect_close(rmse, metric(whole, "rmse"), 0.005)
  expect_no_match(printed(whole), "repeated sites")
  remedies <- cv_improve(cv)
  models <- lapply(remedies$call[1:2], function(call) eval(str2lang(call)))
  crps <- function(model) metric(cross_validate(model, 10, groups = lon, seed = 1), "crps")
  expect_equal(remedies$site_gain[1:2], 1 - sapply(models, crps) / crps(fit))
  remedies[c("gain", "std_error", "site_gain")] <- list(0.36, 0.01, -0.31)
  expect_match(printed(remedies), "No remedy is clearly better.*no worse at a new site")
})

test_that("a designed experiment has no sites", {
  design <- expand.grid(a = 1:6, b = 1:6, c = 1:4)
  fit <- gp_fit(y ~ ., transform(design, y = a + sin(b) + sin(1:144)))
  expect_no_match(printed(cross_validate(fit, 3)), "site")
})

test_that("a gain must be clearer to count among more remedies", {
  remedies <- function(gain) {
    columns <- list(output = "y", remedy = "one", call = "f()", gain = gain, std_error = 0.05)
    new_table(c(columns, findings = "", site_gain = NA_real_), "gpcv_remedies")
  }
  expect_match(printed(remedies(0.115)), "The best clear gain")
  expect_match(printed(remedies(c(0.115, 0, 0, 0, 0))), "No remedy is clearly better")
})

test_that("gains and their standard errors do not depend on the response's units", {
  gains <- function(unit) {
    cv <- cross_validate(gp_fit(y ~ ., transform(skewed(), y = y * unit)), 4, seed = 1)
    crps_gain(cv, cross_validate(update(cv$model, outcome_transform = "log"), 4, seed = 1), 1)
  }
  expect_equal(gains(1000), gains(1), tolerance = 1e-4)
})

test_that("on many rows, remedies that have lost stop early, and the winner is scored in full", {
  d <- skewed(1000, sd = 0.3)
  cv <- cross_validate(gp_fit(y ~ ., d, kernel = "rbf"), 5, seed = 1)
  remedies <- cv_improve(cv)
  stopped <- is.na(remedies$findings)
  expect_true(stopped[remedies$remedy == "a linear trend"])
  expect_false(stopped[1])
  expect_match(printed(remedies), "stopped after the first folds")
  best <- cross_validate(eval(str2lang(remedies$call[1])), 5, seed = 1)
  expect_close(remedies$gain[1], 1 - metric(best, "crps") / metric(cv, "crps"))
})

test_that("gp_auto() is set against what it has not tried, and not against itself", {
  cv <- cross_validate(gp_auto(y ~ ., yields(30)), 3, seed = 1)
  remedies <- cv_improve(cv)
  changes <- c("bounds = c(0, 100)", "noise_model = \"robust\"", "mean = \"linear\"")
  expect_setequal(remedies$call, paste0("update(cv$model, ", changes, ")"))
  bounded <- eval(str2lang(grep("bounds", remedies$call, value = TRUE)))
  gain <- 1 - metric(cross_validate(bounded, 3, seed = 1), "crps") / metric(cv, "crps")
  expect_equal(remedies$gain[grep("bounds", remedies$call)], gain)
  done <- cross_validate(update(bounded, mean = "linear", noise_model = "robust"), 3, seed = 1)
  expect_match(printed(cv_improve(done)), "No remedy is left")
})
