#' Fit a fully Bayesian sparse Gaussian process
#'
#' The sparse axis-aligned subspace (SAAS) model is for many inputs of which few matter. It samples
#' the hyperparameters of a Matérn 5/2 kernel with the No-U-Turn sampler, and predicts with the
#' mixture of the draws that thinning keeps. Printing it shows divergences, R-hat and effective
#' sample size. `vignette("methods")` gives the priors.
#'
#' @inheritParams gp_fit
#' @param warmup_steps Iterations that tune the step size and the dense mass matrix.
#' @param num_samples Draws in each chain, before thinning.
#' @param thinning Every `thinning`-th draw becomes a member of the mixture.
#' @param max_tree_depth A path has at most `2^max_tree_depth` steps.
#' @param chains The number of chains, which run on threads.
#' @param seed A whole number, which leaves R's random stream alone, or `NULL` to draw one from it.
#' @return A `gpcv_saas` model. With the posterior package, `posterior::as_draws()` gives its draws.
#' @examples
#' set.seed(1)
#' x <- matrix(runif(30 * 8), 30)
#' y <- sin(5 * x[, 1]) + x[, 2] + rnorm(30, sd = 0.05)
#' fit <- saas_fit(x, y)
#' fit
#' predict(fit, x[1:3, ])
#' @export
saas_fit <- function(
  x,
  y = NULL,
  noise_var = NULL,
  warmup_steps = 512,
  num_samples = 256,
  thinning = 16,
  max_tree_depth = 6,
  chains = 1,
  seed = NULL,
  ...,
  formula = NULL,
  data = NULL
) {
  check_no_dots(...)
  given <- data_arguments(if (!missing(x)) x, y, formula, data)
  fit_saas(
    read_data(given[[1]], given[[2]], rlang::enquo(noise_var)),
    list(
      warmup_steps = warmup_steps,
      num_samples = num_samples,
      thinning = thinning,
      max_tree_depth = max_tree_depth,
      chains = chains,
      seed = seed
    )
  )
}

fit_saas <- function(data, config) {
  config <- list(
    warmup_steps = check_count(config$warmup_steps, 0, name = "warmup_steps"),
    num_samples = check_count(config$num_samples, name = "num_samples"),
    thinning = check_count(config$thinning, name = "thinning"),
    max_tree_depth = check_count(config$max_tree_depth, most = 15, name = "max_tree_depth"),
    chains = check_count(config$chains, most = 256, name = "chains"),
    seed = take_seed(config$seed)
  )
  check_exact_limit(length(data$rows), "Fit a random sample of the rows, or use gp_fit().")
  if (any(vapply(seq_along(data$outputs), has_worded_classes, NA, data = data))) {
    fail("saas_fit() has no model of classes.", "Use gp_fit() or gp_auto().")
  }
  binary <- Filter(function(s) is_zero_or_one(plain_values(data, s)), seq_along(data$outputs))
  if (length(binary) > 0) {
    names <- listing(ticked(data$outputs[binary]))
    inform("saas_fit() takes each 0 and 1 of ", names, " as a measurement. gp_fit() gives chances.")
  }
  data <- with_families(data, list(family = "gaussian"))
  check_responses(data)
  for (s in seq_len(ncol(data$y))) {
    check_exact_replicates(data, s)
  }
  model <- new_object(list(data = data, config = config), c("gpcv_saas", "gpcv_model"))
  iterations <- config$chains * as.double(config$warmup_steps + config$num_samples)
  fit_series(model, "Sampling", ncol(data$y) * iterations)
}

#' @export
refit.gpcv_saas <- function(model, data, config) fit_saas(data, config)

#' @export
core_spec.gpcv_saas <- function(fit, s) {
  c(fit$config, if (is_on_globe(fit$data)) list(place = place_inputs(fit$data), globe = TRUE))
}

#' @export
traits.gpcv_saas <- function(model) model_traits(mixture = TRUE, sampled = TRUE)

#' @export
shape_values.gpcv_saas <- function(model, fits) each_member_values(model, fits)

# Iterations x chains x parameters, in the data's units.
saas_draws <- function(model, s) {
  values <- do.call(rbind, lapply(model$fits[[s]]$members, member_terms, model$data, s))
  values <- values[, is.finite(values[1, ]), drop = FALSE]
  dims <- c(model$config$num_samples, model$config$chains, ncol(values))
  array(values, dims, list(NULL, NULL, colnames(values)))
}
