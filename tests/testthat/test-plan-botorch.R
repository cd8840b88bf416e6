test_that("LOO folds have BoTorch's shapes and values", {
  x <- array(as.double(1:120), c(2, 3, 5, 4))
  y <- array(as.double(1:30), c(2, 3, 5))
  folds <- gen_loo_cv_folds(x, y, y / 10)
  expect_identical(dim(folds$train_X), c(2L, 3L, 5L, 4L, 4L))
  expect_identical(dim(folds$test_Yvar), c(2L, 3L, 5L, 1L, 1L))
  for (i in 1:5) {
    expect_identical(folds$train_X[, , i, , ], x[, , -i, ])
    expect_identical(folds$test_X[, , i, 1, ], x[, , i, ])
    expect_identical(folds$train_Yvar[, , i, , 1], y[, , -i] / 10)
  }
  plain <- gen_loo_cv_folds(x12, cbind(y12, y12 + 1, y12 + 2))
  expect_identical(
    lapply(plain, dim),
    list(
      train_X = c(12L, 11L, 1L),
      test_X = c(12L, 1L, 1L),
      train_Y = c(12L, 11L, 3L),
      test_Y = c(12L, 1L, 3L),
      train_Yvar = NULL,
      test_Yvar = NULL
    )
  )
  expect_identical(plain[2], list(test_X = plain[[2]]))
  expect_identical(c(length(plain), length(names(plain))), c(6L, 6L))
  expect_match(printed(plain), "12 rows.*3 outputs")
  expect_refused(plain$train_X <- 1, "read-only")
  expect_refused(gen_loo_cv_folds(1, 1), "only one row")
})

test_that("folds of unequal size give lists", {
  expect_identical(dim(gen_kfold_cv_folds(x12, y12, k = 4)$train_X), c(4L, 9L, 1L))
  folds <- gen_kfold_cv_folds(x12, y12, k = 5)
  expect_identical(sort(sapply(folds$test_Y, nrow)), c(2L, 2L, 2L, 3L, 3L))
  expect_setequal(c(folds$train_Y[[2]], folds$test_Y[[2]]), y12)
})

test_that("folds take memory in proportion to n", {
  size <- function(n) as.double(object.size(gen_loo_cv_folds(cbind(1:n, n:1), sin(1:n))))
  expect_lt(size(5000), 5.5 * size(1000))
})

test_that("folds from arrays equal the folds that made the arrays", {
  set.seed(1)
  x <- array(runif(2 * 9 * 2), c(2, 9, 2))
  y <- array(rnorm(2 * 9 * 2), c(2, 9, 2))
  twice <- c(1:9, 9)
  for (folds in list(
    gen_loo_cv_folds(x, y, y^2),
    gen_loo_cv_folds(x[1, twice, ], y[1, twice, 1]),
    gen_kfold_cv_folds(x[1, , ], y[1, , ], k = 2)
  )) {
    rebuilt <- do.call(as_cv_folds, as.list(folds))
    expect_equal(rebuilt[c("test_X", "test_Y")], folds[c("test_X", "test_Y")])
    rmse <- function(folds) metric(batch_cross_validation(folds, kernel = "rbf"), "rmse")
    expect_equal(rmse(rebuilt), rmse(folds), tolerance = 1e-5)
  }
  pick <- function(values, ...) lapply(list(...), function(rows) values[rows])
  ahead <- as_cv_folds(
    pick(x12, 1:6, 1:9),
    pick(x12, 7:9, 10:12),
    pick(y12, 1:6, 1:9),
    pick(y12, 7:9, 10:12)
  )
  expect_identical(lapply(ahead$train_X, c), pick(x12, 1:6, 1:9))
  expect_equal(
    held(batch_cross_validation(ahead), ".pred")[1:3],
    predict(gp_fit(x12[1:6], y12[1:6]), x12[7:9])$.pred
  )
  expect_refused(as_cv_folds(list(1:3), list(4), list(1:2), list(1)), "`train_Y` and `train_X`")
})

test_that("a model of the user's own may have several outputs", {
  data <- runs(12)
  folds <- gen_loo_cv_folds(data[1:2], data[4:5], matrix(c(0.01, 0.02), 12, 2, TRUE))
  own <- batch_cross_validation(folds, function(x, y, ...) gp_fit(x, y, ...))
  expect_equal(own$posterior, batch_cross_validation(folds)$posterior)
  expect_refused(batch_cross_validation(folds, function(x, y, ...) gp_fit(x, y[, 1])), "2 outputs")
})
