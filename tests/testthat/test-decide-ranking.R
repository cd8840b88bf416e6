test_that("the ranking's metrics are what their names say", {
  set.seed(1)
  mean <- rnorm(100)
  y <- mean + rnorm(100, sd = 0.5)
  top <- rank(-mean) <= 20
  expected <- c(
    cor(y, mean, method = "spearman"),
    cor(y[top], mean[top], method = "spearman"),
    mean(abs(y - mean)[top] < qnorm(0.975) / 2),
    mean(y[top]) - mean(y),
    mean(rank(-y)[top] <= 20) / 0.2
  )
  expect_close(cv_ranking(as_cv_results(y, mean, 0.5))$estimate, expected)
  expect_close(cv_ranking(as_cv_results(-y, -mean, 0.5), "min")$estimate, expected)
  expect_refused(cv_ranking(as_cv_results(y[1:5], mean[1:5], 1)), "at least 6")
})

test_that("a model that cannot order its best runs is told so", {
  set.seed(1)
  mean <- runif(200, 0, 2)
  ranking <- cv_ranking(as_cv_results(pmin(mean, 1.5) + rnorm(200, sd = 0.05), mean, 0.2))
  expect_match(printed(ranking), "beat chance. Yes.*themselves. That does not show")
})

test_that("a few settings are too few to rank among themselves", {
  data <- data.frame(g = rep(letters[1:4], 10))
  data$y <- rep(1:4, 10) + withr::with_seed(1, rnorm(40, sd = 0.3))
  ranking <- cv_ranking(cross_validate(gp_fit(y ~ g, data)))
  expect_identical(ranking$estimate[ranking$metric == "spearman_top"], NA_real_)
  expect_match(printed(ranking), "too few settings")
})

test_that("the standard errors are the spread of the estimates over data sets", {
  set.seed(1)
  tables <- replicate(150, simplify = FALSE, {
    mean <- rnorm(200)
    cv_ranking(as_cv_results(mean + rnorm(200), mean, 1))
  })
  spread <- apply(sapply(tables, `[[`, "estimate"), 1, sd)
  claimed <- apply(sapply(tables, `[[`, "std_error"), 1, root_mean_square)
  expect_close(claimed[1:4], spread[1:4], 0.2)
  expect_true(claimed[5] > spread[5] && claimed[5] < 1.5 * spread[5])
})

test_that("each named output is ranked by its own goal", {
  cv <- cross_validate(gp_fit(cbind(y, w) ~ ., runs(40)))
  both <- cv_ranking(cv, c(w = "min", y = "max"))
  expect_identical(both$estimate[1:5], cv_ranking(cv, "min")$estimate[6:10])
  expect_identical(both$estimate[6:10], cv_ranking(cv)$estimate[1:5])
  rows <- as.data.frame(cv)[held(cv, ".output") == "w", ]
  near <- cv_ranking(cv, c(w = 1.8))
  gaps <- abs(rows[c(".observed", ".pred")] - 1.8)
  expect_close(near$estimate[1], cor(gaps, method = "spearman")[1, 2])
  expect_close(near$estimate[4], mean(gaps[[1]]) - mean(gaps[rank(gaps[[2]]) <= 10, 1]))
})

test_that("a censored value is ranked only by what is known of it", {
  low <- c(2, 7, -Inf, -Inf, 9, 2)
  high <- c(2, 7, 5, 1, Inf, 2)
  above <- outer(low, high, ">=")
  expect_equal(known_wins(low, high), rowSums(above) - colSums(above))

  d <- skewed(120)
  limit <- rep_len(c(0.5, 8), 120)
  d$cell <- ifelse(d$y < limit, paste0("<", limit), d$y)
  cv <- cross_validate(quiet_fit(cell ~ a + b, d, outcome_transform = "log"), 5, seed = 1)
  ranked <- cv_ranking(cv, "min")
  expect_gt(
    ranked$estimate[1],
    cor(held(cv, ".observed"), held(cv, ".pred"), method = "spearman") + 0.1
  )
  expect_equal(metric(cv, "spearman"), ranked$estimate[1])
  y <- d$y[held(cv, ".row")]
  least <- ifelse(y < limit[held(cv, ".row")], -Inf, y)
  may_be_best <- rowSums(outer(least, held(cv, ".observed"), ">")) < 24
  top <- rank(held(cv, ".pred")) <= 24
  expect_equal(ranked$estimate[5], mean(may_be_best[top]) / mean(may_be_best))
  expect_true(all(is.finite(cv_ranking(cv, 3)$estimate)))
})
