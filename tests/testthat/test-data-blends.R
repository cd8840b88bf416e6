mixtures <- function(n = 30, parts = 3, seed = 1) {
  withr::local_seed(seed)
  x <- proportions(matrix(rexp(n * parts), n, dimnames = list(NULL, LETTERS[seq_len(parts)])), 1)
  d <- data.frame(x, heat = runif(n))
  d$y <- 50 * d$A + 20 * d$B + 10 * d$C + rnorm(n, sd = 0.3)
  d
}
blend_names <- function(formula, d) {
  data <- read_data(formula, d, rlang::quo(NULL))
  lapply(find_blends(data), function(blend) names(data$types)[blend$inputs])
}

test_that("blends are found as users have them, and only they are", {
  d <- mixtures()
  expect_identical(blend_names(y ~ ., d), list(c("A", "B", "C")))
  expect_identical(blend_names(y ~ A * B + C + I(C^2), d), list(c("A", "B", "C")))
  five <- mixtures(parts = 5)
  five[1:5] <- round(100 * five[1:5])
  expect_identical(blend_names(y ~ ., five), list(LETTERS[1:5]))
  two <- transform(d, water = 7 - heat, trace = A * B / 100, A = A - A * B / 100)
  expect_setequal(blend_names(y ~ ., two), list(c("heat", "water"), c("A", "B", "C", "trace")))
  expect_identical(blend_names(y ~ log(A) + B + C, d), list(c("log(A)", "B", "C")))
  expect_length(blend_names(y ~ A + B + heat, d), 0)
  expect_length(blend_names(y ~ ., transform(d, C = A + B)), 0)
  expect_length(blend_names(y ~ ., transform(d, C = 2 * C)), 0)
  for (table in list(mtcars, longley, swiss, stackloss, trees, USJudgeRatings, mtcars[1:6, ])) {
    expect_length(blend_names(reformulate(".", names(table)[1]), table), 0)
  }
})

test_that("a part moves at the others' expense", {
  d <- mixtures(60)
  for (fit in list(gp_fit(y ~ ., d), gp_fit(y ~ A * B + C, d), gp_fit(d[1:4], d$y))) {
    importance <- cv_importance(cross_validate(fit, 5, seed = 1))
    expect_identical(importance$input[1:3], c("A", "C", "B"))
    expect_match(printed(importance), "add up to 1, so each moves at the others' expense")
    profile <- plot_effects(fit, "A")$data
    rest <- mean((20 * d$B + 10 * d$C) / (1 - d$A))
    expect_lt(max(abs(profile$estimate - 50 * profile$value - rest * (1 - profile$value))), 0.6)
    surface <- plot_effects(fit, c("A", "B"))$data
    expect_lt(max(surface$x + surface$y), 1.01)
    expect_lt(max(abs(surface$estimate - (10 + 40 * surface$x + 10 * surface$y))), 2)
  }
  unit_sd <- function(model, test) list(mean = predict(model, test), sd = rep(1, nrow(test)))
  fit <- gp_fit(y ~ sqrt(A) + sqrt(B) + sqrt(C), d)
  profile <- plot_effects(fit, "sqrt(A)")$data
  expect_lt(max(abs(profile$estimate - rest - (50 - rest) * profile$value^2)), 1)
  expect_identical(cv_importance(cross_validate(fit, 5, seed = 1))$input[1], "sqrt(A)")
  expect_lt(max(rowSums(plot_effects(fit, c("sqrt(A)", "sqrt(B)"))$data[c("x", "y")]^2)), 1.01)
  learner <- cv_learner(y ~ A + B + C, d, function(train) lm(y ~ 0 + A + B + C, train), unit_sd)
  expect_identical(cv_importance(cross_validate(learner, 5, seed = 1))$input, c("A", "C", "B"))
})

test_that("candidates that are no blend are passed over", {
  fit <- gp_fit(y ~ A + B + C, mixtures())
  plan <- expand.grid(A = 0:5 / 5, B = 0:5 / 5, C = 0:5 / 5)
  expect_message(picks <- gp_suggest(fit, plan, 8), "add up to 1. Passed over")
  expect_equal(rowSums(picks[1:3]), rep(1, 8), ignore_attr = TRUE)
  expect_message(best <- gp_best(fit, transform(plan, C = 1 - A - B), "max"), "Passed over")
  expect_equal(unlist(best[1:3]), c(A = 1, B = 0, C = 0))
  roots <- gp_fit(y ~ sqrt(A) + B + C, mixtures())
  expect_message(best <- gp_best(roots, plan, "max"), "`A`, `B` and `C` add up to 1")
  expect_equal(sum(best[1:3]), 1)
  expect_refused(gp_suggest(fit, 100 * plan), "No candidate is such a blend")
})

test_that("real blends leave traces out", {
  skip_if_not_installed("MASS")
  expect_identical(lengths(blend_names(y ~ ., MASS::cement)), 4L)
  expect_gte(lengths(blend_names(RI ~ . - type, MASS::fgl)), 7)
})
