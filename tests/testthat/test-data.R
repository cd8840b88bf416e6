clean <- runs(18)[1:4]
z_of <- function(data, formula = y ~ .) held(cross_validate(gp_fit(formula, data), "loo"), ".z")

test_that("every ordinary column type just works", {
  data <- data.frame(a = round(100 * clean$a), g = clean$g, on = clean$b > 30, y = clean$y)
  expected <- z_of(data)
  kinds <- list(
    as.integer(data$a),
    as.Date("2024-01-01") + data$a,
    as.POSIXct("2024-01-01", "UTC") + 60 * data$a,
    as.difftime(data$a, units = "mins"),
    I(data$a),
    scale(data$a)
  )
  for (kind in kinds) {
    expect_equal(z_of(replace(data, "a", list(kind))), expected, tolerance = 1e-6)
  }
  for (kind in list(
    factor(data$g, c("w", "unused", "u", "v")),
    paste0(data$g, c(" ", "\u00a0")),
    paste0(data$g, c(" ", " \u00a0"), "type")
  )) {
    expect_equal(z_of(replace(data, "g", list(kind))), expected, tolerance = 1e-6)
  }
  expect_equal(z_of(setNames(data, c("Temp (\u00b0C)", "a`b", "{x} %s", "y"))), expected)
  expect_equal(z_of(cbind(data, same = 7, word = "k", empty = NA)), expected)
  skip_if_not_installed("tibble")
  expect_equal(z_of(tibble::as_tibble(data)), expected)
})

test_that("new durations and dates are read in the training units", {
  fit <- gp_fit(data.frame(t = as.difftime(x12, units = "hours")), y12)
  expect_equal(predict(fit, data.frame(t = as.difftime(60 * x12, units = "mins"))), predict(fit))
  expect_refused(predict(fit, data.frame(t = 1)), "Convert it to a difftime")
})

test_that("missing values are dropped with a message, and rows keep their numbers", {
  holed <- rbind(clean[1:3, ], NA, clean[4:18, ], list(NA, 1, "", 2))
  rownames(holed) <- NULL
  expect_message(fit <- gp_fit(y ~ ., holed), "Dropped rows 4 and 20")
  expect_identical(held(cross_validate(fit), ".row"), c(1:3, 5:19))
  expect_equal(held(cross_validate(fit), ".z"), z_of(clean))
  expect_refused(gp_fit(y ~ a, transform(clean, a = NA)), "No complete row.*`a`")
})

test_that("one output's NA costs the others nothing", {
  data <- runs(18)
  data$w[3] <- NA
  expect_message(fit <- gp_fit(cbind(y, w) ~ ., data), "Kept row 3")
  for (run in list(cross_validate, loo_cv)) {
    table <- as.data.frame(run(fit))
    expect_equal(table$.z[table$.output == "y"], held(run(gp_fit(y ~ ., clean)), ".z"))
    expect_equal(table$.z[table$.output == "w"], held(run(gp_fit(w ~ a + b + g, data[-3, ])), ".z"))
    expect_identical(which(is.na(run(fit)$posterior$mean)), 21L)
  }
})

