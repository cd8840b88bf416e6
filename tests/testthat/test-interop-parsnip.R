skip_if_not_installed("parsnip")

data <- transform(runs(), g = factor(g))

test_that("gp_reg() predicts means and both kinds of interval", {
  spec <- parsnip::set_engine(update(gp_reg(), kernel = "rbf"), "gpcv", mean = "linear")
  fitted <- parsnip::fit(spec, y ~ a + g, data)
  own <- gp_fit(y ~ a + g, data, kernel = "rbf", mean = "linear")
  expect_equal(predict(fitted, data)$.pred, predict(own)$.pred)
  expect_equal(
    predict(fitted, data, "pred_int", level = 0.8)$.pred_lower,
    predict(own, level = 0.8)$.pred_lower
  )
  latent <- predict(fitted, data, "conf_int", std_error = TRUE)
  expect_named(latent, c(".pred_lower", ".pred_upper", ".std_error"))
  expect_equal(latent$.std_error, predict(own, observation_noise = FALSE)$.sd)
  expect_named(
    predict(parsnip::fit(gp_reg(), cbind(y, w) ~ a, data), data),
    c(".pred_y", ".pred_w")
  )
  expect_refused(gp_reg("censored regression"), "regression")
})

test_that("it works in a workflow under fit_resamples() and tune_grid()", {
  for (package in c("workflows", "tune", "dials", "rsample")) {
    skip_if_not_installed(package)
  }
  withr::local_timezone("UTC")
  folds <- withr::with_seed(1, rsample::vfold_cv(data, 3))
  flow <- workflows::workflow(y ~ a + b + g, gp_reg())
  resampled <- tune::fit_resamples(flow, folds, control = tune::control_resamples(save_pred = TRUE))
  theirs <- tune::collect_predictions(resampled)
  expect_equal(
    theirs$.pred[order(theirs$.row)],
    held(cross_validate(gp_fit(y ~ a + b + g, data), folds), ".pred")
  )
  expect_named(predict(parsnip::fit(flow, data), data, "pred_int"), c(".pred_lower", ".pred_upper"))
  tunable <- workflows::workflow(y ~ a + b, gp_reg(kernel = tune::tune()))
  tuned <- tune::tune_grid(tunable, folds, grid = data.frame(kernel = c("rbf", "matern12")))
  expect_setequal(tune::collect_metrics(tuned)$kernel, c("rbf", "matern12"))
})

test_that("a parsnip fit and a workflow can be cross-validated", {
  skip_if_not_installed("workflows")
  skip_if_not_installed("recipes")
  fold <- rep(1:3, 8)
  expected <- held(cross_validate(gp_fit(y ~ a + b + g, data), fold), ".z")
  flow <- workflows::workflow(y ~ a + b + g, gp_reg())
  for (fitted in list(parsnip::fit(gp_reg(), y ~ a + b + g, data), parsnip::fit(flow, data))) {
    expect_equal(held(cross_validate(fitted, fold), ".z"), expected)
  }
  expect_refused(cross_validate(flow), "Call fit")
  recipe <- recipes::step_pca(recipes::recipe(y ~ a + b + w, data), a, b, w, num_comp = 2)
  flow <- workflows::workflow(recipe, gp_reg())
  expect_equal(
    held(cross_validate(parsnip::fit(flow, data), fold), ".pred")[fold == 2],
    predict(parsnip::fit(flow, data[fold != 2, ]), data[fold == 2, ])$.pred
  )
  expect_refused(cross_validate(parsnip::fit(flow, data[-1, ])), "other rows")
})

