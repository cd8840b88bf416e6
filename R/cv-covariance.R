#' Covariance of closed-form residuals
#'
#' Held-out errors are correlated, because the folds share their training rows. This is their
#' covariance if the model is right, with noise, on the modelling scale (the log under `"log"`).
#'
#' @param cv A closed-form result for a single model: from [loo_cv()], or [cross_validate()] with
#'   `hyperparameters = "fixed"`; or one from [cv_holdout()].
#' @return A square matrix in the order of `cv$posterior$mean`, or a list of them for several
#'   outputs.
#' @examples
#' cv <- cross_validate(gp_fit(dist ~ speed, cars), 5, hyperparameters = "fixed", seed = 1)
#' round(cov2cor(cv_covariance(cv))[1:4, 1:4], 2)
#' @export
cv_covariance <- function(cv) {
  cv <- current_results(cv)
  if (
    !cv$method %in% c("fixed", "holdout") ||
      !any_series(cv, "own") ||
      is_linked(cv$model) ||
      any_series(cv, "mixture") ||
      any_series(cv, "tails")
  ) {
    fail(
      "Only the closed form of a single normal model has a known residual covariance.",
      "Use cross_validate(fit, hyperparameters = \"fixed\")."
    )
  }
  if (any(cv$data$family != "gaussian")) {
    fail("The residuals of counts, and of pass or fail, have no known covariance.")
  }
  check_exact_limit(max(length(cv$series[[1]]$place), length(cv$data$rows)), "Use fewer rows.")
  by_output(
    cv$data,
    Map(series_covariance, cv$series, seq_along(cv$series), list(pooled_model(cv)))
  )
}

series_covariance <- function(series, s, model) {
  covariance <- call_core(core_residual_covariance, core_component(model, s), series$plan)
  covariance[series$place, series$place, drop = FALSE] / tcrossprod(series$scale)
}
