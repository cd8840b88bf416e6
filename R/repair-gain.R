# What a remedy gains. On many rows, each first runs a heat on a few of the folds, and those that
# have clearly lost stop there.

# A remedy that saves less of the CRPS than this is not worth a more complex model. By judgement.
least_gain <- 0.02

# NULL if these data refuse it.
tried <- function(code) tryCatch(quietly(code), gpcv_error = function(e) NULL)

crps_gain <- function(cv, result, s) {
  before <- row_losses(cv, s)
  after <- if (!is.null(result)) row_losses(result, s)$loss
  if (!all(rownames(before$loss) %in% rownames(after))) {
    return(NULL)
  }
  old <- before$loss[, "crps"]
  new <- after[rownames(before$loss), "crps"]
  list(
    gain = 1 - mean(new) / mean(old),
    std_error = ask_core(core_pooled_mean, old - new, before$unit)[2] / mean(old)
  )
}

heat_rule <- list(least_rows = 1000, rows = 200, most_share = 1 / 3)

# Evenly spread folds that hold out enough rows; or NULL if that would save little.
heat_plan <- function(cv, s) {
  plan <- cv$series[[s]]$plan
  held <- length(usable(cv$series[[s]]))
  folds <- length(plan$test)
  count <- ceiling(folds * heat_rule$rows / held)
  if (held >= heat_rule$least_rows && count <= folds * heat_rule$most_share) {
    plan_folds(plan, ceiling((seq_len(count) - 0.5) / count * folds))
  }
}

# For each of the `models` that has lost on output `s`, by its name: its `gain` and `std_error`
# there. Any goes on that may yet save enough, and nearly as much as the leader. So does the leader
# if the model is `faulty`, as it may mend that.
heat_losers <- function(cv, s, models, options, faulty) {
  plan <- heat_plan(cv, s)
  run <- function(model) {
    tried(bare_result(knowing(model, options$given), s, plan, "refit", options))
  }
  before <- if (!is.null(plan) && length(models) > 1) run(cv$model)
  if (is.null(before)) {
    return(list())
  }
  results <- with_progress(models, "Trying remedies on some folds", run)
  gains <- Filter(length, lapply(results, crps_gain, cv = before, s = s))
  leader <- names(gains)[which.max(gather(gains, "gain", NA))]
  is_short <- function(gain, of) isTRUE(gain$gain + 2 * gain$std_error < of)
  has_lost <- function(name) {
    behind <- crps_gain(results[[leader]], results[[name]], s)
    is_short(gains[[name]], least_gain) || is_short(behind, -least_gain)
  }
  gains[Filter(has_lost, setdiff(names(gains), leader[faulty]))]
}
