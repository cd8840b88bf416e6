#' Compare models on the same rows
#'
#' Pairs the models' losses row by row, which is far more precise than comparing two standard
#' errors. Each model is set against the best for that metric. It is called worse only if the
#' difference passes a 5% t test that allows for the best having been picked among all pairs.
#'
#' The results must hold out the same rows, and should use the same folds: pass the same `seed` or
#' `folds` to each. A closed form is not compared with a refit, as it would win by its optimism.
#'
#' @param ... Two or more [cv_results] objects, named as they should appear; or one list of them.
#' @return A data frame with `output`, `metric` (`crps`, `rmse`, `mae`, `nlpd`), `model`,
#'   `estimate`, its `difference` from the best, the `std_error` of that, the `margin` that it must
#'   pass, and a `verdict`: `"best"`, `"worse"` or `"cannot tell apart"`. [ggplot2::autoplot()]
#'   draws it.
#' @examples
#' cv <- function(...) cross_validate(gp_fit(..., data = stackloss))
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
    fail("Give at least two cross-validation results.")
  }
  if (anyDuplicated(names(results))) {
    fail("Two results have the same name.", "Name each one.")
  }
  results <- Map(current_results, results, names(results))
  check_comparable(results)
  table <- for_outputs(
    results[[1]],
    function(s) compare_series(results, s),
    class = "gpcv_comparison"
  )
  folds <- lapply(Filter(function(cv) cv$method != "given", results), function(cv) {
    lapply(pluck(cv$series, "fold"), as_ids)
  })
  attr(table, "notes") <- c(
    if (length(unique(folds)) > 1) {
      "The folds differ between these results, which adds to the differences."
    },
    if (any_series(results[[1]], "optimistic")) {
      "These are closed-form results, which favour flexible models."
    }
  )
  table
}

check_comparable <- function(results) {
  aspects <- list(
    "have different outputs" = function(cv) length(cv$series),
    "differ in `observation_noise`" = function(cv) cv$options$observation_noise
  )
  for (problem in names(aspects)) {
    other <- which(vapply(results, aspects[[problem]], 1) != aspects[[problem]](results[[1]]))[1]
    if (!is.na(other)) fail(paste0(listing(ticked(names(results)[c(1, other)])), " ", problem, "."))
  }
  optimistic <- vapply(results, any_series, NA, "optimistic")
  if (any(optimistic) && any(vapply(results, any_series, NA, "refitted"))) {
    fail(
      paste0(
        ticked(names(results)[optimistic][1]),
        " is an optimistic closed form, which would have an unfair lead over a refit."
      ),
      "Cross-validate every model with hyperparameters = \"refit\"."
    )
  }
}

# One loss for each row of the user's data: its mean over the repeats.
row_losses <- function(cv, s) {
  p <- pointwise(cv, s)
  error <- p$observed - p$predicted
  losses <- cbind(
    crps = ask(p$predictive, "crps", p$observed),
    rmse = error^2,
    mae = abs(error),
    nlpd = -ask(p$predictive, "log_density", p$observed)
  )
  first <- match(sort(unique(p$row)), p$row)
  list(
    row = cv$data$rows[p$row[first]],
    observed = p$observed[first],
    unit = as_ids(p$unit[first]),
    loss = rowsum(losses, p$row) / c(table(p$row))
  )
}

compare_series <- function(results, s) {
  output <- series_names(results[[1]]$data)[s]
  each <- lapply(results, function(cv) row_losses(cv, match(output, series_names(cv$data), s)))
  for (name in names(each)) {
    same <- identical(each[[name]]$row, each[[1]]$row) &&
      max(abs(each[[name]]$observed - each[[1]]$observed)) <= 1e-8 * diff(range(each[[1]]$observed))
    if (!same) {
      fail(
        paste0(listing(ticked(c(names(each)[1], name))), " hold out different rows or responses."),
        "Cross-validate each model on the same rows, with the response in the same units."
      )
    }
  }
  units <- lapply(each, `[[`, "unit")
  unit <- units[[which.min(vapply(units, max, 1))]]
  stack_tables(lapply(colnames(each[[1]]$loss), function(metric) {
    compare_losses(lapply(each, function(e) e$loss[, metric]), unit, metric)
  }))
}

compare_losses <- function(losses, unit, metric) {
  estimate <- vapply(losses, mean, 1)
  best <- which.min(estimate)
  error <- vapply(losses, function(loss) ask_core(core_pooled_mean, loss - losses[[best]], unit)[2], 1)
  if (metric == "rmse") {
    # The difference of two roots is that of their squares over their sum.
    estimate <- sqrt(estimate)
    error <- ifelse(error > 0, error / (estimate + estimate[best]), error)
  }
  difference <- estimate - estimate[best]
  margin <- error * stats::qt(1 - 0.025 / choose(length(losses), 2), max(unit, 2) - 1)
  worse <- difference > margin & difference > 1e-8 * abs(estimate[best])
  verdict <- replace(ifelse(worse %in% TRUE, "worse", "cannot tell apart"), best, "best")
  columns <- list(
    model = names(losses),
    estimate = estimate,
    difference = difference,
    std_error = error,
    margin = margin,
    verdict = verdict
  )
  c(list(metric = metric), lapply(columns, function(column) unname(column[order(estimate)])))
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
  for (note in attr(x, "notes")) {
    say(note)
  }
  invisible(x)
}
