#' Predict new rows
#'
#' For hyperparameters that were estimated, the variance allows for their uncertainty (not under
#' `prior = "botorch"`). Mixtures and log outcomes use their own quantiles, so their intervals need
#' not be symmetric.
#'
#' @param object A model from [gp_fit()], [saas_fit()] or [gp_ensemble()].
#' @param newdata New inputs, matched by column name, or by position where there are no names. A
#'   batch model takes one table for all elements, or a `batch x rows x d` array. `NULL` means the
#'   training rows. A factor level that is new gives a warning; a missing value gives `NA`.
#' @param observation_noise Predict a new measurement (`TRUE`), or the noise-free function?
#' @param level The probability inside the interval.
#' @param noise_var Noise variances of the new rows, in any form that [gp_fit()] takes. A model
#'   with known noise otherwise uses the mean of its training variances.
#' @param calibration A result of [cv_calibrate()] for this model's outputs.
#' @param ... Must be empty.
#' @return A data frame with a row for each row of `newdata`: the mean `.pred`, `.sd`,
#'   `.pred_lower` and `.pred_upper`, each suffixed `_<output>` when there are several.
#' @examples
#' fit <- gp_fit(dist ~ speed, cars)
#' new <- data.frame(speed = c(10, 20, 30))
#' predict(fit, new)
#' predict(fit, new, observation_noise = FALSE, level = 0.8)
#' @export
predict.gpcv_model <- function(
  object,
  newdata = NULL,
  observation_noise = TRUE,
  level = 0.95,
  noise_var = NULL,
  calibration = NULL,
  ...
) {
  check_no_dots(...)
  check_model(object)
  check_flag(observation_noise)
  level <- check_levels(level, single = TRUE)
  noise <- find_noise(rlang::enquo(noise_var), newdata, "newdata")
  if (!is.null(noise) && !observation_noise) {
    fail("`noise_var` is not used when `observation_noise` is FALSE.", "Remove one of them.")
  }
  calibration <- calibration_for(object, calibration, observation_noise)
  predictives <- predict_distributions(object, newdata, noise, observation_noise, parent.frame())
  new_table(side_by_side(object$data, function(s) {
    predictive <- stretch(predictives[[s]], calibration$factor[s] %||% 1)
    prediction_columns(predictive, calibrated_z(calibration, s, level))
  }))
}

# Joins the named lists f(s), with the suffix _<output> when there are several.
side_by_side <- function(data, f) {
  names <- series_names(data)
  do.call(
    c,
    lapply(seq_along(names), function(s) {
      columns <- f(s)
      if (length(names) > 1) {
        names(columns) <- sprintf("%s_%s", names(columns), names[s])
      }
      columns
    })
  )
}

prediction_columns <- function(predictive, z) {
  list(
    .pred = ask(predictive, "mean"),
    .sd = sqrt(ask(predictive, "variance")),
    .pred_lower = ask(predictive, "quantile", -z),
    .pred_upper = ask(predictive, "quantile", z)
  )
}

predict_distributions <- function(model, newdata, noise, observation_noise, env = globalenv()) {
  lapply(predict_series(model, newdata, noise, env), function(moments) {
    variance <- if (observation_noise) moments$variance else moments$latent
    new_predictive(moments$mean, variance, is_log(model))
  })
}

# The moments of each series, as in engine.R.
predict_series <- function(model, newdata, noise, env) {
  parts <- lapply(members(model), function(fit) {
    x <- if (is.null(newdata)) fit$data$x else encode_newdata(fit$data, newdata, env)
    known <- new_noise(fit$data, noise, nrow(x[[1]]))
    lapply(seq_along(fit$hyper), function(s) {
      points <- x[[series_batch(fit$data, s)]]
      complete <- if (anyNA(points)) !is.na(rowSums(points))
      if (!is.null(complete)) {
        points <- fill_missing(points)
      }
      table <- member_table(fit, s)
      steps <- nrow(points) * length(table$kernel)
      moments <- call_core(
        core_predict,
        model_task(fit, s),
        table,
        points,
        label = "Predicting",
        steps = steps
      )
      if (!is.null(complete)) {
        moments$mean[!complete, ] <- NA
      }
      add_noise(moments, known[, s], is_log(fit))
    })
  })
  bind_members(parts)
}

# Rows x series, or NULL when the model's inferred noise applies.
new_noise <- function(data, noise, n) {
  series <- ncol(data$y)
  if (length(data$batch) > 0 && length(dim(noise)) > length(data$batch)) {
    noise <- unstack_series(noise, c(data$batch, n), "noise_var")
  }
  if (!is.null(noise) || is.null(data$noise)) {
    return(noise_matrix(noise, n, series))
  }
  used <- replace(data$noise, is.na(data$y), NA)
  matrix(rep(colMeans(used, na.rm = TRUE), each = n), n, series)
}
