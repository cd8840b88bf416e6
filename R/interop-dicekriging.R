# A DiceKriging model as a learner: km() again in each fold, with the same options.

#' @export
as_model.km <- function(model, data = NULL) {
  need_package("DiceKriging", "Cross-validating a `km`")
  noise <- if (model@noise.flag) model@noise.var
  inputs <- list(x = model@X, y = c(model@y), noise = noise, config = km_config(model))
  inputs$fitted <- model
  inputs$seen <- km_has_seen(model, inputs$config)
  new_learner(data_from_arrays(inputs$x, inputs$y, list(values = noise)), "gpcv_km", inputs)
}

# update() calls km() with the values that it does not estimate again, which the old rows decided.
km_has_seen <- function(model, config) {
  held <- unlist(config[c("coef.cov", "coef.var", "coef.trend")])
  identical(model@call$design, quote(object@X)) && length(held) > 0
}

# Without a value, km() picks one from this grid.
km_penalty <- function(model) {
  grid <- sqrt(2 * log(model@n) / model@n) * seq(1, 8, by = 0.5)
  picked <- any(vapply(grid, same_values, NA, model@penalty$value))
  call_option(model@call, "penalty") %||% model@penalty[c("fun", if (!picked) "value")]
}

# What the user chose carries over. What km() derived from all the rows does not.
km_config <- function(model) {
  covariance <- model@covariance
  if (!inherits(covariance, c("covTensorProduct", "covIso"))) {
    fail("This `km` has a scaled or user-defined kernel.", "Describe it with cv_learner().")
  }
  updated <- identical(model@call$design, quote(object@X))
  defaults <- DiceKriging::covParametersBounds(covariance, model@X)
  chosen <- function(name, value) {
    if (!updated) chosen_option(model@call, name, value, defaults[[name]])
  }
  fixed <- model@known.param %in% c("All", "CovAndVar")
  parameters <- DiceKriging::coef(model)
  Filter(
    length,
    list(
      formula = model@trend.formula,
      covtype = covariance@name,
      iso = inherits(covariance, "covIso"),
      coef.trend = if (model@known.param %in% c("All", "Trend")) model@trend.coef,
      coef.cov = if (fixed) c(parameters$range, parameters$shape),
      coef.var = if (fixed) covariance@sd2,
      nugget = if (!covariance@nugget.estim) covariance@nugget,
      nugget.estim = covariance@nugget.estim,
      estim.method = intersect(model@method, "LOO"),
      penalty = if (length(model@penalty) > 0) km_penalty(model),
      optim.method = model@optim.method,
      gr = model@gr,
      lower = chosen("lower", model@lower),
      upper = chosen("upper", model@upper),
      parinit = call_option(model@call, "parinit"),
      multistart = model@control$multistart,
      control = utils::modifyList(model@control, list(trace = FALSE))
    )
  )
}

#' @export
predict_fold.gpcv_km <- function(learner, train, test, noisy) {
  inputs <- learner$inputs
  rows <- list(
    design = as.data.frame(inputs$x[train, , drop = FALSE]),
    response = inputs$y[train],
    noise.var = inputs$noise[train]
  )
  model <- do.call(DiceKriging::km, c(rows, inputs$config))
  list(km_predictions(model, inputs, inputs$x[test, , drop = FALSE], inputs$noise[test])$predictive)
}

#' @export
predict_new.gpcv_km <- function(learner, newdata, env) {
  x <- encode_newdata(learner$data, newdata, env)[[1]]
  inputs <- learner$inputs
  noise <- if (!is.null(inputs$noise)) {
    ask_core(core_nearby_noise, series_data(learner$data, 1), x)
  }
  list(km_predictions(inputs$fitted, inputs, x, noise, nrow(x) <= most_joint_rows))
}

km_predictions <- function(model, inputs, x, noise, jointly = FALSE) {
  # With the flag on, a repeat of a training setting would be given that row's own response.
  nugget <- sum(model@covariance@nugget)
  model@covariance@nugget.flag <- FALSE
  out <- DiceKriging::predict.km(
    model,
    as.data.frame(x),
    if (is.null(inputs$config$coef.trend)) "UK" else "SK",
    cov.compute = jointly,
    checkNames = FALSE,
    light.return = TRUE
  )
  least <- .Machine$double.eps * model@covariance@sd2
  sd <- sqrt(pmax(out$sd^2, least) + nugget + (noise %||% 0))
  with_correlation(normal_predictive(out$mean, sd), out[["cov"]])
}
