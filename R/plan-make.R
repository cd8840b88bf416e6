# The folds that cross_validate() makes from its arguments.

most_loo_rows <- 250
least_settings <- 10

# A plan for each series, or one for all. By default up to `most` units are each held out alone.
fold_plans <- function(
  data,
  folds,
  groups = NULL,
  strata = NULL,
  repeats = 1,
  seed = NULL,
  most = most_loo_rows
) {
  repeats <- check_count(repeats, most = 1000)
  if (!is.null(seed)) {
    take_seed(seed)
  }
  groups <- row_labels(groups, data, "groups")
  strata <- row_labels(strata, data, "strata")
  if (is_automatic(folds)) {
    asked <- list(folds = folds, repeats = repeats)
    draw_seed <- function() seed <<- take_seed(seed)
    plans <- by_measured_rows(data, function(rows, kept) {
      units <- if (!is.null(groups)) grouping(groups[kept])
      units <- units %||% natural_units(rows, folds, run_ids(data)[kept])
      units$kinds <- if (!is.null(data$chain)) as_ids(is.na(data$y) %*% 2^seq_len(ncol(data$y)))
      automatic_plan(units, folds, strata[kept], repeats, draw_seed, most)
    })
    plans <- lapply(plans, replace, "asked", list(if (is.null(c(groups, strata))) asked))
    return(
      if (is.null(groups)) {
        plans
      } else {
        Map(with_blocks, plans, list(as_one_series(data)), seq_along(plans))
      }
    )
  }
  if (!is.null(strata) || repeats > 1) {
    fail("`strata` and `repeats` only apply to shuffled folds.", "Set `folds` to a number.")
  }
  if (identical(folds, "loo") && !is.null(groups)) {
    return(list(with_blocks(unit_plan(grouping(groups)), data)))
  }
  if (identical(folds, "loo") && !is.null(data$long)) {
    return(list(unit_plan(list(ids = run_ids(data), noun = "run"))))
  }
  list(described_plan(given_plan(folds, data), data, groups))
}

is_automatic <- function(folds) is.null(folds) || (is.numeric(folds) && length(folds) == 1)

described_plan <- function(plan, data, groups) {
  if (!is.null(groups)) {
    plan$unit <- as_ids(groups)
  }
  if (!is.null(groups) && splits(plan, plan$unit)) {
    fail("These folds put rows of one group on both sides of a split.", "Set `folds` to a number.")
  }
  if (!is.null(data$long) && splits(plan, run_ids(data))) {
    plan$about <- c(plan$about, "Other outputs' rows at the same inputs stay in training.")
  }
  data <- as_one_series(data)
  rows <- series_data(data, 1)
  if (splits(plan, setting_ids(rows, near = nrow(rows$x) <= most_rows_linked))) {
    plan$about <- c(plan$about, split_note)
  }
  with_blocks(plan, data)
}

# Beyond this, finding near copies would cost more than the closed form that only mentions them.
most_rows_linked <- 1000

# Each series gets the folds that it would have alone: make(its measured rows, their numbers).
# Linked outputs share theirs.
by_measured_rows <- function(data, make) {
  data <- as_one_series(data)
  if (length(data$x) == 1 && !anyNA(data$y)) {
    return(list(make(series_data(data, 1), seq_along(data$rows))))
  }
  first <- first_with_rows(data)
  plans <- vector("list", length(first))
  for (s in unique(first)) {
    kept <- measured_rows(data, s)
    plan <- make(series_data(keep_rows(data, kept), s), kept)
    plans[first == s] <- list(widen_plan(plan, kept, length(data$rows)))
  }
  plans
}

# The rows of linked outputs, as if they were of one.
as_one_series <- function(data) {
  if (has_links(data)) {
    data$y <- matrix(rowMeans(data$y, na.rm = TRUE))
  }
  data
}

split_note <- "Replicates are split, so this is about a repeat run of a known setting."

grouping <- function(groups) {
  list(
    ids = as_ids(groups),
    noun = "group",
    note = "Groups are held out whole, so this is about a new group."
  )
}

# What is held out together when the user gives no groups. The trials of one `given` row always are.
natural_units <- function(rows, k, given) {
  settings <- setting_ids(rows)
  n <- length(unique(given))
  if (max(settings) == n) {
    return(list(ids = settings, noun = "row"))
  }
  if (max(settings) < least_settings || isTRUE(k == n)) {
    # Between the levels of factors there is nothing to predict.
    numeric <- varying_columns(rows$x[, !rows$factor, drop = FALSE]) > 0
    few <- if (numeric && max(settings) %in% 3:(least_settings - 1)) settings
    return(list(ids = as_ids(given), noun = "row", note = split_note, settings = few))
  }
  near <- max(setting_ids(rows, near = FALSE)) > max(settings)
  alike <- if (near) "nearly the same" else "identical"
  note <- paste("Rows with", alike, "inputs are held out together, so this is about a new setting.")
  list(ids = settings, noun = "setting", note = note)
}

automatic_plan <- function(units, k, strata, repeats, draw_seed, most) {
  count <- max(units$ids)
  if (is.null(k) && count <= most && is.null(strata) && repeats == 1) {
    plan <- unit_plan(units)
  } else {
    k <- check_count(k %||% max(2, min(10, count)), 2, name = "folds")
    plan <- shuffled_plan(units, k, strata, repeats, draw_seed())
  }
  plan$settings <- units$settings
  plan
}

unit_plan <- function(units) {
  count <- max(units$ids)
  if (count < 2) {
    fail(paste0("There is only one ", units$noun, ", so none can be held out."))
  }
  if (units$noun == "row" && count == length(units$ids)) {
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
  # Each fold gets its share of a scarce output's rows.
  kinds <- units$kinds %||% rep(1L, length(ids))
  stratum <- if (is.null(strata)) kinds else stratum_ids(strata, k)
  test <- lapply(seq_len(repeats), function(round) {
    split(seq_along(ids), ask_core(core_assign_folds, ids, stratum, k, seed, round))
  })
  about <- paste0(
    k,
    " shuffled",
    if (!is.null(strata)) ", stratified",
    " folds",
    if (repeats > 1) paste0(", repeated ", repeats, " times"),
    "."
  )
  rounds <- rep(seq_len(repeats), each = k)
  c(new_plan(unlist(test, FALSE), ids, c(about, units$note), rounds), shuffled = TRUE)
}

# A continuous variable is cut, by rank, into strata that have a row for each fold.
stratum_ids <- function(strata, k) {
  continuous <- is.numeric(strata) && length(unique(strata)) > max(10, length(strata) / k)
  as_ids(if (continuous) (rank(strata, ties.method = "first") - 1) %/% k else strata)
}
