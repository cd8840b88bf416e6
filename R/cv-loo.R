#' Leave-one-out cross-validation in closed form
#'
#' Keeps the hyperparameters, and gives what deleting each row and conditioning on the rest would,
#' from one factorisation. Nothing is fitted again, which flatters a model that was fitted to the
#' same rows: [cross_validate()] refits. `loo_cv()` takes single models and mixtures alike, and
#' BoTorch's names for the two cases are `efficient_loo_cv()` and `ensemble_loo_cv()`.
#'
#' @section Kinds of model:
#' * **[gp_fit()]** is exact. `ensemble_loo_cv()` refuses it.
#' * **[gp_auto()]** keeps its members and their weights. All three functions take it, but it
#'   refuses `weights = "psis"`.
#' * **[saas_fit()] and [gp_ensemble()]** have members of equal weight, which get an axis in the
#'   result. `efficient_loo_cv()` refuses them.
#' * **Pass or fail, counts, and censored or bounded responses** are scored as in
#'   [cross_validate()], and refuse the same options. The result is approximate, as the normal
#'   stand-ins for such rows have seen the held-out one.
#' * **Linked outputs and curves** keep their links or principal components, and a held-out row
#'   hides all its outputs. For `given`, use
#'   `cross_validate(model, "loo", hyperparameters = "fixed", given = )`.
#' * **An approximate model** gives an approximate result, and the printout says so.
#' * **Other packages' models** are refused, and so are a [cv_learner()] and a workflow with recipe
#'   steps or a post-processor. Use [cross_validate()].
#'
#' @param model A model from [gp_fit()], a mixture from [gp_auto()], [gp_ensemble()] or
#'   [saas_fit()], or a parsnip fit or workflow of [gp_reg()].
#' @inheritParams cross_validate
#' @param weights `"equal"` keeps the members' weights, and so lets the held-out row shape its own
#'   hyperparameters. `"psis"` corrects
#'   that, by weighting each member by the inverse of its density for that row, with Pareto
#'   smoothing. It uses every draw before thinning, adds `pareto_k` to the result, and needs
#'   the loo package. With S draws, a row's weights are unreliable above
#'   `min(1 - 1 / log10(S), 0.7)`.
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
  closed_loo(loo_model(model), cv_options(observation_noise, untransform))
}

#' @rdname loo_cv
#' @export
efficient_loo_cv <- function(model, observation_noise = TRUE, untransform = TRUE) {
  model <- loo_model(model)
  if (traits(model)$mixture && has_equal_weights(model)) {
    fail("`model` is a mixture of equal members.", "Use ensemble_loo_cv() or loo_cv().")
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
  model <- loo_model(model)
  if (!traits(model)$mixture) {
    fail("`model` is a single model, not a mixture.", "Use efficient_loo_cv() or loo_cv().")
  }
  options <- cv_options(observation_noise, untransform, weights)
  if (options$weights == "psis" && !has_equal_weights(model)) {
    fail("PSIS weights need members of equal weight.", "Use cross_validate(), which refits them.")
  }
  closed_loo(model, options)
}

has_equal_weights <- function(model) {
  length(unique(gather(series_members(model, 1), "weight", 0))) == 1
}

loo_model <- function(model) {
  if (is.data.frame(model)) {
    fail(
      "`model` is a data frame, and gpcv's loo_cv() takes a model from gp_fit().",
      "To split a data frame, use rsample::loo_cv()."
    )
  }
  as_model(model)
}

closed_loo <- function(model, options) {
  run_cv(model, fold_plans(model$data, "loo"), "fixed", options)
}
