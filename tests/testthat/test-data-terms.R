test_that("the response cannot be an input", {
  data <- runs()
  expect_refused(gp_fit(data, data$y), "also among the inputs, as `y`")
  expect_refused(gp_fit(as.matrix(data[-3]), log(data$y)), "also among the inputs")
  expect_refused(gen_loo_cv_folds(data, data$w), "also among the inputs")
  for (formula in c(cbind(y, w) ~ a + w, log(y) ~ a + y, y ~ a + log(y))) {
    expect_refused(gp_fit(formula, data), "also among the inputs")
  }
  expect_refused(gp_fit(y ~ ., cbind(data, copy = data$y)), "as `copy`")
  expect_identical(nobs(gp_fit(I(y / b) ~ a + b, data)), 24L)
  expect_identical(nobs(gp_fit(sin(a) ~ a, data)), 24L)
})

test_that("a row's prediction does not depend on the other rows of newdata", {
  data <- transform(runs(30), f = factor(g))
  terms <- rlang::exprs(
    I(b / max(b)),
    base::scale(b),
    I(scale(b)^2),
    I((b - mean(b)) / sd(b)),
    stats::poly(b, 2),
    splines::ns(b, 2),
    as.numeric(f),
    factor(g),
    I(b > median(b)),
    cut(b, c(0, 30, 60)),
    sapply(b, function(v) v^2),
    pmin(b, quantile(b, 0.9))
  )
  withr::local_seed(1)
  for (term in terms) {
    fit <- gp_fit(rlang::new_formula(quote(y), call("+", quote(a), term)), data)
    for (size in c(1, 2, 7)) {
      rows <- sample(30, size)
      new <- droplevels(data[rows, ])
      expect_equal(
        predict(fit, new),
        predict(fit)[rows, ],
        ignore_attr = TRUE,
        label = deparse(term)
      )
    }
  }
  for (formula in c(y ~ rank(b), y ~ cumsum(b), y ~ cut(b, 3), y ~ ave(b, g), y ~ seq_along(b))) {
    expect_refused(gp_fit(formula, data), "depends on the other rows")
  }
})

test_that("a prediction does not depend on the workspace", {
  data <- runs()
  shift <- 1
  settings <- list(power = 2)
  inner <- function(v) v + shift
  helper <- function(v) log(inner(v))
  fit <- gp_fit(y ~ helper(a) + I(b^settings$power), data)
  expected <- predict(fit)
  shift <- 50
  settings$power <- 1
  helper <- inner <- log <- sqrt
  expect_equal(predict(fit, data), expected)
  expect_equal(predict(unserialize(serialize(fit, NULL)), data), expected)
  expect_lt(length(serialize(fit, NULL)), 2e4)
})

test_that("row numbers are refused however they were written", {
  data <- runs(18)[1:4]
  numbers <- list(X = 0:17, X.1 = 1:18, X = 18:1, `...1` = 0:17 + 0, `Unnamed: 0` = 5:22)
  for (i in seq_along(numbers)) {
    expect_refused(
      gp_fit(y ~ ., cbind(as.data.frame(numbers[i], optional = TRUE), data)),
      "row numbers"
    )
  }
  twice <- cbind(X.1 = 1:18, X = 1:18, data)
  expect_refused(gp_fit(y ~ ., twice), "`X.1` holds row numbers")
  expect_refused(gp_fit(y ~ . - X.1, twice), "`X` holds row numbers")
  expect_message(gp_fit(y ~ ., cbind(X = c(1:9, 12:20), data)), "may hold row numbers")
  dose <- c(0, 1, 2, 5, 8, 10, 12, 15, 20, 25, 30, 35, 40, 45, 50, 60, 70, 80)
  expect_silent(fit <- gp_fit(y ~ ., cbind(X = dose, data)))
  expect_equal(predict(fit), predict(gp_fit(y ~ ., cbind(dose, data))))
  expect_identical(nobs(gp_fit(y ~ ., cbind(X = c(1:9, 12:20), Y = sin(1:18), data))), 18L)
  expect_identical(nobs(gp_fit(y ~ . + X, cbind(X = 0:17, data))), 18L)
})

test_that("a misspelt column is refused, though it names a function or gives NULL", {
  data <- cbind(runs(), Time = 1:24, lot = rep(1:6, 4))
  expect_refused(gp_fit(y ~ . - time, data), "no column `time`.*`Time`")
  fit <- gp_fit(y ~ a + b, data)
  expect_refused(cross_validate(fit, groups = data$Lot), "no column `Lot`")
  expect_refused(cross_validate(fit, 3, strata = data[["Lot"]]), "no column `Lot`")
  expect_refused(cross_validate(fit, data$Fold), "no column `Fold`")
  expect_refused(learning_curve(fit, groups = data$Lot), "no column `Lot`")
  expect_identical(cross_validate(fit, groups = list()$lot), cross_validate(fit))
})

test_that("a bare column is a label", {
  fit <- gp_fit(y ~ a + g, runs())
  expect_identical(cross_validate(fit, groups = g), cross_validate(fit, groups = "g"))
  expect_refused(cross_validate(fit, groups = nowhere), "Cannot evaluate `groups`")
})

