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
#'   noise included.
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
  frame <- as_frame(data, "data")
  hidden <- intersect(all.vars(formula[[2]]), names(frame))
  problem <- read_data(formula, frame, rlang::quo(NULL))
  hidden <- setdiff(hidden, unlist(lapply(problem$terms, all.vars)))
  new_learner(problem, "frame", list(frame = frame, hidden = hidden, fit = fit, predict = predict))
}

new_learner <- function(data, kind, inputs, log = FALSE) {
  if (ncol(data$y) != 1) {
    fail("A plugged-in model has one output.", "Cross-validate each output in turn.")
  }
  settings <- list(outcome_transform = if (log) "log" else "none")
  new_object(list(data = data, kind = kind, inputs = inputs, settings = settings), "gpcv_learner")
}

# Takes row numbers of the user's data, and returns the held-out `mean` and `variance`: vectors, or
# a column for each member of a mixture.
predict_fold <- function(learner, train, test) {
  fold <- switch(learner$kind, frame = frame_fold, km = km_fold, hetGP = hetgp_fold, function_fold)
  moments <- fold(learner$inputs, train, test)
  if (!all(is.finite(moments$mean) & is.finite(moments$variance) & moments$variance > 0)) {
    stop("a prediction is missing, or its sd is not positive")
  }
  moments
}

frame_fold <- function(inputs, train, test) {
  held <- inputs$frame[test, , drop = FALSE]
  for (name in inputs$hidden) {
    held[[name]][] <- NA
  }
  model <- inputs$fit(inputs$frame[train, , drop = FALSE])
  out <- inputs$predict(model, held)
  sound <- is.list(out) &&
    is.numeric(out[["mean"]]) &&
    is.numeric(out[["sd"]]) &&
    length(out$mean) == length(test) &&
    length(out$sd) %in% c(1, length(test))
  if (!sound) {
    stop("`predict` must return a list with a `mean` and an `sd` for each row")
  }
  list(mean = as.vector(out$mean), variance = rep_len(sign(out$sd) * out$sd^2, length(test)))
}

# For batch_cross_validation(): `model(x, y, ...)` returns a gpcv model.
function_learner <- function(data, model, arguments) {
  position <- match(seq_len(data$n_given), data$rows)
  inputs <- list(
    x = data$frame %||% data$x[[1]][position, , drop = FALSE],
    y = data$y[position, 1],
    noise = data$noise[position, 1],
    model = model,
    arguments = arguments
  )
  whole <- explain_errors(call_model(inputs, data$rows), "`model` failed")
  new_learner(data, "function", inputs, is_log(whole))
}

call_model <- function(inputs, rows) {
  noise <- if (!is.null(inputs$noise)) list(noise_var = inputs$noise[rows])
  given <- c(list(inputs$x[rows, , drop = FALSE], inputs$y[rows]), noise, inputs$arguments)
  check_model(do.call(inputs$model, given), "model(x, y)")
}

function_fold <- function(inputs, train, test) {
  newdata <- inputs$x[test, , drop = FALSE]
  predict_series(call_model(inputs, train), newdata, inputs$noise[test], globalenv())[[1]]
}

check_learner_options <- function(model, method, options) {
  if (method != "refit") {
    fail("Only gpcv's own models have the closed form.", "Use hyperparameters = \"refit\".")
  }
  own <- model$kind == "function"
  if (!options$untransform || (!options$observation_noise && !own)) {
    fail(
      "A plugged-in model predicts measurements in the response's units.",
      "Leave `observation_noise` and `untransform` at TRUE."
    )
  }
}

learner_moments <- function(model, plan) {
  # Each fold has a seed of its own, so that workers do not change a random fit.
  plan$seed <- take_seed(plan$seed) %% 1e9 + seq_along(plan$test)
  folds <- if (has_workers()) {
    do.call(c, on_workers(learner_folds, model, plan, "Refitting"))
  } else {
    learner_folds(model, plan, "Refitting")
  }
  size <- max(vapply(folds, function(fold) NCOL(fold$mean %||% NA), 1))
  stack <- function(name) {
    do.call(
      rbind,
      Map(
        function(fold, test) matrix(fold[[name]] %||% NA_real_, length(test), size),
        folds,
        plan$test
      )
    )
  }
  failure <- vapply(folds, function(fold) fold$failure %||% "", "")
  list(
    mean = stack("mean"),
    variance = stack("variance"),
    latent = stack("latent"),
    failure = failure
  )
}

learner_folds <- function(model, plan, label = NULL) {
  rows <- model$data$rows
  tick <- progress_bar(label, length(plan$test))
  lapply(seq_along(plan$test), function(f) {
    tick(f - 1)
    train <- if (is.null(plan$train)) rows[-plan$test[[f]]] else rows[plan$train[[f]]]
    tryCatch(
      with_own_seed(plan$seed[f], predict_fold(model, train, rows[plan$test[[f]]])),
      error = function(e) list(failure = paste("it stopped with", quoted(conditionMessage(e))))
    )
  })
}

#' @export
print.gpcv_learner <- function(x, ...) {
  say("A plugged-in model of ", ticked(x$data$outputs), ": ", data_phrase(x$data), ".")
  invisible(x)
}

# A setting that another package's model keeps only in its call. NULL if it is out of reach.
call_setting <- function(call, name) {
  value <- tryCatch(eval(call[[name]], globalenv()), error = function(e) NULL)
  if (!is.function(value)) value
}
