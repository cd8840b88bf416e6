# New rows whose columns have changed class on the way, as they do in a file.

through_csv <- function(data, ...) {
  file <- withr::local_tempfile()
  utils::write.csv(data, file, row.names = FALSE)
  utils::read.csv(file, ...)
}

test_that("classes that are numbers keep their meaning when they come back as numbers", {
  d <- noisy(70)
  for (classes in list(c(1, 0), c(1, 2), c(2, 1))) {
    d$ok <- factor(classes[1 + (d$y > 0.8)], classes)
    fit <- quiet_fit(ok ~ a + b, d[1:45, ])
    new <- `rownames<-`(d[46:70, ], NULL)
    expect_equal(cv_metrics(cv_holdout(fit, through_csv(new))), cv_metrics(cv_holdout(fit, new)))
  }
  expect_refused(cv_holdout(fit, transform(new, ok = 0)), "neither \"2\" nor \"1\"")
  fit <- quiet_fit(ok ~ a + b, transform(d[1:45, ], ok = ifelse(y > 0.8, "yes", "no")))
  coded <- cv_holdout(fit, transform(new, ok = as.numeric(y > 0.8)))
  expect_equal(coded$series[[1]]$observed, as.numeric(new$y > 0.8))
})

test_that("levels that a reader makes into numbers or logicals are still known", {
  d <- noisy(30)
  for (levels in list(c("01", "02"), c("0.50", "1.00"), c("F", "M"))) {
    d$g <- factor(levels[1 + (d$b > 0.5)])
    fit <- gp_fit(y ~ a + g, d)
    new <- d[d$b <= 0.5, ]
    expect_equal(expect_silent(predict(fit, through_csv(new)))$.pred, predict(fit, new)$.pred)
  }
  fit <- gp_fit(y ~ a + g, transform(d, g = factor(c("1.1", "1.10", "1.2"))))
  new <- data.frame(a = 0, g = c(1.2, 1.1))
  expect_refused(predict(fit, new), "row 2, which could be \"1.1\" or \"1.10\"")
})

test_that("a term gives the same numbers whether a new column is numbers, text or a factor", {
  d <- transform(noisy(40), dose = rep(c(5, 10, 20, 40, 80), 8))
  d$y <- d$y + log(d$dose)
  new <- transform(noisy(8, 2), dose = c(5, 80), y = y + 3)
  as_kind <- function(data, kind) transform(data, dose = kind(dose))
  kinds <- list(identity, as.character, factor)
  cases <- list(
    list(y ~ as.numeric(dose) + a, kinds),
    list(y ~ factor(dose) + a, kinds),
    list(y ~ I(dose > 10) + log(dose) + a, kinds[1])
  )
  for (case in cases) {
    for (trained in case[[2]]) {
      fit <- gp_fit(case[[1]], as_kind(d, trained))
      own <- d$dose %in% new$dose
      expected <- predict(fit)$.pred[own]
      scores <- cv_metrics(cv_holdout(fit, as_kind(new, trained)))
      for (kind in kinds) {
        expect_equal(predict(fit, as_kind(d[own, ], kind))$.pred, expected)
        expect_equal(cv_metrics(cv_holdout(fit, as_kind(new, kind))), scores)
      }
    }
  }
  expect_refused(predict(fit, data.frame(a = 0, dose = c("5", "n/a"))), "`dose`.*\"n/a\" in row 2")
})

test_that("a term of a response reads new text as numbers, and never compares it as text", {
  d <- transform(noisy(60), y = round(10 * y + 5, 2))
  fit <- quiet_fit(I(y > 10) ~ a + b, d[1:40, ])
  new <- d[41:60, ]
  expected <- cv_metrics(cv_holdout(fit, new))
  expect_equal(cv_metrics(cv_holdout(fit, transform(new, y = as.character(y)))), expected)
  expect_equal(cv_metrics(cv_holdout(fit, transform(new, y = factor(y)))), expected)
})

test_that("a term never takes a time's seconds for a date's days", {
  d <- transform(noisy(30), day = as.Date("2020-01-01") + 1:30)
  fit <- gp_fit(y ~ as.numeric(day) + a, d)
  for (kind in list(as.POSIXct, as.POSIXlt, as.character, factor)) {
    new <- d
    new$day <- kind(d$day)
    expect_refused(predict(fit, new), "`day` is a .*Convert it to a Date")
  }
})

test_that("a term sees the training labels, whatever a file or a typist made of them", {
  d <- transform(noisy(30), sex = ifelse(b > 0.5, "M", "F"), code = c("01", "02"), male = 0:1 + 0)
  d <- transform(d, dose = c(1e5, 2e5), size = factor(c("0.50", "1.00", "2.50")))
  d$y <- d$y + d$male + as.integer(d$size)
  new <- d[d$sex == "F", ]
  others <- list(
    through_csv(new),
    transform(new, sex = "F ", size = paste0(size, " "), male = male == 1, dose = as.integer(dose))
  )
  terms <- rlang::exprs(I(sex == "F"), factor(code), factor(male), factor(dose), as.numeric(size))
  for (term in terms) {
    fit <- gp_fit(rlang::new_formula(quote(y), call("+", quote(a), term)), d)
    for (other in others) {
      expect_equal(expect_silent(predict(fit, other))$.pred, predict(fit, new)$.pred)
    }
  }
})

