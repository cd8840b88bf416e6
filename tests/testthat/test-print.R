test_that("a fit and its verdict read well", {
  fit <- gp_fit(stack.loss ~ ., stackloss)
  expect_snapshot({
    fit
    cross_validate(fit)
    loo_cv(fit)
  })
})

test_that("the verdict is honest about what it cannot say", {
  fit <- gp_fit(y ~ a + b + g, runs())
  expect_match(printed(loo_cv(fit)), "optimistic.*closed form cannot show")
  expect_match(printed(cross_validate(fit, observation_noise = FALSE)), "leave out the noise")
  expect_match(printed(as_cv_results(y12, -y12, 1)), "no better than the mean")
  expect_match(printed(as_cv_results(1:40 + sin(1:40), 1:40, 0.1)), "No \\(over_confident\\)")
})

test_that("control characters and braces in names stay text", {
  data <- setNames(data.frame(x12, y12), c("{stop()}\033[31m", "y"))
  expect_match(printed(gp_fit(y ~ ., data)), "{stop()} [31m", fixed = TRUE)
  data[2, 1] <- NA
  expect_message(gp_fit(y ~ ., data), "{stop()}", fixed = TRUE)
})
