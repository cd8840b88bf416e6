# A hetGP model as a learner: mleHomGP() or mleHetGP() again in each fold, with the same options.

#' @export
as_model.homGP <- function(model, data = NULL) {
  need_package("hetGP", "Cross-validating a hetGP model")
  # mleHetGP() returns its own call of mleHomGP() where constant noise fits better.
  fell_back <- identical(model$call$settings, quote(list(return.Ki = rKI)))
  setting <- rep(seq_along(model$mult), model$mult)
  own_order <- hetgp_order(model, setting, data)
  place <- order(own_order %||% seq_along(setting))
  inputs <- list(
    x = model$X0[setting[place], , drop = FALSE],
    y = unname(c(model$Z))[place],
    fitted = model,
    varying_noise = inherits(model, "hetGP") || fell_back,
    config = hetgp_config(model, fell_back)
  )
  problem <- data_from_arrays(inputs$x, inputs$y, NULL)
  if (is.null(own_order)) {
    problem$regrouped <- TRUE
    problem$labels <- paste(seq_along(setting), "in hetGP's order")
  }
  new_learner(problem, "gpcv_hetgp", inputs)
}

#' @export
as_model.hetGP <- as_model.homGP

hetgp_config <- function(model, fell_back) {
  used <- model$used_args
  settings <- used$settings %||% call_option(model$call, "settings") %||% list(factr = 1e7)
  known <- Filter(length, used$known)
  if (fell_back) {
    settings <- eval(formals(hetGP::mleHetGP)$settings)
    names(known)[names(known) == "g"] <- "g_H"
  }
  # With everything known, hetGP only works out its default bounds.
  rows <- model[c("X0", "Z0", "mult")]
  all <- list(theta = model$theta, g = 1)
  defaults <- hetGP::mleHomGP(rows, model$Z, known = all, covtype = model$covtype)$used_args
  bounds <- intersect(names(used$noiseControl), c("k_theta_g_bounds", "g_max", "g_bounds"))
  Filter(
    length,
    list(
      covtype = model$covtype,
      eps = model$eps,
      known = known,
      lower = chosen_option(model$call, "lower", used$lower, defaults$lower),
      upper = chosen_option(model$call, "upper", used$upper, defaults$upper),
      noiseControl = call_option(model$call, "noiseControl") %||%
        if (!fell_back) used$noiseControl[bounds],
      init = call_option(model$call, "init"),
      maxit = call_option(model$call, "maxit"),
      settings = c(
        settings[names(settings) != "trace"],
        trace = -1,
        if (!fell_back) used["method"][!is.null(used$method)]
      )
    )
  )
}

# hetGP keeps its rows grouped by setting. This is where each was in the user's `data`, or in values
# that the model's call holds; or NULL.
hetgp_order <- function(model, setting, data) {
  if (all(model$mult == 1)) {
    return(seq_along(setting))
  }
  values <- if (is.null(data)) as.list(model$call)[-1] else c(list(data), if (is.list(data)) data)
  values <- Filter(function(value) NROW(value) == length(setting), values)
  for (recognise in list(order_by_response, order_by_inputs)) {
    orders <- lapply(values, recognise, model, setting)
    order <- Find(function(order) is_grouping(order, setting), orders)
    if (!is.null(order)) {
      return(order)
    }
  }
  if (!is.null(data)) {
    fail("`data` does not have this model's rows.", "Give the `X` that it was fitted to.")
  }
}

order_by_response <- function(values, model, setting) {
  y <- unname(c(model$Z))
  tells <- !anyDuplicated(y[!duplicated(cbind(y, setting))])
  if (tells && is.numeric(values) && same_values(sort(values), sort(y))) {
    order(values)[order(order(y))]
  }
}

order_by_inputs <- function(values, model, setting) {
  if (ncol(model$X0) < NCOL(values) && all(colnames(model$X0) %in% colnames(values))) {
    values <- values[, colnames(model$X0), drop = FALSE]
  }
  x <- if (is.numeric(values) || is.data.frame(values)) as.matrix(values)
  if (!is.numeric(x) || ncol(x) != ncol(model$X0)) {
    return(NULL)
  }
  order <- order(as_ids(do.call(paste, asplit(x, 2))))
  if (same_values(x[order, ], model$X0[setting, ])) order
}

# Settings come in order of appearance, and so do the rows of each.
is_grouping <- function(order, setting) {
  !is.null(order) && identical(order, order(as_ids(setting[order(order)])))
}

#' @export
predict_fold.gpcv_hetgp <- function(learner, train, test, noisy) {
  inputs <- learner$inputs
  fit <- if (inputs$varying_noise) hetGP::mleHetGP else hetGP::mleHomGP
  model <- do.call(
    fit,
    c(list(X = inputs$x[train, , drop = FALSE], Z = inputs$y[train]), inputs$config)
  )
  out <- predict(model, inputs$x[test, , drop = FALSE])
  list(normal_predictive(c(out$mean), sqrt(c(out$sd2 + out$nugs))))
}

#' @export
predict_new.gpcv_hetgp <- function(learner, newdata, env) {
  x <- encode_newdata(learner$data, newdata, env)[[1]]
  out <- predict(learner$inputs$fitted, x, xprime = if (nrow(x) <= most_joint_rows) x)
  list(with_correlation(normal_predictive(c(out$mean), sqrt(c(out$sd2 + out$nugs))), out$cov))
}
