#' Calibrate the error bars
#'
#' Learns from held-out z how much the intervals must widen or narrow. Nothing changes until the
#' result is passed to [predict()] as `calibration`, or itself given to the metrics and plots.
#' Calibrating twice is the same as calibrating once.
#'
#' Under `"rms"` and `"sd"`, the result's own metrics and plots are cross-fitted: each value is
#' scaled by a factor learned from the other folds. Conformal intervals cover their calibration
#' rows by construction, so that coverage is never reported, and they change only the interval
#' limits.
#'
#' Calibration needs honest z. It refuses the closed form of a model that was fitted to the same
#' rows, and results without noise. It names a row that alone drives the factor.
#'
#' @inheritParams cv_metrics
#' @param method `"rms"` scales by the root mean square of z. `"sd"` is ALchemist's standard
#'   deviation of z, which ignores bias and can narrow intervals that already miss. `"conformal"`
#'   takes the `ceiling((n + 1) * level)`-th smallest |z|, so a 95% interval needs 19 rows.
#' @return `cv`, with `$calibration$factor` or, for `"conformal"`, the sorted
#'   `$calibration$scores`; named by output if there are several.
#' @examples
#' fit <- gp_fit(stack.loss ~ ., stackloss)
#' calibrated <- cv_calibrate(cross_validate(fit))
#' calibrated$calibration$factor
#' predict(fit, stackloss[1:3, ], calibration = calibrated)
#' @export
cv_calibrate <- function(cv, method = "rms") {
  cv <- uncalibrated(current_results(cv))
  check_choice(method, c("rms", "sd", "conformal"))
  check_honest(cv)
  points <- lapply(seq_along(cv$series), pointwise, cv = cv)
  cv$calibration <- if (method == "conformal") {
    scores <- lapply(points, function(p) sort(abs(p$z[!duplicated(p$row)])))
    list(method = method, scores = by_output(cv$data, scores))
  } else {
    scalings <- Map(learn_factor, points, series_names(cv$data), MoreArgs = list(cv, method))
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
      "These closed-form z are optimistic: the hyperparameters were fitted to the same rows.",
      "Calibrate a refit, from cross_validate(fit)."
    )
  }
  if (!cv$options$observation_noise) {
    fail(
      "These z leave out the noise, which the factor would then absorb.",
      "Cross-validate with observation_noise = TRUE."
    )
  }
}

learn_factor <- function(p, name, cv, method) {
  if (max(p$unit) < 3) {
    fail(paste0("Calibrating ", ticked(name), " needs at least three held-out rows or groups."))
  }
  without <- function(sets) ask_core(core_spread_without, p$z, sets, method == "sd")
  factor <- without(p$unit)[max(p$unit) + 1]
  # With repeats a row is in several folds, so it is the row that is left out.
  ids <- if (max(p$round) > 1 || length(unique(p$fold)) < 2) p$unit else as_ids(p$fold)
  others <- without(ids)[ids]
  if (!isTRUE(all(c(factor, others) > 0))) {
    fail(paste0("The z of ", ticked(name), " do not vary, so there is no factor to learn."))
  }
  without_row <- without(as_ids(p$row))
  if (factor > driving_ratio * min(without_row)) {
    warn(
      "Row ",
      cv$data$rows[unique(p$row)[which.min(without_row)]],
      " drives the factor for ",
      ticked(name),
      ": it is ",
      number(factor),
      " with that row and ",
      number(min(without_row)),
      " without. Check that measurement, and see cv_suspects()."
    )
  }
  list(factor = factor, cross_fitted = replace(rep(1, length(cv$series[[1]]$row)), p$at, others))
}

# The calibration that predict() applies, with its outputs in the model's order.
calibration_for <- function(model, calibration, observation_noise) {
  if (is.null(calibration)) {
    return(NULL)
  }
  if (!inherits(calibration, "gpcv_cv_results") || is.null(calibration$calibration)) {
    wrong_argument("calibration", "a result of cv_calibrate()", calibration)
  }
  calibration <- current_results(calibration)
  out <- calibration$calibration
  if (is_conformal(calibration) && !observation_noise) {
    fail("Conformal intervals are for new measurements.", "Set observation_noise = TRUE.")
  }
  wanted <- series_names(model$data)
  have <- series_names(calibration$data)
  anonymous <- is.null(calibration$model) ||
    is.null(calibration$data$terms) ||
    is.null(model$data$terms)
  at <- if (all(wanted %in% have) || !anonymous) match(wanted, have) else seq_along(have)
  same_scale <- is.null(calibration$model) ||
    identical(model_warp(model), calibration$series[[1]]$predictive$warp) ||
    !calibration$options$untransform
  if (anyNA(at) || length(at) != length(wanted) || !same_scale) {
    fail(
      paste0("`calibration` was learned for another model, of ", listing(ticked(have)), "."),
      "Calibrate a cross-validation of this model."
    )
  }
  list(factor = unname(out$factor[at]), scores = score_lists(out)[at])
}

score_lists <- function(calibration) {
  if (is.numeric(calibration$scores)) list(calibration$scores) else calibration$scores
}

# The z of an interval's upper limit.
calibrated_z <- function(calibration, s, level) {
  scores <- score_lists(calibration)[[s]]
  if (is.null(scores)) {
    return(level_z(level))
  }
  rank <- ceiling(round((length(scores) + 1) * level, 8))
  if (rank > length(scores)) {
    fail(
      paste0(
        "A conformal interval at level ",
        level,
        " needs at least ",
        ceiling(round(level / (1 - level), 8)),
        " held-out rows, and there are ",
        length(scores),
        "."
      ),
      "Lower `level`, or calibrate with method = \"rms\"."
    )
  }
  scores[rank]
}
