test_that("a profile is the mean prediction over the rows", {
  data <- runs(30)
  fit <- gp_fit(y ~ a + b + g, data)
  table <- plot_effects(fit)$data
  expect_identical(unique(table$input), c("a", "b", "g"))
  along <- table[table$input == "a", ]
  expected <- vapply(along$value, function(v) mean(predict(fit, transform(data, a = v))$.pred), 1)
  expect_lt(max(abs(along$estimate - expected) / (along$upper - along$lower)), 0.1)
  expect_identical(which.max(table$estimate[table$input == "g"]), 2L)
  expect_identical(autoplot(fit)$data, table)
})

test_that("with one input the band is predict()'s, and a surface is its mean", {
  table <- plot_effects(known_fit())$data
  bars <- predict(known_fit(), table$value, observation_noise = FALSE)
  expect_lt(max(abs(table$upper - bars$.pred_upper) / bars$.sd), 0.45)
  fit <- gp_fit(y ~ ., noisy(20))
  surface <- plot_effects(fit, c("b", "a"))$data
  expect_equal(surface$estimate, predict(fit, data.frame(b = surface$x, a = surface$y))$.pred)
  expect_refused(plot_effects(fit, "c"), "no input `c`")
})

test_that("terms of one column move together, and of many inputs the active ones show", {
  fit <- gp_fit(y ~ a + b, transform(noisy(30), y = y + 9 * a^2), mean = ~ I(a^2))
  table <- plot_effects(fit)$data
  expect_identical(unique(table$input), c("a", "b"))
  expect_gt(diff(table$estimate[c(1, 25)]), 6)
  x <- withr::with_seed(1, matrix(runif(40 * 15), 40))
  expect_true("x15" %in% plot_effects(gp_fit(x, sin(4 * x[, 15]), kernel = "rbf"))$data$input)
})

test_that("a product in the trend moves with its inputs", {
  data <- transform(noisy(60), y = y - sin(4 * a) + 5 * a * b)
  fit <- gp_fit(y ~ a + b, data, mean = ~ a * b)
  for (model in list(fit, gp_ensemble(list(gp_fit(y ~ a + b, data), fit)))) {
    table <- plot_effects(model)$data
    expect_setequal(table$input, c("a", "b"))
    along <- table[table$input == "a", ]
    expected <- sapply(along$value, function(v) mean(predict(model, transform(data, a = v))$.pred))
    expect_lt(max(abs(along$estimate - expected)), 0.15)
  }
  surface <- plot_effects(fit, c("a", "b"))$data
  expect_equal(surface$estimate, predict(fit, data.frame(a = surface$x, b = surface$y))$.pred)
})

test_that("under a warp, the caption says that a profile is not the mean", {
  caption <- function(...) plot_effects(gp_fit(y ~ ., skewed(), ...))$labels$caption
  expect_match(caption(outcome_transform = "warp"), "nearer the median")
  expect_no_match(caption(), "median")
})
