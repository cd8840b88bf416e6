outcomes <- function(n, seed, bold = 1, shift = 0, sd = 1.5) {
  withr::local_seed(seed)
  logit <- rnorm(n, sd = sd)
  as_cv_results(runif(n) < plogis(logit), plogis(bold * logit + shift))
}

test_that("right chances are seldom faulted, and wrong ones are named for their fault", {
  found <- function(...) lapply(1:40, function(seed) findings(outcomes(200, seed, ...)))
  share <- function(all, name) mean(vapply(all, function(one) name %in% one, NA))
  expect_lte(mean(lengths(found()) > 0), 0.1)
  expect_gt(share(found(bold = 2), "over_confident"), 0.9)
  expect_gt(share(found(bold = 0.3, sd = 4), "under_confident"), 0.9)
  expect_gt(share(found(shift = 1), "biased"), 0.9)
  expect_match(printed(outcomes(200, 1, 2)), "Do the chances hold[?] No .* too bold")
})

test_that("the Brier score and AUC are those of their definitions", {
  withr::local_seed(1)
  chance <- round(runif(60, 0.05, 0.95), 1)
  y <- runif(60) < chance
  table <- cv_metrics(as_cv_results(y, chance))
  wins <- outer(chance[y], chance[!y], ">") + outer(chance[y], chance[!y], "==") / 2
  expect_close(table$estimate[table$metric == "brier"], mean((y - chance)^2))
  expect_close(table$estimate[table$metric == "auc"], mean(wins))
  delong <- sqrt(var(rowMeans(wins)) / sum(y) + var(colMeans(wins)) / sum(!y))
  expect_close(table$std_error[table$metric == "auc"], delong, 0.02)
  expect_close(table$estimate[table$metric == "nlpd"], -mean(dbinom(y, 1, chance, log = TRUE)))
})

test_that("calibration divides the probits by the factor that fits best", {
  cv <- outcomes(500, 1, 2)
  table <- as.data.frame(cv)
  best <- coef(suppressWarnings(glm(.observed ~ 0 + qnorm(.pred), binomial("probit"), table)))
  calibrated <- cv_calibrate(cv, "rms")
  expect_close(calibrated$calibration$factor, 1 / best, 1e-4)
  expect_length(findings(calibrated), 0)
  expect_refused(cv_calibrate(cv, "conformal"), "no conformal")
})

test_that("a calibrated chance lies within its calibrated limits", {
  d <- kinds(60)
  fit <- quiet_fit(pass ~ a + b, d)
  calibrated <- cv_calibrate(cross_validate(fit, 4, seed = 1), "rms")
  chance <- predict(fit, calibration = calibrated)$.pred
  expect_equal(qnorm(chance) * calibrated$calibration$factor, qnorm(predict(fit)$.pred))
  expect_equal(predict(fit, observation_noise = FALSE, calibration = calibrated)$.pred, chance)
})

test_that("z do not repeat the random numbers of the inputs", {
  for (seed in 1:3) {
    d <- kinds(150, seed)
    fit <- quiet_fit(cbind(pass, u = pass, v = pass) ~ a + b, d)
    z <- matrix(held(loo_cv(fit), ".z"), 150)
    expect_lt(max(abs(cor(z, d$a))), 0.3)
  }
})

test_that("only an outcome that is itself unlikely stands out", {
  for (seed in 1:20) {
    cv <- as_cv_results(rep(0:1, 50), rep(0.5, 100) + 1e-3 * seed)
    expect_identical(nrow(cv_suspects(cv)), 0L)
  }
  chance <- replace(rep(0.5, 100), 8, 1e-6)
  expect_identical(cv_suspects(as_cv_results(rep(0:1, 50), chance))$.row, 8L)
})

test_that("ignored censoring is not cleared, and its advice clears it", {
  d <- transform(kinds(60), y = pmax(value, -0.75))
  ignored <- cross_validate(gp_fit(y ~ a + b, d), 5, seed = 1)
  expect_false(glance(ignored)$verdict == "holds")
  expect_match(printed(ignored), "write those cells as \"<-0.75\"")
  expect_identical(glance(cross_validate(gp_fit(cell ~ a + b, d), 5, seed = 1))$verdict, "holds")
})

test_that("counts with far too little spread are found", {
  fit <- gp_fit(count ~ a + b, kinds(100), family = "count")
  new <- kinds(100, 2)
  new$count <- withr::with_seed(1, rnbinom(100, mu = exp(new$f + 0.5), size = 0.7))
  expect_true("over_confident" %in% findings(cv_holdout(fit, new)))
})

test_that("each kind has its plot, whose table adds up", {
  d <- kinds(60)
  fit <- quiet_fit(cbind(pass, count, cell) ~ a + b, d, family = c(count = "count"))
  cv <- cross_validate(fit, 3, seed = 1)
  table <- as.data.frame(cv)
  shares <- plot_reliability(cv)$data
  expect_equal(sum(shares$rows * shares$share), sum(d$pass))
  expect_equal(sum(shares$rows * shares$chance), sum(table$.pred[table$.output == "pass"]))
  counts <- plot_frequencies(cv)$data
  expect_identical(counts$observed, tabulate(d$count + 1))
  zero <- exp(ask(pointwise(cv, 2)$predictive, "log_density", 0))
  expect_equal(counts$expected[1], sum(zero))
  expect_identical(plot_parity(cv, outputs = "cell")$data$censored, d$value < -0.75)
  expect_identical(nrow(ggplot2::ggplot_build(autoplot(cv))$layout$layout), 12L)
  expect_refused(plot_reliability(cv, "count"), "No output here is pass or fail")
})

test_that("every kind survives saving, and the decisions point the right way", {
  d <- kinds(80)
  fit <- quiet_auto(cbind(pass, count, cell) ~ a + b, d)
  cv <- cross_validate(fit, 3, seed = 1)
  expect_identical(glance(unserialize(serialize(cv, NULL))), glance(cv))
  importance <- cv_importance(cv)
  expect_identical(importance$input[!duplicated(importance$output)], rep("a", 3))
  plan <- expand.grid(a = 0:10 / 10, b = 1)
  for (output in c("pass", "count", "cell")) {
    expect_lt(abs(gp_suggest(fit, plan, 1, "max", output = output)$a - 0.31), 0.15)
  }
})

test_that("a plugged-in model may give chances", {
  d <- kinds(60)
  probit <- function(train) glm(pass ~ a + b, binomial, train)
  learner <- cv_learner(pass ~ a + b, d, probit, function(model, test) {
    list(mean = predict(model, test, type = "response"))
  })
  chance <- held(cross_validate(learner, list(1:20, 21:40, 41:60)), ".pred")[1:20]
  expect_equal(
    chance,
    predict(probit(d[-(1:20), ]), d[1:20, ], type = "response"),
    ignore_attr = TRUE
  )
})

test_that("under a right model, trials have standard z that are alike within their row", {
  d <- data.frame(x = 1:30, k = rep(c(1, 4), 15))
  held <- list(lengthscale = 5, outputscale = 1e-4, noise = 3, mean = 0)
  cv <- cross_validate(gp_fit(cbind(k, 5 - k) ~ x, d, family = "binary", fixed = held), 5, seed = 1)
  p <- judged_points(cv, 1)
  z <- model_draws(cv, 1, p, 2000, 1L)$z
  same <- outer(cv$data$rows[p$row], cv$data$rows[p$row], "==")
  expect_lt(max(abs(tcrossprod(z) / 2000 - (0.75 * same + diag(0.25, 150)))), 0.15)
})
