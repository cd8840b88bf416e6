# Predictions of `outputs` responses that were made elsewhere, with these z.
given_z <- function(z) {
  level <- 10 * array(seq_len(NROW(z)), dim(as.matrix(z)))
  as_cv_results(level + z, level, 1 + 0 * level)
}

test_that("the step-down p-values are those of Westfall and Young's definition", {
  withr::local_seed(1)
  ranks <- matrix(runif(600), 100)
  ranks[1, ] <- c(0.001, 0.3, Inf, 0.02, 0.004, 0.9)
  raw <- vapply(ranks[1, ], FUN.VALUE = 1, function(own) {
    mean(apply(ranks[, ranks[1, ] >= own, drop = FALSE], 1, min) <= own)
  })
  expected <- vapply(ranks[1, ], function(own) max(raw[ranks[1, ] <= own]), 1)
  expect_equal(step_down(ranks), expected)
  expect_identical(step_down(ranks)[3], 1)
})

test_that("under a right model, p is small no more often than it says, over all outputs", {
  withr::local_seed(1)
  for (outputs in c(1, 12)) {
    p <- replicate(150, least_p(diagnose(given_z(matrix(rnorm(30 * outputs), 30)), seed = 3)))
    expect_lte(mean(p <= 0.01), 0.03)
    expect_lte(mean(p <= 0.05), 0.09)
    expect_lte(mean(p <= 0.2), 0.27)
    expect_gte(mean(p <= 0.2), 0.1)
  }
})

test_that("one wrong output among many is found, and alone", {
  z <- withr::with_seed(1, matrix(rnorm(50 * 60), 50))
  z[, 17] <- 2 * z[, 17]
  cv <- given_z(z)
  found <- cv_diagnose(cv)
  expect_identical(paste(found$output, found$finding), "y17 over_confident")
  row <- glance(cv)
  expect_identical(c(row$verdict, row$verdict_y17), c("fails", "fails"))
  expect_identical(c(row$p_value, row$p_value_y17), rep(found$p_value, 2))
  expect_identical(sum(unlist(row[startsWith(names(row), "verdict_")]) == "fails"), 1L)
})

test_that("the verdict is one of three", {
  z <- withr::with_seed(1, sample(qnorm(ppoints(30))))
  verdict_at <- function(times) glance(given_z(times * z))$verdict
  verdicts <- vapply(c(1, 1.2, 2, 0.4), verdict_at, "")
  expect_identical(verdicts, c("holds", "unsure", "fails", "fails"))
  few <- glance(given_z(z[1:4]))
  expect_identical(list(few$verdict, few$p_value), list("unsure", NA_real_))
  expect_identical(glance(loo_cv(gp_fit(y ~ ., noisy(40))))$verdict, "unsure")
})

test_that("errors that are right one at a time, but not jointly, are over-confident", {
  z <- withr::with_seed(1, sample(qnorm(ppoints(40))))
  claimed <- 0.9^abs(outer(1:40, 1:40, "-"))
  found <- cv_diagnose(as_cv_results(10 * 1:40 + z, 10 * 1:40, covariance = claimed))
  expect_identical(found$finding, "over_confident")
  jointly <- sqrt(mean(z * solve(claimed, z)))
  expect_match(found$evidence, paste("Taken jointly, the errors are", signif(jointly, 2)))
})

test_that("a refit on few rows is allowed its estimation", {
  withr::local_seed(2)
  p <- replicate(100, glance(with(gp_draw(12), cross_validate(gp_fit(x, y))))$p_value)
  expect_lte(mean(p <= 0.05), 0.1)
})

test_that("the test leaves R's random numbers alone, and more draws give a finer p", {
  cv <- given_z(3 * sin(1:40 * 2))
  withr::local_seed(1)
  before <- .Random.seed
  expect_identical(cv_diagnose(cv)$p_value[1], 0.001)
  expect_identical(.Random.seed, before)
  expect_identical(cv_diagnose(cv, 9999)$p_value[1], 1e-4)
})

test_that("a refit of many outputs can fail as clearly as one of them", {
  x <- 1:150 / 150
  y <- outer(x, 1:12 / 2, function(x, k) sin(k * x)) + withr::with_seed(1, rnorm(1800, sd = 0.1))
  cv <- cross_validate(gp_fit(x, y, noise_var = 0.02^2, kernel = "rbf"), 3, seed = 1)
  expect_lt(glance(cv)$p_value, 0.01)
  y[10, 3] <- y[10, 3] + 5
  found <- cv_diagnose(cross_validate(gp_fit(x, y, kernel = "rbf"), 3, seed = 1))
  expect_lt(min(found$p_value[found$output == "y3"], na.rm = TRUE), 0.01)
})

test_that("a weaker score never has the smaller p-value", {
  ranks <- cbind(c(2, 1, 1, 1, 9), c(3, 9, 9, 9, 9))
  expect_equal(step_down(ranks), c(0.8, 0.8))
})

test_that("two scores for one finding count half each", {
  draws <- matrix(qnorm(ppoints(100)), 100, length(score_findings))
  colnames(draws) <- names(score_findings)
  ranks <- ranks_among(list(value = 0 * draws[1:2, ], large = TRUE), draws)
  expect_equal(ranks[1, c("bias", "pattern", "drift")], c(bias = 51, pattern = 102, drift = 102))
})

test_that("error bars without the noise are never failed by measurements", {
  cv <- cross_validate(gp_fit(y ~ ., noisy(60)), 5, seed = 1, observation_noise = FALSE)
  expect_identical(glance(cv)$verdict, "unsure")
})

test_that("with many outputs, a row must stand further out", {
  z <- withr::with_seed(1, sample(qnorm(ppoints(40))))
  z[which.max(z)] <- 3.5
  named <- function(outputs) nrow(cv_suspects(given_z(matrix(z, 40, outputs))))
  expect_identical(c(named(1), named(20)), c(1L, 0L))
})
