# The one cross-validation engine. Every route yields, for each series, `moments` with the folds
# laid end to end:
#   mean, variance   values x members, on the modelling scale, with noise
#   latent           the variance without it
#   centre, scale    the outcome transform of each value's fold
#   failure          for each fold, why it has no predictions, or ""

run_cv <- function(model, plan, method, options = cv_options()) {
  if (inherits(model, "gpcv_learner")) {
    check_learner_options(model, method, options)
  }
  outcome <- held_out(model, plan, method, thinned = options$weights == "equal")
  report_failures(outcome$moments, plan, model$data)
  new_cv_results(model, model$data, plan, method, options, outcome$moments, outcome$refits)
}

# `responses`, on the modelling scale, stand in for those of the one series `series`: each of their
# columns is then cross-validated in the same way.
held_out <- function(
  model,
  plan,
  method,
  series = seq_len(ncol(model$data$y)),
  responses = NULL,
  thinned = TRUE
) {
  if (inherits(model, "gpcv_learner")) {
    return(list(moments = list(learner_moments(model, plan))))
  }
  parts <- lapply(members(model), function(fit) {
    if (method == "refit") {
      return(refit_moments(fit, plan, series, responses))
    }
    do.call(c, lapply(series, fixed_moments, fit, plan, responses, thinned))
  })
  list(
    moments = bind_members(parts),
    refits = if (method == "refit") lapply(parts, lapply, `[[`, "refit")
  )
}

# A copy of the task for each column of `responses`.
with_responses <- function(task, responses) {
  lapply(seq_len(ncol(responses)), function(j) replace(task, "y", list(responses[, j])))
}

refit_moments <- function(fit, plan, series, responses) {
  tasks <- lapply(series, model_task, model = fit)
  if (!is.null(responses)) {
    tasks <- with_responses(tasks[[1]], responses)
  }
  rows <- unlist(plan$test)
  fold <- test_folds(plan)
  finish <- function(result, s) {
    # Stand-in responses were drawn with the task's own noise, which is already on their scale.
    moments <- if (is.null(responses)) {
      add_noise(result$moments, fit$data$noise[rows, s], is_log(fit))
    } else {
      add_noise(result$moments, tasks[[1]]$noise[rows], log = FALSE)
    }
    c(
      moments,
      list(
        centre = result$record$centre[fold],
        scale = result$record$scale[fold],
        failure = result$failure,
        refit = result[c("record", "hyper", "hyper_fold")]
      )
    )
  }
  Map(finish, refit_tasks(tasks, plan, simulated = !is.null(responses)), series)
}

# Simulations come in many small batches, which are not worth sending to workers.
refit_tasks <- function(tasks, plan, simulated) {
  label <- if (!simulated) "Refitting"
  if (simulated || length(plan$test) == 1 || !has_workers()) {
    return(refit_here(tasks, plan, label))
  }
  chunks <- on_workers(refit_here, tasks, plan, label)
  lapply(seq_along(tasks), function(t) join_refits(lapply(chunks, `[[`, t)))
}

refit_here <- function(tasks, plan, label = NULL) {
  call_core(core_refit, tasks, plan, label = label, steps = length(tasks) * length(plan$test))
}

fixed_moments <- function(s, fit, plan, responses, thinned) {
  if (!is.null(plan$train)) {
    fail(
      "The closed form needs folds that train on all the other rows, and these do not.",
      "Use hyperparameters = \"refit\" for time splits and bootstraps."
    )
  }
  task <- model_task(fit, s)
  table <- member_table(fit, s, thinned)
  size <- length(table$kernel)
  moments <- call_core(
    core_closed_form,
    task,
    table,
    plan,
    responses,
    label = "Solving",
    steps = size
  )
  rows <- unlist(plan$test)
  moments <- add_noise(moments, task$noise[rows], log = FALSE)
  failure <- character(length(plan$test))
  lost <- is.na(moments$mean[, 1]) & !is.na(task$y[rows])
  failure[test_folds(plan)[lost]] <- "the other rows cannot determine the trend"
  moments <- c(
    moments,
    list(
      centre = rep(fit$record$centre[s], length(rows)),
      scale = rep(fit$record$scale[s], length(rows)),
      failure = failure
    )
  )
  count <- NCOL(responses %||% 1)
  lapply(seq_len(count), function(j) {
    replace(moments, "mean", list(moments$mean[, j + count * (seq_len(size) - 1), drop = FALSE]))
  })
}

report_failures <- function(moments, plan, data) {
  names <- series_names(data)
  for (s in seq_along(moments)) {
    failed <- which(nzchar(moments[[s]]$failure))
    if (length(failed) == 0 && !all(is.na(moments[[s]]$mean))) {
      next
    }
    reason <- c(moments[[s]]$failure[failed], "no held-out row has a response")[1]
    if (all(is.na(rowSums(moments[[s]]$mean)))) {
      fail(paste0("Every fold failed for ", ticked(names[s]), ": ", reason, "."))
    }
    warn(
      if (length(failed) == 1) "Fold " else "Folds ",
      listing(plan$label[failed]),
      " (",
      rows_phrase(data$rows[unlist(plan$test[failed])]),
      ") failed for ",
      ticked(names[s]),
      ": ",
      reason,
      ". The other folds are kept."
    )
  }
}
