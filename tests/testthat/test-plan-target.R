clustered <- function(seed = 1, size = 10) {
  withr::local_seed(seed)
  centres <- matrix(runif(24), 12)[rep(1:12, size), ]
  data <- setNames(as.data.frame(centres + rnorm(24 * size, sd = 0.02)), c("x", "y"))
  data$z <- surface(data) + rnorm(12 * size, sd = 0.05)
  data
}
surface <- function(d) sin(9 * d$x) * cos(8 * d$y)
grid <- expand.grid(x = 0:19 / 19, y = 0:19 / 19)
plan_of <- function(cv) cv$series[[1]]$plan

nearest <- function(from, to) {
  apply(as.matrix(from), 1, function(p) sqrt(min(colSums((t(to) - p)^2))))
}

fold_gaps <- function(plan, x) {
  x <- as.data.frame(x)
  unlist(Map(function(a, b) nearest(x[a, ], x[b, ]), plan$test, plan$train))
}

test_that("held-out rows are as far from training as the target is from the data", {
  for (size in c(10, 30)) {
    data <- clustered(2, size)
    cv <- cross_validate(
      gp_fit(z ~ ., data, kernel = "rbf"),
      target = grid,
      hyperparameters = "fixed"
    )
    plan <- plan_of(cv)
    expect_close(mean(fold_gaps(plan, data[1:2])), mean(nearest(grid, data[1:2])), 0.35)
    gaps <- fold_gaps(plan, scale(data[1:2], FALSE, sapply(data[1:2], function(v) diff(range(v)))))
    expect_equal(plot_distance(cv)$data$distance, unname(gaps[order(unlist(plan$test))]))
    expect_false(anyDuplicated(unlist(plan$test)) > 0)
    expect_lte(length(plan$test), if (size > 25) 50 else 120)
  }
})

test_that("the error over a map is told with a target, and between clusters without one", {
  ratios <- sapply(1:6, function(seed) {
    fit <- gp_fit(z ~ ., clustered(seed), kernel = "rbf")
    plain <- cross_validate(fit, 10, seed = 1)
    said <- sub(".*expect an RMSE of about ([0-9.]+),.*", "\\1", printed(plain))
    truth <- sqrt(mean((predict(fit, grid)$.pred - surface(grid))^2))
    c(metric(cross_validate(fit, target = grid), "rmse"), as.double(said), metric(plain, "rmse")) /
      truth
  })
  expect_close(rowMeans(ratios)[1:2], c(1, 1), 0.35)
  expect_lt(mean(ratios[3, ]), 0.4)
  for (data in list(noisy(100), runs(60)[1:4], transform(mtcars[c(2, 6, 9)], y = mtcars$mpg))) {
    expect_no_match(printed(cross_validate(gp_fit(y ~ ., data), 3)), "clusters")
  }
})

test_that("future dates get folds that look ahead, and the last value as a rival", {
  data <- data.frame(day = as.Date("2020-01-01") + 1:60)
  data$y <- withr::with_seed(1, cumsum(rnorm(60)))
  cv <- cross_validate(gp_fit(y ~ day, data), target = data.frame(day = max(data$day) + 1:7))
  ahead <- unlist(plan_of(cv)$test) - vapply(plan_of(cv)$train, max, 1)
  expect_setequal(ahead, 1:7)
  last <- sqrt(mean(
    (data$y[unlist(plan_of(cv)$test)] - data$y[vapply(plan_of(cv)$train, max, 1)])^2
  ))
  expect_match(
    printed(cv),
    paste(signif(last, 3), "for repeating the last value.*Horizon, in days")
  )
  far <- cross_validate(gp_fit(y ~ day, data), target = data.frame(day = max(data$day) + 500))
  expect_match(printed(far), "100% of the target is further off")
})

test_that("new levels and groups stay out of training, and models get the same folds", {
  data <- runs(36)
  fit <- gp_fit(y ~ a + b + g, data)
  plan <- suppressWarnings(plan_of(cross_validate(fit, target = transform(data, g = "new"))))
  expect_false(splits(plan, as_ids(data$g)))
  lot <- rep(1:9, 4)
  expect_false(splits(plan_of(cross_validate(fit, target = runs(20, 2), groups = lot)), lot))
  results <- lapply(c("rbf", "matern12"), function(k) {
    cross_validate(update(fit, kernel = k), target = runs(20, 2))
  })
  expect_true("best" %in% cv_compare(results)$verdict)
})

test_that("a wrong target is refused", {
  fit <- gp_fit(y ~ a + b, runs())
  expect_refused(cross_validate(fit, target = runs()["a"]), "`target` has no column `b`")
  expect_refused(cross_validate(fit, target = runs()[0, ]), "no complete row")
  expect_refused(cross_validate(fit, "loo", target = runs()), "makes its own folds")
  expect_refused(cross_validate(fit, target = runs(), groups = rep(1, 24)), "No fold")
})
