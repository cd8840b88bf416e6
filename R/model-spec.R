# The options of gp_fit() as the core takes them, for one series with its `given` values.

single_spec <- function(spec, given, data, s, neighbours = NULL) {
  kernel <- given$kernel %||% spec$kernel
  spec$kernels <- as.list(candidate_kernels(kernel))
  # On a map the roughest goes first, as a smooth one may find nothing there and rule it out.
  chosen <- kernel %in% chosen_kernels
  if (chosen && !is.null(place_inputs(data))) {
    spec$kernels <- c("matern12", spec$kernels)
  } else if (chosen && !is.null(neighbours) && data$n_given > core_most_exact_rows()) {
    spec$kernels <- c(spec$kernels, "matern12")
  }
  spec$neighbours <- neighbours
  spec$family <- NULL
  spec$place <- place_inputs(data)
  spec$globe <- data$place$globe
  spec$inputs <- length(kernel_inputs(data))
  spec$given <- given[names(given) != "kernel"]
  spec$rank <- if (!is_kernel_formula(kernel)) named_rank(spec, data)
  if (is_kernel_formula(kernel)) {
    spec$terms <- kernel_terms(kernel, data)
    circles <- Filter(function(f) f$map == "circle", unlist(spec$terms, recursive = FALSE))
    spec$given$period <- given$period %||% gather(circles, "period", NA_real_)
  }
  spec$zero_mean <- identical(spec$mean, "zero")
  spec$trend <- trend_columns(implied_mean(spec$mean, given$mean), data)
  spec$warp <- wanted_warp(spec, given, data, s)
  spec$standardize <- spec$outcome_transform != "none" || is_learned(spec$warp)
  spec$given$bounds <- spec$warp$bounds
  noisy <- spec$warp$link != "sign"
  spec$robust <- noisy && ("robust" %in% spec$noise_model || !is.null(given$tails))
  if (noisy && ("varying" %in% spec$noise_model || !is.null(given$noise_shape))) {
    spec$noise_terms <- noise_terms(data)
  }
  if (!is.null(given$input_warp)) {
    spec$input_transform <- "warp"
  }
  with_given_links(spec, data, s)
}

check_spec <- function(spec, data, s) {
  check_warp(spec)
  if (!has_trials(data)) {
    check_exact_replicates(data, s, spec$given[["noise"]], spec$warp)
  }
  check_kernel_use(spec, data)
}