test_that("values that cannot be modelled are refused by column and row", {
  spoil <- function(column, value) {
    clean[[column]][5] <- value
    clean
  }
  expect_refused(gp_fit(y ~ ., spoil("a", Inf)), "`a` has Inf in row 5")
  expect_refused(gp_fit(y ~ ., spoil("y", 1e200)), "`y` .* row 5")
  expect_refused(gp_fit(y ~ ., spoil("y", 0), outcome_transform = "log"), "`y` has 0 in row 5")
  expect_refused(gp_fit(y ~ ., clean, noise_var = c(1, -1, rep(1, 16))), "-1 in row 2")
  expect_refused(gp_fit(y ~ ., transform(clean, y = 2)), "constant")
  expect_refused(gp_fit(y ~ ., transform(clean, y = y * 1e-120)), "smaller units")
  expect_refused(gp_fit(y ~ ., transform(clean, a = a + 1i)), "`a` is a <complex>")
  expect_refused(gp_fit(g ~ ., clean), "`g` has \"u\" in row 1, one of 3 classes")
  for (text in c("3,5", "12 mg", "n/a", "<0.1")) {
    for (column in c("a", if (text != "<0.1") "y")) {
      data <- spoil(column, text)
      expect_refused(
        gp_fit(y ~ ., data),
        paste0("`", column, "` has the text \"", text, "\" in row 5")
      )
      expect_refused(gp_fit(y ~ ., replace(data, column, list(factor(data[[column]])))), "row 5")
    }
  }
  expect_refused(gp_fit(y ~ ., spoil("g", "V")), "\"V\" in row 5.*\"v\"")
  expect_refused(gp_fit(y ~ ., spoil("g", "#N/A")), "row 5.*missing value")
  expect_refused(
    gp_fit(y ~ ., transform(clean, g = rep(c("2024-01-05", "2024-02-01"), 9))),
    "as.Date"
  )
  skip_if_not(l10n_info()$`UTF-8`)
  expect_refused(gp_fit(y ~ ., spoil("g", rawToChar(as.raw(0xe9)))), "fileEncoding")
})

test_that("number-like text is a factor only when the user says so", {
  for (levels in list(c("1", "2", "3"), c("5 mg", "10 mg", "20 mg"), c("5mg", "10mg", "20mg"))) {
    data <- transform(clean, g = rep(levels, 6))
    expect_refused(gp_fit(y ~ ., data), "factor\\(`g`\\)")
    expect_equal(z_of(data, y ~ a + b + factor(g)), z_of(clean), tolerance = 1e-6)
    expect_equal(z_of(transform(data, g = factor(g))), z_of(clean), tolerance = 1e-6)
  }
  expect_equal(
    z_of(transform(clean, g = rep(c("1-butanol", "2-propanol", "water"), 6))),
    z_of(clean),
    tolerance = 1e-6
  )
})

test_that("a run id is refused, with the formula that leaves it out", {
  data <- cbind(clean, `run id` = paste0("R", 1:18))
  expect_refused(gp_fit(y ~ ., data), "y ~ \\. - `run id`")
  expect_equal(z_of(data, y ~ . - `run id`), z_of(clean))
  expect_identical(nrow(predict(gp_fit(y ~ . - `run id`, data), clean)), 18L)
})

test_that("a table as people save it gives the clean result, or an error that names the cause", {
  table <- transform(clean, a = round(a, 3), b = round(b, 1), y = round(y, 3))
  lines <- function(write = write.csv, ...) capture.output(write(table, quote = FALSE, ...))
  plain <- lines(row.names = FALSE)
  read_z <- function(text, ...) suppressMessages(z_of(read.csv(text = text, ...)))
  for (text in list(append(plain, c("", ",,,"), 5), gsub(",", " , ", plain), paste0(plain, ",,"))) {
    expect_equal(read_z(text), z_of(table))
  }
  y <- table$y
  expect_refused(read_z(gsub(",", ";", plain)), "semicolons")
  expect_refused(read_z(lines(write.csv2, row.names = FALSE), sep = ";"), "decimal commas")
  expect_refused(read_z(c("Trial results,,,", plain)), "title row")
  expect_refused(read_z(c(toupper(plain[1]), plain[-1])), "Did you mean `Y`")
  expect_refused(read_z(c(plain, plain[1])), "row 19")
  expect_refused(read_z(lines()), "row numbers")
  expect_refused(read_z(lines(), check.names = FALSE), "no name")
})

