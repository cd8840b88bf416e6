# What every kind of model answers. gpcv's own are "gpcv_model", and all others "gpcv_learner".
# Each has `data` (data.R).

# Another package's model as one of ours. `data` are the rows that the user gave it, or NULL.
as_model <- function(model, data = NULL) UseMethod("as_model")

#' @export
as_model.default <- function(model, data = NULL) {
  fix <- "Make one with gp_fit(), or plug any other kind in with cv_learner()."
  current(model, c("gpcv_model", "gpcv_learner"), "a model", fix)
}

# New rows as the model that the user holds would pass them on to the one inside it: with the
# columns that are its inputs, and with its responses if they are wanted.
inner_rows <- function(model, newdata, responses) UseMethod("inner_rows")

#' @export
inner_rows.default <- function(model, newdata, responses) newdata

traits <- function(model) UseMethod("traits")

# gpcv's models are `native`. All but a curve have a fit of each output's `own`, which is a `single`
# Gaussian process or a `mixture` of several.
model_traits <- function(
  own = TRUE,
  native = own,
  latent = native,
  mixture = FALSE,
  sampled = FALSE
) {
  traits <- list(own = own, native = native, latent = latent, mixture = mixture, sampled = sampled)
  c(traits, single = own && !mixture)
}

# Predictions that were made elsewhere have no model.
#' @export
traits.NULL <- function(model) model_traits(own = FALSE)

# For each of the `series`, with the folds laid end to end: the `predictive`, each fold's `failure`
# or "", and its `transforms`, which have the `centre` and `scale` of the response. A refit of one
# of gpcv's own models adds the `fits` of each fold.
held_out <- function(model, plan, series, method, options) UseMethod("held_out")

# What the verdict needs to know of one series; see model_facts().
series_facts <- function(model, s) UseMethod("series_facts")

#   parameters   how many were estimated
#   given        whether the user gave the length-scales, and `seen` whether they fit these rows
#                too well to have come from elsewhere
#   seconds      the rough cost of a fit, for a single model
#   noise        its `sd`, its `source`, the `warp` to the scale that the sd is on, and whether it
#                `varies`
#   simulator    whether it seems to have no noise
#   tails        whether a member has two normals
#   carried      whether its predictions carry the errors of other outputs
#   remedies     those that apply (repair-remedies.R), and `hints` at those that the data call for
model_facts <- function(parameters = 0, seen = FALSE, simulator = FALSE, tails = FALSE, ...) {
  list(parameters = parameters, seen = seen, simulator = simulator, tails = tails, ...)
}

#' @export
series_facts.NULL <- function(model, s) model_facts()

# The single fits that make up one of gpcv's own models.
components <- function(model) UseMethod("components")

#' @export
components.default <- function(model) list(model)

# A single fit's options as the core takes them.
core_spec <- function(fit, s) UseMethod("core_spec")

# The model with f(data, its owner) in place of all data. Its fitted values stay as they are.
map_data <- function(model, f) UseMethod("map_data")

#' @export
map_data.default <- function(model, f) {
  model$data <- f(model$data, model)
  model
}

refit <- function(model, data, config) UseMethod("refit")

# The value of hyperparameters(), from a fit for each series and component.
shape_values <- function(model, fits) UseMethod("shape_values")

# For rows that new_targets() has made: a predictive for each series; that of series `s`; and its
# heaviest member's `predictive`, with the `correlation` of its normal scores.
predict_outputs <- function(model, new, noisy) UseMethod("predict_outputs")

predict_targets <- function(model, s, targets, noisy) UseMethod("predict_targets")

predict_jointly <- function(model, s, targets, noisy) UseMethod("predict_jointly")

# A function that draws series `s` at its complete rows `new[[s]]`, rows x count, from its standard
# `normals` if those are not NULL.
drawer <- function(model, new, noisy, count, seed) UseMethod("drawer")

# Rows x series: held-out errors, on any scale that keeps their correlation.
held_scores <- function(model) UseMethod("held_scores")

# A learner's predictive for each series at the rows `test` of the user's data, after training on
# `train`.
predict_fold <- function(learner, train, test, noisy) UseMethod("predict_fold")

# For each series, the `predictive` at these `rows` of `newdata` that have the responses `y`, as
# from held_out(). If they can be had, it adds the `joint` errors, or the errors' `correlation`.
new_outcomes <- function(model, newdata, y, rows, env) UseMethod("new_outcomes")

# A learner's fitted model on new rows. For each series, the `predictive`, and perhaps the errors'
# `correlation`.
predict_new <- function(learner, newdata, env) UseMethod("predict_new")

# New rows as the model's `data` would have them: a matrix for each batch element.
model_inputs <- function(model, newdata, env) UseMethod("model_inputs")

#' @export
model_inputs.default <- function(model, newdata, env) encode_newdata(model$data, newdata, env)

# The predictions of a model that is trained on the `train` rows of a fold, with its `fits` if it
# has any, at each swap's `row`s, whose `inputs` come from its `donor` rows instead. The other
# parts of the `blends` make way.
swapped_points <- function(model, s, fold, swaps, blends) UseMethod("swapped_points")
