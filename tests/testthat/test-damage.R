# The path to every field of a nested list.
field_paths <- function(x, path = integer()) {
  inner <- if (is.list(x) && !is.data.frame(x)) {
    lapply(utils::head(seq_along(unclass(x)), if (is.null(names(x))) 2 else Inf), function(i) {
      field_paths(.subset2(x, i), c(path, i))
    })
  }
  c(if (length(path) > 0) list(path), unlist(inner, recursive = FALSE))
}

damages <- list(
  function(x) NULL,
  function(x) replace(x, TRUE, NA),
  function(x) x[-1],
  function(x) c(x, x),
  function(x) x * -1e6,
  function(x) x + 1e9,
  function(x) "text"
)

damaged <- function(object, path, damage) {
  fields <- unclass(object)
  i <- path[1]
  fields[i] <- list(
    if (length(path) == 1) damage(fields[[i]]) else damaged(fields[[i]], path[-1], damage)
  )
  `class<-`(fields, oldClass(object))
}

test_that("no object with one damaged field crashes R", {
  skip_on_cran()
  data <- runs(10)
  fit <- gp_fit(y ~ a + g, data, kernel = "rq", mean = "linear", noise_var = rep(c(0.01, NA), 5))
  uses <- list(
    list(fit, predict, loo_cv, function(x) cross_validate(x, 2), simulate, logLik),
    list(update(fit, approximation = "vecchia"), predict, loo_cv, simulate),
    list(gp_ensemble(list(fit, fit)), predict, loo_cv),
    list(cross_validate(fit, 2), printed, cv_metrics, cv_calibrate, function(x) cv_diagnose(x, 19)),
    list(loo_cv(fit), cv_covariance, cv_suspects),
    list(gen_kfold_cv_folds(data[1:3], data$y, k = 2), batch_cross_validation)
  )
  withr::local_seed(1)
  attempt <- function(code) {
    !inherits(try(suppressMessages(suppressWarnings(code)), TRUE), "try-error")
  }
  worked <- unlist(lapply(uses, function(use) {
    lapply(field_paths(use[[1]]), function(path) {
      lapply(sample(damages, 2), function(damage) {
        vapply(use[-1], function(f) attempt(f(damaged(use[[1]], path, damage))), NA)
      })
    })
  }))
  expect_gt(sum(!worked), 1000)
  cv <- cross_validate(fit)
  cv$data$y[] <- NA
  expect_refused(printed(cv), "no rows|do not fit together")
})
