# DALEX::explain() wants one number for each row.

#' @exportS3Method DALEX::yhat
# nolint start: object_name_linter. The generic names the arguments.
yhat.gpcv_model <- function(X.model, newdata, ...) {
  # nolint end
  model <- current_model(X.model)
  if (ncol(model$data$y) > 1) {
    fail("DALEX explains one output.", "Fit that alone, or give explain() a `predict_function`.")
  }
  predict(model, newdata)$.pred
}

#' @exportS3Method DALEX::model_info
model_info.gpcv_model <- function(model, ...) {
  version <- as.character(utils::packageVersion("gpcv"))
  type <- if (identical(model$data$family, "binary")) "classification" else "regression"
  structure(list(package = "gpcv", ver = version, type = type), class = "model_info")
}
