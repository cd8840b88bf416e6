kernel_names <- c("rbf", "matern52", "matern32", "matern12", "rq")
auto_kernels <- c("matern52", "rbf", "matern32")

#' Settings of the optimiser
#'
#' @param max_iterations The most steps from each start.
#' @param tolerance Stop when the next step promises less than this gain in log posterior.
#' @return A list for the `control` argument of [gp_fit()].
#' @param ... Must be empty.
#' @examples
#' gp_fit(dist ~ speed, cars, control = gp_control(tolerance = 1e-8))
#' @export
gp_control <- function(max_iterations = 200, tolerance = 1e-3, ...) {
  check_no_dots(...)
  if (!is_number(tolerance) || tolerance <= 0) {
    wrong_argument("tolerance", "above 0", tolerance)
  }
  fields <- list(max_iterations = check_count(max_iterations), tolerance = tolerance)
  new_object(fields, "gpcv_control")
}

# Checks the settings of gp_fit(), other than the data and `fixed`.
check_settings <- function(settings) {
  check_choice(settings$kernel, c("auto", kernel_names), "kernel")
  check_flag(settings$ard, "ard")
  check_choice(settings$mean, c("constant", "zero", "linear"), "mean")
  check_choice(settings$input_transform, c("normalize", "standardize", "none"), "input_transform")
  check_choice(settings$outcome_transform, c("standardize", "log", "none"), "outcome_transform")
  check_choice(settings$prior, c("default", "botorch", "none"), "prior")
  check_choice(settings$objective, c("mll", "loo"), "objective")
  check_object(settings$control, "gpcv_control", "made by gp_control()", name = "control")
  settings
}

# What the core needs for each series.
series_specs <- function(settings, data) {
  lapply(fixed_by_series(settings$fixed, data), function(fixed) {
    spec <- settings
    spec$fixed <- check_fixed(fixed, settings, data)
    kernel <- spec$fixed$kernel %||% settings$kernel
    spec$kernels <- if (kernel == "auto") auto_kernels else kernel
    if (length(spec$fixed$mean) > 1) {
      spec$mean <- "linear"
    }
    spec
  })
}

fixed_by_series <- function(fixed, data) {
  names <- series_names(data)
  if (!is.null(fixed) && !is.list(fixed)) {
    wrong_argument("fixed", "a list such as list(noise = 0.01)", fixed)
  }
  nested <- length(fixed) > 0 &&
    all(vapply(fixed, function(f) is.list(f) || is.null(f), NA)) &&
    any(vapply(fixed, is.list, NA))
  if (!nested) {
    return(rep(list(fixed), length(names)))
  }
  if (length(fixed) == length(data$outputs) && length(data$x) > 1) {
    return(rep(match_named(fixed, data$outputs, "fixed", "output"), each = length(data$x)))
  }
  match_named(fixed, names, "fixed", "output")
}

# Puts `values` in the order of `names`: by name if they have names, else by position.
match_named <- function(values, names, argument, noun) {
  if (length(values) != length(names)) {
    fail(
      paste0(
        "`",
        argument,
        "` has ",
        count_of(length(values), "element"),
        " for ",
        count_of(length(names), noun),
        "."
      ),
      paste0("Give one for each of ", listing(ticked(names)), ".")
    )
  }
  if (is.null(names(values))) {
    return(values)
  }
  check_names(names(values), names, noun)
  unname(values[names])
}

check_fixed <- function(fixed, settings, data) {
  known <- c("lengthscale", "outputscale", "noise", "mean", "alpha", "kernel")
  fixed <- as.list(fixed)[!vapply(fixed, is.null, NA)]
  check_names(rlang::names2(fixed), known, "fixed hyperparameter")
  for (name in intersect(c("outputscale", "noise", "alpha"), names(fixed))) {
    value <- fixed[[name]]
    if (!is_number(value) || value < 0 || (value == 0 && name != "noise")) {
      wrong_argument(paste0("fixed$", name), "one positive number", value)
    }
  }
  check_fixed_kernel(fixed, settings$kernel)
  if (!is.null(fixed$noise) && !is.null(data$noise)) {
    fail("Both `noise_var` and `fixed$noise` give the noise.", "Keep one of them.")
  }
  fixed$lengthscale <- fixed_lengthscale(fixed$lengthscale, names(data$types))
  fixed$mean <- fixed_mean(fixed$mean, settings$mean, data)
  fixed
}

check_fixed_kernel <- function(fixed, kernel) {
  if (!is.null(fixed$kernel)) {
    check_choice(fixed$kernel, kernel_names, "fixed$kernel")
  }
  if (!is.null(fixed$kernel) && !kernel %in% c("auto", fixed$kernel)) {
    fail("`kernel` and `fixed$kernel` name different kernels.", "Keep one of them.")
  }
  if (!is.null(fixed$alpha) && (fixed$kernel %||% kernel) != "rq") {
    fail(
      "`fixed$alpha` belongs to the rational quadratic kernel.",
      "Set kernel = \"rq\", or remove it."
    )
  }
}

fixed_lengthscale <- function(value, inputs) {
  if (is.null(value)) {
    return(NULL)
  }
  if (!is.numeric(value) || length(value) == 0 || !isTRUE(all(value > 0))) {
    wrong_argument("fixed$lengthscale", "positive numbers", value)
  }
  if (length(value) == 1 && is.null(names(value))) {
    value <- rep(value, length(inputs))
  }
  as.double(match_named(value, inputs, "fixed$lengthscale", "input"))
}

mean_names <- function(data) c("(Intercept)", names(data$types)[!is_factor(data)])

# The core has a slope for every input; users give them for the numeric ones.
fixed_mean <- function(value, mean, data) {
  if (is.null(value)) {
    return(NULL)
  }
  if (!is.numeric(value) || length(value) == 0 || !all(is.finite(value))) {
    wrong_argument("fixed$mean", "finite numbers", value)
  }
  if (length(value) == 1 && mean != "linear") {
    return(as.double(value))
  }
  all <- numeric(length(data$types) + 1)
  all[c(TRUE, !is_factor(data))] <- match_named(
    value,
    mean_names(data),
    "fixed$mean",
    "coefficient"
  )
  all
}
