#' Plug any model into cross-validation
#'
#' Describes a model by how to fit it and how to predict from it. [cross_validate()] then refits it
#' in every fold, and all the diagnostics apply. DiceKriging's `km` and hetGP's models need no
#' description: pass them to [cross_validate()] as they are.
#'
#' @param formula Names the one response, and the inputs that find replicates, make the linear
#'   baseline and appear in plots. Rows where any of them is missing are dropped.
#' @param data A data frame.
#' @param fit A function of the training rows of `data` that returns a model.
#' @param predict A function of that model and the held-out rows, in which the response is `NA`. It
#'   returns a list or data frame with `mean` and `sd`: a normal prediction of a new measurement,
#'   noise included. For a response that is pass or fail, `mean` alone is the chance of a pass.
#' @return A `gpcv_learner`, for [cross_validate()] and [learning_curve()].
#' @examples
#' line <- cv_learner(
#'   dist ~ speed, cars,
#'   fit = function(train) lm(dist ~ speed, train),
#'   predict = function(model, test) {
#'     p <- predict(model, test, se.fit = TRUE)
#'     list(mean = p$fit, sd = sqrt(p$se.fit^2 + p$residual.scale^2))
#'   }
#' )
#' cv_compare(line = cross_validate(line), gp = cross_validate(gp_fit(dist ~ speed, cars)))
#' @export
cv_learner <- function(formula, data, fit, predict) {
  if (!inherits(formula, "formula")) {
    wrong_argument("formula", "a formula", formula)
  }
  if (!is.function(fit)) {
    wrong_argument("fit", "a function", fit)
  }
  if (!is.function(predict)) {
    wrong_argument("predict", "a function", predict)
  }
  frame <- if (is.data.frame(data)) data else as_frame(data, "data")
  hidden <- intersect(all.vars(formula[[2]]), names(frame))
  problem <- read_data(formula, frame, rlang::quo(NULL))
  if (ncol(problem$y) != 1) {
    fail("A plugged-in model has one output.", "Cross-validate each output in turn.")
  }
  hidden <- setdiff(hidden, unlist(lapply(problem$terms, all.vars)))
  inputs <- list(frame = rlang::duplicate(frame), hidden = hidden, fit = fit, predict = predict)
  inputs$binary <- is_zero_or_one(plain_values(problem, 1))
  new_learner(problem, "gpcv_frame", inputs)
}

# `class` has a predict_fold() method, which reads `inputs`.
new_learner <- function(data, class, inputs) {
  new_object(list(data = data, inputs = inputs), c(class, "gpcv_learner"))
}

#' @export
predict_fold.gpcv_frame <- function(learner, train, test, noisy) {
  inputs <- learner$inputs
  rows <- function(which) inputs$frame[which, , drop = FALSE]
  list(frame_predictive(inputs, rows(train), rows(test)))
}

#' @export
predict_new.gpcv_frame <- function(learner, newdata, env) {
  train <- learner$inputs$frame[learner$data$rows, , drop = FALSE]
  list(list(predictive = frame_predictive(learner$inputs, train, newdata)))
}

frame_predictive <- function(inputs, train, held) {
  for (name in inputs$hidden) {
    held[[name]][] <- NA
  }
  model <- inputs$fit(train)
  out <- inputs$predict(model, held)
  if (isTRUE(inputs$binary) && is.list(out) && is.null(out[["sd"]])) {
    if (!are_chances(out[["mean"]]) || length(out$mean) != nrow(held)) {
      stop("`predict` must return a list whose `mean` is a chance for each row")
    }
    return(chance_predictive(as.double(out$mean)))
  }
  sound <- is.list(out) &&
    is.numeric(out[["mean"]]) &&
    is.numeric(out[["sd"]]) &&
    length(out$mean) == nrow(held) &&
    length(out$sd) %in% c(1, nrow(held))
  if (!sound) {
    stop("`predict` must return a list with a `mean` and an `sd` for each row")
  }
  normal_predictive(as.double(out$mean), as.double(out$sd))
}

are_chances <- function(x) is.numeric(x) && all(x >= 0 & x <= 1, na.rm = TRUE)

