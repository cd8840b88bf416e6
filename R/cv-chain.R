# How linked outputs in a chain are cross-validated.

# A chain has no closed form, so fixed hyperparameters cost a factorisation for each fold too.
chain_series <- function(model, plan, series, method, noisy) {
  at <- match(series, model$data$chain)
  if (method == "fixed" && !is_approximate(model)) {
    most <- max(10, floor(most_chain_work / nrow(model$data$y)^3))
    fix <- "Use cross_validate(fit, 10, hyperparameters = \"fixed\")."
    check_limit(length(plan$test), most, "fold", "On so many rows, a linked closed form", fix)
  }
  last <- core_component(model, model$data$chain[max(at)])
  problem <- list(
    last = last,
    noisy = noisy,
    refits = method == "refit",
    given = length(model$known)
  )
  outcomes <- lapply(over_folds(chain_folds, problem, plan)[at], join_refits, plan)
  if (method == "refit") outcomes else Map(at_own_values, outcomes, series, list(model))
}

most_chain_work <- 2e12

chain_folds <- function(problem, plan, label) {
  if (!is.null(plan$padding)) {
    plan$train <- lapply(plan$test, function(rows) {
      seq_along(plan$unit)[-setdiff(rows, plan$padding)]
    })
  }
  holding <- problem[c("noisy", "refits", "given")]
  call_core(core_refit_chain, problem$last, plan, holding, label = label, steps = length(plan$test))
}

at_own_values <- function(outcome, s, model) {
  transforms <- rep(series_fits(model, s)[1], length(outcome$failure))
  c(outcome[c("predictive", "failure")], list(transforms = transforms))
}
