#' Options of the optimiser and the approximation
#'
#' @param max_iterations The most steps from each start.
#' @param tolerance Stop when the next step promises less than this gain in log posterior. `NULL` is
#'   0.03 for up to seven inputs under the default prior, and otherwise 0.001. As steps grow dear,
#'   it rises to 1 at 5,000 rows, and at most to 5. That step is still taken.
#' @param neighbours Under Vecchia's approximation, how many earlier rows each row is conditioned
#'   on, up to 500. A prediction takes four times as many, up to 600.
#' @return A list for the `control` argument of [gp_fit()].
#' @param ... Must be empty.
#' @examples
#' gp_fit(dist ~ speed, cars, control = gp_control(tolerance = 1e-8))
#' @export
gp_control <- function(max_iterations = 200, tolerance = NULL, ..., neighbours = 30) {
  check_no_dots(...)
  if (!is.null(tolerance) && (!is_number(tolerance) || tolerance <= 0)) {
    wrong_argument("tolerance", "above 0", tolerance)
  }
  fields <- list(max_iterations = check_count(max_iterations), tolerance = tolerance)
  new_object(c(fields, neighbours = check_count(neighbours, most = 500)), "gpcv_control")
}

# Checks the options of gp_fit(), other than the data and `fixed`.
check_config <- function(config) {
  config$kernel <- kernel_text(config$kernel, "kernel")
  check_flag(config$ard, "ard")
  config$mean <- trend_terms(config$mean) %||%
    check_choice(config$mean, c("constant", "zero", "linear"), "mean")
  check_choice(
    config$input_transform,
    c("normalize", "standardize", "warp", "none"),
    "input_transform"
  )
  check_choice(
    config$outcome_transform,
    c("standardize", "warp", "log", "none"),
    "outcome_transform"
  )
  config$noise_model <- check_noise_model(config$noise_model)
  check_choice(config$prior, c("default", "botorch", "none"), "prior")
  check_choice(config$objective, c("mll", "loo"), "objective")
  check_choice(config$approximation, c("auto", "none", "vecchia"), "approximation")
  check_linked(config$linked)
  made <- "made by gp_control()"
  config$control <- current(config$control, "gpcv_control", made, name = "control")
  config
}

default_config <- function(fit) {
  defaults <- formals(fit)
  defaults <- defaults[setdiff(names(defaults), c("x", "y", "...", "formula", "data", "noise_var"))]
  lapply(defaults, eval, topenv())
}

change_config <- function(.config, ...) {
  changes <- list(...)
  check_names(rlang::names2(changes), names(.config), "argument")
  .config[names(changes)] <- changes
  .config
}
