# Many linked outputs, as principal components (src/core/links/curve.h). The model has its `curve`,
# and the model of its `scores`, whose data hold only what differs from its own.

fit_curve <- function(data, config, unfitted) {
  check_curve(data, config)
  logged <- identical(config$outcome_transform, "log")
  check_responses(data, positive = logged)
  data <- with_sphere(
    data[setdiff(names(data), c("family", "guessed", "floored"))],
    kernel_of(config)
  )
  data$curve <- TRUE
  inner <- replace(config, c("linked", "family"), list(FALSE, "gaussian"))
  if (logged) {
    inner["outcome_transform"] <- list(if (!is.null(config$ard)) "standardize")
  }
  scores <- unfitted(score_data(data, cbind(seq_along(data$rows))), inner)
  model <- new_object(list(data = data, config = config), c("gpcv_curve", "gpcv_model"))
  made <- call_core(
    core_fit_curve,
    core_component(scores, 1),
    curve_values(model),
    label = "Fitting"
  )
  scores[c("data", "fits", "given")] <- list(
    made$scores,
    made$fits,
    rep(list(list()), length(made$fits))
  )
  model[c("curve", "scores")] <- list(made[setdiff(names(made), c("scores", "fits"))], scores)
  model
}

kernel_of <- function(config) if (!is.null(config$kernel)) kernel_text(config$kernel, "kernel")

check_curve <- function(data, config) {
  others <- c(
    "a batch" = length(data$batch) > 0,
    "censored values" = !is.null(data$low),
    "pass or fail" = !is.null(data$classes) || "binary" %in% config$family,
    "counts" = "count" %in% output_families(config$family %||% "auto", data$outputs),
    "`bounds`" = !is.null(config$bounds),
    "`fixed` values" = length(config$fixed) > 0,
    "a known noise other than 0" = !isTRUE(all(data$noise == 0))
  )
  lead <- paste("More than", most_chained, "linked outputs are a curve")
  if (any(others)) {
    fail(paste0(lead, ", which cannot take ", names(which(others))[1], "."), "Use linked = FALSE.")
  }
  gaps <- colMeans(is.na(data$y))
  if (max(gaps) > most_curve_gaps) {
    name <- ticked(data$outputs[which.max(gaps)])
    fail(
      paste0(lead, ", and ", name, " is missing in ", percent(max(gaps)), " of its rows."),
      "Leave out such outputs, or link at most 8 at a time."
    )
  }
}

# Gaps are filled from the other outputs, which is fair only while they are few.
most_curve_gaps <- 0.25

is_logged <- function(model) identical(model$config$outcome_transform, "log")

# On the scale where the outputs are normal.
curve_values <- function(model, y = model$data$y) if (is_logged(model) && !is.null(y)) log(y) else y

score_data <- function(data, scores) {
  data$y <- scores + 0
  data$outputs <- paste("component", seq_len(ncol(scores)))
  data["noise"] <- list(if (!is.null(data$noise)) 0 * data$y)
  data$output_units <- data$noise_term <- data$curve <- NULL
  data
}

score_model <- function(model) {
  replace(model$scores, "data", list(score_data(model$data, model$scores$data)))
}

#' @export
map_data.gpcv_curve <- function(model, f) {
  before <- model$data$rows
  model$data <- f(model$data, model)
  model$scores$data <- model$scores$data[match(model$data$rows, before), , drop = FALSE]
  model
}

#' @export
refit.gpcv_curve <- function(model, data, config) refit(model$scores, data, config)

#' @export
traits.gpcv_curve <- function(model) model_traits(own = FALSE, latent = TRUE)

#' @export
series_facts.gpcv_curve <- function(model, s) model_facts(model$scores$fits[[1]]$parameters - 1)

# Predictions --------------------------------------------------------------------------------------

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

# Cross-validation ---------------------------------------------------------------------------------

#' @export
held_out.gpcv_curve <- function(model, plan, series, method, options) {
  if (!options$untransform) {
    fail("A curve's outputs have no one transform.", "Leave `untransform` at TRUE.")
  }
  noisy <- options$observation_noise
  made <- (if (method == "refit") refit_curve else closed_curve)(model, plan, noisy)
  lapply(series, function(s) {
    list(predictive = output_predictive(s, made, model), failure = made$failure)
  })
}

refit_curve <- function(model, plan, noisy) {
  scores <- score_model(model)
  problem <- list(score = core_component(scores, 1), y = curve_values(model), noisy = noisy)
  problem$given <- as.integer(model$known)
  folds <- over_folds(curve_folds, problem, plan)[[1]]
  stacked <- function(name) {
    own <- function(fold, rows) fold[[name]] %||% matrix(NA_real_, length(rows), ncol(problem$y))
    do.call(rbind, Map(own, folds, plan$test))
  }
  list(
    mean = stacked("mean"),
    variance = stacked("variance"),
    failure = gather(folds, "failure", "")
  )
}

curve_folds <- function(problem, plan, label) {
  list(call_core(
    core_refit_curve,
    problem$score,
    problem$y,
    plan,
    problem$noisy,
    problem$given,
    label = label,
    steps = length(plan$test)
  ))
}

closed_curve <- function(model, plan, noisy) {
  scores <- score_model(model)
  each <- held_out(scores, plan, seq_along(scores$fits), "fixed", cv_options(noisy))
  known <- if (!is.null(model$known)) model$data$y[unlist(plan$test), model$known, drop = FALSE]
  c(read_out(model, pluck(each, "predictive"), noisy, known), each[[1]]["failure"])
}

#' @export
new_outcomes.gpcv_curve <- function(model, newdata, y, rows, env) {
  new <- lapply(new_targets(model, newdata, NULL, TRUE, env), target_rows, rows)
  lapply(predict_outputs(model, new, TRUE), function(one) list(predictive = one, failure = ""))
}

# The components and their hyperparameters stay as they are.
#' @export
swapped_points.gpcv_curve <- function(model, s, fold, swaps) {
  scores <- score_model(model)
  each <- lapply(seq_along(scores$fits), swapped_points, model = scores, fold["train"], swaps)
  values <- model$curve$centre[s] + drop(do.call(cbind, each) %*% model$curve$loadings[s, ])
  if (is_logged(model)) exp(values) else values
}

# What it says of itself ---------------------------------------------------------------------------

#' @export
print.gpcv_curve <- function(x, ...) {
  model <- current_model(x)
  y <- curve_values(model)
  left <- mean(model$curve$rest / apply(y, 2, stats::var, na.rm = TRUE))
  writeLines(cli::style_bold(paste("Curve:", data_phrase(model$data))))
  say(
    if (is_logged(model)) "The outputs' logarithms" else "The outputs",
    paste(" are scaled, and", count_of(length(model$scores$fits), "principal component")),
    paste0(" of them are modelled. The other ", number(100 * left, 2), "% of their variance is"),
    " taken for noise."
  )
  writeLines("")
  print(score_model(model))
  invisible(x)
}

#' @export
tidy.gpcv_curve <- function(x, ...) tidy(score_model(current_model(x)), ...)

#' @export
coef.gpcv_curve <- function(object, ...) stats::coef(score_model(current_model(object)), ...)

#' @export
glance.gpcv_curve <- function(x, ...) {
  check_no_dots(...)
  x <- current_model(x)
  new_table(list(components = length(x$scores$fits), nobs = stats::nobs(x)))
}
