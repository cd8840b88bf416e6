#' Predict new rows
#'
#' For hyperparameters that were estimated, the variance allows for their uncertainty (not under
#' `prior = "botorch"`). Mixtures and log outcomes use their own quantiles, so their intervals need
#' not be symmetric. Where nearly all of a prediction lies on a bound, its mean may be outside its
#' interval. Under `"log"`, `.sd` is that of a log-normal, which is vast once the interval spans
#' several decades: read the interval there.
#'
#' @section Kinds of model:
#' * **[gp_fit()]** gives one model's prediction, mapped back through any transform of the response.
#' * **[gp_auto()], [saas_fit()] and [gp_ensemble()]** give the mixture of their members: by weight
#'   for the first, and equally for the others.
#' * **Linked outputs and curves** have columns for each output, and only they take `given`. A curve
#'   refuses `noise_var`.
#' * **An approximate model** returns the same columns, and predicts each row mostly from its
#'   nearest training rows.
#' * **Other packages' models**, and parsnip fits and workflows, have their own `predict()` methods.
#'   A [cv_learner()] has none, as it holds no fit.
#'
#' @section Kinds of response:
#' | Response | `.pred` | Interval |
#' |---|---|---|
#' | Pass or fail | The chance of a pass | Always for that chance, though `.sd` is the outcome's |
#' | Counts | The expected count | Whole numbers |
#' | Censored | The value itself | May pass the detection limit |
#' | Bounded | Within the bounds | Within the bounds |
#'
#' With `observation_noise = FALSE`, `.sd` and the interval say how uncertain the chance or the
#' expected count is. Pass or fail and counts refuse `noise_var`.
#'
#' @section Rasters:
#' A terra `SpatRaster` or a stars raster gives one of the same kind and grid, with a layer for each
#' column. It is predicted a block of cells at a time, and the blocks share the factorisations that
#' the option `gpcv.cache_mb` has room for. Messages call its layers columns, and its cells rows.
#'
#' * **Layers** are inputs by name, and categorical ones are read by their labels. They also hold
#'   `given` outputs, and the variances that `noise_var` names. The bands of a stars raster are
#'   its layers, and a further dimension counts as one. That is the way to give a date or a time.
#' * **Cell centres** are the coordinates, unless layers have those names. They are moved to the CRS
#'   of a model of `sf` points, and to degrees for `sphere()`. Other models get them as they are, in
#'   the two inputs that are named as coordinates: `x` and `y`, `lon` and `lat`, `easting` and
#'   `northing`, or the dimensions of a stars raster.
#' * **A mask** is any layer that the model has no use for, other than its response: where that is
#'   `NA`, so is the prediction. A raster with no values, or only `NA`, is a bare grid.
#'
#' `long = TRUE` is refused, and so is `given` under `linked = "source"`.
#'
#' @param object A model from [gp_fit()], [gp_auto()], [saas_fit()] or [gp_ensemble()].
#' @param newdata New inputs, matched by column name, or by position where there are no names. A
#'   batch model takes one table for all elements, or a `batch x rows x d` array. `NULL` means the
#'   training rows. A level that training lacked gets a wide interval and a warning. A change
#'   in a constant input is ignored, with a warning. A missing value gives `NA`. A number or a
#'   logical matches the level that has its value, as 1 does "01" after `read.csv()`. For rasters,
#'   see below.
#' @param observation_noise Predict a new measurement (`TRUE`), or the noise-free function?
#'   Under a warp, that is a measurement's median, which may lie far below its mean.
#' @param level The probability inside the interval.
#' @param noise_var Noise variances of the new rows, in any form that [gp_fit()] takes. Without it,
#'   a model with known noise reads the columns that its own `noise_var` named, if `newdata` has
#'   them, and otherwise takes the noise of the nearest training rows.
#' @param calibration A result of [cv_calibrate()] for this model: the same rows and options.
#' @param point `"mean"` or `"median"`. `NULL` is the mean, but the median under
#'   `outcome_transform = "log"`, where a far tail can decide the mean.
#' @param given For a model with `linked` outputs, the names of those that `newdata` has. They help
#'   to predict the others, wherever they are neither `NA` nor censored. In the long form, give them
#'   as further rows with the same inputs. A given output is itself predicted without its own value,
#'   and in a chain only the given outputs before it help it. If the model does not lean on these
#'   outputs first, it is fitted again in that order.
#' @param long Stack the outputs, rather than set them side by side?
#' @param ... Must be empty.
#' @return A data frame with a row for each row of `newdata`: the point `.pred`, `.sd`,
#'   `.pred_lower` and `.pred_upper`, each suffixed `_<output>` when there are several. With
#'   `long = TRUE`, it has a row for each `.row` and `.output`, and no suffixes. Under
#'   `linked = "source"`, each row is predicted for its own source, if `newdata` has that column.
#'   For a raster, a raster with these columns as its layers.
#' @examples
#' fit <- gp_fit(dist ~ speed, cars)
#' new <- data.frame(speed = c(10, 20, 30))
#' predict(fit, new)
#' predict(fit, new, observation_noise = FALSE, level = 0.8)
#' \donttest{
#' # terra takes a few seconds to load.
#' if (rlang::is_installed("terra")) {
#'   depths <- gp_fit(depth ~ long + lat, quakes[1:100, ])
#'   predict(depths, terra::rast(xmin = 165, xmax = 190, ymin = -40, ymax = -10, resolution = 1))
#' }
#' }
#' @export
predict.gpcv_model <- function(
  object,
  newdata = NULL,
  observation_noise = TRUE,
  level = 0.95,
  noise_var = NULL,
  calibration = NULL,
  ...,
  point = NULL,
  given = NULL,
  long = FALSE
) {
  check_no_dots(...)
  object <- current_model(object)
  check_flag(observation_noise)
  level <- check_levels(level, single = TRUE)
  point <- if (is.null(point)) "point" else check_choice(point, c("median", "mean"))
  grid <- as_grid(newdata, "newdata")
  found <- find_noise(
    rlang::enquo(noise_var),
    if (is.null(grid)) newdata %||% object$data$frame else all_cells(grid),
    "newdata"
  )
  noise <- found$values
  if (!is.null(noise) && !observation_noise) {
    fail("`noise_var` is not used when `observation_noise` is FALSE.", "Remove one of them.")
  }
  if (!is.null(noise) && !"gaussian" %in% (object$data$family %||% "gaussian")) {
    fail("`noise_var` does not apply to counts, or to pass or fail.", "Remove it.")
  }
  check_flag(long)
  given <- check_given(given, object)
  calibration <- calibration_for(object, calibration, observation_noise, given)
  if (!is.null(grid)) {
    check_raster_options(object$data, noise, given, long)
    grid <- check_layers(grid_for(grid, object, found$columns), "newdata")
  }
  object <- knowing(object, given)
  env <- parent.frame()
  predict_rows <- function(rows, noise) {
    new <- new_targets(object, rows, noise, observation_noise, env)
    each <- prediction_columns(object, new, observation_noise, level, point, calibration)
    prediction_table(each, object$data, rows, long)
  }
  if (is.null(grid)) {
    return(predict_rows(newdata, noise))
  }
  predict_grid(grid, object$data, noise, predict_rows)
}

