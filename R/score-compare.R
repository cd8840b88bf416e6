#' Compare models on the same rows
#'
#' Pairs the models' losses row by row, which is far more precise than comparing two standard
#' errors. Each model is set against the best for that metric. It is called worse only if the
#' difference passes a 5% t test that allows for the best having been picked among all pairs.
#'
#' The results must hold out the same rows, in the same folds or in shuffles that are alike. Default
#' folds follow from each model's inputs; where they differ, the models are refitted on shared ones.
#' From other unequal folds no model is called best or worse. An optimistic result, such as a closed
#' form, is not compared with a refit.
#'
#' @param ... Two or more [cv_results] objects or models, named as they should appear; or one list
#'   of them. A model is cross-validated on the folds of the first result, or else on default ones.
#' @return A data frame with `output`, `metric` (`crps`, `rmse`, `mae`, `nlpd`), `model`,
#'   `estimate`, its `difference` from the best, the `std_error` of that, the `margin` that it must
#'   pass, and a `verdict`: `"best"`, `"worse"` or `"cannot tell apart"`. [ggplot2::autoplot()]
#'   draws it.
#' @examples
#' cv <- function(...) cross_validate(gp_fit(..., data = stackloss), "loo")
#' comparison <- cv_compare(
#'   smooth = cv(stack.loss ~ ., kernel = "rbf"),
#'   rough = cv(stack.loss ~ ., kernel = "matern32"),
#'   acid_only = cv(stack.loss ~ Acid.Conc.)
#' )
#' comparison
#' autoplot(comparison)
#' @export
cv_compare <- function(...) {
  results <- rlang::dots_list(..., .named = TRUE)
  if (length(results) == 1 && is.list(results[[1]]) && !is.object(results[[1]])) {
    results <- results[[1]]
    if (!rlang::is_named(results)) names(results) <- paste0("model", seq_along(results))
  }
  if (length(results) < 2) {
    fail("Give at least two models or cross-validation results.")
  }
  if (anyDuplicated(names(results))) {
    fail("Two results have the same name.", "Name each one.")
  }
  results <- compared_results(results)
  check_comparable(results)
  shared <- !have_like_folds(results) && can_share_folds(results)
  if (shared) {
    results <- on_shared_folds(results)
  }
  fair <- have_like_folds(results)
  table <- for_outputs(
    results[[1]],
    function(s) compare_series(results, s),
    class = "gpcv_comparison"
  )
  if (!fair) {
    warn(paste(unequal_folds, collapse = " "))
    table$verdict <- "cannot tell apart"
  }
  attr(table, "notes") <- c(
    if (shared) shared_folds_note,
    if (!fair) {
      paste(unequal_folds, collapse = " ")
    } else if (!have_like_folds(results, same = TRUE)) {
      "The folds differ by their shuffling, which adds to the differences."
    },
    if (length(unique(pluck(pluck(results, "options"), "given"))) > 1) {
      "These results differ in what is `given`, as well as in any model."
    },
    if (any_series(results[[1]], "optimistic")) {
      "These results are optimistic, which favours flexible models."
    }
  )
  table
}

compare_series <- function(results, s) {
  each <- lapply(results, function(cv) row_losses(cv, matching_series(cv, results[[1]], s)))
  units <- lapply(each, `[[`, "unit")
  unit <- units[[which.min(vapply(units, max, 1))]]
  stack_tables(lapply(colnames(each[[1]]$loss), function(metric) {
    compare_losses(lapply(each, function(e) e$loss[, metric]), unit, metric)
  }))
}

#' @export
print.gpcv_comparison <- function(x, ...) {
  shown <- c("model", "estimate", "difference", "std_error", "verdict")
  if (!all(c("output", shown) %in% names(x)) || !all(c("crps", "rmse") %in% x$metric)) {
    return(NextMethod())
  }
  writeLines(cli::style_bold("Paired comparison: lower is better"))
  outputs <- unique(x$output)
  for (output in utils::head(outputs, most_printed)) {
    for (metric in c("crps", "rmse")) {
      heading(
        output,
        ": ",
        toupper(metric),
        if (metric == "crps") " (mean and error bars)" else " (mean only)"
      )
      rows <- as.data.frame(x)[x$output == output & x$metric == metric, shown]
      print(rows, digits = 3, row.names = FALSE)
    }
  }
  say_omitted(length(outputs), "as.data.frame()")
  say_each(attr(x, "notes"))
  invisible(x)
}
