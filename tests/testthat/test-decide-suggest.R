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
  expect_refused(gp_suggest(fit, plan, goal = "max"), "goal = c\\(y = \"max\"\\)")
  expect_refused(gp_suggest(fit, plan[1:302, ], 3), "2 whole rows")
  expect_refused(gp_suggest(fit, plan[-1]), "`candidates` has no column `g`")
})

test_that("the gain and the chance are those of the closed forms", {
  x <- c(0, 0.3, 0.5, 1)
  plan <- data.frame(x = 1:49 / 50)
  exact <- known_fit(x, c(0, 1, 0.9, 0), replace(known, "noise", 1e-8))
  pick <- gp_suggest(exact, plan, 1, "max")
  z <- (pick$.pred - 1) / pick$.sd
  expect_close(pick$.gain, pick$.sd * (z * pnorm(z) + dnorm(z)), 0.1)
  pick <- gp_suggest(exact, plan, 1, 0.4)
  closer <- function(y) pmax(0.4 - abs(y - 0.4), 0) * dnorm(y, pick$.pred, pick$.sd)
  expect_close(pick$.gain, integrate(closer, 0, 0.8)$value, 0.05)

  picks <- gp_suggest(known_fit(), plan, 3, "min", list(y = c(-1.5, Inf)))
  expected <- pnorm(min(y12), picks$.pred, picks$.sd) - pnorm(-1.5, picks$.pred, picks$.sd)
  expect_lt(max(abs(picks$.chance - expected)), 0.025)
})

test_that("several goals fill the gaps in the trade-off, and limits hold the picks in", {
  d <- data.frame(
    a = c(0, 0.1, 0.2, 0.8, 0.9, 1, 0.5, 0.4, 0.6),
    b = c(0, 0, 0, 0, 0, 0, 1, 0.6, 0.8)
  )
  d <- transform(d, y = a - b / 2, w = a^2 + b / 2)
  fit <- gp_fit(cbind(y, w) ~ a + b, d)
  plan <- expand.grid(a = 0:20 / 20, b = 0:4 / 4)
  picks <- gp_suggest(fit, plan, 3, c(y = "max", w = "min"))
  expect_true(all(picks$b == 0 & picks$a > 0.2 & picks$a < 0.8))
  expect_false(is.unsorted(-picks$.gain))
  expect_match(printed(picks), "the highest `y` and the lowest `w`.*in hypervolume")
  pick <- gp_suggest(fit, plan, 1, c(y = "max"), list(w = c(-Inf, 0.33)))
  expect_true(pick$b == 0 && pick$a %in% c(0.5, 0.55))
  picks <- gp_suggest(fit, plan, 4, limits = list(w = c(-Inf, 0.33)))
  expect_true(all(picks$.pred_w < 0.35))
  picks <- gp_suggest(fit, plan, 2, c(y = "max"), list(w = c(5, 6)))
  expect_identical(picks$.chance, c(0, 0))
  expect_match(printed(picks), "No run has kept to the limits")
})

test_that("a limit on pass or fail keeps the picks where runs pass", {
  d <- transform(noisy(60, sd = 0.05), y = y + 3 * a, ok = a < 0.6)
  fit <- gp_fit(cbind(y, ok) ~ a + b, transform(d, y = ifelse(ok, y, NA)))
  picks <- gp_suggest(fit, expand.grid(a = 0:20 / 20, b = 0:5 / 5), 3, c(y = "max"), c(ok = TRUE))
  expect_true(all(picks$a < 0.65))
  expect_no_match(printed(picks), "pending")
  expect_lt(abs(gp_suggest(fit, expand.grid(a = 0:20 / 20, b = 0.5), 1, c(ok = 0.5))$a - 0.6), 0.06)
})

test_that("a long upper tail does not take over, but a high prediction keeps its gain", {
  x <- c(0, 0.05, 0.1, 0.2, 0.25, 0.3)
  fixed <- list(lengthscale = 0.07, outputscale = 4, noise = 1e-6, mean = log(3))
  fit <- known_fit(x, c(5, 30, 85, 80, 40, 6), fixed, outcome_transform = "log")
  picks <- gp_suggest(fit, data.frame(x = c(0.13, 0.15, 0.17, 2:6)), 4, "max")
  expect_true(all(picks$x[1] < 1, picks$.gain[picks$x > 1] < 1))

  x <- 0:10 / 10
  fit <- gp_fit(x, exp(3 * x), mean = "linear", outcome_transform = "log")
  expect_close(gp_suggest(fit, data.frame(x = 2), 1, "max")$.gain, exp(6) - exp(3), 0.05)
})

test_that("printing says when little is left, and a part of the table is plain", {
  plan <- data.frame(x = 0:200 / 200)
  peak <- function(x) gp_fit(x, sin(6 * x))
  for (goal in c("max", "explore")) {
    expect_match(printed(gp_suggest(peak(0:20 / 20), plan, 1, goal)), "Little is left to gain")
    expect_no_match(printed(gp_suggest(peak(c(0, 0.1, 0.6, 1)), plan, 1, goal)), "Little")
  }
  picks <- gp_suggest(peak(plan$x[1:3]), plan[c(1:4, 4), , drop = FALSE], 3, "max")
  expect_identical(picks$.gain[-1], c(0, 0))
  expect_identical(class(picks["x"]), "data.frame")
  expect_no_match(printed(picks[1, ]), "Picked")
})

test_that("no pick banks on a lucky measurement to keep to a limit", {
  d <- withr::with_seed(1, data.frame(x = 1:60 / 6, e = rnorm(60), f = rnorm(60)))
  fit <- gp_fit(cbind(y = 10 * x + e, w = x + f) ~ x, d)
  plan <- data.frame(x = 0:100 / 10 + 0.01)
  expect_lt(max(gp_suggest(fit, plan, 3, c(y = "max"), list(w = c(-Inf, 5)))$.pred_w), 5.3)
  expect_lt(max(gp_suggest(fit, plan, 3, c(w = "max"), list(w = c(-Inf, 5)))$.pred_w), 5.3)
})

test_that("among very many runs, the best still set the bar", {
  d <- noisy(6000, sd = 0.01)
  fit <- gp_fit(y ~ ., d, approximation = "vecchia")
  picks <- gp_suggest(fit, data.frame(a = c(0.39, 0.39, 0.8), b = c(1.1, 0.9, 1)), 3, "max")
  expect_identical(picks$.row[1], 1L)
  expect_lt(abs(picks$.gain[1] - (2.1 - max(sin(4 * d$a) + d$b))), 0.03)
  expect_identical(picks$.chance[-1], c(0, 0))
})
