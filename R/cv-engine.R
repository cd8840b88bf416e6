# The one cross-validation engine. Every route goes through run_cv(), which also records on each
# series the `facts` that the verdict needs: those of model_facts() and traits(), and
#   refitted    whether each fold estimated something afresh
#   optimistic  whether the held-out rows helped to choose the parameters that predict them
#   loggable    whether the response is positive, and not a logarithm already
#   pile        a `value` at one end of the responses that so many `rows` tie on, though the model
#               takes them for exact; or NULL
#   transfer    the skill() `where` these folds cannot tell it: at a new "setting", where few were
#               split by row; at a new "site", which these `inputs` mark; or between "clusters"

cv_options <- function(
  observation_noise = TRUE,
  untransform = TRUE,
  weights = "equal",
  given = NULL
) {
  options <- list(
    observation_noise = check_flag(observation_noise),
    untransform = check_flag(untransform),
    weights = check_choice(weights, c("equal", "psis"))
  )
  c(options, if (!is.null(given)) list(given = given))
}

# `plans` has one plan for each series, or one for all.
run_cv <- function(model, plans, method, options = cv_options()) {
  run <- knowing(model, options$given)
  series <- held_series(run, plans, method, options)
  tested <- !vapply(series, is_untested, NA)
  if (!any(tested)) {
    fail("No held-out row has a response.")
  }
  for (s in seq_along(series)) {
    if (tested[s]) {
      report_failures(series[[s]], model$data, s)
    }
    series[[s]]$facts <- result_facts(run, model$data, s, series[[s]], method, options)
  }
  for (alike in alike_series(model$data, pluck(series, "plan"))) {
    skills <- transfer_skills(run, alike, series[[alike[1]]]$plan, method, options)
    for (k in seq_along(skills)) {
      series[[alike[k]]]$facts$transfer <- skills[[k]]
    }
  }
  cv <- new_cv_results(model, model$data, series, method, options)
  cv$pooled <- if (!is.null(run$known)) run
  cv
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
  facts <- c(series_facts(model, s), traits(model))
  facts$loggable <- is_loggable(data, s, series)
  facts$pile <- unmodelled_pile(data, s, series$predictive$warp)
  estimated <- facts$parameters > 0
  facts$refitted <- estimated && method == "refit"
  if (facts$refitted && !is.null(facts$remedies$rotated)) {
    facts$hints <- c(facts$hints, rotation_hint(model, s, facts$remedies))
  }
  facts$optimistic <- facts$seen || (estimated && method == "fixed" && options$weights == "equal")
  facts
}

unmodelled_pile <- function(data, s, warp) {
  y <- data$y[setdiff(measured_rows(data, s), censored_rows(data, s)), s]
  ends <- if (length(y) > 0 && !isTRUE(warp$whole)) setdiff(range(y), warp$bounds)
  for (value in ends) {
    rows <- sum(y == value)
    if (
      rows >= max(pile_rule$rows, pile_rule$share * length(y)) &&
        rows >= pile_rule$times * max(0, tabulate(as_ids(y[!y %in% range(y)])))
    ) {
      return(list(value = value, rows = rows, least = value == min(y)))
    }
  }
}

is_loggable <- function(data, s, series) {
  links <- c(series$predictive$warp$link, series$warp$link)
  all(links == "identity") && !is_logarithm(data, s) && all(data$y[, s] > 0, na.rm = TRUE)
}

# Sets of series that have the same rows and the same folds.
alike_series <- function(data, plans) {
  first <- vapply(plans, function(plan) Position(function(one) identical(one, plan), plans), 1L)
  split(seq_along(plans), paste(first, if (!has_links(data)) first_with_rows(data)))
}

transfer_skills <- function(model, series, plan, method, options) {
  asked <- options$untransform && !isTRUE(plan$blocked)
  other <- if (asked) other_plan(model, series[1], plan, method)
  if (is.null(other)) {
    return(NULL)
  }
  other$seed <- plan$seed %||% 1
  if (traits(model)$own && other$where == "clusters") {
    method <- "fixed"
  }
  cv <- bare_result(model, series, other, method, replace(options, "weights", "equal"))
  lapply(series, function(s) {
    if (length(usable(cv$series[[s]])) > 0) {
      c(skill(cv, s), list(where = other$where, inputs = other$inputs))
    }
  })
}

# Folds for the question that `plan` leaves open, and `where` that is; or NULL.
other_plan <- function(model, s, plan, method) {
  if (!is.null(plan$settings)) {
    whole <- split(seq_along(plan$settings), plan$settings)
    return(c(new_plan(whole, plan$settings, NULL), where = "setting"))
  }
  sites <- site_plan(model$data, s, plan)
  if (!is.null(sites)) {
    return(c(sites, where = "site"))
  }
  # The closed form costs a factorisation for each of these folds, and a refit some twenty.
  budget <- if (method == "refit") 2e11 else 1e10
  count <- if (traits(model)$own) budget / length(plan$unit)^3 else length(plan$test)
  count <- floor(min(count, most_target_folds))
  between <- if (count >= 5) between_clusters_plan(model$data, s, count)
  if (!is.null(between)) c(between, where = "clusters")
}

# Some series on one plan, with enough of a result around them to be scored.
bare_result <- function(model, s, plan, method, options) {
  series <- list()
  outcomes <- held_out(model, plan, s, method, options)
  series[s] <- Map(new_series, outcomes, s, MoreArgs = list(model$data, plan, options))
  list(data = model$data, series = series)
}

report_failures <- function(series, data, s) {
  failed <- which(nzchar(series$failure))
  reason <- series$failure[failed][1]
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

held_points <- function(model, s, plan, method) {
  pointwise(bare_result(model, s, plan, method, cv_options()), s)
}
