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
