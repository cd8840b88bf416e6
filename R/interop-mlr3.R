#' A Gaussian process learner for mlr3
#'
#' `lrn("regr.gpcv")` is there once gpcv and mlr3 are both loaded, in either order. It calls
#' [gp_fit()], or [gp_auto()], and its `$model` is that fit, which [cross_validate()] takes.
#'
#' It predicts the types `"response"`, which is `.pred` of [predict.gpcv_model()], and `"se"`.
#' **`se` leaves out the noise**: it is the sd of the noise-free function, which is what mlr3mbo's
#' acquisition functions need. For the sd of a new measurement, set `observation_noise = TRUE`.
#'
#' Features may be logicals, numbers, text, factors, dates or times, with no missing values. Text is
#' read as categories. A constant response is predicted as that constant, with an `se` of 0 and a
#' warning; `$model` is then that number.
#'
#' @section Parameters:
#' * `auto`: call [gp_auto()] rather than [gp_fit()]? By default `FALSE`.
#' * `family`: as in [gp_fit()], but by default `"gaussian"`, so that 0 and 1 are numbers.
#' * `kernel`, `mean`, `bounds` and `approximation`: as in [gp_fit()], but not as formulas.
#' * `noise_var`: one known variance for all rows, such as 0 for a deterministic function.
#' * `ard`, `input_transform`, `outcome_transform`, `noise_model`, `prior` and `objective`: as in
#'   [gp_fit()]. They do not go with `auto`.
#' * `observation_noise`: include the noise in `se`? By default `FALSE`.
#' * `threads`: as the option `gpcv.threads`, but by default 1. `mlr3::set_threads()` sets it.
#'
#' @return `mlr3::lrn("regr.gpcv")` gives an mlr3 `LearnerRegr`.
#' @name mlr_learners_regr.gpcv
#' @examplesIf rlang::is_installed("mlr3")
#' learner <- mlr3::lrn("regr.gpcv", kernel = "matern52", predict_type = "se")
#' task <- mlr3::tsk("mtcars")$select(c("wt", "hp"))
#' learner$train(task, 1:28)$predict(task, 29:32)
NULL

utils::globalVariables(c("self", "super"))

# The methods live in gpcv's namespace, so a worker that is sent a learner loads gpcv.
register_mlr3_learner <- function() {
  generator <- R6::R6Class(
    "LearnerRegrGpcv",
    inherit = mlr3::LearnerRegr,
    parent_env = topenv(),
    public = list(initialize = function() {
      super$initialize(
        id = "regr.gpcv",
        param_set = mlr3_parameters(),
        predict_types = c("response", "se"),
        feature_types = mlr3_feature_types,
        packages = "gpcv",
        label = "Gaussian Process",
        man = "gpcv::mlr_learners_regr.gpcv"
      )
    }),
    private = list(
      .train = function(task) mlr3_train(task, self$param_set$get_values(tags = "train")),
      .predict = function(task) {
        values <- self$param_set$get_values(tags = "predict")
        mlr3_predict(self$model, task, values, self$predict_type)
      }
    )
  )
  mlr3::mlr_learners$add("regr.gpcv", generator)
}

mlr3_feature_types <- c(
  "logical",
  "integer",
  "numeric",
  "character",
  "factor",
  "ordered",
  "POSIXct",
  "Date"
)

mlr3_parameters <- function() {
  # The first is the default.
  choice <- function(levels, ...) paradox::p_fct(levels, default = levels[1], tags = "train", ...)
  single <- quote(auto == FALSE)
  one <- function(...) paradox::p_fct(c(...), default = ..1, tags = "train", depends = single)
  paradox::ps(
    auto = paradox::p_lgl(init = FALSE, tags = "train"),
    family = choice(c("gaussian", "count", "binary", "auto")),
    kernel = choice(c("auto", kernel_names(), "rotated")),
    mean = choice(c("constant", "linear", "zero")),
    bounds = paradox::p_uty(default = NULL, tags = "train"),
    approximation = choice(c("auto", "none", "vecchia")),
    noise_var = paradox::p_dbl(0, tags = "train"),
    ard = paradox::p_lgl(default = TRUE, tags = "train", depends = single),
    input_transform = one("normalize", "standardize", "warp", "none"),
    outcome_transform = one("standardize", "warp", "log", "none"),
    noise_model = one("constant", "varying", "robust"),
    prior = one("default", "botorch", "none"),
    objective = one("mll", "loo"),
    observation_noise = paradox::p_lgl(default = FALSE, tags = "predict"),
    threads = paradox::p_int(1, 1024, init = 1L, tags = c("train", "predict", "threads"))
  )
}

mlr3_train <- function(task, values) {
  y <- as.double(task$truth())
  if (same_values(y, rep(y[1], length(y)))) {
    warn("The response ", ticked(task$target_names), " is constant, so it is predicted as such.")
    return(y[1])
  }
  withr::local_options(gpcv.threads = values$threads)
  options <- values[setdiff(names(values), c("auto", "threads"))]
  options$family <- options$family %||% "gaussian"
  fit <- if (isTRUE(values$auto)) "gp_auto" else "gp_fit"
  do.call(fit, c(list(mlr3_formula(task), new_table(as.list(task$data()))), options))
}

# A task says which columns are features, and of what type, so the formula insists on both.
mlr3_formula <- function(task) {
  types <- task$feature_types
  term <- function(name, type) {
    if (type %in% c("character", "factor")) call("factor", as.name(name)) else as.name(name)
  }
  inputs <- Reduce(function(a, b) call("+", a, b), Map(term, types$id, types$type))
  rlang::new_formula(as.name(task$target_names), inputs, baseenv())
}

mlr3_predict <- function(model, task, values, type) {
  if (is.numeric(model)) {
    return(list(response = rep(model, task$nrow), se = if (type == "se") numeric(task$nrow)))
  }
  withr::local_options(gpcv.threads = values$threads)
  rows <- new_table(as.list(task$data(cols = task$feature_names)))
  measured <- predict(model, rows)
  if (type != "se") {
    return(list(response = measured$.pred))
  }
  latent <- if (!isTRUE(values$observation_noise)) {
    quietly(predict(model, rows, observation_noise = FALSE))
  }
  list(response = measured$.pred, se = (latent %||% measured)$.sd)
}
