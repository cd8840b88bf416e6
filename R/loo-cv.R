#' Leave-one-out cross-validation in closed form
#'
#' Keeps the hyperparameters, and gives exactly what deleting each row and conditioning on the rest
#' would, from one factorisation. This flatters a model that was fitted to the same rows:
#' [cross_validate()] refits. `loo_cv()` picks `efficient_loo_cv()` for a single model and
#' `ensemble_loo_cv()` for a mixture.
#'
#' @param model A model from [gp_fit()], [gp_ensemble()] or [saas_fit()].
#' @inheritParams cross_validate
#' @param weights `"equal"` lets the held-out row shape its own hyperparameters. `"psis"` corrects
#'   that, by weighting each member by the inverse of its density for that row, with Pareto
#'   smoothing. It uses every draw before thinning, adds `pareto_k` to the result (above 0.7 a
#'   row's weights are unreliable), and needs the loo package.
#' @return A [cv_results] object.
#' @examples
#' set.seed(1)
#' train_X <- matrix(runif(40), 20, 2)
#' train_Y <- rowSums(sin(train_X))
#' model <- gp_fit(train_X, train_Y)
#' dim(loo_cv(model)$posterior$mean)
#' dim(efficient_loo_cv(model)$posterior$mean)
#'
#' model <- saas_fit(train_X, train_Y, warmup_steps = 64, num_samples = 32, thinning = 1)
#' loo_results <- ensemble_loo_cv(model)
#' dim(loo_results$posterior$mean)
#' dim(loo_results$posterior$mixture_mean)
#' @export
loo_cv <- function(model, observation_noise = TRUE, untransform = TRUE) {
  closed_loo(check_loo_model(model), cv_options(observation_noise, untransform))
}

#' @rdname loo_cv
#' @export
efficient_loo_cv <- function(model, observation_noise = TRUE, untransform = TRUE) {
  if (is_mixture(check_loo_model(model))) {
    fail("`model` is a mixture of several models.", "Use ensemble_loo_cv() or loo_cv().")
  }
  closed_loo(model, cv_options(observation_noise, untransform))
}

#' @rdname loo_cv
#' @export
ensemble_loo_cv <- function(
  model,
  observation_noise = TRUE,
  untransform = TRUE,
  weights = "equal"
) {
  if (!is_mixture(check_loo_model(model))) {
    fail("`model` is a single model, not a mixture.", "Use efficient_loo_cv() or loo_cv().")
  }
  closed_loo(model, cv_options(observation_noise, untransform, weights))
}

check_loo_model <- function(model) {
  if (is.data.frame(model)) {
    fail(
      "`model` is a data frame, and gpcv's loo_cv() takes a model from gp_fit().",
      "To split a data frame, use rsample::loo_cv()."
    )
  }
  if (inherits(model, c("gpcv_learner", "km", "homGP", "hetGP"))) {
    fail("Only gpcv's own models have the closed form.", "Use cross_validate().")
  }
  check_model(model)
}

closed_loo <- function(model, options) run_cv(model, fold_plan(model, "loo"), "fixed", options)

#' Covariance of closed-form residuals
#'
#' Held-out errors are correlated, because the folds share their training rows. This is their
#' covariance if the model is right, with noise, on the modelling scale (the log under `"log"`).
#'
#' @param cv A closed-form result for a single model: from [loo_cv()], or [cross_validate()] with
#'   `hyperparameters = "fixed"`.
#' @return A square matrix in the order of `cv$posterior$mean`, or a list of them for several
#'   outputs.
#' @examples
#' cv <- cross_validate(gp_fit(dist ~ speed, cars), 5, hyperparameters = "fixed", seed = 1)
#' round(cov2cor(cv_covariance(cv))[1:4, 1:4], 2)
#' @export
cv_covariance <- function(cv) {
  check_results(cv)
  if (cv$method != "fixed" || is_mixture(cv$model)) {
    fail(
      "Only the closed form of a single model has a known residual covariance.",
      "Use cross_validate(fit, hyperparameters = \"fixed\")."
    )
  }
  place <- cv$held$place
  check_row_limit(length(place))
  by_output(
    cv$data,
    lapply(seq_along(cv$model$hyper), function(s) {
      task <- model_task(cv$model, s)
      covariance <- call_core(core_residual_covariance, task, cv$model$hyper[[s]], cv$plan)
      covariance[place, place, drop = FALSE] / tcrossprod(cv$series[[s]]$scale)
    })
  )
}

# One value as it is, or several named by output.
by_output <- function(data, values) {
  if (length(values) == 1) values[[1]] else setNames(values, series_names(data))
}