test_that("a level that training lacked is wide, and it and a changed constant warn", {
  data <- transform(noisy(30, sd = 0.02), g = rep(c("p", "q"), 15), fixed = 5)
  data$w <- data$y
  data$y[data$g == "q"] <- NA
  new <- data.frame(a = 0.5, b = 0.5, g = c("p", "q"), fixed = 5)
  fit <- suppressMessages(gp_fit(cbind(y, w) ~ ., data))
  expect_warning(out <- predict(fit, new), "\"q\", which the training rows of `y` lack \\(row 2")
  expect_gt(out$.sd_y[2], sd(data$w))
  expect_lt(max(out$.sd_y[1], out$.sd_w), 0.1)
  alone <- suppressMessages(gp_fit(y ~ a + b + g + fixed, data))
  expect_warning(expect_equal(predict(alone, new)$.sd, out$.sd_y), "\"q\"")
  expect_warning(predict(alone, transform(new[1, ], fixed = 6)), "`fixed` has 6.*learned nothing")
})

test_that("other packages' columns give the results of plain ones", {
  skip_if_not_installed("bit64")
  skip_if_not_installed("data.table")
  data <- transform(runs()[1:4], b = round(b))
  expected <- predict(gp_fit(y ~ a + I(b / 7), data))
  wide <- transform(data, b = bit64::as.integer64(b))
  expect_equal(predict(gp_fit(y ~ a + I(b / 7), wide), wide), expected)
  spss <- data
  declared <- c("haven_labelled_spss", "haven_labelled")
  spss$b <- structure(
    replace(data$b, 2:3, c(99, -5)),
    class = declared,
    na_values = 99,
    na_range = c(-9, -1)
  )
  fit <- suppressMessages(gp_fit(y ~ a + b, spss))
  expect_equal(predict(fit), predict(gp_fit(y ~ a + b, data[-(2:3), ])))
  expect_identical(which(is.na(predict(fit, spss)$.pred)), 2:3)

  table <- data.table::as.data.table(data)
  fit <- gp_fit(y ~ ., table)
  before <- list(
    augment(fit),
    as.data.frame(cross_validate(fit, groups = "g")),
    coef(update(fit, . ~ a))
  )
  data.table::setorder(table, "b")
  expect_identical(augment(fit)$a, data$a)
  expect_identical(as.data.frame(cross_validate(fit, groups = "g")), before[[2]])
})

test_that("a matrix column is matched by name, and a matrix stands for it", {
  data <- runs()
  data$X <- as.matrix(data[1:2])
  fit <- gp_fit(y ~ X, data)
  swapped <- data
  swapped$X <- data$X[, 2:1]
  for (new in list(swapped, data$X, unname(data$X), swapped$X)) {
    expect_equal(predict(fit, new), predict(fit))
  }
  colnames(swapped$X) <- c("b", "c")
  expect_refused(predict(fit, swapped), "no column `a`")
})

test_that("factor() accepts levels that differ in case, or that were run once", {
  data <- transform(runs(), g = rep(c("AA", "Aa", "aa"), 8), id = paste0("r", 1:24))
  fit <- gp_fit(y ~ a + b + factor(g), data)
  expect_equal(predict(fit, data), predict(gp_fit(y ~ a + b + g, runs())), tolerance = 1e-6)
  expect_warning(predict(fit, transform(data[1, ], g = "B")), "\"B\"")
  expect_identical(nobs(gp_fit(y ~ a + factor(id), data)), 24L)
  expect_identical(max(held(cross_validate(fit, groups = factor(data$g)), ".fold")), 3L)
})

test_that("names in other encodings work", {
  withr::local_pdf(NULL)
  data <- runs()[c(1, 2, 4)]
  expected <- predict(gp_fit(y ~ ., data))
  for (name in c(iconv("temp\u00e9rature", "UTF-8", "latin1"), rawToChar(as.raw(c(0x74, 0xe9))))) {
    fit <- gp_fit(setNames(data[1:2], c(name, "b")), setNames(data[3], paste0(name, "2")))
    expect_equal(predict(fit), expected)
    expect_match(printed(fit), "Length-scales")
    expect_silent(print(plot_residuals(loo_cv(fit))))
    expect_silent(plot(loo_cv(fit)))
  }
  names(data)[1] <- "temp\u00e9rature"
  before <- gp_fit(y ~ ., data)
  withr::local_locale(c(LC_CTYPE = "C"))
  expect_equal(predict(gp_fit(y ~ ., data), data), expected)
  expect_equal(predict(before, data), expected)
})

test_that("codes that depend on the levels present are refused, whichever rows come last", {
  data <- transform(noisy(31), g = factor(rep_len(c("p", "q", "r"), 31)))
  for (formula in c(y ~ as.numeric(droplevels(g)), y ~ as.integer(factor(g)))) {
    expect_refused(gp_fit(formula, data), "depends on the other rows")
  }
})

test_that("the name after a dollar sign is no column", {
  data <- transform(noisy(30), t = as.POSIXct("2020-01-01", tz = "UTC") + 3600 * 1:30)
  fit <- gp_fit(y ~ a + as.POSIXlt(t)$hour, data)
  expect_equal(predict(fit, data), predict(gp_fit(y ~ a + h, transform(data, h = 1:30 %% 24))))
})
