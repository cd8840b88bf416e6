test_that("z does not depend on row order, column order or units", {
  withr::local_seed(1)
  for (seed in 1:12) {
    data <- runs(sample(12:30, 1), seed)[1:4]
    config <- list(
      kernel = one_of("auto", "rbf", "rq"),
      mean = one_of("constant", "linear"),
      ard = seed %% 3 > 0,
      outcome_transform = one_of("standardize", "log", "none"),
      input_transform = one_of("normalize", "standardize")
    )
    z <- function(data) held(cross_validate(do.call(gp_fit, c(list(y ~ ., data), config))), ".z")
    expected <- z(data)
    order <- sample(nrow(data))
    expect_equal(z(data[order, ]), expected[order], tolerance = 1e-5)
    expect_equal(z(data[4:1]), expected, tolerance = 1e-5)
    for (unit in c(1e-9, 1e9)) {
      expect_equal(z(transform(data, y = y * unit)), expected, tolerance = 1e-5)
      expect_equal(z(transform(data, a = (a + 100) * unit)), expected, tolerance = 1e-5)
    }
  }
})

test_that("no transform setting ties the default priors to the units", {
  for (ard in c(TRUE, FALSE)) {
    z <- function(unit) {
      fit <- gp_fit(
        runs()[1:2] * unit,
        runs()$y / unit,
        ard = ard,
        input_transform = "none",
        outcome_transform = "none",
        mean = "zero"
      )
      held(cross_validate(fit), ".z")
    }
    expect_equal(z(1e9), z(1), tolerance = 1e-5)
  }
})

test_that("a fit that starts from a subsample does not depend on row order", {
  data <- transform(runs(400), y = round(y, 1))
  fit <- function(data) coef(gp_fit(y ~ a + b + g, data, kernel = "rbf"))
  expect_equal(fit(data[400:1, ]), fit(data), tolerance = 1e-6)
})

test_that("any data frame gives finite results, or a refusal that its contents explain", {
  outcomes <- lapply(1:200, fuzz_case)
  expect_identical(unlist(lapply(outcomes, `[[`, "unexplained")), NULL)
  expect_gt(mean(vapply(outcomes, `[[`, NA, "worked")), 0.5)
})

test_that("renaming the columns changes no number", {
  numbers <- function(data, names) {
    names(data) <- names
    fit <- gp_fit(reformulate(names[1:3], names[4]), data)
    blocks <- cross_validate(fit, cut(data[[1]], 4))
    near <- cross_validate(fit, target = data[data[[2]] > 500, ] * 1.1)
    ahead <- cross_validate(fit, list(31:35, 36:40))
    list(
      lapply(list(blocks, near, ahead), function(cv) cv_metrics(cv)[3:4]),
      lapply(list(blocks, near), function(cv) cv_diagnose(cv, 19, seed = 1)$finding),
      learning_curve(fit, sizes = 20, seed = 1)$estimate,
      cv_improve(blocks)$gain
    )
  }
  for (seed in 1:2) {
    data <- with(noisy(40, seed), data.frame(a, b = 1000 * b, order = 1:40, y = y + 3))
    expected <- numbers(data, c("u", "v", "w", "out"))
    expect_identical(numbers(data, c("x", "y", "day", "log_z")), expected)
    expect_identical(numbers(data, c("lon", "lat", "run", "a")), expected)
  }
})

test_that("a missing or partial column is an error in these tests", {
  table <- predict(known_fit())
  expect_error(table$.lower, "no column")
  expect_error(table$.pred_low, "no column")
  expect_error(held(loo_cv(known_fit()), ".lower"), "undefined columns")
})

test_that("any data frame can be linked or rotated, or is refused in gpcv's words", {
  expect_gt(mean(vapply(1:80, fuzz_link_case, NA)), 0.25)
})