test_that("formulas are checked, and leave their environment behind", {
  expect_refused(gp_fit(~a, clean), "no response")
  expect_refused(gp_fit(y ~ 1, clean), "no inputs")
  expect_refused(gp_fit(y ~ y + a, clean), "also among the inputs")
  expect_refused(gp_fit(y ~ a + offset(b), clean), "offset")
  expect_refused(gp_fit(y ~ log(g), clean), "Cannot evaluate `log\\(g\\)`")
  expect_refused(gp_fit(y ~ ., cbind(clean, a = 1)), "Two columns are named `a`")
  expect_refused(gp_fit(clean$y ~ clean$a), "bare column names")
  expect_refused(gp_fit(nothing ~ at_all), "Cannot find `nothing`")
  fit <- local({
    secret <- runif(1e5)
    shift <- 2
    gp_fit(y ~ log(a + shift), cbind(clean, private = "not for sharing"))
  })
  bytes <- serialize(fit, NULL)
  expect_lt(length(bytes), 1e4)
  expect_length(grepRaw("not for sharing", bytes), 0)
  expect_equal(predict(fit, clean), predict(fit))
})

test_that("a factor is a factor, whatever its levels look like", {
  for (levels in list(c("0", "1", "3+"), c("304", "316L", "17-4"), c("4", "6", "rotary"))) {
    expect_equal(z_of(transform(clean, g = factor(rep(levels, 6)))), z_of(clean), tolerance = 1e-6)
  }
  expect_identical(nobs(suppressMessages(gp_fit(accel ~ dist + station, attenu))), 166L)
  plate <- transform(clean, g = paste0("L", 1:18))
  expected <- z_of(plate, y ~ a + b + factor(g))
  expect_equal(z_of(plate, y ~ a + b + g), expected)
  expect_equal(z_of(transform(plate, g = factor(g))), expected)
})

test_that("a random effect is refused, with the input that stands for it", {
  for (formula in c(y ~ a + (1 | g), y ~ (a | g), y ~ a + (1 + a || g))) {
    expect_refused(gp_fit(formula, clean), "Add `g` as an input")
  }
  expect_equal(z_of(clean, y ~ a + (a > 0.7 | b > 30)), z_of(clean, y ~ a + I(a > 0.7 | b > 30)))
})

test_that("an input that does not apply to some levels keeps their rows", {
  data <- transform(noisy(45), additive = c("none", "salt", "acid"), form = c("", "dry", "wet"))
  data$form[c(2, 5, 9)] <- c("wet", "wet", "dry")
  data$dose <- ifelse(data$additive == "none", NA, data$b)
  data$y <- data$y - (data$additive == "none") * (data$b + 2)
  data$treated <- data$additive != "none"
  new <- data.frame(a = 0.4, additive = "none", treated = FALSE, dose = c(NA, 0), form = NA)
  for (formula in c(y ~ a + additive + dose, y ~ a + treated + log(dose + 1) + form)) {
    said <- capture_messages(fit <- gp_fit(formula, data))
    expect_match(said, "is always missing where")
    expect_identical(nobs(fit), 45L)
    expect_lt(max(abs(predict(fit, new)$.pred - (sin(1.6) - 2))), 0.3)
    expect_identical(predict(fit, new)$.pred[1], predict(fit, new)$.pred[2])
    expect_identical(predict(fit, transform(data[2, ], dose = NA))$.pred, NA_real_)
  }
  data$dose[2] <- NA
  expect_identical(nobs(suppressMessages(gp_fit(y ~ a + additive + dose, data))), 44L)
  data$dose[1] <- 0
  expect_message(gp_fit(y ~ a + additive + dose, data), "Dropped rows 2, 4, 7")
})

test_that("a far value is taken for a code only if it is a usual one, or repeats", {
  with_values <- function(values) gp_fit(y ~ ., transform(noisy(30), a = replace(a, 1:2, values)))
  expect_silent(with_values(c(0.5, 77)))
  expect_warning(with_values(c(77, 77)), "`a` has 77 in rows 1 and 2")
  expect_warning(with_values(c(0.5, -999)), "`a` has -999 in row 2")
})
