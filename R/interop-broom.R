#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

#' Tidy tables of models and results
#'
#' @param x A model or a [cv_results] object.
#' @param conf.int Whether to add the limits of [confint()][gpcv-uncertainty], as `conf.low` and
#'   `conf.high`.
#' @param conf.level Their level.
#' @param data The data that the model was given, to keep columns that its formula does not use.
#'   For a result of [cv_holdout()], the new rows.
#' @param newdata New rows to predict instead.
#' @param ... For `augment()` of a model, passed to [predict()]. Otherwise it must be empty.
#' @return A data frame.
#'   * `tidy()`: a result's metrics, or a model's hyperparameters and trend coefficients (`output`,
#'     `term`, `estimate` and `std.error`). A single model's `std.error` is from
#'     [vcov()][gpcv-uncertainty]. With more than 1,000 rows or 100 terms, those that need further
#'     fits are `NA` unless `conf.int = TRUE`. A SAAS model or an ensemble has the mean and the
#'     standard deviation over its members, and [gp_auto()] has only their weights.
#'   * `glance()`: one row. With several outputs, the names have the suffix `_<output>`. For a
#'     result, `verdict` says whether the error bars hold (`"holds"`, `"fails"` or `"unsure"`), and
#'     `p_value` is that of [cv_diagnose()]'s test. Without a suffix, those two are the worst over
#'     the outputs.
#'   * `augment()`: the data with dotted columns. For a model, the predictions and `.resid`; for a
#'     result, a row for each held-out value with the columns of [as.data.frame()][cv_results] and
#'     `.resid`, ready for `yardstick::rmse(truth = .observed, estimate = .pred)`.
#' @examples
#' fit <- gp_fit(stack.loss ~ ., stackloss)
#' tidy(fit, conf.int = TRUE)
#' glance(fit)
#' cv <- cross_validate(fit)
#' glance(cv)
#' head(augment(cv))
#' @name gpcv-tidiers
NULL

#' @rdname gpcv-tidiers
#' @export
tidy.gpcv_model <- function(x, conf.int = FALSE, conf.level = 0.95, ...) {
  check_no_dots(...)
  check_flag(conf.int)
  level <- check_levels(conf.level, single = TRUE)
  x <- current_model(x)
  for_outputs(x, function(s) {
    estimates <- term_estimates(x, s)
    errors <- if (conf.int) interval_columns(x, s, level) else list(std.error = term_errors(x, s))
    columns <- c(list(term = names(estimates), estimate = estimates), errors)
    lapply(columns[lengths(columns) > 0], unname)
  })
}

interval_columns <- function(model, s, level) {
  found <- term_uncertainty(model, s, level)
  list(
    std.error = sqrt(diag(found$covariance)),
    conf.low = found$limits[, 1],
    conf.high = found$limits[, 2]
  )
}

#' @rdname gpcv-tidiers
#' @export
tidy.gpcv_cv_results <- function(x, ...) {
  check_no_dots(...)
  setNames(cv_metrics(x), c("output", "metric", "estimate", "std.error"))
}

#' @rdname gpcv-tidiers
#' @export
glance.gpcv_model <- function(x, ...) {
  check_no_dots(...)
  x <- current_model(x)
  single <- if (traits(x)$single) glance_fit(x)
  new_table(c(single, list(members = length(series_members(x, 1)), nobs = stats::nobs(x))))
}

glance_fit <- function(fit) {
  each <- side_by_side(fit$data, function(s) {
    list(kernel = series_members(fit, s)[[1]]$form$kernel, converged = fit$fits[[s]]$converged)
  })
  likelihood <- stats::logLik(fit)
  c(each, list(logLik = c(likelihood), AIC = stats::AIC(likelihood), BIC = stats::BIC(likelihood)))
}

#' @rdname gpcv-tidiers
#' @export
glance.gpcv_cv_results <- function(x, ...) {
  check_no_dots(...)
  x <- current_results(x)
  diagnoses <- diagnose(x)
  bars <- lapply(diagnoses, function(one) if (!is.null(one)) judge_bars(x, one))
  verdicts <- gather(bars, "verdict", NA_character_)
  each <- side_by_side(x$data, function(s) {
    if (is.na(verdicts[s])) {
      return(list(verdict = verdicts[s], p_value = NA_real_))
    }
    metrics <- series_metrics(x, s)
    scores <- as.list(setNames(metrics$estimate, metrics$metric))
    c(scores, list(verdict = verdicts[s], p_value = least_p(diagnoses[s])))
  })
  each$verdict <- intersect(c("fails", "unsure", "holds"), verdicts)[1]
  each$p_value <- least_p(diagnoses)
  folds <- max(lengths(pluck(x$series, "failure")))
  new_table(c(each, list(method = x$method, folds = folds, nobs = stats::nobs(x))))
}

augmented_frame <- function(data, given, fix) {
  if (is.null(given)) {
    return(given_frame(data))
  }
  given <- as_frame(given, "data")
  check_same_rows(given, data, "`data` is", fix, needed = length(data$types) > 0)
  given
}

add_columns <- function(frame, columns) {
  frame[names(columns)] <- columns
  row.names(frame) <- NULL
  frame
}

#' @rdname gpcv-tidiers
#' @export
augment.gpcv_model <- function(x, data = NULL, newdata = NULL, ...) {
  x <- current_model(x)
  if (!is.null(newdata)) {
    return(add_columns(as_frame(newdata, "newdata"), predict(x, newdata, ...)))
  }
  residuals <- as.matrix(stats::residuals(x))
  columns <- c(
    predict(x, ...),
    side_by_side(as_read(x$data), function(s) list(.resid = unname(residuals[, s])))
  )
  fix <- "Pass the data that the model was given, in the same order. New rows go in `newdata`."
  add_columns(augmented_frame(x$data, data, fix)[unique(x$data$rows), , drop = FALSE], columns)
}

#' @rdname gpcv-tidiers
#' @export
augment.gpcv_cv_results <- function(x, data = NULL, ...) {
  check_no_dots(...)
  x <- current_results(x)
  table <- as.data.frame(x)
  end <- function(name) table[[name]] %||% table$.observed
  table$.resid <- gap_to(table$.pred, end(".observed_lower"), end(".observed_upper"))
  own <- if (x$method == "holdout") without_training_rows(x) else x$data
  giver <- if (x$method == "holdout") "cv_holdout()" else "the model"
  fix <- paste("Pass the data that", giver, "was given, in the same order.")
  add_columns(augmented_frame(own, data, fix)[table$.row, , drop = FALSE], table)
}

# A holdout's data have the new rows, and then the model's.
without_training_rows <- function(cv) {
  data <- cv$data
  count <- data$n_given - cv$model$data$n_given
  replace(data, c("frame", "n_given"), list(utils::head(given_frame(data), count), count))
}

#' @export
tidy.gpcv_curve <- function(x, ...) tidy(score_model(current_model(x)), ...)

#' @export
glance.gpcv_curve <- function(x, ...) {
  check_no_dots(...)
  x <- current_model(x)
  new_table(list(components = length(x$scores$fits), nobs = stats::nobs(x)))
}
