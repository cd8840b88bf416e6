#' Refit a model in each of the given folds
#'
#' The counterpart of BoTorch's function, and a thin entry to [cross_validate()]. Unlike BoTorch's,
#' it includes the noise by default.
#'
#' @param cv_folds From [gen_loo_cv_folds()], [gen_kfold_cv_folds()] or [as_cv_folds()].
#' @param model [gp_fit()], [gp_auto()] or [saas_fit()]. Or any function of `x` and `y` (and
#'   `noise_var`, if the folds have it) that returns a gpcv model; it is called in every fold. With
#'   several outputs, `y` is a matrix.
#' @param ... Passed to `model`.
#' @inheritParams cross_validate
#' @return A [cv_results] object. Its `model` is fitted to all rows.
#' @examples
#' train_X <- matrix(runif(10), 10, 1)
#' train_Y <- matrix(runif(10), 10, 1)
#' cv_folds <- gen_loo_cv_folds(train_X, train_Y)
#' cv_results <- batch_cross_validation(
#'   cv_folds,
#'   kernel = "rbf", prior = "botorch", input_transform = "normalize", objective = "mll"
#' )
#' dim(cv_results$posterior$mean)
#' @export
batch_cross_validation <- function(
  cv_folds,
  model = gp_fit,
  ...,
  observation_noise = TRUE,
  untransform = TRUE
) {
  data <- folds_data(cv_folds)
  options <- cv_options(observation_noise, untransform)
  fitted <- if (identical(model, gp_fit)) {
    fit_gp(data, check_config(change_config(default_config(gp_fit), ...)))
  } else if (identical(model, gp_auto)) {
    fit_auto(data, change_config(default_config(gp_auto), ...))
  } else if (identical(model, saas_fit)) {
    fit_saas(data, change_config(default_config(saas_fit), ...))
  } else if (is.function(model)) {
    function_learner(data, model, list(...))
  } else {
    wrong_argument("model", "a function such as gp_fit", model, "Pass a fit to cross_validate().")
  }
  run_cv(fitted, list(.subset2(cv_folds, "plan")), "refit", options)
}

# `model(x, y, ...)` returns a gpcv model.
function_learner <- function(data, model, arguments) {
  if (length(data$batch) > 0) {
    fail("A `model` of your own cannot take a batch.", "Cross-validate each element in turn.")
  }
  if (!is.null(data$low)) {
    fail("A `model` of your own cannot take censored responses.", "Use cv_learner().")
  }
  position <- match(seq_len(data$n_given), data$rows)
  columns <- function(values) {
    if (!is.null(values)) `colnames<-`(values, data$outputs)[position, ]
  }
  inputs <- list(
    x = data$frame %||% data$x[[1]][position, , drop = FALSE],
    y = columns(data$y),
    noise = columns(data$noise),
    model = model,
    arguments = arguments
  )
  inputs$whole <- explain_errors(call_model(inputs, data$rows), "`model` failed")
  new_learner(data, "gpcv_function", inputs)
}

call_model <- function(inputs, rows) {
  noise <- if (!is.null(inputs$noise)) list(noise_var = rows_of(inputs$noise, rows))
  given <- c(list(inputs$x[rows, , drop = FALSE], rows_of(inputs$y, rows)), noise, inputs$arguments)
  model <- current_model(do.call(inputs$model, given), "model(x, y)")
  if (ncol(model$data$y) != NCOL(inputs$y)) {
    fail(paste0("`model` must return a model of ", count_of(NCOL(inputs$y), "output"), "."))
  }
  model
}

#' @export
predict_fold.gpcv_function <- function(learner, train, test, noisy) {
  inputs <- learner$inputs
  newdata <- inputs$x[test, , drop = FALSE]
  predict_series(call_model(inputs, train), newdata, rows_of(inputs$noise, test), noisy)
}

#' @export
traits.gpcv_function <- function(model) model_traits(own = FALSE, latent = TRUE)

#' @export
predict_new.gpcv_function <- function(learner, newdata, env) {
  predictives <- predict_series(learner$inputs$whole, newdata, NULL, TRUE, env)
  lapply(predictives, function(predictive) list(predictive = predictive))
}
