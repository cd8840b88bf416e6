# The `fixed` argument of gp_fit(), checked and with its values in the order of the inputs.

# A list for each series.
given_values <- function(config, data) {
  lapply(fixed_by_series(config$fixed, data), check_fixed, config, data)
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

# Parameters that are checked here only for being numbers, and by the core for their count.
other_parameters <- c(
  "period",
  "share",
  "weight",
  "link",
  "direction",
  "direction_scale",
  "input_warp",
  "input_range",
  "warp",
  "warp_power",
  "warp_range",
  "bounds",
  "noise_shape",
  "least_noise",
  "tails"
)

check_fixed <- function(fixed, config, data) {
  if (length(fixed) == 0) {
    return(list())
  }
  shapes <- setdiff(kernels()$shape, "")
  known <- c("lengthscale", "outputscale", "noise", "mean", shapes, other_parameters, "kernel")
  fixed <- as.list(fixed)[!vapply(fixed, is.null, NA)]
  check_names(rlang::names2(fixed), known, "fixed hyperparameter")
  for (name in setdiff(names(fixed), c("lengthscale", "mean", "kernel", "bounds"))) {
    positive <- c("outputscale", shapes, "period", "share", "weight", "direction_scale")
    check_fixed_values(fixed[[name]], name, positive)
  }
  fixed$bounds <- if (any(is.finite(check_bounds(fixed$bounds)))) as.double(fixed$bounds)
  fixed$kernel <- if (!is.null(fixed$kernel)) kernel_text(fixed$kernel, "fixed$kernel")
  check_fixed_kernel(fixed, config$kernel)
  if (!is.null(fixed[["noise"]]) && !is.null(data$noise) && !anyNA(data$noise[!is.na(data$y)])) {
    fail("Both `noise_var` and `fixed$noise` give the noise.", "Keep one of them.")
  }
  kernel <- fixed$kernel %||% config$kernel
  terms <- if (is_kernel_formula(kernel)) kernel_terms(kernel, data)
  fixed$lengthscale <- fixed_lengthscale(fixed$lengthscale, names(lengthscale_inputs(terms, data)))
  fixed$mean <- fixed_mean(fixed$mean, config$mean, data)
  for (name in intersect(c(if (is.null(terms)) "share", "input_warp"), names(fixed))) {
    inputs <- parameter_inputs(name, data)
    fixed[[name]] <- match_named(fixed[[name]], inputs, paste0("fixed$", name), "input")
  }
  fixed[intersect(known, names(fixed))]
}

check_fixed_values <- function(values, name, positive) {
  sound <- is.numeric(values) && length(values) > 0 && all(is.finite(values))
  if (name %in% c("noise", positive)) {
    sound <- sound && all(values > 0 | (values == 0 & name == "noise"))
    sound <- sound && all(values <= 1 | name != "share")
  }
  if (name == "warp_power") {
    sound <- sound && length(values) == 1 && values >= 0 && values <= 1
  }
  if (name == "tails") {
    sound <- sound && length(values) == 4 && all(values >= 0, values[1] < 1, values[2:3] > 0)
  }
  if (!sound) {
    expected <- if (name %in% c("noise", positive)) "positive" else "finite"
    expected <- if (name == "warp_power") "one number from 0 to 1" else expected
    wrong_argument(
      paste0("fixed$", name),
      paste0(expected, if (name == "share") " and at most 1"),
      values
    )
  }
}

check_fixed_kernel <- function(fixed, kernel) {
  if (!is.null(fixed$kernel) && !kernel %in% c(chosen_kernels, fixed$kernel)) {
    fail("`kernel` and `fixed$kernel` name different kernels.", "Keep one of them.")
  }
  if (is_kernel_formula(fixed$kernel %||% kernel)) {
    return(invisible())
  }
  table <- kernels()
  own <- kernel_fact(fixed$kernel %||% kernel, "shape")
  for (shape in setdiff(intersect(names(fixed), table$shape), own)) {
    owner <- match(shape, table$shape)
    fail(
      paste0("`fixed$", shape, "` belongs to the ", table$label[owner], " kernel."),
      paste0("Set kernel = ", quoted(table$name[owner]), ", or remove it.")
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

fixed_mean <- function(value, mean, data) {
  if (is.null(value)) {
    return(NULL)
  }
  if (!is.numeric(value) || length(value) == 0 || !all(is.finite(value))) {
    wrong_argument("fixed$mean", "finite numbers", value)
  }
  columns <- trend_columns(implied_mean(mean, value), data)
  if (is.null(columns) && length(value) == 1) {
    return(as.double(value))
  }
  # Levels that are left out add nothing.
  numeric <- c(TRUE, columns[, 2] == 0)
  at <- numeric | length(value) != sum(numeric)
  value <- match_named(value, mean_names(columns, data)[at], "fixed$mean", "coefficient")
  replace(double(length(at)), at, value)
}

# Several given coefficients make a constant trend linear.
implied_mean <- function(mean, given) if (length(given) > 1 && !is.list(mean)) "linear" else mean
