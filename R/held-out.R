# How gpcv's own models are cross-validated, and what they say of themselves.

#' @export
held_out.gpcv_model <- function(model, plan, series, method, options) {
  if (method == "refit") {
    return(refit_series(model, plan, series, options$observation_noise))
  }
  lapply(series, closed_series, model, plan, options)
}

refit_series <- function(model, plan, series, noisy) {
  problem <- list(series = lapply(series, core_mixture, model = model), noisy = noisy)
  lapply(over_folds(refit_folds, problem, plan), function(folds) {
    fits <- pluck(folds, "fits")
    c(join_folds(folds, plan), list(fits = fits, transforms = pluck(fits, 1)))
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
    steps <- sum(lengths(pluck(mixture, "members")))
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
  c(out, list(transforms = rep(series_fits(model, s)[1], length(plan$test))))
}

with_every_draw <- function(component) {
  component$members <- lapply(component$members, replace, "weight", 1)
  component
}

#' @export
null_draws.gpcv_model <- function(model, s, plan, method, count, seed, stream) {
  # Draws take the members in turn, so an ensemble's go in an order of their own.
  fits <- series_fits(model, s)
  first <- pluck(pluck(fits, "members"), 1)
  turn <- order(
    gather(fits, "log_posterior", NA),
    gather(pluck(first, "form"), "kernel", ""),
    vapply(first, function(member) sum(atan(unlist(member$values))), 1)
  )
  mixture <- core_mixture(model, s)[turn]
  call_core(core_null_draws, mixture, plan, method == "refit", count, seed, stream)
}

#' @export
series_facts.gpcv_model <- function(model, s) {
  mixture <- core_mixture(model, s)
  estimated <- lapply(mixture, call_core, core = core_estimated)
  members <- series_members(model, s)
  forms <- pluck(members, "form")
  noise <- noise_facts(model, s, members)
  tails <- any(gather(forms, "tails", FALSE))
  y <- ask_core(core_warp, noise$warp, model$data$y[measured_rows(model$data, s), s], NULL)$y
  spread <- sqrt(sum((y - sum(y) / length(y))^2) / length(y))
  simulator <- isTRUE(noise$sd <= simulator_noise * spread * (noise$source == "fitted"))
  remedies <- if (traits(model)$single) remedies_for(model, s, forms[[1]], simulator)
  model_facts(
    parameters = max(gather(estimated, "count", 0)),
    seen = any(gather(estimated, "seen", FALSE)),
    seconds = if (traits(model)$sampled) Inf else sum(vapply(mixture, fit_seconds, 1)),
    noise = noise,
    simulator = simulator,
    tails = tails,
    plain = !tails && !any(vapply(pluck(forms, "warp"), is_learned, NA)),
    remedies = remedies,
    due = due_remedies(remedies, model$data, s)
  )
}

# A rough cost on two cores. It only picks a method, so it must not depend on a clock.
fit_seconds <- function(component, spec = component$spec) {
  if (!is.null(spec$recipe)) {
    return(sum(vapply(spec$recipe, fit_seconds, 1, component = component)))
  }
  n <- nrow(component$data$x)
  evaluation <- 5e-6 + n^2 * (varying_columns(component$data$x) + 6) * 3e-10 + n^3 / 3.5e10
  plain <- all(unlist(spec$kernels) %in% kernels()$name) &&
    !identical(spec$input_transform, "warp") &&
    is.null(spec$ripples) &&
    !isTRUE(is_learned(spec$warp))
  evaluation * (if (plain) 6 else 30) * length(spec$kernels) * (if (isTRUE(spec$robust)) 5 else 1)
}
