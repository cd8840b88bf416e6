line_learner <- function(data, fit = function(train) lm(y ~ a + b, train)) {
  cv_learner(y ~ a + b, data, fit, function(model, test) {
    stopifnot(all(is.na(test$y)))
    p <- predict(model, test, se.fit = TRUE)
    list(mean = p$fit, sd = sqrt(p$se.fit^2 + p$residual.scale^2))
  })
}

test_that("a plugged-in lm gives the studentised residuals, and all the diagnostics", {
  data <- rbind(NA, runs())
  learner <- suppressMessages(line_learner(data))
  cv <- cross_validate(learner)
  expect_equal(held(cv, ".z"), unname(rstudent(lm(y ~ a + b, data))))
  expect_match(printed(learner), "plugged-in model of `y`")
  expect_match(printed(cv), "Are the predictions useful")
  expect_identical(nrow(cv_suspects(cv)), 0L)
  expect_identical(attr(cv_diagnose(cv), "reference"), "independent")
  expect_identical(unique(learning_curve(learner, sizes = c(10, 20))$n), c(10L, 20L))
  gp <- cross_validate(suppressMessages(gp_fit(y ~ a + b + g, data)))
  expect_identical(cv_compare(line = cv, gp = gp)$verdict[1:2], c("best", "worse"))
})

test_that("a gam can be set beside a GP", {
  skip_if_not_installed("mgcv")
  data <- runs(40)
  gam <- cv_learner(
    y ~ a,
    data,
    function(train) mgcv::gam(y ~ s(a, k = 5), data = train),
    function(model, test) {
      p <- predict(model, test, se.fit = TRUE)
      list(mean = p$fit, sd = sqrt(p$se.fit^2 + model$sig2))
    }
  )
  table <- cv_compare(
    gam = cross_validate(gam, 5, seed = 1),
    gp = cross_validate(gp_fit(y ~ a, data), 5, seed = 1)
  )
  expect_false("worse" %in% table$verdict)
})

test_that("a learner's failures are named", {
  picky <- line_learner(runs(), function(train) {
    if (!"3" %in% rownames(train)) stop("no good") else lm(y ~ a + b, train)
  })
  expect_warning(cv <- cross_validate(picky), "Fold 3 .*no good")
  expect_identical(held(cv, ".row"), c(1:2, 4:24))
  returning <- function(value) {
    cross_validate(cv_learner(y ~ a, runs(), identity, function(...) value))
  }
  expect_refused(returning(1), "must return a list")
  expect_refused(returning(list(mean = 1, sd = -1)), "not positive")
  expect_refused(cross_validate(picky, hyperparameters = "fixed"), "closed form")
  expect_refused(cross_validate(picky, observation_noise = FALSE), "measurements")
  expect_refused(loo_cv(picky), "cross_validate")
  expect_refused(cv_learner(cbind(y, w) ~ a, runs(), identity, identity), "one output")
})

test_that("a plugged-in model has no limit of rows", {
  cv <- cross_validate(line_learner(noisy(21000)), 3)
  expect_close(metric(cv, "sd_z"), 1, 0.01)
  expect_match(printed(cv), "21,000 rows")
})

test_that("a learner says that it keeps no fit to predict from", {
  learner <- cv_learner(dist ~ speed, cars, identity, function(model, test) list(mean = 0, sd = 1))
  expect_refused(predict(learner, cars), "cv_holdout")
})
