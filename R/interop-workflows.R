# A fitted workflow. A formula adds nothing to its model, but a recipe learns from the rows, so it
# is prepared again in each fold.

#' @export
as_model.workflow <- function(model, data = NULL) {
  need_package("workflows", "Cross-validating a workflow")
  if (!workflows::is_trained_workflow(model)) {
    fail("The workflow has no data yet.", "Call fit() on it first.")
  }
  fit <- as_model(hardhat::extract_fit_parsnip(model))
  recipe <- hardhat::extract_preprocessor(model)
  if (!inherits(recipe, "recipe") || length(recipe$steps) == 0) {
    return(fit)
  }
  frame <- recipe$template
  seen <- as.list(hardhat::extract_mold(model)$predictors)
  if (!isTRUE(all.equal(as.list(workflow_inputs(model, frame)), seen))) {
    fail(
      "The recipe was defined on other rows than the workflow was fitted to, or it drops rows.",
      "Give recipe() and fit() the same data, or describe the workflow with cv_learner()."
    )
  }
  data <- replace(fit$data, "frame", list(frame))
  new_learner(data, "gpcv_workflow", list(workflow = model, frame = frame))
}

workflow_inputs <- function(workflow, rows) {
  hardhat::forge(rows, hardhat::extract_mold(workflow)$blueprint)$predictors
}

#' @export
predict_fold.gpcv_workflow <- function(learner, train, test, noisy) {
  need_package("workflows", "Cross-validating a workflow")
  frame <- learner$inputs$frame
  fitted <- generics::fit(learner$inputs$workflow, frame[train, ])
  inputs <- workflow_inputs(fitted, frame[test, ])
  predict_series(hardhat::extract_fit_engine(fitted), inputs, NULL, noisy)
}

#' @export
traits.gpcv_workflow <- function(model) model_traits(own = FALSE, latent = TRUE)

#' @export
model_inputs.gpcv_workflow <- function(model, newdata, env) {
  inputs <- explain_errors(
    workflow_inputs(model$inputs$workflow, newdata),
    "Cannot prepare the rows"
  )
  encode_newdata(model$data, inputs, env)
}

#' @export
predict_new.gpcv_workflow <- function(learner, newdata, env) {
  fit <- hardhat::extract_fit_engine(learner$inputs$workflow)
  inputs <- workflow_inputs(learner$inputs$workflow, newdata)
  list(list(predictive = predict_series(fit, inputs, NULL, TRUE)[[1]]))
}
