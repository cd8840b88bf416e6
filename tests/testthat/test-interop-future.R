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
    function(train) tools::pskill(Sys.getpid(), tools::SIGKILL),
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
