# How a curve is cross-validated.

#' @export
held_out.gpcv_curve <- function(model, plan, series, method, options) {
  if (!options$untransform) {
    fail("A curve's outputs have no one transform.", "Leave `untransform` at TRUE.")
  }
  noisy <- options$observation_noise
  made <- (if (method == "refit") refit_curve else closed_curve)(model, plan, noisy)
  lapply(series, function(s) {
    list(predictive = output_predictive(s, made, model), failure = made$failure)
  })
}

refit_curve <- function(model, plan, noisy) {
  scores <- score_model(model)
  problem <- list(score = core_component(scores, 1), y = curve_values(model), noisy = noisy)
  problem$given <- as.integer(model$known)
  folds <- over_folds(curve_folds, problem, plan)[[1]]
  stacked <- function(name) {
    own <- function(fold, rows) fold[[name]] %||% matrix(NA_real_, length(rows), ncol(problem$y))
    do.call(rbind, Map(own, folds, plan$test))
  }
  list(
    mean = stacked("mean"),
    variance = stacked("variance"),
    failure = gather(folds, "failure", "")
  )
}

curve_folds <- function(problem, plan, label) {
  list(call_core(
    core_refit_curve,
    problem$score,
    problem$y,
    plan,
    problem$noisy,
    problem$given,
    label = label,
    steps = length(plan$test)
  ))
}

closed_curve <- function(model, plan, noisy) {
  scores <- score_model(model)
  each <- held_out(scores, plan, seq_along(scores$fits), "fixed", cv_options(noisy))
  known <- if (!is.null(model$known)) model$data$y[unlist(plan$test), model$known, drop = FALSE]
  c(read_out(model, pluck(each, "predictive"), noisy, known), each[[1]]["failure"])
}

#' @export
new_outcomes.gpcv_curve <- function(model, newdata, y, rows, env) {
  new <- lapply(new_targets(model, newdata, NULL, TRUE, env), target_rows, rows)
  lapply(predict_outputs(model, new, TRUE), function(one) list(predictive = one, failure = ""))
}

# The components and their hyperparameters stay as they are.
#' @export
swapped_points.gpcv_curve <- function(model, s, fold, swaps, blends) {
  scores <- score_model(model)
  each <- lapply(
    seq_along(scores$fits),
    swapped_points,
    model = scores,
    fold["train"],
    swaps,
    blends
  )
  each <- lapply(each, function(points) normal_predictive(points, 1 + 0 * points))
  values <- read_out(model, each, FALSE, swapped_known(model, swaps))$mean[, s]
  if (is_logged(model)) exp(values) else values
}
