#' A Gaussian process model type for parsnip
#'
#' Its engines are `"gpcv"`, which calls [gp_fit()], and `"gpcv_auto"`, which calls [gp_auto()].
#' Their other arguments go in `parsnip::set_engine()`. It
#' predicts the types `"numeric"`, `"conf_int"` (the noise-free function) and `"pred_int"` (a new
#' measurement); or for two classes, `"class"`, `"prob"` and `"conf_int"`.
#' Factors reach the model as factors, not as indicator columns.
#'
#' @param mode `"regression"` or `"classification"`.
#' @param engine `"gpcv"` or `"gpcv_auto"`.
#' @param kernel As in [gp_fit()], whose default applies when it is `NULL`. It can be tuned.
#' @param object A `gp_reg()` specification.
#' @param parameters A one-row data frame or list of new arguments.
#' @param fresh Replace all the arguments, rather than those given?
#' @param ... Engine arguments to change.
#' @param values The kernels, by default all of them, or the trends to tune over.
#' @return A parsnip model specification. `gp_kernel()` is the dials parameter for `kernel`, and
#'   `gp_mean()` that for the engine's `mean`, whose column in a grid is `gp_mean`.
#' @examplesIf rlang::is_installed("parsnip")
#' fit <- parsnip::fit(gp_reg(kernel = "matern52"), mpg ~ wt + hp, mtcars)
#' predict(fit, mtcars[1:3, ], type = "pred_int")
#' @export
gp_reg <- function(mode = "regression", engine = "gpcv", kernel = NULL) {
  need_package("parsnip", "gp_reg()")
  check_choice(mode, parsnip_modes)
  parsnip::new_model_spec(
    "gp_reg",
    args = list(kernel = rlang::enquo(kernel)),
    eng_args = NULL,
    mode = mode,
    method = NULL,
    engine = check_choice(engine, names(parsnip_engines))
  )
}

#' @rdname gp_reg
#' @export
update.gp_reg <- function(object, parameters = NULL, kernel = NULL, fresh = FALSE, ...) {
  parsnip::update_spec(
    object,
    parameters,
    list(kernel = rlang::enquo(kernel)),
    fresh,
    cls = "gp_reg",
    ...
  )
}

#' @rdname gp_reg
#' @export
gp_kernel <- function(values = NULL) {
  need_package("dials", "gp_kernel()")
  dials::new_qual_param("character", values %||% kernel_names(), label = c(kernel = "Kernel"))
}

#' @rdname gp_reg
#' @export
gp_mean <- function(values = c("constant", "linear")) {
  need_package("dials", "gp_mean()")
  dials::new_qual_param("character", values, label = c(gp_mean = "Trend"))
}

parsnip_engines <- c(gpcv = "gp_fit", gpcv_auto = "gp_auto")
parsnip_modes <- c("regression", "classification")

register_parsnip_model <- function() {
  if ("gp_reg" %in% parsnip::get_from_env("models")) {
    return(invisible())
  }
  parsnip::set_new_model("gp_reg")
  for (mode in parsnip_modes) {
    parsnip::set_model_mode("gp_reg", mode)
    for (engine in names(parsnip_engines)) {
      register_parsnip_engine(engine, mode)
    }
  }
}

register_parsnip_engine <- function(engine, mode) {
  set <- function(setter, ...) setter(model = "gp_reg", eng = engine, mode = mode, ...)
  set(parsnip::set_model_engine)
  set(parsnip::set_dependency, pkg = "gpcv")
  if (mode == parsnip_modes[1]) {
    tuner <- list(pkg = "gpcv", fun = "gp_kernel")
    parsnip::set_model_arg("gp_reg", engine, "kernel", "kernel", tuner, has_submodel = FALSE)
  }
  set(
    parsnip::set_fit,
    value = list(
      interface = "data.frame",
      protect = c("x", "y"),
      func = c(pkg = "gpcv", fun = parsnip_engines[[engine]]),
      defaults = if (mode == "classification") list(family = "binary") else list()
    )
  )
  set(
    parsnip::set_encoding,
    options = list(
      predictor_indicators = "none",
      compute_intercept = FALSE,
      remove_intercept = FALSE,
      allow_sparse_x = FALSE
    )
  )
  if (mode == "regression") {
    types <- c("numeric", "conf_int", "pred_int")
    values <- lapply(types, parsnip_prediction)
  } else {
    types <- c("class", "prob", "conf_int")
    values <- lapply(types, parsnip_classes)
  }
  Map(function(type, value) set(parsnip::set_pred, type = type, value = value), types, values)
}

