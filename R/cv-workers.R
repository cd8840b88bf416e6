# Running folds, here or on the workers of the user's future::plan().

# `job(problem, plan, label)` gives, for each series, a list with an entry for each fold.
over_folds <- function(job, problem, plan, functions = list()) {
  label <- "Refitting"
  if (length(plan$test) == 1 || !has_workers()) {
    return(job(problem, plan, label))
  }
  do.call(Map, c(list(c), on_workers(job, problem, plan, label, functions)))
}

# Each fold has a `predictive`, or else perhaps a `failure`.
join_folds <- function(folds, plan) {
  list(
    predictive = stack_predictives(pluck(folds, "predictive"), lengths(plan$test)),
    failure = gather(folds, "failure", "")
  )
}

join_refits <- function(folds, plan) {
  fits <- pluck(folds, "fits")
  c(join_folds(folds, plan), list(fits = fits, transforms = pluck(fits, 1)))
}
