# Folds that are blocks in space or time. Errors within a block are alike, so it is one unit.

# Adds `time` and `blocked`. Where no groups were given, the blocks become the units.
with_blocks <- function(plan, data, s = 1, by_order = TRUE) {
  if (is.null(plan$train) && length(plan$test) > 2 && all(lengths(plan$test) == 1)) {
    return(plan)
  }
  rows <- scaled_rows(data, s)
  plan$time <- forecast_clock(plan, data, s, by_order)
  plan$blocked <- plan$blocked %||% (!is.null(plan$time) || ask_core(core_are_blocks, rows, plan))
  scattered <- length(plan$test) < 3 || all(lengths(plan$test) == 1) || isTRUE(plan$scattered)
  if (!anyDuplicated(plan$unit) && (plan$blocked || isTRUE(plan$scattered))) {
    plan$unit <- as_ids(if (scattered) near_blocks(plan, rows) else fold_blocks(plan))
    held <- unique(unlist(plan$test))
    blocks <- length(unique(plan$unit[held]))
    if (blocks < length(held)) {
      note <- "Errors are alike within a block, so standard errors count"
      plan$about <- c(plan$about, paste0(note, " ", count_of(blocks, "block"), "."))
    }
  }
  plan
}

# Each fold that overlaps no earlier block is one. The rows that are left over make the last.
fold_blocks <- function(plan) {
  block <- integer(length(plan$unit))
  for (f in seq_along(plan$test)) {
    if (all(block[plan$test[[f]]] == 0)) block[plan$test[[f]]] <- f
  }
  block
}

# Held-out rows that are nearer to each other than to their training rows.
near_blocks <- function(plan, rows) {
  held <- unlist(plan$test)
  reach <- call_core(core_training_distances, rows, plan)
  first <- which(!duplicated(held))
  first <- first[order(reach[first])]
  blocks <- call_core(core_cover, some_rows(rows, held[first]), reach[first])
  replace(integer(length(plan$unit)), held[first], blocks)
}

# The input along which every fold looks ahead; 0 for the order of the rows; or NULL.
forecast_clock <- function(plan, data, s, by_order) {
  x <- series_inputs(data, s)
  numeric <- setdiff(which(!is_factor(data)), place_inputs(data))
  looks_ahead <- function(j) {
    times <- clock_times(data, s, j)
    behind <- function(f) min(times[plan$test[[f]]]) <= max(-Inf, times[training_rows(plan, f)])
    is.null(Find(behind, seq_along(plan$test)))
  }
  sorted <- function(j) !is.unsorted(x[training_rows(plan, 1), j])
  in_steps <- function(j) 2 * length(unique(x[, j])) <= length(first_trials(data))
  timely <- if (length(numeric) == 1) numeric else Filter(\(j) sorted(j) || in_steps(j), numeric)
  Find(looks_ahead, c(intersect(which(is_clock(data)), numeric), timely, if (by_order) 0))
}

clock_times <- function(data, s, clock) {
  if (clock == 0) data$rows else series_inputs(data, s)[, clock]
}
