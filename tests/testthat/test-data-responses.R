test_that("cells and every type of Surv() are the same censored response", {
  skip_if_not_installed("survival")
  d <- transform(kinds(40), seen = value >= -0.75, y = pmax(value, -0.75))
  fit <- gp_fit(cell ~ a, d)
  expect_match(printed(fit), paste("censored in", sum(!d$seen), "training rows"))
  left <- survival::Surv(d$y, d$seen, type = "left")
  fits <- list(
    gp_fit(survival::Surv(y, seen, type = "left") ~ a, d),
    gp_fit(survival::Surv(ifelse(seen, y, NA), y, type = "interval2") ~ a, d),
    gp_fit(d["a"], left),
    gp_fit(cell ~ a, transform(d, cell = factor(sub("<", "\u2264 ", cell))))
  )
  for (other in fits) {
    expect_equal(predict(other), predict(fit))
  }
  expect_identical(fits[[1]]$data$outputs, "y")
  right <- gp_fit(survival::Surv(-y, seen) ~ a, d)
  expect_equal(predict(right)$.pred, -predict(fit)$.pred, tolerance = 1e-5)
  expect_refused(gp_fit(survival::Surv(y, y + 1, seen) ~ a, d), "\"counting\"")
})

test_that("a censored row scores its probability, and its gap to the interval", {
  fit <- gp_fit(cell ~ a + b, kinds(50))
  new <- kinds(40, 2)
  cv <- cv_holdout(fit, new)
  table <- as.data.frame(cv)
  below <- new$value < -0.75
  expect_identical(table$.observed_lower == -Inf, below)
  expect_close(
    table$.log_density[below],
    with(table, pnorm(-0.75, .pred, .sd, log.p = TRUE))[below]
  )
  expect_true(all(table$.pit[below] <= exp(table$.log_density[below])))
  errors <- table$.observed - ifelse(below, pmax(table$.pred, -0.75), table$.pred)
  expect_close(metric(cv, "rmse"), sqrt(mean(errors^2)))
  grid <- seq(-0.75, 8, by = 1e-3)[-1] - 5e-4
  crps <- with(
    table,
    mapply(function(m, s, y) sum((pnorm(grid, m, s) - (grid > y))^2), .pred, .sd, .observed)
  )
  expect_close(metric(cv, "crps"), mean(crps) * 1e-3, 1e-3)
})

test_that("intervals cover the true values below a detection limit", {
  covered <- vapply(1:6, FUN.VALUE = numeric(2), function(seed) {
    d <- kinds(80, seed)
    d$amount <- ifelse(d$value < -0.75, paste0("<", exp(-1.5)), exp(2 * d$value))
    new <- subset(kinds(500, seed + 50), value < -0.75)
    inside <- function(fit, y) with(predict(fit, new), mean(.pred_lower <= y & y <= .pred_upper))
    c(
      inside(gp_fit(cell ~ a + b, d), new$value),
      inside(gp_auto(amount ~ a + b, d), exp(2 * new$value))
    )
  })
  expect_gt(min(rowMeans(covered)), 0.9)
})

test_that("a response over eight decades is predicted as well as by its logarithm", {
  d <- transform(kinds(60), y = 10^(2.2 * (f + value / 10)))
  new <- transform(kinds(200, 2), y = 10^(2.2 * (f + value / 10)))
  off <- function(fit) median(abs(predict(fit, new)$.pred / new$y - 1))
  expect_lt(off(gp_auto(y ~ a + b, d)), 1.1 * off(gp_fit(y ~ a + b, d, outcome_transform = "log")))
})

test_that("limits may differ by row, and cells that say no limit are refused", {
  d <- kinds(50)
  limit <- rep_len(c(-1, -0.5, 0), 50)
  d$cell <- ifelse(d$value < limit, paste("<", limit), ifelse(d$value > 1.5, ">1.5", d$value))
  expect_lt(sqrt(mean((fitted(gp_fit(cell ~ a + b, d)) - d$f)^2)), 0.25)
  expect_refused(gp_fit(paste0("<", limit) ~ a, cbind(d, limit)), "Every value .* is censored")
  expect_refused(gp_fit(cell ~ a, d, family = "count"), "censoring")
  d$cell[4] <- "<LOD"
  expect_refused(gp_fit(cell ~ a, d), "\"<LOD\" in row 4")
})

