# The `fixed` argument of gp_fit(), checked and with its values in the order of the inputs.

# A list for each series.
given_values <- function(settings, data) {
  lapply(fixed_by_series(settings$fixed, data), check_fixed, settings, data)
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

check_fixed <- function(fixed, settings, data) {
  if (length(fixed) == 0) {
    return(list())
  }
  shapes <- setdiff(kernels()$shape, "")
  known <- c("lengthscale", "outputscale", "noise", "mean", shapes, "kernel")
  fixed <- as.list(fixed)[!vapply(fixed, is.null, NA)]
  check_names(rlang::names2(fixed), known, "fixed hyperparameter")
  for (name in intersect(c("outputscale", "noise", shapes), names(fixed))) {
    value <- fixed[[name]]
    if (!is_number(value) || value < 0 || (value == 0 && name != "noise")) {
      wrong_argument(paste0("fixed$", name), "one positive number", value)
    }
  }
  check_fixed_kernel(fixed, settings$kernel)
  if (!is.null(fixed$noise) && !is.null(data$noise) && !anyNA(data$noise[!is.na(data$y)])) {
    fail("Both `noise_var` and `fixed$noise` give the noise.", "Keep one of them.")
  }
  fixed$lengthscale <- fixed_lengthscale(fixed$lengthscale, names(data$types))
  fixed$mean <- fixed_mean(fixed$mean, settings$mean, data)
  fixed[intersect(known, names(fixed))]
}

check_fixed_kernel <- function(fixed, kernel) {
  if (!is.null(fixed$kernel)) {
    check_choice(fixed$kernel, kernels()$name, "fixed$kernel")
  }
  if (!is.null(fixed$kernel) && !kernel %in% c("auto", fixed$kernel)) {
    fail("`kernel` and `fixed$kernel` name different kernels.", "Keep one of them.")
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

mean_names <- function(data) c("(Intercept)", names(data$types)[!is_factor(data)])

fixed_mean <- function(value, mean, data) {
  if (is.null(value)) {
    return(NULL)
  }
  if (!is.numeric(value) || length(value) == 0 || !all(is.finite(value))) {
    wrong_argument("fixed$mean", "finite numbers", value)
  }
  if (length(value) > 1 || mean == "linear") {
    value <- match_named(value, mean_names(data), "fixed$mean", "coefficient")
  }
  as.double(value)
}
