# Applying a calibration to predictions.

# The calibration that predict() applies, with its outputs in the model's order.
calibration_for <- function(model, calibration, observation_noise, given) {
  if (is.null(calibration)) {
    return(NULL)
  }
  if (!inherits(calibration, "gpcv_cv_results") || is.null(calibration$calibration)) {
    wrong_argument("calibration", "a result of cv_calibrate()", calibration)
  }
  cv <- current_results(calibration)
  if (is_conformal(cv) && !observation_noise) {
    fail("Conformal intervals are for new measurements.", "Set observation_noise = TRUE.")
  }
  if (!setequal(cv$options$given, given)) {
    fail("`calibration` was learned with other outputs `given`.", "Give both calls the same.")
  }
  at <- vapply(seq_len(ncol(model$data$y)), calibrated_series, 1L, model, cv)
  if (anyNA(at)) {
    fail(
      paste0(
        "`calibration` was learned for another model or other rows, of ",
        listing(ticked(series_names(cv$data))),
        "."
      ),
      "Calibrate a cross-validation of this model."
    )
  }
  list(factor = unname(cv$calibration$factor[at]), scores = score_lists(cv$calibration)[at])
}

# The series of `cv` that validated series `s` of `model`, or NA. Of predictions that were made
# elsewhere, only the responses are known.
calibrated_series <- function(s, model, cv) {
  validated <- if (cv$method != "given") cv$model$inputs$whole %||% cv$model
  matches <- function(t) {
    if (is.null(validated)) {
      return(same_series(model$data, s, cv$data, t, inputs = FALSE))
    }
    if (!is.null(model$curve)) {
      return(
        identical(model$config, validated$config) && same_series(model$data, s, validated$data, t)
      )
    }
    traits(validated)$own && same_fits(model, s, validated, t)
  }
  named <- match(series_names(model$data)[s], series_names(cv$data), 0)
  Find(matches, unique(c(named[named > 0], seq_along(cv$series)))) %||% NA_integer_
}

same_fits <- function(a, s, b, t) {
  definition <- function(fit, s) {
    spec <- core_spec(fit, s)
    spec$given <- lapply(spec$given, function(values) signif(sort(values), 8))
    spec[setdiff(names(spec), c("control", "seed", "fixed", "kernel", "bounds"))]
  }
  has_twin <- function(fit, s, others, t) {
    any(vapply(
      components(others),
      function(other) {
        identical(definition(fit, s), definition(other, t)) &&
          same_series(fit$data, s, other$data, t)
      },
      NA
    ))
  }
  all(vapply(components(a), has_twin, NA, s, b, t), vapply(components(b), has_twin, NA, t, a, s))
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
