# Folds that match the places where the user will predict.

most_target_folds <- 50

# A plan for each series. `target` has a matrix of inputs for each batch element.
target_plans <- function(data, target, folds, groups, seed, most) {
  runs <- run_ids(data)
  groups <- row_labels(groups, data, "groups") %||% runs
  data <- as_one_series(data)
  lapply(seq_len(ncol(data$y)), function(s) {
    n <- length(unique(runs[measured_rows(data, s)]))
    count <- check_count(
      folds %||% if (n <= most) max(n, 2) else most_target_folds,
      2,
      name = "folds"
    )
    points <- input_space(data, s)$map(target[[series_batch(data, s)]])
    plan <- matched_plan(data, s, points, runs, groups, count, seed)
    if (is.null(plan)) {
      fail(
        "No fold can be like `target` and still have rows to train on.",
        "Leave `target` out, or use more rows or groups."
      )
    }
    plan$about <- c(plan$about, beyond_note(data, s, target[[series_batch(data, s)]], "The target"))
    with_blocks(plan, data, s, by_order = FALSE)
  })
}

check_target_folds <- function(folds, strata, repeats) {
  if (!is.null(strata) || !isTRUE(repeats == 1) || !(is.null(folds) || is_number(folds))) {
    fail(
      "`target` makes its own folds.",
      "Leave out `strata` and `repeats`, and give `folds` as their greatest number or not at all."
    )
  }
}

# The complete rows of `target`, as the model reads them. `outer` is the one that the user holds.
read_target <- function(model, outer, target, env) {
  grid <- as_grid(target, "target")
  if (!is.null(grid)) {
    grid <- grid_for(grid, model)
    # A recipe may make the inputs from layers of other names.
    target <- spread_rows(if (identical(outer, model)) check_layers(grid, "target") else grid)
  }
  target <- explain_errors(inner_rows(outer, target, FALSE), "Cannot prepare `target`")
  x <- renaming("newdata", "target", model_inputs(model, target, env))
  x <- lapply(x, function(rows) rows[!is.na(rowSums(rows)), , drop = FALSE])
  if (any(vapply(x, nrow, 1) == 0)) {
    fail("`target` has no complete row.", "Give the inputs of the places where you will predict.")
  }
  x
}

# `target` is in the input_space(). NULL if no fold can be made. Without a `seed` the folds are the
# same for every model of these rows. The rows of one of the `runs` are held out together.
matched_plan <- function(data, s, target, runs, groups, count, seed = NULL) {
  measured <- measured_rows(data, s)
  runs <- runs[measured]
  kept <- measured[!duplicated(runs)]
  rows <- some_rows(scaled_rows(data, s), kept)
  seed <- take_seed(seed %||% 1)
  axes <- length(data$types)
  made <- call_core(core_matched_folds, rows, target, axes, as_ids(groups[kept]), count, seed)
  if (length(made$test) == 0) {
    return(NULL)
  }
  each_run <- unique(runs)
  whole <- function(folds) lapply(folds, function(fold) measured[runs %in% each_run[fold]])
  test <- whole(made$test)
  about <- c(
    paste0(
      count_of(length(unique(data$rows[unlist(test)])), "row"),
      " like the target's are held out in ",
      count_of(length(made$test), "fold"),
      ", each about as far from its training rows as the target is from the data."
    ),
    if (isTRUE(made$excess > most_excess_distance)) {
      "But the target is nearer to the data than any fold can be, so expect smaller errors there."
    },
    if (made$out_of_reach > most_out_of_reach) {
      paste(
        percent(made$out_of_reach),
        "of the target is further off than a fold can be, so expect larger errors there."
      )
    }
  )
  plan <- new_plan(test, as_ids(groups), about, train = whole(made$train))
  c(plan, scattered = TRUE, blocked = TRUE, matched = TRUE)
}

# Folds like the places between the rows, if those lie in clusters; or NULL.
between_clusters_plan <- function(data, s, count) {
  runs <- run_ids(data)
  if (has_links(data)) {
    data <- as_one_series(data)
    s <- 1
  }
  points <- ask_core(core_between_clusters, scaled_rows(data, s))
  if (length(points) > 0) {
    matched_plan(data, s, points, runs, runs, count)
  }
}

# A target is said to be out of the folds' reach if this share of it is. By judgement.
most_out_of_reach <- 0.1

# Folds are said to be too far off if their mean distance is this many times the target's.
most_excess_distance <- 1.25