prediction_columns <- function(model, new, noisy, level, point, calibration) {
  predictives <- predict_outputs(model, new, noisy)
  lapply(seq_along(new), function(s) {
    calibrated <- function(predictive) stretch(predictive, calibration$factor[s])
    predictive <- limited <- calibrated(predictives[[s]])
    if (is_binary(predictive) && noisy) {
      limited <- calibrated(predict_targets(model, s, new[[s]], FALSE))
    }
    z <- calibrated_z(calibration, s, level)
    widened <- if (!is.null(calibration$scores)) z / level_z(level)
    list(
      .pred = ask(predictive, point),
      .sd = sqrt(ask(stretch(predictive, widened), "variance")),
      .pred_lower = ask(limited, "quantile", -z),
      .pred_upper = ask(limited, "quantile", z)
    )
  })
}

# `each` has the columns of each series.
prediction_table <- function(each, data, newdata, long) {
  joined <- function(join) {
    lapply(setNames(nm = names(each[[1]])), function(name) join(pluck(each, name)))
  }
  if (long) {
    rows <- if (is.null(newdata)) unique(data$rows) else seq_along(each[[1]]$.pred)
    labels <- list(.row = rows, .output = rep(series_names(data), each = length(rows)))
    return(new_table(c(labels, joined(unlist))))
  }
  level <- row_levels(data, newdata)
  if (is.null(level)) {
    return(new_table(side_by_side(data, function(s) each[[s]])))
  }
  new_table(joined(function(columns) own_level(columns, level)))
}

# A predictive for each series.
predict_series <- function(model, newdata, noise, noisy, env = globalenv()) {
  predict_outputs(model, new_targets(model, newdata, noise, noisy, env), noisy)
}

#' @export
predict_outputs.default <- function(model, new, noisy) {
  lapply(seq_along(new), function(s) predict_targets(model, s, new[[s]], noisy))
}

#' @export
predict_targets.default <- function(model, s, targets, noisy) {
  steps <- nrow(targets[[1]]$x) * length(series_members(model, s))
  mixture <- core_mixture(model, s)
  emulate(core_predict, mixture, targets, noisy, label = "Predicting", steps = steps)
}

#' @export
predict_jointly.default <- function(model, s, targets, noisy) {
  emulate(core_predict_jointly, core_mixture(model, s), targets, noisy)
}

# As a share of the responses'. It is taken from quantiles, as a warp's far tail can make it huge.
relative_variance <- function(model, s, targets, noisy) {
  predictive <- predict_targets(model, s, targets, noisy)
  sd <- if (is_whole(model$data, s)) {
    sqrt(ask(predictive, "variance"))
  } else {
    (ask(predictive, "quantile", 2) - ask(predictive, "quantile", -2)) / 4
  }
  pmax((sd / stats::sd(model$data$y[, s], na.rm = TRUE))^2, 1e-30)
}

# Runs a core function whose first argument is a handle to the predictions of `mixture`.
emulate <- function(core, mixture, ..., keep = TRUE) {
  keep <- keep && length(mixture[[1]]$data$y) >= least_kept_rows
  release_emulators(kept_budget())
  bytes <- if (keep) emulator_bytes(mixture)
  if (keep && bytes <= kept_budget()) {
    handle <- kept_handle(mixture, bytes, function() call_core(core_emulators, mixture, TRUE))
    return(call_core(core, handle, ..., spare = 1))
  }
  handle <- call_core(core_emulators, mixture, FALSE)
  on.exit(core_release(handle))
  call_core(core, handle, ...)
}

emulator_bytes <- function(mixture) {
  each <- function(component) {
    n <- as.double(length(component$data$y))
    exact <- is.null(component$members[[1]]$form$neighbours) && n <= core_most_exact_rows()
    length(with_weight(component$members)) * n * (exact * 4 * n + 500 + 60 * ncol(component$data$x))
  }
  sum(vapply(c(mixture, mixture[[1]]$sources), each, 1))
}