test_that("a level that training lacked gets no code, though it may get a value", {
  d <- transform(noisy(30), size = ordered(c("1", "2", "4")))
  new <- data.frame(a = 0.5, size = c("2", "3"), row.names = c("one", "two"))
  for (formula in c(y ~ a + as.numeric(size), y ~ a + I(size > "2"))) {
    expect_refused(predict(gp_fit(formula, d), new), "\"3\" in row two, a level that training")
  }
  by_text <- gp_fit(y ~ a + as.numeric(as.character(size)), d)
  by_number <- gp_fit(y ~ a + size, transform(d, size = c(1, 2, 4)))
  expect_equal(predict(by_text, new), predict(by_number, transform(new, size = 2:3)))
  expect_warning(predict(gp_fit(y ~ a + paste(size, "x"), d), new), "unlike all the others")
})

test_that("a term reads the hour of an instant in the training rows' time zone", {
  d <- transform(noisy(30), t = as.POSIXct("2020-01-01", tz = "America/New_York") + 3600 * 1:30)
  fit <- gp_fit(y ~ a + as.numeric(format(t, "%H")), d)
  expect_equal(predict(fit, transform(d, t = .POSIXct(as.double(t), "UTC"))), predict(fit, d))
  expect_refused(predict(fit, transform(d, t = format(t))), "as.POSIXct.., and give its `tz`")
})

test_that("an expression for the noise reads new columns as it read the training ones", {
  d <- transform(noisy(30), se = c(9, 20, 30), lab = factor(c("old", "new"), c("old", "new")))
  others <- list(
    transform(d, se = as.character(se), lab = as.character(lab)),
    transform(d, se = factor(se), lab = factor(lab, c("new", "old")))
  )
  noises <- rlang::exprs(se, (se / 100)^2, ifelse(se > 10, 0.5, 0.1), c(0.5, 0.1)[lab])
  for (noise in noises) {
    fit <- rlang::inject(gp_fit(y ~ a + b, d, noise_var = !!noise))
    for (other in others) {
      expect_equal(predict(fit, other), predict(fit, d))
    }
  }
  expect_refused(predict(fit, transform(d, lab = "third")), "`lab` has \"third\" in row 1")
})

test_that("a batch with no event yet keeps the training rows' code for censored", {
  skip_if_not_installed("survival")
  d <- transform(noisy(50), event = y < 1.2, y = pmin(y, 1.2))
  withr::local_package("survival")
  scores <- function(code, rows, formula = Surv(y, status) ~ a + b) {
    d$status <- code[1 + d$event]
    fit <- quiet_fit(formula, d[1:30, ])
    as.data.frame(cv_holdout(fit, d[rows & seq_len(50) > 30, ]))$.log_density
  }
  for (rows in list(!d$event, d$event, TRUE)) {
    expect_equal(scores(1:2, rows), scores(c(FALSE, TRUE), rows))
    expect_equal(scores(0:1, rows), scores(c(FALSE, TRUE), rows))
    named <- survival::Surv(y, event = status) ~ a + b
    expect_equal(scores(1:2, rows, named), scores(c(FALSE, TRUE), rows))
  }
})

test_that("a logical input that comes back as text is told how to be one again", {
  d <- transform(noisy(30), on = b > 0.5)
  fit <- gp_fit(y ~ a + on, d)
  expect_refused(predict(fit, transform(d, on = factor(on))), "with as.logical")
})

test_that("a matrix column is found again in a file, beside other columns", {
  d <- transform(noisy(30), note = "text")
  d$m <- cbind(u = d$a, v = d$b)
  fit <- gp_fit(y ~ m, d)
  expect_equal(predict(fit, through_csv(d)), predict(fit, d))
})

test_that("new doubles match the levels of integers, and do not overflow like them", {
  d <- transform(noisy(30), side = c(1000L, 1100L, 1200L), dose = c(100000L, 200000L))
  new <- data.frame(a = 0.5, side = c(1200, 1300), dose = c(1e5, 2e5))
  fit <- gp_fit(y ~ a + I(side * side * side) + factor(dose), d)
  doubles <- gp_fit(y ~ a + I(side^3) + factor(dose), transform(d, dose = as.double(dose)))
  expect_equal(expect_silent(predict(fit, new)), predict(doubles, new))
})

test_that("a term refuses codes for words, and logicals for other numbers", {
  d <- transform(noisy(30), s = c("yes", "no"), status = 1:2)
  fit <- gp_fit(y ~ I(s == "yes") + cut(a, 0:2 / 2) + I(b * (status == 2)), d)
  expect_refused(predict(fit, transform(d, s = s == "yes")), "`s` is a <logical>.*such as \"yes\"")
  expect_refused(predict(fit, transform(d, s = 1)), "`s` is a <numeric>")
  expect_refused(predict(fit, transform(d, status = status == 2)), "`status` is a <logical>")
  expect_true(all(is.na(predict(fit, transform(d, a = NA))$.pred)))
})

test_that("a term refuses text for a column of any other class", {
  d <- transform(noisy(30), z = complex(real = a, imaginary = b))
  fit <- gp_fit(y ~ Mod(z), d)
  expect_refused(predict(fit, transform(d, z = factor(z))), "Convert it to a <complex>")
})
