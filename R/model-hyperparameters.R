#' Hyperparameters in the data's units
#'
#' A length-scale is in its input's units (days for dates, seconds for times), and infinite for a
#' constant input. `outputscale` and `noise` are variances. They and `mean` are on the response's
#' scale, or its log under `outcome_transform = "log"`. A trend's `mean` is an intercept and
#' a coefficient for each numeric column and each level but the factor's first.
#' There is no `noise` when it was known. `vignette("methods")` defines the parameters that only
#' some models have. A linked output's `link` has its trend's coefficients on the outputs before it.
#' A curve has the hyperparameters of its principal components, which cannot be fixed.
#'
#' @param fit A model, or the result of a refit cross-validation.
#' @return A list that [gp_fit()] takes as `fixed`: `lengthscale`, `outputscale`, `noise`, `mean`,
#'   any of the model's own, and `kernel`. Several outputs give a list of those,
#'   and so do the members of a mixture and the folds of a refit, in that order from the inside.
#' @examples
#' fit <- gp_fit(stack.loss ~ ., stackloss)
#' hyperparameters(fit)
#'
#' # How much does the noise move from fold to fold?
#' sapply(hyperparameters(cross_validate(fit, 5, seed = 1)), function(h) h$noise)
#' @export
hyperparameters <- function(fit) {
  if (inherits(fit, "gpcv_cv_results")) {
    return(fold_hyperparameters(current_results(fit)))
  }
  fit <- current_model(fit)
  fit <- score_model(fit)
  shape_values(fit, lapply(seq_len(ncol(fit$data$y)), series_fits, model = fit))
}

#' @export
shape_values.gpcv_fit <- function(model, fits) {
  each <- lapply(seq_along(fits), function(s) {
    member_values(fits[[s]][[1]]$members[[1]], model$data, s)
  })
  by_output(model$data, each)
}

fold_hyperparameters <- function(cv) {
  fits <- pluck(cv$series, "fits")
  if (is.null(fits[[1]])) {
    fail(
      "Only a refit of a gpcv model, other than a curve, keeps hyperparameters for each fold.",
      "Call hyperparameters() on the model instead."
    )
  }
  lapply(seq_len(max(lengths(fits))), function(fold) {
    shape_values(pooled_model(cv), lapply(fits, function(each) each[fold][[1]]))
  })
}
