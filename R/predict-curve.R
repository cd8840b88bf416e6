# A curve's predictions and draws.

# The `mean` and `variance` of the outputs, from a predictive for each score.
read_out <- function(model, scores, noisy, known) {
  each <- function(question) do.call(cbind, lapply(scores, ask, question))
  moments <- list(mean = each("mean"), variance = each("variance"))
  given <- if (!is.null(known)) model$known
  ask_core(
    core_read_out,
    model$curve,
    moments,
    noisy,
    as.integer(given),
    curve_values(model, known)
  )
}

output_predictive <- function(s, moments, model) {
  out <- normal_predictive(moments$mean[, s], sqrt(moments$variance[, s]))
  if (is_logged(model)) replace(out, "warp", list(list(link = "log"))) else out
}

curve_moments <- function(model, targets, noisy) {
  if (any(targets[[1]]$noise != 0, na.rm = TRUE)) {
    fail("A curve's noise is learned with it.", "Leave `noise_var` out.")
  }
  scores <- score_model(model)
  rows <- list(targets[[1]]["x"])
  each <- lapply(seq_along(scores$fits), predict_targets, model = scores, rows, noisy)
  read_out(model, each, noisy, targets[[1]]$known)
}

#' @export
predict_outputs.gpcv_curve <- function(model, new, noisy) {
  lapply(seq_along(new), output_predictive, curve_moments(model, new[[1]], noisy), model)
}

#' @export
predict_targets.gpcv_curve <- function(model, s, targets, noisy) {
  output_predictive(s, curve_moments(model, targets, noisy), model)
}

#' @export
predict_jointly.gpcv_curve <- function(model, s, targets, noisy) {
  curve_joint(model, targets, noisy)(s)
}

# A function that gives predict_jointly() of any one output.
curve_joint <- function(model, targets, noisy) {
  moments <- curve_moments(model, targets, noisy)
  scores <- score_model(model)
  rows <- list(targets[[1]]["x"])
  covariances <- lapply(seq_along(scores$fits), function(k) {
    sd <- sqrt(ask(predict_targets(scores, k, rows, noisy), "variance"))
    predict_jointly(scores, k, rows, noisy)$correlation * tcrossprod(sd)
  })
  function(s) {
    covariance <- Reduce(`+`, Map(`*`, covariances, model$curve$loadings[s, ]^2))
    diag(covariance) <- diag(covariance) + noisy * model$curve$rest[s] + smallest_spread^3
    list(
      predictive = output_predictive(s, moments, model),
      correlation = stats::cov2cor(covariance)
    )
  }
}

#' @export
drawer.gpcv_curve <- function(model, new, noisy, count, seed) {
  joint <- curve_joint(model, Find(length, new), noisy)
  function(s, normals) {
    one <- joint(s)
    size <- nrow(one$correlation)
    normals <- normals %||% with_own_seed(seed, matrix(stats::rnorm(size * count), size))
    z <- call_core(core_correlated, one$correlation, normals)
    values <- c(one$predictive$location) + c(one$predictive$scale) * z
    if (is_logged(model)) exp(values) else values
  }
}

#' @export
held_scores.gpcv_curve <- function(model) model$curve$errors
