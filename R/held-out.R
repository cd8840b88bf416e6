# How gpcv's own models are cross-validated, and what they say of themselves.

#' @export
held_out.gpcv_model <- function(model, plan, series, method, options) {
  if (method == "refit") {
    return(refit_series(model, plan, series, options$observation_noise))
  }
  if (!is.null(plan$train)) {
    fail(
      "The closed form needs folds that train on all the other rows, and these do not.",
      "Use hyperparameters = \"refit\" for time splits and bootstraps."
    )
  }
  lapply(series, closed_series, model, plan, options)
}

refit_series <- function(model, plan, series, noisy) {
  problem <- list(series = lapply(series, core_mixture, model = model), noisy = noisy)
  lapply(over_folds(refit_folds, problem, plan), function(folds) {
    fits <- pluck(folds, "fits")
    first <- pluck(fits, 1)
    transform <- lapply(c(centre = "centre", scale = "scale"), gather, items = first, none = NA)
    c(join_folds(folds, plan), transform, list(fits = fits))
  })
}

refit_folds <- function(problem, plan, label) {
  steps <- length(problem$series) * length(plan$test)
  call_core(core_refit, problem$series, plan, problem$noisy, label = label, steps = steps)
}

closed_series <- function(s, model, plan, options) {
  mixture <- core_mixture(model, s)
  psis <- options$weights == "psis"
  if (psis) {
    mixture <- lapply(mixture, with_every_draw)
  }
  solve <- function(noisy) {
    steps <- length(series_members(model, s))
    call_core(core_closed_form, mixture, plan, noisy, label = "Solving", steps = steps)
  }
  y <- model$data$y[unlist(plan$test), s]
  out <- list(predictive = solve(options$observation_noise))
  if (psis) {
    smoothed <- psis_weights(if (options$observation_noise) out$predictive else solve(TRUE), y)
    out$predictive$weight <- smoothed$weight
    out$pareto_k <- smoothed$pareto_k
  }
  out$failure <- character(length(plan$test))
  lost <- is.na(rowSums(out$predictive$location)) & !is.na(y)
  out$failure[test_folds(plan)[lost]] <- "the other rows cannot determine the trend"
  c(out, lapply(series_fits(model, s)[[1]][c("centre", "scale")], rep, length(plan$test)))
}

with_every_draw <- function(component) {
  component$members <- lapply(component$members, replace, "weight", 1)
  component
}

#' @export
null_draws.gpcv_model <- function(model, s, plan, method, count, seed, stream) {
  call_core(core_null_draws, core_mixture(model, s), plan, method == "refit", count, seed, stream)
}

#' @export
series_facts.gpcv_model <- function(model, s) {
  mixture <- core_mixture(model, s)
  estimated <- vapply(mixture, function(component) call_core(core_estimated, component), 1L)
  model_facts(
    parameters = if (any(estimated > 0)) length(model$data$types) + 2 else 0,
    seconds = if (traits(model)$sampled) Inf else sum(vapply(mixture, fit_seconds, 1)),
    noise = noise_facts(model, s)
  )
}

# A rough cost on two cores. It only picks a method, so it must not depend on a clock.
fit_seconds <- function(component) {
  n <- nrow(component$data$x)
  evaluation <- 5e-6 + n^2 * (ncol(component$data$x) + 6) * 3e-10 + n^3 / 3.5e10
  evaluation * 6 * length(component$spec$kernels)
}
