#' Cross-validate a model
#'
#' Predicts each row from a model that has not seen it.
#'
#' With `hyperparameters = "refit"`, a fold's prediction equals fitting the model to the other rows
#' and calling [predict()]: transforms, kernel choice and starting values included. With `"fixed"`,
#' the hyperparameters stay and one factorisation gives every fold. That is quicker, but optimistic
#' when they were fitted to the same rows.
#'
#' A fold that cannot be fitted is named in a warning, and the others are kept. Under a
#' non-sequential `future::plan()`, refit folds run on its workers.
#'
#' @param model A model from [gp_fit()], [saas_fit()], [gp_ensemble()] or [cv_learner()], a
#'   DiceKriging `km`, or a hetGP `homGP` or `hetGP`.
#' @param folds One of:
#'   * `NULL`: leave-one-out up to 250 distinct input rows; 10 folds beyond that, for SAAS models,
#'     and with `strata` or `repeats`;
#'   * a number of shuffled folds;
#'   * `"loo"`: one row at a time, even among replicates;
#'   * a fold label for each row, or a list of held-out row numbers;
#'   * a [cv_folds][gen_loo_cv_folds] object, or an rsample `rset`.
#'
#'   With `NULL` or a number, rows with identical inputs are held out together, so the result is
#'   about a new setting. A design with fewer than 10 distinct settings is split by row, so the
#'   result is about a repeat run. The printout says which.
#' @param ... Must be empty.
#' @param hyperparameters `"refit"` or `"fixed"`.
#' @param groups A label for each row, or the name of a column in the model's formula. Rows that
#'   share a label are held out together.
#' @param strata Likewise, a label or number to spread evenly over shuffled folds.
#' @param repeats How many times to shuffle the folds.
#' @param observation_noise Include the noise in the variance? Without it, z compares measurements
#'   with the noise-free function, and a right model looks over-confident.
#' @param untransform Report in the response's units (`TRUE`), or after the outcome transform? In a
#'   refit, each fold has its own transform.
#' @inheritParams saas_fit
#' @return A [cv_results] object. Print it for a verdict.
#' @seealso [cv_metrics()], [cv_diagnose()], [cv_calibrate()], [autoplot.gpcv_cv_results()],
#'   [cv_report()]
#' @examples
#' fit <- gp_fit(stack.loss ~ ., stackloss)
#' cross_validate(fit)
#'
#' trees <- gp_fit(circumference ~ age, Orange)
#' cv_metrics(cross_validate(trees, groups = Orange$Tree))
#' @export
cross_validate <- function(
  model,
  folds = NULL,
  ...,
  hyperparameters = "refit",
  groups = NULL,
  strata = NULL,
  repeats = 1,
  seed = NULL,
  observation_noise = TRUE,
  untransform = TRUE
) {
  check_no_dots(...)
  model <- as_cv_model(model)
  method <- check_choice(hyperparameters, c("refit", "fixed"))
  options <- cv_options(observation_noise, untransform)
  plan <- fold_plan(model, folds, groups, strata, repeats, seed)
  run_cv(model, replace(plan, "seed", list(seed)), method, options)
}

cv_options <- function(observation_noise = TRUE, untransform = TRUE, weights = "equal") {
  list(
    observation_noise = check_flag(observation_noise),
    untransform = check_flag(untransform),
    weights = check_choice(weights, c("equal", "psis"))
  )
}

as_cv_model <- function(model) {
  if (inherits(model, "km")) {
    return(km_learner(model))
  }
  if (inherits(model, c("homGP", "hetGP"))) {
    return(hetgp_learner(model))
  }
  check_object(
    model,
    c("gpcv_model", "gpcv_learner"),
    "a model",
    "Make one with gp_fit(), or plug any other kind in with cv_learner()."
  )
}

#' Refit a model in each of the given folds
#'
#' The counterpart of BoTorch's function, and a thin entry to [cross_validate()]. Unlike BoTorch's,
#' it includes the noise by default.
#'
#' @param cv_folds From [gen_loo_cv_folds()] or [gen_kfold_cv_folds()].
#' @param model [gp_fit()] or [saas_fit()]. Or, for one output, any function of `x` and `y` (and
#'   `noise_var`, if the folds have it) that returns a gpcv model; it is called in every fold.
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
    fit_gp(data, check_settings(change_settings(default_settings(gp_fit), ...)))
  } else if (identical(model, saas_fit)) {
    fit_saas(data, change_settings(default_settings(saas_fit), ...))
  } else if (is.function(model)) {
    function_learner(data, model, list(...))
  } else {
    wrong_argument("model", "a function such as gp_fit", model, "Pass a fit to cross_validate().")
  }
  run_cv(fitted, .subset2(cv_folds, "plan"), "refit", options)
}

default_settings <- function(fit) {
  defaults <- formals(fit)
  defaults <- defaults[setdiff(names(defaults), c("x", "y", "...", "formula", "data", "noise_var"))]
  lapply(defaults, eval, topenv())
}

change_settings <- function(.settings, ...) {
  changes <- list(...)
  check_names(rlang::names2(changes), names(.settings), "argument")
  .settings[names(changes)] <- changes
  .settings
}
