# The one cross-validation engine. Every route goes through run_cv(), which also records on each
# series the `facts` that the verdict needs: those of model_facts() and traits(), and
#   refitted    whether each fold estimated something afresh
#   optimistic  whether the held-out rows helped to choose the parameters that predict them
#   simulation  the method that repeats this result on simulated data, or NULL if none can
#   loggable    whether the response is positive, and not a logarithm already
#   new_setting where few settings were split by row, the skill() at a setting held out whole
#   closed      beside a refit, the `rmse` and `sd_z` of the same folds at fixed hyperparameters

cv_options <- function(observation_noise = TRUE, untransform = TRUE, weights = "equal") {
  list(
    observation_noise = check_flag(observation_noise),
    untransform = check_flag(untransform),
    weights = check_choice(weights, c("equal", "psis"))
  )
}

# `plans` has one plan for each series, or one for all.
run_cv <- function(model, plans, method, options = cv_options()) {
  series <- held_series(model, plans, method, options)
  for (s in seq_along(series)) {
    report_failures(series[[s]], model$data, s)
    series[[s]]$facts <- result_facts(model, model$data, s, series[[s]], method, options)
  }
  new_cv_results(model, model$data, series, method, options)
}

# Series that share a plan are run together.
held_series <- function(model, plans, method, options) {
  plans <- rep_len(plans, ncol(model$data$y))
  series <- vector("list", length(plans))
  for (plan in unique(plans)) {
    shared <- which(vapply(plans, identical, NA, plan))
    outcomes <- held_out(model, plan, shared, method, options)
    series[shared] <- Map(new_series, outcomes, shared, MoreArgs = list(model$data, plan, options))
  }
  series
}

# More rows make the closed form too slow to run unasked.
most_rows_beside <- 2500

result_facts <- function(model, data, s, series, method, options) {
  plan <- series$plan
  facts <- c(series_facts(model, s), traits(model))
  facts$loggable <- is_loggable(data, s, series)
  estimated <- facts$parameters > 0
  facts$refitted <- estimated && method == "refit"
  facts$optimistic <- facts$seen || (estimated && method == "fixed" && options$weights == "equal")
  repeatable <- facts$own && (facts$plain || facts$refitted && !facts$mixture)
  if (repeatable && options$weights == "equal") {
    facts$simulation <- if (facts$refitted || !is.null(plan$train)) "refit" else "fixed"
  }
  comparable <- facts$own && facts$refitted && is.null(plan$train) && options$untransform
  if (comparable && nrow(model$data$y) <= most_rows_beside) {
    predictive <- held_out(model, plan, s, "fixed", options)[[1]]$predictive
    facts$closed <- brief_scores(predictive, model$data$y[unlist(plan$test), s])
  }
  if (!is.null(plan$settings) && options$untransform) {
    facts$new_setting <- new_setting_skill(model, s, plan, method, options)
  }
  facts
}

is_loggable <- function(data, s, series) {
  named <- is_named_log(series_names(data)[s])
  links <- c(series$predictive$warp$link, series$warp$link)
  all(links == "identity") && !named && all(data$y[, s] > 0, na.rm = TRUE)
}

new_setting_skill <- function(model, s, plan, method, options) {
  whole <- new_plan(split(seq_along(plan$settings), plan$settings), plan$settings, NULL)
  whole$seed <- plan$seed %||% 1
  cv <- bare_result(model, s, whole, method, replace(options, "weights", "equal"))
  if (length(usable(cv$series[[s]])) > 0) skill(cv, s)
}

# One series on one plan, with enough of a result around it to be scored.
bare_result <- function(model, s, plan, method, options) {
  series <- list()
  outcome <- held_out(model, plan, s, method, options)[[1]]
  series[[s]] <- new_series(outcome, s, model$data, plan, options)
  list(data = model$data, series = series)
}

brief_scores <- function(predictive, y) {
  list(
    rmse = sqrt(mean((y - point_of(predictive))^2, na.rm = TRUE)),
    sd_z = stats::sd(ask(predictive, "z", y), na.rm = TRUE)
  )
}

report_failures <- function(series, data, s) {
  failed <- which(nzchar(series$failure))
  reason <- c(series$failure[failed], "no held-out row has a response")[1]
  if (length(usable(series)) == 0) {
    fail(paste0("Every fold failed for ", ticked(series_names(data)[s]), ": ", reason, "."))
  }
  if (length(failed) > 0) {
    warn(
      if (length(failed) == 1) "Fold " else "Folds ",
      listing(series$plan$label[failed]),
      " (",
      rows_phrase(row_names(data, lost_rows(series, data$y[, s]))),
      ") failed for ",
      ticked(series_names(data)[s]),
      ": ",
      reason,
      ". The other folds are kept."
    )
  }
}
