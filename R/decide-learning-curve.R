#' How the errors change as rows accumulate
#'
#' Runs a refit cross-validation on the first `n` rows, with the model's own options, for a
#' range of `n`. Printing it says whether more runs would help, from how RMSE fell over the last
#' three quarters of the rows and how near it is to the noise. It also says when R-squared falls
#' only because the responses have become more alike, as they do when an optimisation closes in.
#'
#' @inheritParams cross_validate
#' @param sizes The values of `n`. By default up to 20 of them, from 5 rows to all.
#' @param folds `NULL` (leave-one-out up to 50 rows, then 10 folds), `"loo"` or a number.
#' @param order `"data"` takes the rows in their order, as the order of the runs. `"random"`
#'   shuffles them, keeping groups together. `"auto"` is `"data"` unless the rows are sorted by a
#'   response, or by an input that is not a date or a time.
#' @return A data frame with `n`, `output`, `metric`, `estimate` and `std_error`. The metrics are
#'   those of [cv_metrics()], and `sd_observed`, the spread of the responses so far.
#' @seealso [plot_learning_curve()]
#' @examples
#' curve <- learning_curve(gp_fit(mpg ~ wt + hp, mtcars), sizes = c(8, 16, 24, 32))
#' curve
#' plot_learning_curve(curve)
#' @export
learning_curve <- function(
  model,
  ...,
  sizes = NULL,
  folds = NULL,
  groups = NULL,
  seed = NULL,
  order = "auto",
  data = NULL
) {
  check_no_dots(...)
  model <- model_with_data(model, data)
  sizes <- curve_sizes(sizes, length(first_trials(model$data)))
  if (!is.null(folds) && !identical(folds, "loo")) {
    check_count(folds, 2)
  }
  groups <- label_argument(rlang::enquo(groups), model$data, "groups")
  groups <- row_labels(groups, model$data, "groups")
  seed <- take_seed(seed)
  sorted <- if (check_choice(order, c("auto", "data", "random")) == "auto") {
    sorted_by(as_read(model$data))
  }
  if (order != "random" && is.null(sorted)) {
    check_own_order(model$data)
  }
  turn <- as_ids(model$data$rows)
  if (order == "random" || !is.null(sorted)) {
    units <- as_ids(groups %||% turn)
    rows <- base::order(with_own_seed(seed, sample.int(max(units)))[units])
    turn <- match(turn, unique(turn[rows]))
  }
  tick <- progress_bar("Learning curve", sum(sizes^2))
  steps <- lapply(seq_along(sizes), function(i) {
    tick(sum(sizes[seq_len(i - 1)]^2))
    first <- which(turn <= sizes[i])
    curve_step(
      map_data(model, function(data, ...) keep_rows(data, first)),
      folds,
      groups[first],
      seed
    )
  })
  if (all(lengths(steps) == 0)) {
    fail("No size has enough rows to cross-validate.", "Use larger `sizes`.")
  }
  curve <- stack_tables(steps, "gpcv_learning_curve")
  attr(curve, "noise") <- if (traits(model)$own) noise_floors(model)
  attr(curve, "notes") <- if (!is.null(sorted)) {
    paste0("The data are sorted by ", ticked(sorted), ", so the rows were taken in random order.")
  }
  curve
}

# The name of a column by which the rows are sorted, if that cannot be the order of the runs.
sorted_by <- function(data) {
  outputs <- setNames(asplit(data$y, 2), series_names(data))
  inputs <- decoded_inputs(data, 1)
  timed <- is_clock(data)
  if (any(vapply(inputs[timed], is_sorted, NA))) {
    return(NULL)
  }
  columns <- c(outputs, inputs[!timed])
  Find(function(name) is_sorted(columns[[name]]), names(columns))
}

# Up or down; or for a factor, in one block for each level.
is_sorted <- function(values) {
  values <- values[!is.na(values)]
  if (is.factor(values)) {
    values <- as_ids(values)
  }
  length(unique(values)) > 1 && (!is.unsorted(values) || !is.unsorted(rev(values)))
}

curve_sizes <- function(sizes, n) {
  if (n < 5) {
    fail(paste0("A learning curve needs at least 5 rows, and there are ", n, "."))
  }
  if (!is.null(sizes)) {
    if (length(sizes) == 0) {
      wrong_argument("sizes", "numbers of rows", sizes)
    }
    return(sort(unique(vapply(sizes, check_count, 1L, 5, n, "sizes"))))
  }
  # Cost grows with the cube, so many rows are stepped through by ratio.
  unique(as.integer(round(if (n <= 200) seq(5, n, length.out = 20) else 5 * (n / 5)^(0:19 / 19))))
}

most_loo_steps <- 50

# A size or an output that is still too small to cross-validate has no rows.
curve_step <- function(model, folds, groups, seed) {
  n <- length(first_trials(model$data))
  most <- if (traits(model)$sampled) 0 else most_loo_steps
  rows <- series_data(as_one_series(model$data), 1)
  units <- max(
    (if (is.null(groups)) natural_units(rows, NULL, run_ids(model$data)) else grouping(groups))$ids
  )
  if (units < 2 || any(colSums(!is.na(model$data$y)) < 2)) {
    return(NULL)
  }
  folds <- if (is.numeric(folds)) min(folds, units) else folds
  plans <- fold_plans(model$data, folds, groups, seed = seed, most = most)
  plans <- lapply(plans, replace, "seed", seed)
  cv <- list(data = model$data, series = held_series(model, plans, "refit", cv_options()))
  names <- series_names(model$data)
  tables <- lapply(seq_along(names), function(s) {
    if (length(usable(cv$series[[s]])) < 2 || any(nzchar(cv$series[[s]]$failure))) {
      return(NULL)
    }
    spread <- list("sd_observed", stats::sd(model$data$y[, s], na.rm = TRUE), NA)
    c(list(n = n, output = names[s]), Map(c, series_metrics(cv, s), spread))
  })
  if (any(lengths(tables) > 0)) stack_tables(tables)
}

# The RMSE that the noise alone would give, for each series.
noise_floors <- function(model) {
  names <- series_names(model$data)
  floor <- function(s) {
    targets <- own_targets(model, s, TRUE)
    rows <- as_ids(model$data$rows[measured_rows(model$data, s)])
    targets <- target_rows(targets, evenly(rows, 300))
    variance <- function(noisy) relative_variance(model, s, targets, noisy)
    sqrt(max(0, mean(variance(TRUE) - variance(FALSE)))) *
      stats::sd(model$data$y[, s], na.rm = TRUE)
  }
  setNames(vapply(seq_along(names), floor, 1), names)
}
