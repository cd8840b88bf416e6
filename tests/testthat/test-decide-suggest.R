test_that("exploring is greedy variance reduction, as brute force has it", {
  x <- cbind(c(0, 0.1, 0.15, 0.9))
  plan <- data.frame(x = c(1:30 / 29))
  h <- c(known, kernel = "rbf")
  left <- function(rows) {
    more <- rbind(x, cbind(plan$x[rows]))
    sum(dense_predict(more, more[, 1], as.matrix(plan), h)$variance)
  }
  expected <- integer()
  for (i in 1:4) {
    open <- setdiff(1:30, expected)
    expected[i] <- open[which.min(vapply(open, function(row) left(c(expected, row)), 1))]
  }
  picked <- gp_suggest(known_fit(x[, 1], sin(x[, 1])), plan, 4)
  expect_identical(picked$.row, expected)
  expect_identical(picked$x, plan$x[expected])
})

test_that("the first pick has the largest expected improvement, and the next go elsewhere", {
  x <- c(0, 0.3, 0.5, 1)
  fit <- known_fit(x, c(0, 1, 0.9, 0), replace(known, "noise", 1e-8))
  plan <- data.frame(x = rep(0:50 / 50, each = 2))
  p <- predict(fit, plan, observation_noise = FALSE)
  for (sign in c(1, -1)) {
    z <- (sign * p$.pred - max(sign, 0)) / p$.sd
    improvement <- p$.sd * (z * pnorm(z) + dnorm(z))
    picked <- gp_suggest(fit, plan, 4, if (sign > 0) "max" else "min")
    expect_gt(improvement[picked$.row[1]], 0.93 * max(improvement))
    expect_false(anyDuplicated(c(picked$x, x)) > 0)
  }
})

test_that("candidates keep their columns, and what cannot be done is refused", {
  fit <- gp_fit(cbind(y, w) ~ ., runs())
  plan <- cbind(runs(2000, 2)[3:1], id = 2000:1)
  plan$a[1:1990] <- replace(plan$a[1:1990], 1:300, NA)
  set.seed(1)
  stream <- .Random.seed
  picked <- gp_suggest(fit, plan, 3)
  expect_identical(.Random.seed, stream)
  expect_identical(picked[1:4], plan[picked$.row, ])
  expect_true(all(picked$.row > 300))
  expect_equal(picked$.pred_w, predict(fit, picked)$.pred_w)
  expect_gt(gp_suggest(fit, plan, goal = "max", output = "w")$a, 0.9)
  expect_refused(gp_suggest(fit, plan, goal = "max"), "output = \"y\"")
  expect_refused(gp_suggest(fit, plan[1:302, ], 3), "2 whole rows")
  expect_refused(gp_suggest(fit, plan[-1]), "`candidates` has no column `g`")
})