test_that("a censored value's residual is the gap to its interval", {
  d <- kinds(40)
  fit <- gp_fit(cell ~ a + b, d)
  cv <- cross_validate(fit, 5, seed = 1)
  gaps <- function(predicted, rows = 1:40) {
    ifelse(d$value[rows] < -0.75, pmin(-0.75 - predicted, 0), d$value[rows] - predicted)
  }
  table <- augment(cv)
  expect_equal(residuals(fit), gaps(fitted(fit)), ignore_attr = TRUE)
  expect_equal(table$.resid, gaps(table$.pred, table$.row))
  expect_equal(residuals(cv), table$.resid, ignore_attr = TRUE)
})

test_that("advice on cells beyond a limit keeps them", {
  d <- transform(kinds(30), y = ifelse(value < 0, "<1", exp(value)))
  spoilt <- function(text) gp_fit(y ~ a, transform(d, y = replace(y, 3, text)))
  expect_refused(spoilt("ND"), "row 3.*Use NA only for what was not measured")
  expect_refused(spoilt("< 0,1"), "decimal comma")
  expect_refused(gp_fit(log(y) ~ a, d), "outcome_transform")
  expect_refused(gp_fit(y ~ a, transform(d, y = ifelse(a < 0.5, "<1", "<5"))), "Every value")
  expect_output(print(gp_fit(y ~ a, d)), "cannot\\s+be\\s+negative")
  expect_output(print(gp_fit(cbind(y, value) ~ a, d)), "list\\(`y`\\s+=\\s+c\\(0,")
  expect_false(any(grepl("negative", capture.output(gp_fit(y ~ a, d, bounds = c(0, Inf))))))
})

test_that("a column of cells needs no limit among its rows", {
  d <- kinds()
  rows <- d$value > 0
  expected <- fitted(gp_fit(value ~ a + b, d[rows, ]))
  for (cells in list(d$cell, factor(d$cell))) {
    d$cell <- cells
    fit <- suppressMessages(update(gp_fit(cell ~ a + b, d), data = d[rows, ]))
    expect_equal(fitted(fit), expected)
  }
  expect_refused(gp_fit(factor(count) ~ a + b, d), "where a number belongs")
})

test_that("numbers in a text response may be codes, so they are not read in silence", {
  d <- transform(noisy(30), grade = rep(c("1", "2", "3"), 10))
  expect_message(gp_fit(grade ~ a + b, d), "`grade` is text, and is read as numbers")
  expect_refused(gp_fit(factor(grade) ~ a + b, d), "one against the rest")
})

test_that("the advice for numbers in text gives those numbers", {
  d <- transform(noisy(30), y = round(1000 * (y + 5)))
  expect_refused(gp_fit(factor(y) ~ a, d), "as.numeric.as.character")
  d$y <- format(d$y, big.mark = ",")
  expect_refused(gp_fit(y ~ a, d), "commas mark thousands")
  pointed <- transform(d, y = paste0(y, ".5"))
  expect_no_match(tryCatch(gp_fit(y ~ a, pointed), error = conditionMessage), "decimal commas")
  d$y[2] <- "4,5"
  expect_false(grepl("thousands", tryCatch(gp_fit(y ~ a, d), error = conditionMessage)))
})

test_that("two numbers in text are never fitted as 0 and 1 unless they are classes", {
  d <- transform(noisy(30), y = ifelse(y > 1, "10", "5"), code = rep(1:3, 10))
  for (family in c("gaussian", "count")) {
    expect_refused(gp_fit(y ~ a + b, d, family = family), "two classes, \"10\" and \"5\"")
  }
  expect_refused(gp_fit(paste(y, "mg") ~ a + b, d, family = "gaussian"), "Keep only the number")
  expect_match(printed(quiet_fit(y ~ a + b, d)), "pass or fail")
  expect_refused(gp_fit(code ~ a + b, d, family = "binary"), "one against the rest")
})

test_that("new responses in a factor are scored by their labels", {
  fit <- gp_fit(y ~ a + b, noisy(30))
  new <- transform(noisy(20, 2), y = round(y, 3))
  expect_no_warning(held <- cv_holdout(fit, transform(new, y = factor(y))))
  expect_equal(cv_metrics(held), cv_metrics(cv_holdout(fit, new)))
})
