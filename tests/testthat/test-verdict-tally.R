six_outputs <- function() {
  withr::local_seed(1)
  y <- outer(1:40 / 40, 1:6, function(x, k) sin(k * x)) + rnorm(240, sd = 0.03)
  y[, 5] <- rnorm(40)
  cross_validate(gp_fit(1:40 / 40, y, kernel = "rbf"), 4)
}

test_that("many outputs get a tally with the worst first, and one overview", {
  cv <- six_outputs()
  expect_match(
    printed(cv),
    "Of 6 outputs, 1 has a finding: no_skill in 1.*findings y5 .* y5 Are the"
  )
  table <- autoplot(cv)$data
  expect_equal(table$estimate[table$metric == "r2"], metric(cv, "r2"))
  expect_identical(unique(table$output[table$faulty]), "y5")
  for (plot in list(plot_parity, plot_qq, plot_calibration, plot_residuals, plot_distance)) {
    expect_identical(unique(paste(plot(cv, outputs = c(5, 2))$data$output)), c("y5", "y2"))
  }
  expect_refused(plot_qq(cv, outputs = "y7"), "no output `y7`")
})

test_that("a report of many outputs details the worst", {
  skip_if_not(capabilities("png"))
  page <- readLines(cv_report(six_outputs(), withr::local_tempfile(), nsim = 19))
  expect_length(grep("Verdict on", page), 3)
  expect_match(grep("Verdict on", page, value = TRUE)[1], "y5")
})

test_that("the tally gives each output's verdict, and counts those that are unsure", {
  z <- withr::with_seed(1, sample(qnorm(ppoints(40))))
  cv <- as_cv_results(1:40 + outer(z, c(1, 1, 1.2, 1, 3)), matrix(1:40, 40, 5), matrix(1, 40, 5))
  expect_match(printed(cv), "over_confident in 1. The test is unsure of the error bars of 1")
  expect_match(printed(cv), "y5 [0-9. ]* fails over_confident y3 [0-9. ]* unsure y1 [0-9. ]* holds")
  expect_match(printed(cv_diagnose(cv)), "Unsure. They look 1.2 times too narrow")
})
