# A fitted workflow. A formula adds nothing to its model, but a recipe or a post-processor learns
# from the rows, so the whole is fitted again in each fold. Responses are on the scale that the
# fitted workflow predicts on.

#' @export
as_model.workflow <- function(model, data = NULL) {
  need_package("workflows", "Cross-validating a workflow")
  if (!workflows::is_trained_workflow(model)) {
    fail("The workflow has no data yet.", "Call fit() on it first.")
  }
  mold <- hardhat::extract_mold(model)
  inner <- hardhat::extract_fit_parsnip(model)
  fit <- as_model(inner)
  if (is.null(inner$preproc$terms)) {
    fit <- with_response_name(fit, names(mold$outcomes))
  }
  recipe <- hardhat::extract_preprocessor(model)
  if (!inherits(recipe, "recipe") || length(recipe$steps) == 0) {
    return(if (is_post_processed(model)) post_processed(fit, model) else fit)
  }
  frame <- recipe$template
  again <- forged(model, frame, TRUE)$predictors
  if (!isTRUE(all.equal(as.list(again), as.list(mold$predictors)))) {
    fail(
      "The recipe was defined on other rows than the workflow was fitted to, or it drops rows.",
      "Give recipe() and fit() the same data, or describe the workflow with cv_learner()."
    )
  }
  check_post_processor(model, as.list(frame)[names(mold$outcomes)], mold$outcomes)
  data <- replace(fit$data, "frame", list(frame))
  new_learner(data, "gpcv_workflow", list(workflow = model, frame = frame))
}

is_post_processed <- function(workflow) length(workflow$post$actions) > 0

# Without a recipe, the workflow has kept only the columns that its model saw.
post_processed <- function(fit, workflow) {
  mold <- hardhat::extract_mold(workflow)
  check_post_processor(workflow, mold$blueprint$ptypes$outcomes, mold$outcomes[0, ])
  frame <- cbind(mold$predictors, mold$outcomes)
  variables <- workflows::workflow_variables(!!names(mold$outcomes), !!names(mold$predictors))
  again <- workflows::add_variables(workflows::workflow(), variables = variables)
  again <- workflows::add_model(again, hardhat::extract_spec_parsnip(workflow))
  again <- workflows::add_tailor(again, hardhat::extract_postprocessor(workflow, estimated = FALSE))
  new_learner(fit$data, "gpcv_workflow", list(workflow = workflow, frame = frame, again = again))
}

check_post_processor <- function(workflow, given, modelled) {
  if (is_post_processed(workflow) && any(vapply(modelled, is.factor, NA))) {
    fail("gpcv cannot follow a post-processor of classes.", "Describe it with cv_learner().")
  }
  if (is_post_processed(workflow) && !isTRUE(all.equal(as.list(given), as.list(modelled)))) {
    fail(
      "The workflow changes both its response and its predictions, so their scale is unknown.",
      "Describe it with cv_learner()."
    )
  }
}

# A step on the response is skipped for new rows, which usually lack it. These have it.
forged <- function(workflow, rows, responses) {
  blueprint <- hardhat::extract_mold(workflow)$blueprint
  for (k in if (responses) seq_along(blueprint$recipe$steps)) {
    blueprint$recipe$steps[[k]]$skip <- FALSE
  }
  hardhat::forge(rows, blueprint, outcomes = responses)
}

#' @export
inner_rows.workflow <- function(model, newdata, responses) {
  newdata <- as_frame(newdata, "newdata")
  parts <- forged(model, newdata, responses)
  columns <- c(parts$predictors, parts$outcomes)
  if (nrow(parts$predictors) != nrow(newdata)) {
    fail("The recipe drops some of the new rows.", "Take them out first.")
  }
  newdata[names(columns)] <- columns
  inner_rows(hardhat::extract_fit_parsnip(model), newdata, responses)
}

#' @export
inner_rows.gpcv_workflow <- function(model, newdata, responses) {
  inner_rows(model$inputs$workflow, newdata, responses)
}

#' @export
predict_fold.gpcv_workflow <- function(learner, train, test, noisy) {
  need_package("workflows", "Cross-validating a workflow")
  inputs <- learner$inputs
  fitted <- generics::fit(inputs$again %||% inputs$workflow, inputs$frame[train, ])
  predictives <- workflow_predictives(fitted, inner_rows(fitted, inputs$frame[test, ], TRUE), noisy)
  # A step such as normalising gives each fold's response a scale of its own.
  own <- hardhat::extract_fit_engine(fitted)$data
  whole <- learner$data$y[match(train[own$rows], learner$data$rows), , drop = FALSE]
  lapply(seq_along(predictives), function(s) {
    if (same_values(own$y[, s], whole[, s])) {
      return(predictives[[s]])
    }
    passed_through(predictives[[s]], stats::splinefun(own$y[, s], whole[, s], "natural", mean))
  })
}

#' @export
predict_new.gpcv_workflow <- function(learner, newdata, env) {
  lapply(workflow_predictives(learner$inputs$workflow, newdata, TRUE), function(predictive) {
    list(predictive = predictive)
  })
}

workflow_predictives <- function(workflow, rows, noisy) {
  predictives <- predict_series(hardhat::extract_fit_engine(workflow), rows, NULL, noisy)
  if (!is_post_processed(workflow)) {
    return(predictives)
  }
  adjust <- function(values) {
    predict(hardhat::extract_postprocessor(workflow), tibble::tibble(.pred = values))$.pred
  }
  lapply(predictives, passed_through, adjust)
}

# To first order. Where `f` is flat, as beyond a limit, the spread is kept.
passed_through <- function(predictive, f) {
  point <- point_of(predictive)
  sd <- sqrt(ask(predictive, "variance"))
  slope <- abs(f(point + sd / 1000) - f(point)) * 1000 / sd
  normal_predictive(f(point), sd * ifelse(slope > 0, slope, 1))
}

#' @export
traits.gpcv_workflow <- function(model) model_traits(own = FALSE, latent = TRUE)
