test_that("the best rows are those of the predictions", {
  d <- runs(40)
  fit <- gp_fit(cbind(y, w) ~ ., d)
  plan <- runs(300, 2)[1:3]
  p <- predict(fit, plan)
  expect_identical(gp_best(fit, plan, c(y = "max"))$.row, which.max(p$.pred_y))
  expect_identical(gp_best(fit, plan, c(w = 2))$.row, which.min(abs(p$.pred_w - 2)))
  expect_identical(gp_best(fit, goal = c(w = "min"))$.row, which.min(predict(fit)$.pred_w))

  best <- gp_best(fit, plan, c(y = "max"), list(w = c(2, Inf)))
  expect_identical(best$.row, which.max(p$.pred_y * (p$.pred_w >= 2)))
  expect_close(best$.chance, pnorm(2, best$.pred_w, best$.sd_w, FALSE))

  beaten <- mapply(function(y, w) any(p$.pred_y > y & p$.pred_w < w), p$.pred_y, p$.pred_w)
  front <- gp_best(fit, rbind(plan, plan), c(y = "max", w = "min"))
  expect_identical(front$.row, intersect(order(-p$.pred_y), which(!beaten)))
  expect_match(printed(front), paste("The", sum(!beaten), "trade-offs of 600 rows"))
})

test_that("it says when nothing keeps to the limits, or the best run gave no response", {
  d <- rbind(runs(), data.frame(a = 0, b = 30, g = "u", y = NA, w = NA))
  fit <- suppressMessages(gp_fit(cbind(y, w) ~ ., d))
  none <- gp_best(fit, d, c(y = "max"), list(w = c(9, 10)))
  expect_identical(nrow(none), 0L)
  expect_match(printed(none), "No candidate is predicted to have `w` from 9 to 10")
  expect_match(printed(gp_best(fit, d[c(25, 2), ], c(w = "min"))), "no response at `.row` 1")
  expect_refused(gp_best(fit, d), "`goal` is missing")
  expect_refused(gp_best(fit, d, "explore"), "a value to hit")
})

test_that("a best row beyond the data is said to be", {
  fit <- gp_fit(y ~ ., noisy(30))
  expect_match(printed(gp_best(fit, data.frame(a = 0.4, b = 1:2), "max")), "range of `b`")
  expect_false(grepl("beyond", printed(gp_best(fit, data.frame(a = 0.4, b = c(0.1, 0.8)), "max"))))
  far <- cross_validate(fit, target = data.frame(a = 1:9 / 10, b = 1.2))
  expect_match(printed(far), "The target goes beyond the data's range of `b`")
})

test_that("values under a detection limit keep to a limit from 0, and cannot be beaten", {
  d <- noisy(40, sd = 0.05)
  d$trace <- ifelse(d$y < 0.3, "<0.3", d$y)
  d$b2 <- d$b^2
  fit <- quiet_fit(cbind(trace, b2) ~ a + b, d)
  clean <- data.frame(a = 1, b = c(0, 0.1))
  expect_lt(max(predict(fit, clean)$.pred_trace), 0)
  expect_message(best <- gp_best(fit, clean, c(b2 = "max"), list(trace = c(0, 0.3))), "open below")
  expect_identical(best$.row, 2L)
  picks <- gp_suggest(fit, clean, 1, c(trace = "min"))
  expect_identical(picks$.chance, 0)
  expect_match(printed(picks), "none can measure better")
})
