#' Fit a mixture of Gaussian processes that suits real data
#'
#' Fits a few [gp_fit()] models, and weights each by how well it explains the rows. Between them
#' they allow for a skewed response, inputs that act on a log scale, effects that simply add, a
#' straight trend, and noise that changes. Each also allows for heavy tails as far as its held-out
#' errors show them. Cross-validation repeats all of this in each fold, weights included.
#'
#' It takes longer than [gp_fit()], and has no single set of length-scales to read. Printing it says
#' what was learned. `vignette("methods")` lists the members.
#'
#' @inheritParams gp_fit
#' @param x A formula or the inputs, as for [gp_fit()]. Or a gpcv model, which brings its data,
#'   bounds, kernel formula, trend and approximation, and any `"log"` or `"robust"`.
#' @param kernel A kernel of your own, such as one with a periodic term, to add to the members.
#' @param mean,approximation As for [gp_fit()], and the same for every member. `NULL` is its
#'   default, or the model's own.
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
  approximation = NULL
) {
  check_no_dots(...)
  settings <- list(bounds = bounds, kernel = kernel, mean = mean, approximation = approximation)
  noise <- rlang::enquo(noise_var)
  if (missing(x) || !inherits(x, "gpcv_model")) {
    given <- data_arguments(if (!missing(x)) x, y, formula, data)
    return(fit_auto(read_data(given[[1]], given[[2]], noise, trend_formula(mean)), settings))
  }
  if (!is.null(y %||% formula %||% data) || !rlang::quo_is_null(noise)) {
    fail("A model brings its own data.", "Give the model alone, or a formula and data.")
  }
  model <- components(current_model(x))[[1]]
  if (length(model$settings$fixed) > 0) {
    inform("gp_auto() estimates everything, so it does not use the model's `fixed` values.")
  }
  inherited <- inherited_settings(model$settings, bounded = !is.null(bounds))
  unset <- setdiff(names(inherited), names(Filter(Negate(is.null), settings)))
  settings[unset] <- inherited[unset]
  env <- parent.frame()
  trend <- updated_trend(model, list(mean = mean), env)
  fit_auto(updated_data(model$data, NULL, NULL, NULL, env, trend), settings)
}

# What a model's settings say about its data, as opposed to what the members differ in.
inherited_settings <- function(settings, bounded) {
  own <- settings$kernel
  kept <- list(
    kernel = if (!is.null(own) && is_kernel_formula(own)) own,
    outcome_transform = if (!bounded) intersect(settings$outcome_transform, "log"),
    noise_model = intersect(settings$noise_model, "robust"),
    neighbours = settings$neighbours %||% settings$control$neighbours
  )
  Filter(length, c(settings[names(settings) %in% c("bounds", "mean", "approximation")], kept))
}

# The members, as changes to the defaults of gp_fit().
auto_recipe <- function(model) {
  inputs <- seq_along(kernel_inputs(model$data))
  numeric <- !all(is_factor(model$data)[inputs])
  response <- model$settings$outcome_transform %||% "warp"
  warped <- list(input_transform = "warp", outcome_transform = response)
  varying <- c("varying", model$settings$noise_model)
  recipe <- list(
    c(warped, kernel = if (length(inputs) <= most_factors) "anova" else "matern52"),
    c(warped, kernel = "rbf"),
    c(warped, kernel = "matern12"),
    list(kernel = "rbf"),
    list(kernel = if (numeric) sloping_kernel else "matern32", ard = FALSE),
    if (is.null(model$data$noise)) list(kernel = "matern52", noise_model = varying),
    if (!is.null(model$settings$kernel)) list(kernel = model$settings$kernel)
  )
  recipe[lengths(recipe) > 0]
}

fit_auto <- function(data, settings) {
  check_row_limit(length(data$rows))
  check_responses(data, positive = identical(settings$outcome_transform, "log"))
  if (!is.null(settings$kernel)) {
    settings$kernel <- kernel_text(settings$kernel, "kernel")
  }
  data <- with_sphere(data, settings$kernel)
  settings["mean"] <- list(trend_terms(settings$mean) %||% settings$mean)
  model <- new_object(list(data = data, settings = settings), c("gpcv_auto", "gpcv_model"))
  shared <- Filter(length, settings[!names(settings) %in% c("kernel", "neighbours")])
  defaults <- replace(default_settings(gp_fit), names(shared), shared)
  defaults$control <- gp_control(
    tolerance = if (length(data$rows) < 2000) 0.03,
    neighbours = settings$neighbours %||% defaults$control$neighbours
  )
  model$recipe <- lapply(auto_recipe(model), function(changes) {
    check_settings(replace(defaults, names(changes), changes))
  })
  for (s in seq_len(ncol(data$y))) {
    for (spec in core_spec(model, s)$recipe) {
      check_spec(spec, data, s)
    }
  }
  model$data <- onto_bounds(data, series_bounds(settings$bounds, data))
  model$neighbours <- model_neighbours(model, defaults)
  fit_series(model, "Fitting", ncol(data$y))
}

#' @export
refit.gpcv_auto <- function(model, data, settings) fit_auto(data, settings)

#' @export
core_spec.gpcv_auto <- function(fit, s) {
  list(recipe = lapply(fit$recipe, single_spec, list(), fit$data, s, fit$neighbours))
}

#' @export
traits.gpcv_auto <- function(model) model_traits(mixture = TRUE)

#' @export
shape_values.gpcv_auto <- function(model, fits) each_member_values(model, fits)
