skip_if_not_installed("mlr3")

rows <- withr::with_seed(1, data.frame(a = runif(30), b = runif(30), noise = rnorm(30, sd = 0.2)))
rows <- with(rows, data.frame(a, b, y = sin(5 * a) + b + noise))

trained <- function(data, ..., target = "y") {
  learner <- mlr3::lrn("regr.gpcv", predict_type = "se", ...)
  suppressMessages(learner$train(mlr3::as_task_regr(data, target)))
}

test_that("the learner passes mlr3's own tests", {
  helpers <- new.env(parent = asNamespace("mlr3"))
  for (file in dir(system.file("testthat", package = "mlr3"), "^helper", full.names = TRUE)) {
    sys.source(file, helpers)
  }
  withr::local_seed(1)
  learner <- mlr3::lrn("regr.gpcv")
  has_help <- nzchar(system.file("help", "gpcv.rdb", package = "gpcv"))
  helpers$expect_learner(learner, mlr3::tsk("mtcars"), check_man = has_help)
  utils::capture.output(result <- suppressMessages(helpers$run_autotest(learner)))
  expect_true(result, info = result$error)
})

test_that("it predicts as gp_fit() and gp_auto() do, with an se that leaves out the noise", {
  fit <- gp_fit(y ~ a + b, rows, kernel = "matern32", mean = "linear", ard = FALSE)
  learner <- trained(rows, kernel = "matern32", mean = "linear", ard = FALSE)
  predicted <- learner$predict_newdata(rows)
  expect_equal(predicted$response, predict(fit, rows)$.pred)
  expect_equal(predicted$se, predict(fit, rows, observation_noise = FALSE)$.sd)
  learner$param_set$set_values(observation_noise = TRUE)
  expect_equal(learner$predict_newdata(rows)$se, predict(fit, rows)$.sd)
  expect_equal(cv_metrics(loo_cv(learner$model)), cv_metrics(loo_cv(fit)))

  auto <- trained(rows, auto = TRUE)$predict_newdata(rows)
  expect_equal(auto$response, predict(gp_auto(y ~ a + b, rows), rows)$.pred)
  expect_error(trained(rows, auto = TRUE, ard = FALSE), "auto == FALSE")
  expect_equal(
    trained(rows, noise_var = 0)$predict_newdata(rows)$response,
    rows$y,
    tolerance = 0.01
  )
})

test_that("the parameters have the defaults of gp_fit()", {
  defaults <- mlr3::lrn("regr.gpcv")$param_set$default
  shared <- setdiff(intersect(names(defaults), names(default_config(gp_fit))), "family")
  expect_length(shared, 10)
  expect_equal(defaults[shared], default_config(gp_fit)[shared])
})

test_that("0 and 1 are numbers, and a constant is predicted as such", {
  flags <- transform(rows, y = as.integer(y > 0.5))
  expected <- predict(quiet_fit(y ~ a + b, flags, family = "gaussian"), flags)$.pred
  expect_equal(trained(flags)$predict_newdata(flags)$response, expected)
  expect_equal(trained(flags, auto = TRUE)$model$data$family %||% "gaussian", "gaussian")
  expect_warning(flat <- trained(transform(rows, y = 3)), "`y` is constant")
  expect_equal(flat$predict_newdata(rows)$response, rep(3, 30))
  expect_equal(flat$predict_newdata(rows)$se, rep(0, 30))
})

test_that("a task's names and types are taken as they are", {
  expected <- trained(rows)$predict_newdata(rows)$response
  for (names in list(
    c("a + b", "stop(`x`)", "my y"),
    c("factor", "X", "if"),
    c(".", "...1", "y")
  )) {
    odd <- setNames(rows, names)
    response <- trained(odd, target = names[3])$predict_newdata(odd)$response
    expect_equal(response, expected, tolerance = 1e-4)
  }
  copied <- transform(rows, y = a, size = rep(c("1", "2", "10"), 10), case = c("u", "U"))
  expect_equal(trained(copied)$predict_newdata(copied)$response, copied$a, tolerance = 0.01)
})

test_that("it is there whichever package loads first, and works in a new process", {
  skip_unless_installed()
  found <- function(packages) {
    lapply(packages, loadNamespace)
    mlr3::lrn("regr.gpcv")$id
  }
  expect_equal(callr::r(found, list(c("gpcv", "mlr3"))), "regr.gpcv")
  expect_equal(callr::r(found, list(c("mlr3", "gpcv"))), "regr.gpcv")

  learner <- trained(rows)
  use <- function(learner, rows) {
    before <- learner$predict_newdata(rows)$se
    list(before, learner$train(mlr3::as_task_regr(rows, "y"))$predict_newdata(rows)$se)
  }
  expect_equal(callr::r(use, list(learner, rows)), rep(list(learner$predict_newdata(rows)$se), 2))
})
