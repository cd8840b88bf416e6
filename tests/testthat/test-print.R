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
  expect_match(printed(as_cv_results(y12, -y12, 1)), "no better than always predicting the average")
  expect_match(printed(as_cv_results(1:40 + sin(1:40), 1:40, 0.1)), "No \\(over_confident\\)")
})

test_that("control characters and braces in names stay text", {
  data <- setNames(data.frame(x12, y12), c("{stop()}\033[31m", "y"))
  expect_match(printed(gp_fit(y ~ ., data)), "{stop()} [31m", fixed = TRUE)
  data[2, 1] <- NA
  expect_message(gp_fit(y ~ ., data), "{stop()}", fixed = TRUE)
})

test_that("a decimal comma raises no warning", {
  withr::local_options(OutDec = ",")
  cv <- expect_silent(cross_validate(gp_fit(y ~ ., noisy(1200), kernel = "rbf"), 2))
  expect_match(expect_silent(printed(cv)), "1,200 rows.*RMSE 0,3")
})

test_that("printouts have no raw formula, repeated distance or label beyond the panel", {
  line <- transform(noisy(40), y = 9 * a + sin(1:40))
  expect_match(printed(gp_auto(y ~ ., line)), "3/2 plus a straight trend")
  days <- transform(noisy(48), day = rep(letters[1:6], each = 8), a = a / 100)
  expect_no_match(printed(cross_validate(gp_fit(y ~ a + day, days), groups = day)), "at 1, ")
  parity <- plot_parity(cross_validate(gp_fit(mpg ~ wt, mtcars)))
  labels <- Find(function(layer) inherits(layer$geom, "GeomText"), parity$layers)
  expect_identical(labels$aes_params$hjust, "inward")
})
