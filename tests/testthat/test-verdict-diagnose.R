test_that("a right model seldom gets a finding, and a wrong sd nearly always", {
  withr::local_seed(1)
  outcomes <- replicate(100, {
    p <- gp_draw(40)
    with_sd <- function(times) {
      findings(loo_cv(gp_fit(
        p$x,
        p$y,
        fixed = modifyList(truth, list(outputscale = times^2, noise = 0.02 * times^2))
      )))
    }
    c(length(with_sd(1)) > 0, "over_confident" %in% with_sd(0.5), "under_confident" %in% with_sd(2))
  })
  expect_lte(mean(outcomes[1, ]), 0.07)
  expect_gte(min(rowMeans(outcomes[2:3, ])), 0.85)
})

test_that("a right model that is refitted seldom gets a finding or a suspect", {
  withr::local_seed(1)
  outcomes <- replicate(30, {
    cv <- with(gp_draw(20), cross_validate(gp_fit(x, y, kernel = "rbf"), 5))
    c(length(setdiff(findings(cv), "no_skill")), nrow(cv_suspects(cv, seed = 1))) > 0
  })
  expect_lte(max(rowSums(outcomes)), 3)
})

test_that("each symptom gets its finding", {
  withr::local_seed(1)
  z <- sample(qnorm(ppoints(200)))
  level <- seq(0, 100, length.out = 200)
  given <- function(z) findings(as_cv_results(level + z, level, 1))
  expect_identical(given(z), character())
  expect_identical(given(2 * z), "over_confident")
  expect_identical(given(z / 2), "under_confident")
  expect_identical(given(z + 0.5), "biased")
  expect_identical(given(replace(z, 1:2, c(6, -6))), "heavy_tails")
  expect_identical(given(z * rep(c(0.6, 1.2), each = 100)), "uneven_spread")
  expect_identical(findings(as_cv_results(z, numeric(200), 1)), "no_skill")
})

test_that("a finding must be large enough to matter", {
  z <- withr::with_seed(1, rnorm(20000))
  expect_identical(findings(as_cv_results(1:20000 + 1.1 * z + 0.1, 1:20000, 1)), character())
})

test_that("uneven spread names the input", {
  skip_if_not_installed("MASS")
  found <- cv_diagnose(cross_validate(gp_fit(accel ~ times, MASS::mcycle)), seed = 1)
  expect_named(found, c("output", "finding", "evidence", "cause", "action", "p_value"))
  expect_match(found$evidence[found$finding == "uneven_spread"], "`times`")
  data <- transform(
    runs(90, noise = 0.02),
    y = y + (g == "w") * withr::with_seed(2, rnorm(90, sd = 0.4))
  )
  expect_match(
    printed(cv_diagnose(loo_cv(gp_fit(y ~ a + b + g, data)), seed = 1)),
    "`g` is \"w\".*optimistic"
  )
})

test_that("the reference suits the result, and is named", {
  reference <- function(cv) attr(cv_diagnose(cv, seed = 1), "reference")
  expect_identical(reference(cross_validate(gp_fit(x12, y12))), "simulated")
  expect_match(
    printed(cv_diagnose(as_cv_results(y12, y12 + 0.1 * sin(2 * 1:12), 0.1))),
    "No findings.*independent"
  )
  expect_match(
    printed(cv_diagnose(loo_cv(known_fit(), observation_noise = FALSE), seed = 1)),
    "noise was left out"
  )
  expect_refused(cv_diagnose(loo_cv(known_fit()), nsim = 5), "nsim")
})

test_that("verdicts work for several outputs, log outcomes and mixtures", {
  data <- runs(30)
  narrow <- function(kernel) {
    gp_fit(
      cbind(y, w) ~ .,
      data,
      kernel = kernel,
      outcome_transform = "log",
      fixed = list(lengthscale = c(3, 300, 5), outputscale = 0.05, noise = 1e-4)
    )
  }
  for (model in list(narrow("rbf"), gp_ensemble(list(narrow("rbf"), narrow("matern52"))))) {
    found <- cv_diagnose(loo_cv(model), nsim = 40, seed = 1)
    expect_identical(found$output[found$finding == "over_confident"], c("y", "w"))
  }
  found <- cv_diagnose(
    cross_validate(gp_fit(y ~ a + b, data, noise_var = 4), 5, seed = 1),
    seed = 1
  )
  expect_match(found$action[found$finding == "under_confident"], "`noise_var` holds variances")
})

test_that("one gross error is named, and alone", {
  data <- runs(25, noise = 0.05)
  data$y[9] <- data$y[9] + 2
  data <- rbind(NA, data)
  fit <- suppressMessages(gp_fit(cbind(y, w) ~ ., data))
  found <- cv_suspects(cross_validate(fit), seed = 1)
  expect_identical(list(found$.row, found$.output), list(10L, "y"))
  expect_gt(found$.z, 5)
  expect_match(printed(found), "measuring again")
  expect_match(printed(cross_validate(fit)), "stand out\\? Yes.*row 10")
})

test_that("suspects are dropped one at a time, on every route", {
  p <- withr::with_seed(1, gp_draw(60))
  y <- p$y + 2.5 * (1:60 == 7) - 1.8 * (1:60 == 30)
  fit <- gp_fit(p$x, y, fixed = truth)
  for (model in list(fit, gp_ensemble(list(fit, fit)), gp_fit(p$x, y))) {
    expect_identical(cv_suspects(loo_cv(model), seed = 1)$.row, c(7L, 30L))
  }
  expect_identical(cv_suspects(as_cv_results(y, p$y + 0.1 * sin(1:60), 0.1))$.row, c(7L, 30L))
  expect_match(printed(cv_suspects(loo_cv(gp_fit(p$x, p$y, fixed = truth)))), "No row stands out")
})

test_that("among many rows, a wrong one is named and clean ones are cleared", {
  x <- seq(0, 1, length.out = 2100)
  y <- sin(6 * x) + withr::with_seed(1, sample(qnorm(ppoints(2100), sd = 0.2)))
  expect_identical(nrow(cv_suspects(loo_cv(known_fit(x, y)))), 0L)
  expect_identical(cv_suspects(loo_cv(known_fit(x, replace(y, 50, 3))))$.row, 50L)
})

test_that("simulated z are standard normal for a log outcome with known noise", {
  fit <- known_fit(y = exp(2 * y12), fixed = known[-3], noise_var = 0.1, outcome_transform = "log")
  cv <- loo_cv(fit)
  z <- reference_draws(cv, 1, judged_points(cv, 1))$z
  expect_close(apply(z, 1, sd), rep(1, 12), 0.12)
})

test_that("no kernel is advised for levels that the folds hold out whole", {
  fit <- quietly(gp_fit(
    weight ~ Time + Diet + Chick,
    transform(ChickWeight[1:240, ], Chick = paste0("c", Chick)),
    mean = "linear"
  ))
  found <- cv_diagnose(cross_validate(fit, groups = "Chick"))
  expect_match(found$action[found$finding == "missed_pattern"], "describes the levels")
})
