#' Calibrate the error bars
#'
#' Learns from held-out z how much the intervals must widen or narrow. Nothing changes until the
#' result is passed to [predict()] as `calibration`, or itself given to the metrics and plots.
#' Calibrating twice is the same as calibrating once.
#'
#' With a factor, the result's own metrics and plots are cross-fitted: each value is scaled by a
#' factor learned from the other folds. Conformal intervals cover their calibration rows by
#' construction, so that coverage is never reported. They change the interval limits, and
#' [predict()] scales `.sd` to agree with them at its `level`.
#'
#' Where responses are intervals, the factor is the one that makes them likeliest. For pass or
#' fail, it divides the probit of each chance.
#'
#' Calibration needs honest z. It refuses the closed form of a model that was fitted to the same
#' rows, and results without noise. It names a row that alone drives the factor.
#'
#' @inheritParams cv_metrics
#' @param method `"auto"` scales by the root mean square of z, with two guards. No |z| counts for
#'   more than four times the spread of the bulk, so a few rows cannot decide it. And it narrows
#'   only on evidence of `under_confident` error bars, and no further than still covers 95% of the
#'   rows. `"rms"` has neither guard. `"sd"` is ALchemist's standard deviation of z, which ignores
#'   bias and can narrow intervals that already miss. `"conformal"` takes the
#'   `ceiling((n + 1) * level)`-th smallest |z|, so a 95% interval needs 19 rows.
#' @return `cv`, with `$calibration$factor` or, for `"conformal"`, the sorted
#'   `$calibration$scores`; named by output if there are several.
#' @examples
#' fit <- gp_fit(stack.loss ~ ., stackloss)
#' calibrated <- cv_calibrate(cross_validate(fit))
#' calibrated$calibration$factor
#' predict(fit, stackloss[1:3, ], calibration = calibrated)
#' @export
cv_calibrate <- function(cv, method = "auto") {
  cv <- uncalibrated(current_results(cv))
  check_choice(method, c("auto", "rms", "sd", "conformal"))
  check_honest(cv)
  series <- seq_along(cv$series)
  untested <- untested_series(cv)
  if (length(untested) > 0) {
    fail(untested_sentence(cv$data, untested), "To calibrate, hold out some rows of every output.")
  }
  if (method == "conformal" && any(vapply(series, has_chances, NA, cv = cv))) {
    fail(
      "Pass or fail has no conformal intervals.",
      "Use method = \"auto\", which corrects the chances."
    )
  }
  cv$calibration <- if (method == "conformal") {
    scores <- lapply(series, function(s) sort(abs(judged_points(cv, s)$z)))
    list(method = method, scores = by_output(cv$data, scores))
  } else {
    scalings <- lapply(series, learn_factor, cv, method, if (method == "auto") diagnose(cv))
    list(
      method = method,
      factor = by_output(cv$data, vapply(scalings, `[[`, 1, "factor")),
      cross_fitted = lapply(scalings, `[[`, "cross_fitted")
    )
  }
  set_arrays(cv)
}

check_honest <- function(cv) {
  if (any_series(cv, "optimistic")) {
    fail(
      "These z are optimistic: the hyperparameters were fitted to the same rows.",
      "Calibrate a refit, from cross_validate(fit), with no fitted values as `fixed`."
    )
  }
  if (!cv$options$observation_noise) {
    fail(
      "These z leave out the noise, which the factor would then absorb.",
      "Cross-validate with observation_noise = TRUE."
    )
  }
}

learn_factor <- function(s, cv, method, diagnoses) {
  p <- pointwise(cv, s)
  name <- ticked(series_names(cv$data)[s])
  if (max(p$unit) < 3) {
    fail(paste("Calibrating", name, "needs at least three held-out rows or groups."))
  }
  if (!is.null(p$predictive$uniform)) {
    ends <- lapply(c("z_low", "z_high"), ask, predictive = p$predictive, at = p$observed)
    p$z <- ask_core(core_completed, ends[[1]], ends[[2]])
  }
  z <- if (method == "auto") ask_core(core_restrained, p$z) else p$z
  # With repeats a row is in several folds, so it is the row that is left out.
  ids <- if (max(p$round) > 1 || length(unique(p$fold)) < 2) p$unit else as_ids(p$fold)
  factors <- ask_core(core_spread_without, z, ids, method == "sd")
  if (!isTRUE(all(factors > 0))) {
    fail(paste("The z of", name, "do not vary, so there is no factor to learn."))
  }
  whole <- length(factors)
  if (method == "auto") {
    factors <- pmax(factors, least_factor(diagnoses[[s]], p$z))
  }
  warn_of_driver(p, cv$data, name, method)
  cross_fitted <- replace(rep(1, length(cv$series[[s]]$row)), p$at, factors[ids])
  list(factor = factors[whole], cross_fitted = cross_fitted)
}

least_factor <- function(diagnosis, z) {
  if (!"under_confident" %in% diagnosis$found) {
    return(1)
  }
  min(1, stats::quantile(abs(z), 0.95, type = 1, names = FALSE) / level_z(0.95) * (1 + 1e-9))
}

warn_of_driver <- function(p, data, name, method) {
  spreads <- ask_core(core_spread_without, p$z, as_ids(p$row), method == "sd")
  with_all <- spreads[length(spreads)]
  if (with_all > driving_ratio * min(spreads)) {
    warn(
      paste(
        "Row",
        row_names(data, unique(p$row)[which.min(spreads)]),
        "drives the spread of z for "
      ),
      paste0(name, ": it is ", number(with_all), " with that row and ", number(min(spreads))),
      " without. ",
      if (method == "auto") "The factor counts it for less. ",
      "Check that row, and see cv_suspects()."
    )
  }
}

# A row is said to drive a calibration if it raises the factor by this much. By judgement.
driving_ratio <- 1.5