parsnip_classes <- function(type) {
  post <- function(table, object) {
    classes <- object$lvl[match(object$fit$data$classes[[1]], tidy_text(object$lvl, "y"))]
    # A level that no row has gets a chance of 0.
    by_level <- function(first, second, prefix = "") {
      columns <- list(first, second, 0 * first)[match(object$lvl, classes, 3)]
      setNames(columns, paste0(prefix, object$lvl))
    }
    switch(
      type,
      class = factor(classes[1 + (table$.pred > 0.5)], object$lvl),
      prob = tibble::as_tibble(by_level(1 - table$.pred, table$.pred)),
      tibble::as_tibble(c(
        by_level(1 - table$.pred_upper, table$.pred_lower, ".pred_lower_"),
        by_level(1 - table$.pred_lower, table$.pred_upper, ".pred_upper_")
      ))
    )
  }
  replace(parsnip_prediction(if (type == "conf_int") type else "numeric"), "post", list(post))
}

parsnip_prediction <- function(type) {
  arguments <- list(object = quote(object$fit), newdata = quote(new_data))
  if (type != "numeric") {
    arguments <- c(arguments, list(level = quote(level), observation_noise = type == "pred_int"))
  }
  keep_columns <- function(table, object) {
    if (type != "numeric") {
      spread <- if (isTRUE(object$spec$method$pred[[type]]$extras$std_error)) {
        table[startsWith(names(table), ".sd")]
      }
      names(spread) <- if (!is.null(spread)) sub("^[.]sd", ".std_error", names(spread))
      return(tibble::as_tibble(c(table[grepl("^[.]pred_(lower|upper)", names(table))], spread)))
    }
    means <- table[seq(1, ncol(table), by = 4)]
    if (ncol(means) == 1) means[[1]] else setNames(means, object$fit$data$outputs)
  }
  list(pre = NULL, post = keep_columns, func = c(fun = "predict"), args = arguments)
}

#' @export
as_model.model_fit <- function(model, data = NULL) {
  terms <- model$preproc$terms
  name <- if (is.null(terms)) model$preproc$y_var else deparse1(terms[[2]])
  with_response_name(as_model(model$fit), name)
}

# parsnip hands a single response over as a bare vector.
with_response_name <- function(model, name) {
  if (length(name) == 1 && length(model$data$outputs) == 1) {
    model$data$outputs <- name
  }
  model
}

#' @export
inner_rows.model_fit <- function(model, newdata, responses) {
  terms <- model$preproc$terms
  if (is.null(terms)) {
    return(newdata)
  }
  newdata <- as_frame(newdata, "newdata")
  wanted <- if (responses) terms else stats::delete.response(terms)
  require_columns(newdata, if (responses) model$preproc$y_var, "newdata")
  columns <- as.list(stats::model.frame(wanted, newdata, na.action = stats::na.pass))
  if (responses && is.matrix(columns[[1]])) {
    columns <- c(setNames(split_columns(columns[[1]], "y"), model$fit$data$outputs), columns[-1])
  }
  newdata[names(columns)] <- columns
  newdata
}

#' @exportS3Method generics::tunable
tunable.gp_reg <- function(x, ...) {
  table <- NextMethod()
  table$call_info[table$name == "mean"] <- list(list(pkg = "gpcv", fun = "gp_mean"))
  table
}

# tune's summaries have a column `mean` of their own, so that cannot be a parameter's id.
#' @exportS3Method generics::tune_args
tune_args.gp_reg <- function(object, ...) {
  table <- NextMethod()
  table$id[table$id %in% "mean"] <- "gp_mean"
  table
}
