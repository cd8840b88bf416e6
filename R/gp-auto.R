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
#' @param x A formula or the inputs, as for [gp_fit()]. Or a gpcv model, whose data, bounds and
#'   kernel formula are used.
#' @param kernel A kernel of your own, such as one with a periodic term, to add to the members.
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
  kernel = NULL
) {
  check_no_dots(...)
  settings <- list(bounds = bounds, kernel = kernel)
  noise <- rlang::enquo(noise_var)
  if (missing(x) || !inherits(x, "gpcv_model")) {
    given <- data_arguments(if (!missing(x)) x, y, formula, data)
    return(fit_auto(read_data(given[[1]], given[[2]], noise, NULL), settings))
  }
  if (!is.null(y %||% formula %||% data) || !rlang::quo_is_null(noise)) {
    fail("A model brings its own data.", "Give the model alone, or a formula and data.")
  }
  model <- components(current_model(x))[[1]]
  settings["bounds"] <- list(bounds %||% model$settings$bounds)
  own <- model$settings$kernel
  settings["kernel"] <- list(kernel %||% if (!is.null(own) && is_kernel_formula(own)) own)
  # What only the trend saw becomes an input, unless the kernel would then lack a term for it.
  if (is.null(settings$kernel)) {
    model$data$trend_only <- NULL
  }
  fit_auto(model$data, settings)
}

# The members, as changes to the defaults of gp_fit().
auto_recipe <- function(model) {
  inputs <- seq_along(kernel_inputs(model$data))
  numeric <- !all(is_factor(model$data)[inputs])
  warped <- list(input_transform = "warp", outcome_transform = "warp")
  recipe <- list(
    c(warped, kernel = if (length(inputs) <= most_factors) "anova" else "matern52"),
    c(warped, kernel = "rbf"),
    c(warped, kernel = "matern12"),
    list(kernel = "rbf"),
    list(kernel = if (numeric) ~ matern32(.) + linear(.) else "matern32", ard = FALSE),
    if (is.null(model$data$noise)) list(kernel = "matern52", noise_model = "varying"),
    if (!is.null(model$settings$kernel)) list(kernel = model$settings$kernel)
  )
  recipe[lengths(recipe) > 0]
}

fit_auto <- function(data, settings) {
  check_responses(data)
  if (!is.null(settings$kernel)) {
    settings$kernel <- kernel_text(settings$kernel, "kernel")
  }
  model <- new_object(list(data = data, settings = settings), c("gpcv_auto", "gpcv_model"))
  defaults <- replace(default_settings(gp_fit), "bounds", settings["bounds"])
  model$neighbours <- model_neighbours(data, defaults)
  defaults$control <- gp_control(tolerance = if (length(data$rows) < 2000) 0.03)
  model$recipe <- lapply(auto_recipe(model), function(changes) {
    check_settings(replace(defaults, names(changes), changes))
  })
  for (s in seq_len(ncol(data$y))) {
    for (spec in core_spec(model, s)$recipe) {
      check_spec(spec, data, s)
    }
  }
  fit_series(model, "Fitting", ncol(data$y))
}

#' @export
refit.gpcv_auto <- function(model, data, settings) fit_auto(data, settings)

#' @export
core_spec.gpcv_auto <- function(fit, s) {
  list(recipe = lapply(fit$recipe, single_spec, list(), fit$data, s, fit$neighbours))
}

#' @export
traits.gpcv_auto <- function(model) model_traits(single = FALSE)

#' @export
shape_values.gpcv_auto <- function(model, fits) each_member_values(model, fits)
