#' Judge a fitted model on new rows
#'
#' Predicts `newdata` as [predict()] would, without refitting, and compares that with the responses
#' there. Use it for a test design, or for the next batch of runs.
#'
#' Errors at new rows are correlated, and the verdict allows for that. It also gives Bastos and
#' O'Hagan's diagnostics (2009, Technometrics 51, 425-438), for an exact model and up to 3,000 rows.
#' The Mahalanobis distance takes all the errors at once. The pivoted Cholesky errors are each row's
#' error given the rows before it, with the least certain first: large ones early point to the
#' output scale, and large ones late to the length-scales or the noise. A mixture gets those of its
#' heaviest member. Both are left out if a new response is whole, censored or on a bound.
#'
#' A row that the model was fitted to tests nothing, and is left out with a message. It is known by
#' its row name, or as a copy in the sense of [gp_fit()]. An output that `newdata` lacks, or that is
#' `NA` in every new row, is not tested.
#'
#' @param model As for [cross_validate()]. A [cv_learner()] is fitted once, to all of its rows. Of
#'   other packages' models, `km` and hetGP's give a joint covariance.
#' @param newdata A data frame with the inputs and the responses. For a model that was given `x` and
#'   a vector `y`, the response is the column `y`, or else the only column that is no input.
#' @param groups A label for each row of `newdata`, or one of its columns. Rows that share a label
#'   count as one observation.
#' @inheritParams cross_validate
#' @return A [cv_results] object, in which `.row` is the position in `newdata`.
#' @examples
#' summer <- na.omit(airquality[airquality$Month < 9, ])
#' september <- na.omit(airquality[airquality$Month == 9, ])
#' fit <- gp_fit(Ozone ~ Wind + Temp, summer, outcome_transform = "log")
#' cv_holdout(fit, september)
#' @export
cv_holdout <- function(model, newdata, groups = NULL, given = NULL) {
  env <- parent.frame()
  outer <- model
  model <- as_model(model)
  options <- cv_options(given = check_given(given, model))
  if (missing(newdata)) {
    fail("`newdata` is missing.", "Give the new rows, or use cross_validate() for the model's own.")
  }
  newdata <- explain_errors(inner_rows(outer, newdata, TRUE), "Cannot prepare `newdata`")
  if (length(model$data$batch) > 0) {
    fail("A batch of models has no one table of new rows.", "Use predict() and as_cv_results().")
  }
  new <- new_rows(model, newdata, env)
  groups <- evaluate_argument(rlang::enquo(groups), "groups", if (is.data.frame(newdata)) newdata)
  groups <- row_labels(groups, replace(new, "frame", list(as_frame(newdata, "newdata"))), "groups")
  is_new <- function(name) !any(new$x[[1]][, name] %in% model$data$x[[1]][, name])
  ranked <- if (!is.null(groups)) Filter(is_new, ranked_labels(model))
  if (length(ranked) > 0) {
    inform(rank_note(ranked))
    model <- without_order(model, ranked)
  }
  run <- knowing(model, options$given)
  pooled <- map_data(run, function(data, owner) {
    pooled_data(data, new, quietly(model_inputs(owner, newdata, env))[[1]], newdata)
  })
  count <- length(new$rows)
  plan <- new_plan(
    list(seq_len(count)),
    c(as_ids(groups %||% new$rows), count + seq_along(model$data$rows)),
    paste0(
      "The model was fitted to ",
      count_of(length(first_trials(model$data)), "other row"),
      "."
    ),
    train = list(count + seq_along(model$data$rows))
  )
  exact <- replace(new$y, which(new$low < new$high), NA)
  outcomes <- quietly(new_outcomes(run, newdata, exact, new$rows, env))
  series <- lapply(seq_along(outcomes), function(s) {
    own <- with_blocks(c(plan, scattered = TRUE), pooled$data, s, by_order = FALSE)
    one <- new_series(outcomes[[s]], s, pooled$data, own, cv_options())
    c(one, list(facts = holdout_facts(run, pooled$data, s, one)))
  })
  cv <- new_cv_results(model, pooled$data, series, "holdout", options)
  cv$pooled <- if (traits(model)$native) pooled
  cv
}

holdout_facts <- function(model, data, s, series) {
  facts <- result_facts(model, data, s, series, "holdout", cv_options())
  facts$refitted <- facts$parameters > 0
  replace(facts, c("optimistic", "seen"), FALSE)
}