test_that("the engine's `mean` can be tuned", {
  skip_if_not_installed("tune")
  withr::local_timezone("UTC")
  folds <- withr::with_seed(1, rsample::vfold_cv(data, 3))
  spec <- parsnip::set_engine(gp_reg(), "gpcv", mean = tune::tune())
  flow <- workflows::workflow(y ~ a + b, spec)
  tuned <- tune::tune_grid(flow, folds, grid = 2)
  scores <- tune::collect_metrics(tuned)
  own <- function(rows) predict(gp_fit(y ~ a + b, rows, mean = "linear"), data)$.pred
  expect_setequal(scores$gp_mean, c("constant", "linear"))
  expect_length(unique(scores$mean), 4)
  final <- tune::finalize_workflow(flow, data.frame(gp_mean = "linear"))
  expect_equal(predict(parsnip::fit(final, data), data)$.pred, own(data))
})

test_that("new rows are judged by the user's own response, and the workflow's own predictions", {
  for (package in c("workflows", "recipes", "tailor")) {
    skip_if_not_installed(package)
  }
  train <- mtcars[1:22, c("mpg", "wt", "hp")]
  test <- transform(mtcars[23:32, ], y = 1:10)
  recipe <- recipes::recipe(mpg ~ wt + hp, train)
  halved <- tailor::adjust_predictions_custom(tailor::tailor(), .pred = .pred / 2 + 10)
  flow <- function(preprocessor) workflows::workflow(preprocessor, gp_reg())
  cases <- list(
    list(parsnip::fit(gp_reg(), mpg ~ wt + hp, train), test$mpg),
    list(parsnip::fit(gp_reg(), log(mpg) ~ log(wt) + hp, train), log(test$mpg)),
    list(flow(log(mpg) ~ log(wt) + hp), log(test$mpg)),
    list(flow(recipes::step_log(recipe, mpg, skip = TRUE)), log(test$mpg)),
    list(workflows::add_tailor(flow(mpg ~ log(wt) + hp), halved), test$mpg),
    list(workflows::add_tailor(flow(recipes::step_log(recipe, wt)), halved), test$mpg)
  )
  for (case in cases) {
    fitted <- if (inherits(case[[1]], "workflow")) parsnip::fit(case[[1]], train) else case[[1]]
    cv <- cv_holdout(fitted, test)
    expect_equal(held(cv, ".observed"), case[[2]])
    expect_equal(held(cv, ".pred"), predict(fitted, test)$.pred)
    expect_gt(nobs(cross_validate(fitted, 3, target = test[c("wt", "hp")])), 2)
  }
  for (case in cases[5:6]) {
    expect_equal(
      held(cross_validate(parsnip::fit(case[[1]], train), list(1:5)), ".pred"),
      predict(parsnip::fit(case[[1]], train[-(1:5), ]), train[1:5, ])$.pred
    )
  }
  expect_refused(cv_holdout(cases[[2]][[1]], test[-1]), "no column `mpg`")
})

test_that("a step that rescales the response in each fold changes no z", {
  skip_if_not_installed("workflows")
  skip_if_not_installed("recipes")
  fold <- rank(data$y) %/% 7
  expected <- held(cross_validate(gp_fit(y ~ a + b, data), fold), ".z")
  for (skip in c(FALSE, TRUE)) {
    recipe <- recipes::step_normalize(recipes::recipe(y ~ a + b, data), y, skip = skip)
    cv <- cross_validate(parsnip::fit(workflows::workflow(recipe, gp_reg()), data), fold)
    expect_equal(held(cv, ".z"), expected, tolerance = 1e-5)
  }
})

test_that("it classifies, in the order of the levels", {
  d <- transform(kinds(40), y = factor(pass, c(TRUE, FALSE), c("ok", "bad")))
  fit <- parsnip::fit(gp_reg("classification"), y ~ a + b, d)
  own <- predict(quiet_fit(pass ~ a + b, d), d)
  expect_equal(predict(fit, d, type = "prob")$.pred_ok, own$.pred, tolerance = 1e-5)
  expect_identical(predict(fit, d)$.pred_class == "ok", own$.pred > 0.5)
  expect_equal(predict(fit, d, type = "conf_int")$.pred_lower_ok, own$.pred_lower, tolerance = 1e-5)
  expect_identical(held(cv_holdout(fit, transform(d, a = rev(a))), ".observed"), 1 - d$pass)
})