#' @export
traits.gpcv_learner <- function(model) model_traits(own = FALSE)

# Roughly: a parameter for each input, a scale and a noise.
#' @export
series_facts.gpcv_learner <- function(model, s) {
  model_facts(varying_inputs(model$data, s) + 2, seen = isTRUE(model$inputs$seen))
}

#' @export
held_out.gpcv_learner <- function(model, plan, series, method, options) {
  if (method != "refit") {
    fail(
      "Only gpcv's own models have the closed form.",
      "Use cross_validate() with hyperparameters = \"refit\"."
    )
  }
  if (!options$untransform || (!options$observation_noise && !traits(model)$latent)) {
    fail(
      "A plugged-in model predicts measurements in the response's units.",
      "Leave `observation_noise` and `untransform` at TRUE."
    )
  }
  # Each fold has a seed of its own, so that workers do not change a random fit.
  plan$seed <- take_seed(plan$seed) %% 1e9 + seq_along(plan$test)
  problem <- list(learner = model, noisy = options$observation_noise)
  folds <- over_folds(learner_folds, problem, plan, Filter(is.function, model$inputs))
  lapply(folds[series], join_folds, plan)
}

#' @export
new_outcomes.gpcv_learner <- function(model, newdata, y, rows, env) {
  held <- if (is.matrix(newdata)) as_frame(newdata, "newdata") else newdata
  checked <- function(out) replace(out, "predictive", list(check_predictive(out$predictive)))
  outs <- explain_errors(
    lapply(predict_new(model, held[rows, , drop = FALSE], env), checked),
    "The model cannot predict `newdata`"
  )
  lapply(seq_along(outs), function(s) {
    out <- outs[[s]]
    if (!is.null(out$correlation)) {
      freedom <- max(3, length(model$data$rows) - series_facts(model, s)$parameters)
      z <- ask(out$predictive, "z", y[, s])
      at <- which(!is.na(z))
      sd <- out$predictive$scale[at, 1]
      out$joint <- joint_errors(at, z[at], sd, out$correlation[at, at, drop = FALSE], freedom)
    }
    c(out, failure = "")
  })
}

check_predictive <- function(out) {
  if (!all(is.finite(out$location) & is.finite(out$scale^2) & out$scale > 0 & out$scale^2 > 0)) {
    stop("a prediction is missing, or its sd is not positive")
  }
  out
}

# From normal predictions and the covariance of their latent part, which may be NULL.
with_correlation <- function(predictive, covariance) {
  correlation <- if (!is.null(covariance)) `diag<-`(covariance / tcrossprod(predictive$scale), 1)
  list(predictive = predictive, correlation = correlation)
}

learner_folds <- function(problem, plan, label) {
  rows <- problem$learner$data$rows
  tick <- progress_bar(label, length(plan$test))
  one_fold <- function(f) {
    train <- if (is.null(plan$train)) rows[-plan$test[[f]]] else rows[plan$train[[f]]]
    out <- predict_fold(problem$learner, train, rows[plan$test[[f]]], problem$noisy)
    lapply(out, function(predictive) list(predictive = check_predictive(predictive)))
  }
  series <- seq_len(ncol(problem$learner$data$y))
  failed <- function(e) {
    rep(list(list(failure = paste("it stopped with", quoted(conditionMessage(e))))), length(series))
  }
  folds <- lapply(seq_along(plan$test), function(f) {
    tick(f - 1)
    tryCatch(
      with_own_seed(plan$seed[f], suppressMessages(one_fold(f), classes = "gpcv_message")),
      error = failed
    )
  })
  lapply(series, pluck, items = folds)
}

#' @export
print.gpcv_learner <- function(x, ...) {
  say("A plugged-in model of ", listing(ticked(x$data$outputs)), ": ", data_phrase(x$data), ".")
  invisible(x)
}

#' @export
predict.gpcv_learner <- function(object, ...) {
  fail(
    "A plugged-in model is a description, and keeps no fit to predict from.",
    "Use its own package's predict(), or test it on new rows with cv_holdout()."
  )
}
