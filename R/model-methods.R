#' Base R's methods for models and results
#'
#' @param object,x A model or, where shown, a [cv_results] object.
#' @param formula. Changes to the formula, as in [stats::update()].
#' @param data Other data to fit. A model keeps only the columns that its formula uses.
#' @param ... For `update()`, options of [gp_fit()] or [saas_fit()] to change. For `summary()` of a
#'   model, `conf.int` and `conf.level` as in [tidy()][gpcv-tidiers]. Otherwise it must be empty.
#' @inheritParams saas_fit
#' @inheritParams gp_fit
#' @return
#' * `coef()`: the hyperparameters as a named vector, or a column for each output; for a mixture,
#'   their means. [vcov() and confint()][gpcv-uncertainty] give their uncertainty.
#' * `formula()`: the model's formula, with `.` written out.
#' * `logLik()`: the log marginal likelihood at the fitted hyperparameters and mean, in the
#'   response's units, summed over outputs. A mixture has none.
#' * `fitted()`, `residuals()`: a vector named by row, or a column for each output. A model's are
#'   in-sample and flatter it; a result's are held out.
#' * `summary()`: prints the model with its hyperparameters, or the verdict with the metrics.
#' @examples
#' fit <- gp_fit(stack.loss ~ ., stackloss)
#' coef(fit)
#' AIC(fit, update(fit, . ~ . - Acid.Conc.), update(fit, kernel = "matern12"))
#' summary(cross_validate(fit))
#' @name gpcv-methods
NULL

#' @rdname gpcv-methods
#' @export
coef.gpcv_model <- function(object, ...) {
  check_no_dots(...)
  object <- current_model(object)
  each <- each_estimates(object)
  terms <- all_terms(each)
  by_column(object$data, lapply(each, function(values) values[match(terms, names(values))]), terms)
}

#' @rdname gpcv-methods
#' @export
logLik.gpcv_model <- function(object, ...) {
  check_no_dots(...)
  object <- current_model(object)
  if (!traits(object)$single) {
    fail(
      "A mixture or a curve has no single likelihood.",
      "Compare it by cross-validation, with cv_compare()."
    )
  }
  series <- lapply(seq_along(object$fits), core_component, fit = object)
  each <- vapply(series, function(component) call_core(core_log_likelihood, component), 1)
  structure(
    sum(each),
    df = sum(unlist(pluck(object$fits, "parameters"))),
    nobs = sum(!is.na(object$data$y)),
    class = "logLik"
  )
}

#' @rdname gpcv-methods
#' @importFrom stats nobs
#' @export
nobs.gpcv_model <- function(object, ...) length(first_trials(object$data))

#' @rdname gpcv-methods
#' @export
nobs.gpcv_cv_results <- function(object, ...) {
  object <- current_results(object)
  length(unique(object$data$rows[object$series[[1]]$row]))
}

#' @rdname gpcv-methods
#' @export
fitted.gpcv_model <- function(object, ...) {
  check_no_dots(...)
  object <- current_model(object)
  points <- lapply(predict_series(object, NULL, NULL, TRUE), point_of)
  if (!is.null(object$data$long)) {
    points <- list(own_level(points, row_levels(object$data)))
  }
  by_column(as_read(object$data), points, unique(object$data$rows))
}

#' @rdname gpcv-methods
#' @export
residuals.gpcv_model <- function(object, ...) {
  data <- as_read(current_model(object)$data)
  shares <- c(rowsum(data$y, data$rows) / tabulate(as_ids(data$rows)))
  gap_to(fitted.gpcv_model(object, ...), data$low %||% shares, data$high %||% shares)
}

#' @rdname gpcv-methods
#' @export
fitted.gpcv_cv_results <- function(object, ...) {
  check_no_dots(...)
  object <- current_results(object)
  points <- lapply(seq_along(object$series), function(s) point_of(shown_predictive(object, s)))
  by_column(object$data, points, object$data$rows[object$series[[1]]$row])
}

#' @rdname gpcv-methods
#' @export
residuals.gpcv_cv_results <- function(object, ...) {
  object <- current_results(object)
  ends <- function(end) {
    own <- function(one, s) object$data[[end]][one$row, s] %||% one$observed
    unlist(Map(own, object$series, seq_along(object$series)))
  }
  gap_to(fitted.gpcv_cv_results(object, ...), ends("low"), ends("high"))
}

#' @rdname gpcv-methods
#' @export
summary.gpcv_model <- function(object, ...) {
  table <- tidy(object, ...)
  spared <- !"conf.low" %in% names(table) && spares_errors(current_model(object))
  new_object(list(object = object, table = table, spared = spared), "gpcv_summary")
}

#' @rdname gpcv-methods
#' @export
summary.gpcv_cv_results <- function(object, ...) {
  check_no_dots(...)
  new_object(list(object = object, table = cv_metrics(object)), "gpcv_summary")
}

#' @export
print.gpcv_summary <- function(x, ...) {
  print(x$object)
  writeLines("")
  table <- x$table
  numeric <- vapply(table, is.numeric, NA)
  table[numeric] <- lapply(table[numeric], number)
  print(table, row.names = FALSE)
  if (isTRUE(x$spared)) {
    writeLines("\nSome standard errors need further fits. Ask with conf.int = TRUE.")
  }
  invisible(x)
}

#' @export
coef.gpcv_curve <- function(object, ...) stats::coef(score_model(current_model(object)), ...)
