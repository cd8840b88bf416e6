# A plan says which rows each fold holds out. Rows are numbered among those that the model kept.
#   test     a list of row numbers for each fold
#   train    the same, or NULL when every fold trains on all the other rows
#   round    each fold's repeat          label   its name in results
#   unit     for each row, what counts as one observation in standard errors
#   seed     for a plugged-in model's own random numbers, or NULL
#   shuffled whether the units were dealt out at random, or NULL
#   settings where few settings are split by row: each row's setting, or NULL
#   blocked  whether held-out rows are kept from their neighbours, or NULL
#   scattered whether one fold's rows may lie far apart all the same, or NULL
#   time     for forecasts, the input that they look along, or 0 for the order of the rows
#   asked    the `folds` and `repeats`, if the rest followed from the model's inputs; or NULL
#   padding  rows that the output lacks, and that are in a fold only to have a place; or NULL
#   about    how the folds were made, in words

new_plan <- function(test, unit, about, round = rep(1L, length(test)), train = NULL, label = NULL) {
  label <- label %||% (seq_along(test) - match(round, round) + 1L)
  list(test = unname(test), train = train, round = round, label = label, unit = unit, about = about)
}

loo_plan <- function(n, note = NULL) {
  new_plan(as.list(seq_len(n)), seq_len(n), c("Leave-one-out.", note))
}

# Whether some fold trains on a row that shares its id with a held-out row.
splits <- function(plan, ids) {
  if (!anyDuplicated(ids)) {
    return(FALSE)
  }
  sizes <- tabulate(ids)
  any(vapply(
    seq_along(plan$test),
    function(f) {
      held <- ids[plan$test[[f]]]
      if (is.null(plan$train)) {
        sum(sizes[unique(held)]) > length(held)
      } else {
        any(held %in% ids[plan$train[[f]]])
      }
    },
    NA
  ))
}

training_rows <- function(plan, fold) {
  if (is.null(plan$train)) seq_along(plan$unit)[-plan$test[[fold]]] else plan$train[[fold]]
}

# Some of a plan's folds.
plan_folds <- function(plan, folds) {
  for (name in c("test", "train", "round", "label", "seed")) {
    plan[name] <- list(plan[[name]][folds])
  }
  plan
}

# The fold of each test row, once the folds are laid end to end.
test_folds <- function(plan) rep(seq_along(plan$test), lengths(plan$test))

# One entry for each held-out value, by repeat and then by row. `place` is its position once the
# folds are laid end to end.
held_layout <- function(plan) {
  row <- unlist(plan$test)
  fold <- test_folds(plan)
  place <- order(plan$round[fold], row, method = "radix")
  list(place = place, row = row[place], fold = fold[place])
}

# From a plan of the rows `kept` to one of all n. The others go in each repeat's first fold, so that
# every series has a value for every row.
widen_plan <- function(plan, kept, n) {
  if (length(kept) == n) {
    return(plan)
  }
  first <- !duplicated(plan$round)
  plan$test <- lapply(plan$test, function(rows) kept[rows])
  plan$test[first] <- lapply(plan$test[first], c, seq_len(n)[-kept])
  plan$padding <- seq_len(n)[-kept]
  plan$unit <- replace(rep(1L, n), kept, plan$unit)
  plan$settings <- if (!is.null(plan$settings)) replace(rep(1L, n), kept, plan$settings)
  plan
}
