skip_if_not_installed("DALEX")

test_that("an explainer has the model's predictions and residuals", {
  data <- noisy(30)
  fit <- gp_fit(y ~ ., data)
  explainer <- DALEX::explain(fit, data[1:2], data$y, verbose = FALSE)
  expect_equal(explainer$y_hat, predict(fit)$.pred)
  expect_equal(explainer$residuals, unname(residuals(fit)))
  expect_identical(explainer$model_info$type, "regression")
  expect_refused(DALEX::yhat(gp_fit(cbind(y, w) ~ a, runs()), runs()), "one output")
})
