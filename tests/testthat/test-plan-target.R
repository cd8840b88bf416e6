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

# Mila et al. (2022): from the shortest up, a row loses its nearest neighbour for as long as too
# many rows are that near.
nndm_gaps <- function(x, wanted) {
  ladders <- lapply(seq_len(nrow(x)), function(i) sort(as.matrix(dist(x))[i, -i]))
  rung <- rep(1, nrow(x))
  open <- seq_len(nrow(x))
  while (length(open) > 0) {
    gaps <- mapply(`[`, ladders, rung)
    i <- open[which.min(gaps[open])]
    crowded <- (sum(gaps <= gaps[i]) - 1) / nrow(x) >= mean(wanted <= gaps[i])
    if (crowded && rung[i] < nrow(x) / 2) rung[i] <- rung[i] + 1 else open <- setdiff(open, i)
  }
  gaps
}

test_that("distances match at least as well as by nearest-neighbour distance matching", {
  corners <- data.frame(x = 0:1, y = 0:1)
  designs <- list(
    function(seed) with(noisy(60, seed), data.frame(x = a, y = b)),
    function(seed) expand.grid(x = 0:(4 + seed) / (4 + seed), y = 0:(4 + seed) / (4 + seed)),
    function(seed) pmin(pmax(as.matrix(clustered(seed, 5)[1:2]), 0), 1)
  )
  for (design in designs) {
    misses <- sapply(1:4, function(seed) {
      x <- unique(rbind(corners, design(seed)))
      fit <- known_fit(x, sin(seq_len(nrow(x))))
      wanted <- nearest(grid, x)
      miss <- function(gaps) {
        mean(abs(quantile(gaps, ppoints(400), type = 1) - quantile(wanted, ppoints(400), type = 1)))
      }
      plan <- plan_of(cross_validate(fit, target = grid, hyperparameters = "fixed"))
      c(miss(fold_gaps(plan, x)), miss(nndm_gaps(x, wanted)))
    })
    expect_lte(mean(misses[1, ]), mean(misses[2, ]) + 1e-12)
  }
})

test_that("a target that is nearer than any fold gets leave-one-out, and is told so", {
  data <- expand.grid(x = 0:8 / 8, y = 0:8 / 8)
  fit <- gp_fit(z ~ x + y, transform(data, z = surface(data) + sin(1:81) / 20))
  cv <- cross_validate(fit, target = expand.grid(x = 0:40 / 40, y = 0:40 / 40))
  expect_equal(metric(cv, "rmse"), metric(cross_validate(fit), "rmse"))
  expect_match(printed(cv), "nearer to the data than any fold can be")
})

test_that("only rows like the target's are scored", {
  data <- transform(noisy(108), source = rep(c("sim", "lab"), c(100, 8)))
  data$y[101:108] <- data$y[101:108] + 2 * sin(1:8)
  data$in_lab <- as.double(data$source == "lab")
  target <- transform(noisy(50, 2), source = "lab", in_lab = 1)
  for (formula in c(y ~ a + b + source, y ~ a + b + in_lab)) {
    expect_setequal(held(cross_validate(gp_fit(formula, data), target = target), ".row"), 101:108)
  }
  target$a <- target$a / 4
  corner <- held(cross_validate(gp_fit(y ~ a + b, data), target = target), ".row")
  expect_gte(length(corner), 20)
  expect_lt(max(data$a[corner]), 0.3)
})