# The new rows that have their inputs and a response, as data.R has them.
new_rows <- function(model, newdata, env) {
  data <- model$data
  x <- model_inputs(model, newdata, env)
  if (nrow(x[[1]]) == 0) {
    fail("`newdata` has no rows.")
  }
  read <- read_new_responses(data, newdata, env, present_outputs(data, newdata))
  more <- read[intersect(c("low", "high"), names(read))]
  # The long form's gaps are no missing values, and nor is an output that no new row has.
  tested <- colSums(!is.na(read$y)) > 0
  whole <- if (is.null(data$long)) !anyNA(read$y[, tested]) else all(rowSums(!is.na(read$y)) > 0)
  told <- if (whole && !anyNA(x, TRUE)) quietly else identity
  new <- told(
    new_data(
      x,
      read$y,
      NULL,
      data$types,
      read$outputs,
      labels = read$labels,
      more = more,
      needs = any
    )
  )
  if (!is.null(data$trials)) {
    new <- as_trials(new)
  }
  if (traits(model)$own) {
    new <- Reduce(function(new, s) as_family(new, data, s), seq_along(data$outputs), new)
    warps <- lapply(seq_along(data$outputs), function(s) member_warp(series_members(model, s)[[1]]))
    new <- onto_bounds(new, pluck(warps, "bounds"), data$y)
    Map(check_support, list(new), seq_along(warps), warps)
  } else if (is_logged(model)) {
    Map(check_support, list(new), seq_along(data$outputs), list(list(link = "log")))
  }
  without_copies(new, data)
}

without_copies <- function(new, data) {
  both <- pooled_data(data, new, new$x[[1]][match(seq_len(new$n_given), new$rows), , drop = FALSE])
  first <- seq_along(new$rows)
  copied <- vapply(
    seq_along(data$outputs),
    function(s) {
      original <- original_rows(both, s)
      original[first] %in% c(0, original[-first])
    },
    logical(length(first))
  )
  copy <- rowSums(!matrix(copied, length(first))) == 0 | are_namesakes(new, data)
  if (all(copy)) {
    fail("Every row of `newdata` is one of the model's own.", "Use cross_validate() for those.")
  }
  if (any(copy)) {
    inform(
      "Left out ",
      rows_phrase(row_names(new, which(copy))),
      ", which the model was fitted to."
    )
  }
  keep_rows(new, which(!copy))
}

# Rows that have the name of one of the model's are that row, provided that all such rows agree.
are_namesakes <- function(new, data) {
  at <- match(row_names(new, seq_along(new$rows)), row_names(data, seq_along(data$rows)))
  named <- !is.na(at)
  values <- function(table, rows) cbind(table$x[[1]], table$y)[rows, , drop = FALSE]
  tells <- NROW(unique(new$y[named, , drop = FALSE])) > 1
  named & (tells && same_values(values(new, named), values(data, at[named])))
}

# The new rows come first, so that they keep their numbers. `x` has a row for each that was given.
pooled_data <- function(data, new, x, newdata = NULL) {
  noise <- if (!is.null(data$noise)) {
    own <- if (!is.null(newdata)) new_noise(data, NULL, newdata, new$n_given)
    typical <- rep(apply(data$noise, 2, stats::median, na.rm = TRUE), each = new$n_given)
    dim(typical) <- c(new$n_given, ncol(data$y))
    rbind((own %||% typical)[new$rows, , drop = FALSE], data$noise)
  }
  if (!is.null(data$terms) && !is.null(newdata)) {
    data$frame <- pooled_frame(data, newdata)
  }
  for (end in if (!is.null(c(new$low, data$low))) c("low", "high")) {
    data[[end]] <- rbind(new[[end]] %||% new$y, data[[end]] %||% data$y)
  }
  old <- paste(data$labels %||% seq_len(data$n_given), "of the model's data")
  data[c("x", "y", "noise", "rows", "n_given", "labels")] <- list(
    list(rbind(fill_missing(x)[new$rows, , drop = FALSE], data$x[[1]])),
    rbind(new$y, data$y),
    noise,
    c(new$rows, new$n_given + data$rows),
    new$n_given + data$n_given,
    c(new$labels %||% seq_len(new$n_given), old)
  )
  data
}

# The model's own columns, for the new rows and then for its own.
pooled_frame <- function(data, newdata) {
  new <- wrap_place(plain_columns(as_frame(new_points(newdata, data), "newdata")), data$place)
  old <- data$frame[intersect(names(data$frame), names(new))]
  new <- new[names(old)]
  new[] <- training_columns(as.list(new), as.list(old), c(data$terms, response_terms(data$formula)))
  worded <- vapply(new, is.factor, NA) & !vapply(old, is.factor, NA)
  new[worded] <- lapply(new[worded], as.character)
  rbind(as.data.frame(new), as.data.frame(old), make.row.names = FALSE)
}
