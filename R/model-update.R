#' @rdname gpcv-methods
#' @export
# nolint start: object_name_linter. The generic names the arguments.
update.gpcv_model <- function(object, formula. = NULL, ..., data = NULL, noise_var) {
  # nolint end
  object <- current_model(object)
  noise <- if (!missing(noise_var)) rlang::enquo(noise_var)
  env <- parent.frame()
  trend <- updated_trend(object, list(...), env)
  new <- updated_data(object$data, formula., data, noise, env, trend)
  gone <- setdiff(as_read(object$data)$outputs, new$outputs)
  refit(object, new, change_config(without_outputs(object$config, gone), ...))
}

# What was set by name for outputs that are `gone` goes with them.
without_outputs <- function(config, gone) {
  for (name in intersect(c("family", "bounds"), names(config))) {
    kept <- config[[name]][!rlang::names2(config[[name]]) %in% gone]
    config[name] <- list(if (length(kept) > 0) kept else default_config(gp_fit)[[name]])
  }
  config
}

# As trend_formula(), and whether it has `changed`.
updated_trend <- function(model, changes, env) {
  mean <- changes[["mean"]] %||% model$config$mean
  own <- is.list(mean) || inherits(mean, "formula")
  changed <- !is.null(changes[["mean"]]) && (own || !is.null(model$data$trend_only))
  linked <- check_linked(changes[["linked"]] %||% model$config$linked %||% FALSE)
  formula <- trend_formula(mean, if (is.list(mean)) env else environment(mean))
  relinked <- !is.null(changes[["linked"]]) && !is.null(as_read(model$data)$trend_only)
  list(formula = extra_terms(formula, linked), changed = changed || relinked)
}

updated_data <- function(old, change, frame, noise, env, trend) {
  old <- as_read(old)
  same <- is.null(change %||% frame) && !(trend$changed && !is.null(old$terms))
  if (same && is.null(noise)) {
    return(old)
  }
  if (same && rlang::quo_is_null(noise)) {
    return(replace(old, c("noise", "noise_term"), list(NULL)))
  }
  if (is.null(old$terms)) {
    fail("Only the options of a model without a formula can be updated.", "Call gp_fit() again.")
  }
  formula <- changed_formula(old, change, env)
  if (!is.null(noise) || is.null(old$noise)) {
    return(read_data(formula, frame %||% old$frame, noise %||% rlang::quo(NULL), trend$formula))
  }
  outputs <- names(response_terms(formula))
  data <- read_data(
    formula,
    frame %||% old$frame,
    rlang::quo(!!kept_noise(old, frame, outputs)),
    trend$formula
  )
  data$noise_term <- if (all(data$outputs %in% old$outputs)) old$noise_term
  data
}

changed_formula <- function(data, change, env) {
  formula <- full_formula(data, env)
  if (is.null(change)) {
    return(formula)
  }
  if (!is.null(attr(data$frame, "place"))) {
    change <- do.call(substitute, list(change, list(geometry = quote((X + Y)))))
  }
  explain_errors(stats::update(formula, change), "Cannot update the formula")
}

# With `.` written out, so that it keeps its meaning.
full_formula <- function(data, env) {
  formula <- stats::as.formula(data$formula, env)
  stats::formula(stats::terms(formula, data = data$frame, simplify = TRUE))
}

# Known variances belong to their own output, on its own scale, and to their own rows.
kept_noise <- function(old, frame, outputs) {
  if (isTRUE(all(old$noise == 0))) {
    return(0)
  }
  unchanged <- identical(outputs, names(response_terms(old$formula)))
  at <- if (unchanged) TRUE else match(outputs, old$outputs)
  if (anyNA(at)) {
    fail(
      paste0("The model's known noise is not that of ", ticked(outputs[is.na(at)][1]), "."),
      "Give `noise_var` too, in the new response's squared units."
    )
  }
  noise <- if (is.null(frame)) {
    old$noise[match(seq_len(old$n_given), old$rows), , drop = FALSE]
  } else {
    noise_of_rows(old, frame)
  }
  if (is.null(noise)) {
    fail("The model has known noise, and the new data need theirs.", "Give `noise_var` too.")
  }
  `colnames<-`(noise, old$outputs)[, at, drop = FALSE]
}

#' @rdname gpcv-methods
#' @importFrom stats formula
#' @export
formula.gpcv_model <- function(x, ...) {
  check_no_dots(...)
  x <- current_model(x)
  formulas <- unique(lapply(components(x), function(fit) fit$data$formula))
  if (length(formulas) > 1 || is.null(formulas[[1]])) {
    fail("This model has no formula of its own: it was given x and y, or its members differ.")
  }
  full_formula(components(x)[[1]]$data, parent.frame())
}
