plan <- data.frame(x = 0:40 / 40)
with_gaps <- function(x, y, gaps) data.frame(x = c(x, gaps), y = c(y, NA * gaps))

test_that("pending runs count as picks that have been made", {
  x <- c(0, 0.3, 0.5, 1)
  y <- c(0, 1, 0.9, 0)
  for (goal in c("explore", "max")) {
    picks <- gp_suggest(known_fit(x, y), plan, 3, goal)
    d <- with_gaps(x, y, picks$x[1:2])
    formula <- suppressMessages(known_fit(y ~ x, d))
    arrays <- suppressMessages(known_fit(d$x, d$y))
    for (fit in list(formula, arrays, gp_ensemble(list(arrays, arrays)))) {
      later <- gp_suggest(fit, plan, 39, goal)
      expect_lt(abs(later$x[1] - picks$x[3]), 0.051)
      expect_false(any(later$x %in% picks$x[1:2]))
      expect_match(printed(later), "missing in rows 5 and 6")
    }
    expect_refused(gp_suggest(formula, plan, 40, goal), "Another 2 are pending")
  }
})

test_that("failed runs steer the picks away", {
  x <- c(0, 0.1, 0.2, 0.3, 0.4, 0.5)
  fit <- suppressMessages(gp_fit(y ~ x, with_gaps(x, x^2, c(0.72, 0.81, 0.86, 0.93))))
  for (goal in c("explore", "max")) {
    expect_gt(gp_suggest(fit, plan, 1, goal)$x, 0.55)
    picks <- gp_suggest(fit, plan, 2, goal, unmeasured = "failed")
    expect_true(all(picks$x < 0.7 & picks$.chance < 1))
  }
  expect_gt(picks$x[1], 0.5)
  expect_lt(gp_suggest(fit, 0:15 / 10 + 0.01, unmeasured = "failed")$x, 0.7)
})

test_that("a run at a low fidelity can be suggested for a high one", {
  d <- data.frame(x = 0:20 / 20, cheap = sin(0:20 / 4))
  d$dear <- replace(2 * d$cheap + d$x / 5, -c(1, 4, 11, 15, 21), NA)
  best <- d$x[which.max(2 * d$cheap + d$x / 5)]
  wide <- suppressMessages(gp_fit(cbind(cheap, dear) ~ x, d, linked = TRUE))
  expect_lt(abs(gp_suggest(wide, d, 1, c(dear = "max"))$x - best), 0.051)
  expect_refused(gp_suggest(wide, d, 6, c(dear = "max"), unmeasured = "failed"), "Another 16")

  long <- data.frame(x = d$x, source = rep(c("cheap", "dear"), each = 21), y = c(d$cheap, d$dear))
  fit <- function(rows) suppressMessages(gp_fit(y ~ x, rows, linked = "source"))
  pick <- gp_suggest(fit(na.omit(long)), d, 1, c(dear = "max"))
  expect_lt(abs(pick$x - best), 0.051)
  started <- rbind(na.omit(long), data.frame(x = pick$x, source = "dear", y = NA))
  expect_false(pick$x %in% gp_suggest(fit(started), d, 20, c(dear = "max"))$x)
})
