# Models that are to be compared, on the same folds.

# Results for all the `candidates`, of which some may be models. Those take the first result's
# folds.
compared_results <- function(candidates) {
  made <- vapply(candidates, inherits, NA, "gpcv_cv_results")
  candidates[made] <- Map(current_results, candidates[made], names(candidates)[made])
  models <- Map(
    function(model, name) renaming("model", name, as_model(model)),
    candidates[!made],
    names(candidates)[!made]
  )
  first <- if (any(made)) candidates[made][[1]]
  candidates[!made] <- lapply(models, validated_like, first)
  candidates
}

validated_like <- function(model, cv) {
  if (is.null(cv)) {
    return(cross_validate(model, seed = 1))
  }
  if (!cv$method %in% c("refit", "fixed") || !identical(model$data$rows, cv$data$rows)) {
    fail(
      "A model can take the folds only of a cross-validation of the same rows.",
      "Give a result for each model."
    )
  }
  if (ncol(model$data$y) != length(cv$series)) {
    fail("The models have different outputs.")
  }
  run_cv(model, pluck(cv$series, "plan"), cv$method, cv$options)
}

# Default folds follow from each model's own inputs, so they differ where the inputs do.
can_share_folds <- function(results) {
  asked <- pluck(pluck(unlist(pluck(results, "series"), recursive = FALSE), "plan"), "asked")
  rows <- pluck(pluck(results, "data"), "rows")
  length(unique(asked)) == 1 && !is.null(asked[[1]]) && length(unique(rows)) == 1
}

shared_folds_note <- "Their own folds differed, so the models were refitted on shared ones."

# The same results again, with rows held out together if any of the models had them so.
on_shared_folds <- function(results) {
  first <- results[[1]]
  plan_of <- function(cv, s) cv$series[[matching_series(cv, first, s)]]$plan
  plans <- lapply(seq_along(first$series), function(s) {
    ids <- Reduce(joined_ids, pluck(lapply(results, plan_of, s), "unit"))
    units <- list(ids = ids, noun = "setting")
    if (max(ids) < least_settings) {
      units <- list(ids = run_ids(first$data), noun = "row")
    }
    asked <- plan_of(first, s)$asked
    most <- if (any(vapply(results, any_series, NA, "sampled"))) 0 else most_loo_rows
    k <- if (!is.null(asked$folds)) min(asked$folds, max(units$ids))
    c(automatic_plan(units, k, NULL, asked$repeats, function() 1L, most), seed = 1)
  })
  lapply(results, function(cv) {
    own <- vapply(seq_along(plans), matching_series, 1L, cv = first, first = cv)
    again <- quietly(run_cv(cv$model, plans[own], cv$method, cv$options))
    if (is.null(cv$calibration)) again else quietly(cv_calibrate(again, cv$calibration$method))
  })
}

# Rows share a number if a chain of either kind of id links them.
joined_ids <- function(a, b) {
  repeat {
    linked <- stats::ave(stats::ave(a, b, FUN = min), a, FUN = min)
    if (all(linked == a)) {
      return(as_ids(a))
    }
    a <- linked
  }
}
