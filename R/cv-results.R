#' Cross-validation results
#'
#' What [cross_validate()] and its relatives return: a plain list of class `gpcv_cv_results`.
#'
#' @section Fields:
#' * `model`: the model that was validated.
#' * `posterior$mean`, `posterior$variance`: `[batch x] n x 1 x m` arrays. `n` counts held-out
#'   predictions, ordered by repeat and then by row; a missing output or a failed fold is `NA`.
#' * `observed_Y`, `observed_Yvar`: shaped alike. The second is `NULL` unless the noise was known.
#' * For a mixture of equal members, those four are `n x members x 1 x m`, beside
#'   `posterior$mixture_mean` and `posterior$mixture_variance` (`n x 1 x m`).
#' * `fold_fits`: for a refit of a gpcv model, a data frame that says whether each fit converged.
#'   [hyperparameters()] gives each fold's hyperparameters.
#' * `calibration`, after [cv_calibrate()], and `pareto_k`, under PSIS weights.
#'
#' @param x A cross-validation result.
#' @param row.names,optional,... Not used.
#' @return `as.data.frame()` has a row for each held-out value, output by output in the order
#'   above: `.row` (its position in the user's data), `.output`, `.fold`, `.repeat`, `.observed`,
#'   `.pred` and `.sd` (as from [predict()]), `.pit` (the predictive CDF at
#'   the observation), `.z` (its normal quantile) and `.log_density`. For a response that is whole,
#'   censored or on a bound, that is its log probability, and `.pit` is drawn evenly from its share,
#'   by a fixed seed. With censoring, `.observed` is the limit or the middle of the interval, and
#'   `.observed_lower` and `.observed_upper` are its ends. Where the errors' joint covariance is
#'   known, as after [cv_holdout()], `.pivoted_error` is the pivoted Cholesky error and `.pivot` its
#'   place in that order.
#'
#'   `print()` says whether the predictions are useful, whether the error bars hold, by the test of
#'   [cv_diagnose()], and whether a row stands out. Beyond four outputs it gives a tally, and the
#'   verdict of the worst.
#' @examples
#' cv <- cross_validate(gp_fit(stack.loss ~ ., stackloss))
#' dim(cv$posterior$mean)
#' head(as.data.frame(cv))
#' @name cv_results
NULL

#' @rdname cv_results
#' @export
# nolint start: object_name_linter. The generic names the arguments.
as.data.frame.gpcv_cv_results <- function(x, row.names = NULL, optional = FALSE, ...) {
  # nolint end
  x <- current_results(x)
  table <- for_outputs(x, column = ".output", function(s) {
    p <- pointwise(x, s)
    columns <- list(
      .row = x$data$rows[p$row],
      .fold = x$series[[s]]$plan$label[p$fold],
      .repeat = p$round,
      .observed = p$observed,
      .pred = p$predicted,
      .sd = sqrt(ask(p$predictive, "variance")),
      .z = p$z,
      .pit = pnorm(p$z),
      .log_density = ask(p$predictive, "log_density", p$observed)
    )
    if (!is.null(x$data$low)) {
      columns$.observed_lower <- c(p$predictive$low %||% p$observed)
      columns$.observed_upper <- c(p$predictive$high %||% p$observed)
    }
    if (any(lengths(pluck(x$series, "joint")) > 0)) {
      columns$.pivot <- match(p$at, x$series[[s]]$joint$at)
      columns$.pivoted_error <- pivoted_errors(x, s)[columns$.pivot]
    }
    columns
  })
  table[c(2, 1, 3:ncol(table))]
}

#' @rdname cv_results
#' @export
print.gpcv_cv_results <- function(x, ...) {
  cv <- current_results(x)
  writeLines(cli::style_bold(results_title(cv)))
  say(paste(results_notes(cv), collapse = " "))
  names <- series_names(cv$data)
  diagnoses <- diagnose(cv)
  tested <- shown <- tested_series(cv)
  if (length(tested) > most_printed) {
    table <- tally(cv, diagnoses)
    say_tally(table, diagnoses)
    shown <- table$series[1]
  }
  for (s in shown) {
    heading(names[s])
    for (section in verdict(cv, s, diagnoses[[s]])) {
      say(section$question, " ", section$answer, indent = 2, exdent = 4)
      say_each(section$details, indent = 4)
    }
  }
  writeLines("")
  if (length(shown) < length(tested)) {
    say("That is the worst output. See plot(), cv_metrics() and cv_diagnose() for all of them.")
  }
  found <- unlist(pluck(diagnoses, "found"))
  say(region_note, if (length(found) > 0) " cv_diagnose() says what to do.")
  invisible(x)
}
