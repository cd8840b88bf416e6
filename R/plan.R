# A plan says which rows each fold holds out. Rows are numbered among those that the model kept.
#   test     a list of row numbers for each fold
#   train    the same, or NULL when every fold trains on all the other rows
#   round    each fold's repeat          label   its name in results
#   unit     for each row, what counts as one observation in standard errors
#   seed     for a plugged-in model's own random numbers, or NULL
#   about    how the folds were made, in words

most_loo_rows <- 250
least_settings <- 10

new_plan <- function(test, unit, about, round = rep(1L, length(test)), train = NULL, label = NULL) {
  label <- label %||% (seq_along(test) - match(round, round) + 1L)
  list(test = unname(test), train = train, round = round, label = label, unit = unit, about = about)
}

loo_plan <- function(n, note = NULL) {
  new_plan(as.list(seq_len(n)), seq_len(n), c("Leave-one-out.", note))
}

# Numbers the distinct values from 1, in order of appearance.
as_ids <- function(values) match(values, unique(values))

# Rows with identical inputs share a number.
setting_ids <- function(model) {
  inputs <- unlist(lapply(members(model), function(fit) fit$data$x), recursive = FALSE)
  core_distinct_rows(do.call(cbind, inputs))
}

fold_plan <- function(model, folds, groups = NULL, strata = NULL, repeats = 1, seed = NULL) {
  data <- model$data
  repeats <- check_count(repeats, most = 1000)
  if (!is.null(seed)) {
    take_seed(seed)
  }
  groups <- row_labels(groups, data, "groups")
  strata <- row_labels(strata, data, "strata")
  if (is.null(folds) || (is.numeric(folds) && length(folds) == 1)) {
    return(automatic_plan(model, folds, groups, strata, repeats, seed))
  }
  if (!is.null(strata) || repeats > 1) {
    fail("`strata` and `repeats` only apply to shuffled folds.", "Set `folds` to a number.")
  }
  if (identical(folds, "loo") && !is.null(groups)) {
    return(unit_plan(grouping(groups)))
  }
  plan <- given_plan(folds, data)
  if (!is.null(groups)) {
    plan$unit <- as_ids(groups)
  }
  if (!is.null(groups) && splits(plan, plan$unit)) {
    fail("These folds put rows of one group on both sides of a split.", "Set `folds` to a number.")
  }
  if (splits(plan, setting_ids(model))) {
    plan$about <- c(plan$about, split_note)
  }
  plan
}

split_note <- "Replicates are split, so this is about a repeat run of a known setting."

grouping <- function(groups) {
  list(
    ids = as_ids(groups),
    noun = "group",
    note = "Groups are held out whole, so this is about a new group."
  )
}

# What is held out together when the user gives no groups.
natural_units <- function(model, k) {
  settings <- setting_ids(model)
  n <- length(settings)
  if (max(settings) == n) {
    return(list(ids = settings, noun = "row"))
  }
  if (max(settings) < least_settings || isTRUE(k == n)) {
    return(list(ids = seq_len(n), noun = "row", note = split_note))
  }
  note <- "Rows with identical inputs are held out together, so this is about a new setting."
  list(ids = settings, noun = "setting", note = note)
}

automatic_plan <- function(model, k, groups, strata, repeats, seed) {
  units <- if (is.null(groups)) natural_units(model, k) else grouping(groups)
  count <- max(units$ids)
  if (is.null(k)) {
    shuffled <- count > most_loo_rows ||
      inherits(model, "gpcv_saas") ||
      !is.null(strata) ||
      repeats > 1
    if (!shuffled) {
      return(unit_plan(units))
    }
    k <- max(2, min(10, count))
  }
  shuffled_plan(units, check_count(k, 2, name = "folds"), strata, repeats, seed)
}

unit_plan <- function(units) {
  count <- max(units$ids)
  if (count < 2) {
    fail(paste0("There is only one ", units$noun, ", so none can be held out."))
  }
  if (units$noun == "row") {
    return(loo_plan(count, units$note))
  }
  about <- paste0("Leave-one-out over ", count_of(count, units$noun), ".")
  new_plan(split(seq_along(units$ids), units$ids), units$ids, c(about, units$note))
}

shuffled_plan <- function(units, k, strata, repeats, seed) {
  ids <- units$ids
  if (k > max(ids)) {
    fail(
      paste0("There are only ", count_of(max(ids), units$noun), " to share among ", k, " folds."),
      c(units$note, paste0("Ask for at most ", max(ids), "."))
    )
  }
  stratum <- if (is.null(strata)) rep(1L, length(ids)) else stratum_ids(strata, k)
  seed <- take_seed(seed)
  test <- lapply(seq_len(repeats), function(round) {
    split(seq_along(ids), core_assign_folds(ids, stratum, k, seed, round))
  })
  about <- paste0(
    k,
    " shuffled",
    if (!is.null(strata)) ", stratified",
    " folds",
    if (repeats > 1) paste0(", repeated ", repeats, " times"),
    "."
  )
  new_plan(unlist(test, FALSE), ids, c(about, units$note), rep(seq_len(repeats), each = k))
}

# A continuous variable is cut, by rank, into strata that have a row for each fold.
stratum_ids <- function(strata, k) {
  continuous <- is.numeric(strata) && length(unique(strata)) > max(10, length(strata) / k)
  as_ids(if (continuous) (rank(strata, ties.method = "first") - 1) %/% k else strata)
}

# One label for each row of the user's data (or each kept row), or the name of a column.
row_labels <- function(labels, data, name) {
  if (is.null(labels)) {
    return(NULL)
  }
  if (is_string(labels)) {
    if (!labels %in% names(data$frame)) {
      fail(
        paste0("The model has no column ", ticked(labels), " to use as `", name, "`."),
        "Pass the column itself, with a label for each row."
      )
    }
    labels <- data$frame[[labels]]
  }
  if (is.data.frame(labels) && ncol(labels) == 1) {
    labels <- labels[[1]]
  }
  if (!is.atomic(labels)) {
    wrong_argument(name, "a vector with a label for each row", labels)
  }
  if (length(labels) != length(data$rows) || length(labels) == data$n_given) {
    check_column_lengths(setNames(list(as.vector(labels)), name), data$n_given)
    labels <- labels[data$rows]
  }
  if (is.character(labels) || is.factor(labels)) {
    labels <- tidy_labels(labels, data, name)
  }
  row <- data$rows[is.na(labels)][1]
  if (!is.na(row)) {
    cell_error(name, row, "a missing label", "", "Give every row a label.")
  }
  labels
}

tidy_labels <- function(labels, data, name) {
  text <- replace(rep(NA, data$n_given), data$rows, as.character(labels))
  learn_levels(text, name, trusted = TRUE)
  tidy_text(text, name)[data$rows]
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
