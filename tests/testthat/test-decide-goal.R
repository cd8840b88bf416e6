test_that("goals and limits are read in every form, and mistakes are named", {
  d <- transform(runs(), ok = ifelse(a > 0.4, "clear", "solid"))
  data <- gp_fit(cbind(y, w, ok) ~ a + b, d)$data
  expected <- list(list(series = 2L, wants = 1.5), list(series = 1L, wants = "max"))
  expect_identical(read_goals(c(w = 1.5, y = "max"), data), expected)
  expect_identical(read_goals(list(w = 1.5, y = "max"), data), expected)
  expect_identical(read_limits(list(ok = "clear"), data), read_limits(c(ok = FALSE), data))
  expect_identical(pluck(read_goals(c(y = "max", ok = "clear"), data), "wants"), list("max", "min"))
  aim <- read_aim(data, expected, list(ok = TRUE, y = c(4, Inf)))
  expect_identical(
    aim_phrase(aim, data),
    "the `w` nearest to 1.5 and the highest `y`, with `ok` being \"solid\" and `y` at least 4"
  )
  expect_refused(read_goals(c("max", "min"), data), "c\\(y = \"max\", w = \"min\"\\)")
  expect_refused(read_goals(c(y = "maximum"), data), "a value to hit")
  expect_refused(read_goals(c(y = "max", y = "min"), data), "twice")
  expect_refused(read_goals(c(y = NA), data), "a value to hit")
  expect_refused(read_goals(c(ok = 50), data), "a chance from 0 to 1")
  expect_refused(read_limits(list(a = c(0, 1)), data), "`a` is an input")
  expect_refused(read_limits(list(y = c(2, 1)), data), "lower end first")
  expect_refused(read_limits(list(y = 2), data), "two ends")
  expect_refused(read_limits(list(ok = c(0, 1)), data), "TRUE, FALSE, \"clear\" or \"solid\"")
  expect_refused(read_limits("y", data), "a named list")
})

test_that("a goal or a limit with units is converted", {
  data <- gp_fit(as.difftime(y, units = "hours") ~ a, runs())$data
  minutes <- as.difftime(c(90, 120), units = "mins")
  expect_identical(read_goals(minutes[1], data)[[1]]$wants, 1.5)
  expect_identical(read_limits(setNames(list(minutes), data$outputs), data)[[1]]$high, 2)
})

test_that("an output of 0 and 1 takes TRUE and FALSE as its limit", {
  fit <- quiet_fit(cbind(mpg, am) ~ wt + hp, mtcars)
  for (class in 0:1) {
    best <- function(limit) gp_best(fit, goal = c(mpg = "max"), limits = list(am = limit))
    expect_identical(best(class == 1), best(class))
  }
})
