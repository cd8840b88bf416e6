# How gpcv's own models are cross-validated, and what they say of themselves.

#' @export
held_out.gpcv_model <- function(model, plan, series, method, options) {
  if (!is.null(model$data$chain)) {
    return(chain_series(model, plan, series, method, options$observation_noise))
  }
  if (method == "refit") {
    return(refit_series(model, plan, series, options$observation_noise))
  }
  lapply(series, closed_series, model, plan, options)
}

refit_series <- function(model, plan, series, noisy) {
  problem <- list(series = lapply(series, core_mixture, model = model), noisy = noisy)
  lapply(over_folds(refit_folds, problem, plan), join_refits, plan)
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
    noisy <- if (options$observation_noise) out$predictive else solve(TRUE)
    smoothed <- psis_weights(with_intervals(noisy, model$data, s, unlist(plan$test)), y)
    out$predictive$weight <- smoothed$weight
    out$pareto_k <- smoothed$pareto_k
  }
  out$failure <- character(length(plan$test))
  lost <- is.na(rowSums(out$predictive$location)) & !is.na(y)
  out$failure[test_folds(plan)[lost]] <- "only a refit can set the trend from the other rows"
  c(out, list(transforms = rep(series_fits(model, s)[1], length(plan$test))))
}

with_every_draw <- function(component) {
  component$members <- lapply(component$members, replace, "weight", 1)
  component
}

#' @export
series_facts.gpcv_model <- function(model, s) {
  mixture <- core_mixture(model, s)
  estimated <- lapply(mixture, call_core, core = core_estimated)
  parameters <- max(gather(estimated, "count", 0))
  members <- series_members(model, s)
  forms <- pluck(members, "form")
  noise <- noise_facts(model, s, members)
  tails <- any(gather(forms, "tails", FALSE))
  y <- model$data$y[measured_rows(model$data, s), s]
  simulator <- !is_whole(model$data, s) && has_no_noise(noise, y)
  remedies <- remedies_for(model, s, forms[[1]], simulator)
  model_facts(
    parameters = parameters,
    given = any(gather(estimated, "given", FALSE)),
    seen = any(gather(estimated, "chance", 1) < near_mode_chance),
    seconds = if (traits(model)$single) fit_seconds(model$fits[[s]], length(y), parameters),
    noise = noise,
    simulator = simulator,
    tails = tails,
    carried = if (carries_errors(model, s)) TRUE,
    remedies = remedies,
    hints = remedy_hints(remedies, model$data, s)
  )
}

has_no_noise <- function(noise, y) {
  y <- ask_core(core_warp, noise$warp, y, NULL)$y
  isTRUE(noise$sd == 0 || noise$source == "fitted" && core_is_no_noise(noise$sd^2, y))
}

# A rough cost on two cores. It only picks a method, so it must not depend on a clock.
fit_seconds <- function(fit, n, parameters) {
  small <- 5e-7 * (parameters + 10) + 2e-10 * n * parameters^2
  (1 + fit$evaluations) * (small + 3e-10 * n^2 * (parameters + 6) + n^3 / 3.5e10)
}

#' @export
new_outcomes.gpcv_model <- function(model, newdata, y, rows, env) {
  new <- lapply(new_targets(model, newdata, NULL, TRUE, env), target_rows, rows)
  lapply(seq_along(new), function(s) {
    predictive <- predict_targets(model, s, new[[s]], TRUE)
    at <- which(!is.na(y[, s] + predictive$location[, 1]))
    at <- at[!y[at, s] %in% predictive$warp$bounds & !is_whole(model$data, s)]
    out <- list(predictive = predictive, failure = "")
    if (length(at) %in% seq_len(most_joint_rows) && !is_approximate(model)) {
      one <- predict_jointly(model, s, target_rows(new[[s]], at), TRUE)
      z <- ask(one$predictive, "z", y[at, s])
      count <- series_facts(model, s)$parameters
      freedom <- if (count > 0) max(3, length(measured_rows(model$data, s)) - count) else Inf
      out$joint <- joint_errors(at, z, one$predictive$scale[, 1], one$correlation, freedom)
      if (carries_errors(model, s) && nrow(y) <= most_joint_rows) {
        out$correlation <- `[<-`(diag(nrow(y)), at, at, one$correlation)
      }
    }
    out
  })
}

carries_errors <- function(model, s) length(leaned_on(model, s)) > 0
