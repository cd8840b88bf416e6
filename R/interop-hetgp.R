# A hetGP model as a learner: mleHomGP() or mleHetGP() again in each fold, with the same settings.
# It keeps its rows grouped by setting, so that is the order that `.row` refers to.

#' @export
as_model.homGP <- function(model, env) {
  need_package("hetGP", "Cross-validating a hetGP model")
  used <- model$used_args
  chosen <- function(name) if (!is.null(model$call[[name]])) used[[name]]
  settings <- used$settings %||% call_setting(model$call, "settings") %||% list(factr = 1e7)
  inputs <- list(
    x = model$X0[rep(seq_along(model$mult), model$mult), , drop = FALSE],
    y = c(model$Z),
    varying_noise = inherits(model, "hetGP"),
    settings = Filter(
      length,
      list(
        covtype = model$covtype,
        eps = model$eps,
        known = used$known,
        lower = chosen("lower"),
        upper = chosen("upper"),
        noiseControl = chosen("noiseControl"),
        init = call_setting(model$call, "init"),
        maxit = call_setting(model$call, "maxit"),
        settings = c(
          settings[names(settings) != "trace"],
          trace = -1,
          used["method"][!is.null(used$method)]
        )
      )
    )
  )
  new_learner(data_from_arrays(inputs$x, inputs$y, NULL), "gpcv_hetgp", inputs)
}

#' @export
as_model.hetGP <- as_model.homGP

#' @export
predict_fold.gpcv_hetgp <- function(learner, train, test, noisy) {
  inputs <- learner$inputs
  fit <- if (inputs$varying_noise) hetGP::mleHetGP else hetGP::mleHomGP
  model <- do.call(
    fit,
    c(list(X = inputs$x[train, , drop = FALSE], Z = inputs$y[train]), inputs$settings)
  )
  out <- predict(model, inputs$x[test, , drop = FALSE])
  normal_predictive(c(out$mean), sqrt(c(out$sd2 + out$nugs)))
}
