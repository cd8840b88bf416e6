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
  scores <- fit_on_trial(scores, together = TRUE, function(scores) {
    component <- core_component(scores, 1)
    made <- call_core(core_fit_curve, component, curve_values(model), label = "Fitting")
    scores$data <- score_data(data, made$scores)
    scores[c("fits", "given")] <- list(made$fits, rep(list(list()), length(made$fits)))
    replace(scores, "curve", list(made[setdiff(names(made), c("scores", "fits"))]))
  })
  model$curve <- scores$curve
  scores$data <- scores$data$y
  scores$curve <- NULL
  replace(model, "scores", list(scores))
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

# On the scale where the outputs are normal.
curve_values <- function(model, y = model$data$y) if (is_logged(model) && !is.null(y)) log(y) else y

score_data <- function(data, scores) {
  data$y <- scores + 0
  data$outputs <- paste("component", seq_len(ncol(scores)))
  data["noise"] <- list(if (!is.null(data$noise)) 0 * data$y)
  data$output_units <- data$noise_term <- data$curve <- NULL
  data
}

# Any other model is returned as it is.
score_model <- function(model) {
  if (is.null(model$curve)) {
    return(model)
  }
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
traits.gpcv_curve <- function(model) model_traits(own = FALSE, native = TRUE)

#' @export
series_facts.gpcv_curve <- function(model, s) model_facts(model$scores$fits[[1]]$parameters - 1)
