#' Fit a mixture of Gaussian processes that suits real data
#'
#' Fits a few [gp_fit()] models, and weights each by how well it explains the rows. Between them
#' they allow for a skewed response, inputs that act on a log scale, effects that simply add, a
#' straight trend, noise that changes, and a direction that is not an axis. Each also allows for
#' heavy tails as far as its held-out errors show them. Cross-validation repeats all of this in each
#' fold, weights included.
#'
#' It reads what kind of response it has, and says so. Beside what [gp_fit()] reads, whole numbers
#' from 0 up are counts if a quarter of them are 10 or less. A response that is never negative, and
#' is exactly 0 in a tenth of the rows, gets a bound there. `family` and `bounds` overrule both.
#'
#' It takes longer than [gp_fit()], and has no single set of length-scales to read. Printing it says
#' what was learned. `vignette("methods")` lists the members.
#'
#' @inheritParams gp_fit
#' @param x A formula or the inputs, as for [gp_fit()]. Or a gpcv model, which brings its data,
#'   family, bounds, kernel formula, trend, links and approximation, and any `"log"` or `"robust"`.
#' @param kernel A kernel of your own, such as one with a periodic term, to add to the members.
#' @param mean,approximation,family,linked As for [gp_fit()], and the same for every member. `NULL`
#'   is its default, or the model's own.
#' @param noise_model `"robust"` makes every member ignore gross errors, as in [gp_fit()]. Without
#'   it, they are taken for a long tail, and can distort the fit.
#' @return A `gpcv_auto` model.
#' @seealso [cv_improve()]
#' @examples
#' best <- gp_auto(Ozone ~ Solar.R + Wind + Temp, na.omit(airquality), bounds = c(0, Inf))
#' best
#' predict(best, data.frame(Solar.R = 200, Wind = 5, Temp = 90))
#' @export
gp_auto <- function(
  x,
  y = NULL,
  ...,
  formula = NULL,
  data = NULL,
  noise_var = NULL,
  bounds = NULL,
  kernel = NULL,
  mean = NULL,
  approximation = NULL,
  family = NULL,
  linked = NULL,
  noise_model = NULL
) {
  check_no_dots(...)
  config <- list(bounds = bounds, kernel = kernel, mean = mean, approximation = approximation)
  config[c("family", "linked")] <- list(family, check_linked(linked, unset = TRUE))
  config["noise_model"] <- list(noise_model)
  noise <- rlang::enquo(noise_var)
  if (missing(x) || !inherits(x, "gpcv_model")) {
    given <- data_arguments(if (!missing(x)) x, y, formula, data)
    extra <- extra_terms(trend_formula(mean), linked)
    return(fit_auto(read_data(given[[1]], given[[2]], noise, extra), config))
  }
  if (!is.null(y %||% formula %||% data) || !rlang::quo_is_null(noise)) {
    fail("A model brings its own data.", "Give the model alone, or a formula and data.")
  }
  model <- components(current_model(x))[[1]]
  if (length(model$config$fixed) > 0) {
    inform("gp_auto() estimates everything, so it does not use the model's `fixed` values.")
  }
  inherited <- inherited_config(model$config, bounded = !is.null(bounds))
  unset <- setdiff(names(inherited), names(Filter(Negate(is.null), config)))
  config[unset] <- inherited[unset]
  env <- parent.frame()
  trend <- updated_trend(model, list(mean = mean, linked = linked), env)
  fit_auto(updated_data(model$data, NULL, NULL, NULL, env, trend), config)
}

# What a model's options say about its data, as opposed to what the members differ in.
inherited_config <- function(config, bounded) {
  own <- config$kernel
  kept <- list(
    kernel = if (!is.null(own) && (is_kernel_formula(own) || own == "rotated")) own,
    outcome_transform = if (!bounded) intersect(config$outcome_transform, "log"),
    noise_model = intersect(config$noise_model, "robust"),
    neighbours = config$neighbours %||% config$control$neighbours
  )
  shared <- names(config) %in% c("bounds", "mean", "approximation", "family", "linked")
  Filter(length, c(config[shared], kept))
}

# The members, as changes to the defaults of gp_fit().
auto_recipe <- function(model) {
  inputs <- seq_along(kernel_inputs(model$data))
  numeric <- !all(is_factor(model$data)[live_inputs(model$data)])
  response <- model$config$outcome_transform %||% "warp"
  warped <- list(input_transform = "warp", outcome_transform = response)
  varying <- c("varying", model$config$noise_model)
  recipe <- list(
    c(warped, kernel = if (length(inputs) <= most_factors) "anova" else "matern52"),
    c(warped, kernel = "rbf"),
    c(warped, kernel = "matern12"),
    list(kernel = "rbf"),
    list(kernel = if (numeric) sloping_kernel else "matern32", ard = FALSE),
    if (is.null(model$data$noise)) list(kernel = "matern52", noise_model = varying),
    if (!is.null(model$config$kernel)) list(kernel = model$config$kernel)
  )
  recipe[lengths(recipe) > 0]
}

fit_auto <- function(data, config) fit_model(data, config, unfitted_auto)

unfitted_auto <- function(data, config) {
  config$family <- config$family %||% "auto"
  if (!identical(config$noise_model %||% "robust", "robust")) {
    fail(
      "The `noise_model` of gp_auto() must be \"robust\" or NULL.",
      "It tries a constant and a varying noise by itself."
    )
  }
  data <- with_chain(with_families(data, config, reads_numbers = TRUE), config)
  check_responses(data, positive = identical(config$outcome_transform, "log"))
  if (!is.null(config$kernel)) {
    config$kernel <- kernel_text(config$kernel, "kernel")
  }
  data <- with_sphere(data, config$kernel)
  config["mean"] <- list(trend_terms(config$mean) %||% config$mean)
  model <- new_object(list(data = data, config = config), c("gpcv_auto", "gpcv_model"))
  shared <- Filter(length, config[!names(config) %in% c("kernel", "neighbours")])
  defaults <- replace(default_config(gp_fit), names(shared), shared)
  defaults$control <- gp_control(
    tolerance = if (length(data$rows) < 2000) 0.03,
    neighbours = config$neighbours %||% defaults$control$neighbours
  )
  model$recipe <- lapply(auto_recipe(model), function(changes) {
    check_config(replace(defaults, names(changes), changes))
  })
  recipes <- lapply(seq_len(ncol(data$y)), function(s) core_spec(model, s)$recipe)
  for (s in seq_along(recipes)) {
    lapply(recipes[[s]], check_spec, data, s)
  }
  model$data <- onto_bounds(data, pluck(pluck(pluck(recipes, 1), "warp"), "bounds"))
  with_neighbours(model, defaults)
}

#' @export
refit.gpcv_auto <- function(model, data, config) fit_auto(data, config)

#' @export
core_spec.gpcv_auto <- function(fit, s) {
  varies <- vapply(fit$recipe, function(config) "varying" %in% config$noise_model, NA)
  recipe <- fit$recipe[!varies | !is_pass_fail(fit$data, s)]
  list(recipe = lapply(recipe, single_spec, list(), fit$data, s, series_neighbours(fit, s)))
}

#' @export
traits.gpcv_auto <- function(model) model_traits(mixture = TRUE)

#' @export
shape_values.gpcv_auto <- function(model, fits) each_member_values(model, fits)
