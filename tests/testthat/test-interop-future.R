skip_if_not_installed("future")
skip_unless_installed()

local_plan <- function(..., frame = parent.frame()) {
  old <- future::plan(...)
  withr::defer(future::plan(old), frame)
}

test_that("workers give identical results", {
  jitter <- 0.01
  random <- cv_learner(
    y ~ a,
    runs(),
    function(train) mean(train$y) + rnorm(1, sd = jitter),
    function(model, test) {
      list(mean = rep(model, nrow(test)), sd = 1)
    }
  )
  jobs <- function() {
    list(
      cross_validate(gp_fit(cbind(y, w) ~ ., runs())),
      cross_validate(quick_saas(x12, y12), 3, seed = 1),
      suppressWarnings(cross_validate(gp_fit(x12, y12), rep(1:2, c(11, 1)))),
      as.data.frame(cross_validate(random, 5, seed = 1))
    )
  }
  here <- jobs()
  local_plan(future::multisession, workers = 2)
  expect_identical(jobs(), here)
  where <- cv_learner(y ~ a, runs(), function(train) Sys.getpid(), function(model, test) {
    list(mean = model, sd = 1)
  })
  expect_false(Sys.getpid() %in% held(cross_validate(where), ".pred"))
})

test_that("a worker that dies gives a clear error", {
  skip_on_cran()
  local_plan(future::multisession, workers = 2)
  fatal <- cv_learner(
    y ~ a,
    runs(),
    function(train) tools::pskill(Sys.getpid()),
    identity
  )
  expect_refused(suppressWarnings(cross_validate(fatal, 2)), "A worker failed")
})

test_that("a batchtools queue gives identical results", {
  skip_on_cran()
  skip_if_not_installed("future.batchtools")
  withr::local_dir(withr::local_tempdir())
  fit <- gp_fit(x12, y12)
  here <- cross_validate(fit)
  local_plan(future.batchtools::batchtools_local)
  expect_identical(cross_validate(fit), here)
})

test_that("a learner's own names mean the same on workers", {
  globals <- list(plan = 2, job = 3)
  list2env(globals, globalenv())
  withr::defer(rm(list = names(globals), envir = globalenv()))
  line <- eval(
    quote(gpcv::cv_learner(
      dist ~ speed,
      cars,
      function(train) lm(dist ~ speed, train),
      function(model, test) list(mean = predict(model, test), sd = plan * job)
    )),
    globalenv()
  )
  here <- as.data.frame(cross_validate(line, 4, seed = 1))
  local_plan(future::multisession, workers = 2)
  expect_identical(as.data.frame(cross_validate(line, 4, seed = 1)), here)
})

test_that("an interrupt stops the workers", {
  skip_on_cran()
  skip_on_os("windows")
  local_plan(future::multisession, workers = 2)
  log <- withr::local_tempfile()
  main <- Sys.getpid()
  slow <- function(train) {
    if (!"54" %in% rownames(train)) {
      tools::pskill(main, tools::SIGINT)
    }
    cat("fold\n", file = log, append = TRUE)
    Sys.sleep(0.1)
  }
  learner <- cv_learner(y ~ a, runs(200), slow, function(model, test) list(mean = 0, sd = 1))
  expect_true(tryCatch(is.null(cross_validate(learner)), interrupt = function(e) TRUE))
  # This waits for a worker to be free.
  future::value(future::future(NULL))
  expect_lt(length(readLines(log)), 80)
})
