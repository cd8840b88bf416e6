#' Combine fits into an equally weighted mixture
#'
#' @param fits A list of [gp_fit()] models of the same responses on the same rows. They may differ
#'   in inputs and options, but they have the same `bounds`, and all or none model the logarithm.
#' @return A `gpcv_ensemble` model.
#' @examples
#' kernels <- c("rbf", "matern32")
#' both <- gp_ensemble(lapply(kernels, function(k) gp_fit(dist ~ speed, cars, kernel = k)))
#' both
#' predict(both, data.frame(speed = 30))
#' @export
gp_ensemble <- function(fits) {
  if (!is.list(fits) || is.object(fits) || length(fits) == 0) {
    wrong_argument("fits", "a list of models from gp_fit()", fits)
  }
  for (i in seq_along(fits)) {
    name <- paste0("fits[[", i, "]]")
    fits[[i]] <- current(fits[[i]], "gpcv_fit", "a model from gp_fit()", name = name)
    check_fellow(fits[[i]], fits[[1]], name)
  }
  new_ensemble(fits)
}

new_ensemble <- function(fits) {
  fields <- list(data = joint_data(pluck(unname(fits), "data")), components = fits)
  new_object(fields, c("gpcv_ensemble", "gpcv_model"))
}

# The inputs of all the members, in an order that does not depend on theirs.
joint_data <- function(each) {
  data <- each[[1]]
  if (length(unique(lapply(each, `[`, c("x", "types")))) == 1) {
    return(data)
  }
  x <- lapply(seq_along(data$x), function(b) do.call(cbind, pluck(pluck(each, "x"), b)))
  types <- do.call(c, pluck(each, "types"))
  kept <- which(!duplicated(cbind(names(types), colSums(x[[1]] * seq_len(nrow(x[[1]]))))))
  kept <- kept[order(names(types)[kept], method = "radix")]
  data$x <- lapply(x, function(inputs) inputs[, kept, drop = FALSE])
  data$types <- setNames(types[kept], make.unique(names(types)[kept]))
  for (frame in if (!is.null(data$frame)) pluck(each, "frame")) {
    data$frame[names(frame)] <- frame
  }
  terms <- do.call(c, pluck(each, "terms"))
  data$terms <- terms[!duplicated(names(terms))]
  data
}

check_fellow <- function(fit, first, name) {
  if (is_linked(fit)) {
    fail(
      paste0("`", name, "` has linked outputs."),
      "For a mixture of those, use gp_auto(linked = )."
    )
  }
  shared <- c("y", "low", "high", "rows", "batch")
  if (!identical(fit$data[shared], first$data[shared])) {
    fail(
      paste0("`", name, "` has other rows or responses than `fits[[1]]`."),
      "Fit every member to the same complete rows."
    )
  }
  if (!identical(fit$data$family, first$data$family)) {
    fail(paste0("`", name, "` and `fits[[1]]` differ in their `family`."), "Give all the same.")
  }
  support <- function(fit) {
    warps <- lapply(pluck(pluck(fit$fits, "members"), 1), member_warp)
    list(gather(warps, "link", "") == "log", pluck(warps, "bounds"))
  }
  if (!identical(support(fit), support(first))) {
    fail(
      paste0("`", name, "` and `fits[[1]]` differ in their bounds, or in modelling the logarithm."),
      "Use the same `bounds` in all members, and outcome_transform = \"log\" in all or in none."
    )
  }
}

#' @export
components.gpcv_ensemble <- function(model) model$components

#' @export
traits.gpcv_ensemble <- function(model) model_traits(mixture = TRUE)

#' @export
map_data.gpcv_ensemble <- function(model, f) {
  model$data <- f(model$data, model)
  model$components <- lapply(model$components, map_data, f)
  model
}

#' @export
refit.gpcv_ensemble <- function(model, data, config) {
  fail("An ensemble has no options of its own.", "Update its members, and call gp_ensemble().")
}

#' @export
shape_values.gpcv_ensemble <- function(model, fits) {
  Map(
    function(fit, i) shape_values(fit, lapply(fits, `[`, i)),
    model$components,
    seq_along(model$components)
  )
}

#' @export
model_inputs.gpcv_ensemble <- function(model, newdata, env) {
  each <- lapply(model$components, model_inputs, newdata, env)
  lapply(seq_along(model$data$x), function(b) joined_inputs(model, pluck(each, b)))
}

# From each component's inputs at some rows, the model's own. The inverse of as_targets().
joined_inputs <- function(model, each) {
  old <- do.call(cbind, lapply(components(model), function(fit) fit$data$x[[1]]))
  do.call(cbind, each)[, shared_columns(model$data$x[[1]], old), drop = FALSE]
}
