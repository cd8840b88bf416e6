test_that("replicates are held out together, unless rows are asked for", {
  fixed <- list(lengthscale = 0.1, outputscale = 1, noise = 1e-4, mean = 0)
  fit <- known_fit(rep(x12, 2), c(y12 + 0.01, y12 - 0.01), fixed)
  expect_close(metric(cross_validate(fit), "rmse"), 0.56215, 1e-4)
  expect_match(printed(cross_validate(fit)), "held out together.*new setting")
  expect_close(metric(cross_validate(fit, "loo"), "rmse"), 0.0200, 2e-3)
  expect_match(printed(cross_validate(fit, "loo")), "Replicates are split")
  fold <- held(cross_validate(fit, 4), ".fold")
  expect_identical(fold[1:12], fold[13:24])
  expect_refused(cross_validate(fit, 13), "only 12 settings")
})

test_that("a design of few settings is split by row, and is not called useless", {
  for (fit in list(gp_fit(breaks ~ ., warpbreaks), gp_fit(weight ~ group, PlantGrowth))) {
    cv <- cross_validate(fit)
    expect_identical(max(held(cv, ".fold")), nobs(fit))
    expect_match(printed(cv), "repeat run")
    expect_false("no_skill" %in% diagnose(cv)[[1]]$found)
  }
})

test_that("the default is LOO up to 250 settings, then 10 folds", {
  count <- function(n) {
    max(held(cross_validate(known_fit(1:n, sin(1:n)), hyperparameters = "fixed"), ".fold"))
  }
  expect_identical(c(count(250), count(251)), c(250L, 10L))
  expect_identical(
    max(held(cross_validate(quick_saas(x12, y12), hyperparameters = "fixed"), ".fold")),
    10L
  )
})

test_that("folds are balanced, across strata too", {
  withr::local_seed(1)
  for (trial in 1:40) {
    n <- sample(12:60, 1)
    k <- sample(2:7, 1)
    strata <- sample(letters[1:4], n, TRUE, 1:4)
    fold <- held(
      cross_validate(known_fit(1:n, rnorm(n)), k, strata = strata, hyperparameters = "fixed"),
      ".fold"
    )
    expect_lte(diff(range(tabulate(fold, k))), 1)
    expect_lte(max(apply(table(strata, fold), 1, function(sizes) diff(range(sizes)))), 1)
  }
  fold <- held(cross_validate(known_fit(1:40, sin(1:40)), 4, strata = 40:1 / 7), ".fold")
  expect_true(all(table(fold, rep(1:10, each = 4)) == 1))
})

test_that("groups stay whole", {
  data <- runs()
  data$lot <- rep(1:8, 3)
  fit <- gp_fit(y ~ a + b - lot, data)
  for (folds in list(NULL, "loo", 3)) {
    expect_true(all(
      rowSums(table(data$lot, held(cross_validate(fit, folds, groups = "lot"), ".fold")) > 0) == 1
    ))
  }
  expect_refused(cross_validate(fit, rep(1:2, each = 12), groups = data$lot), "both sides")
  expect_refused(cross_validate(fit, groups = rep(1, 24)), "only one group")
  expect_refused(cross_validate(fit, groups = "batch"), "no column `batch`")
  expect_refused(cross_validate(fit, groups = replace(data$lot, 3, NA)), "row 3")
  expect_refused(cross_validate(fit, groups = rep(c("A", "a", "b"), 8)), "letter case")
  expect_refused(cross_validate(fit, groups = 1:5), "5 values for 24 rows")
})

test_that("repeats come in order, and count each row once", {
  cv <- cross_validate(known_fit(), 3, repeats = 2, seed = 1)
  expect_identical(held(cv, ".row"), rep(1:12, 2))
  expect_identical(held(cv, ".repeat"), rep(1:2, each = 12))
  expect_identical(dim(cv$posterior$mean), c(24L, 1L, 1L))
  thrice <- cross_validate(known_fit(), rep(as.list(1:12), 3))
  once <- cross_validate(known_fit())
  expect_equal(cv_metrics(thrice)[-6, ], cv_metrics(once)[-6, ])
  expect_equal(calibration_curve(thrice), calibration_curve(once))
})

test_that("given folds refer to the user's rows", {
  fit <- suppressMessages(known_fit(y = replace(y12, 2, NA)))
  expect_identical(held(cross_validate(fit, list(c(2, 5), 9)), ".row"), c(5L, 9L))
  expect_identical(held(cross_validate(fit, rep(1:3, 4)), ".fold"), rep(1:3, 4)[-2])
  expect_identical(held(cross_validate(fit, gen_loo_cv_folds(x12, y12)), ".row"), c(1L, 3:12))
  expect_refused(cross_validate(fit, list(13)), "Fold 1 holds out row 13")
  expect_refused(cross_validate(fit, list("a")), "row numbers")
  expect_refused(cross_validate(fit, rep(1, 12)), "same fold label")
  expect_refused(cross_validate(fit, "loo", repeats = 2), "shuffled folds")
  expect_refused(cross_validate(fit, "LOO"), "\"loo\"\\?")
  expect_refused(cross_validate(fit, gen_loo_cv_folds(1:5, 1:5)), "for 5 rows")
})

test_that("set.seed() controls the folds, and a given seed leaves the stream alone", {
  folds <- function(...) held(cross_validate(known_fit(), 3, ...), ".fold")
  expect_identical(withr::with_seed(1, folds()), withr::with_seed(1, folds()))
  expect_false(identical(withr::with_seed(1, folds()), withr::with_seed(2, folds())))
  withr::local_seed(1)
  before <- .Random.seed
  cv <- cross_validate(gp_fit(x12, y12), 3, seed = 5)
  list(
    printed(cv),
    plot_qq(cv),
    cv_diagnose(cv, seed = 1),
    cv_suspects(cv, seed = 1),
    quick_saas(x12, y12)
  )
  expect_identical(.Random.seed, before)
})

test_that("lists of training rows are refused, unless they are named as that", {
  fit <- gp_fit(y ~ ., noisy(30))
  test <- split(1:30, rep(1:5, 6))
  train <- lapply(test, setdiff, x = 1:30)
  expect_refused(cross_validate(fit, train), "list\\(train = , test = \\)")
  expect_refused(cross_validate(fit, list(Resample1 = 1:24)), "most of the rows")
  expect_identical(held(cross_validate(fit, list(7:30)), ".row"), 7:30)
  expected <- held(cross_validate(fit, test), ".z")
  for (folds in list(list(train = train, test = test), list(train = train), list(test = test))) {
    expect_identical(held(cross_validate(fit, folds), ".z"), expected)
  }
  one <- cross_validate(fit, list(train = 1:12, test = 21:30))
  alone <- gp_fit(y ~ ., noisy(30)[1:12, ])
  expect_equal(held(one, ".pred"), predict(alone, noisy(30)[21:30, ])$.pred)
  expect_refused(cross_validate(fit, list(train = 1:21, test = 21:30)), "both .* row 21")
  expect_refused(cross_validate(fit, list(train = train, test = test[-1])), "differ in length")
  expect_refused(cross_validate(fit, list(train = 0:20)), "trains on row 0")
})
