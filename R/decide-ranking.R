#' Do the best runs rank right?
#'
#' An optimiser uses only the top of a model's ranking, and a model can order the whole range well
#' while it cannot tell the good runs apart. This looks at the predicted best: the fifth of the
#' held-out rows with the best predictions, but at least ten and at most half.
#'
#' | Metric | Meaning |
#' |---|---|
#' | `spearman` | Rank correlation of responses and predictions, over all rows |
#' | `spearman_top` | The same among the predicted best; `NA` if they repeat under five settings |
#' | `coverage95_top` | The share of the predicted best that are inside their 95% intervals |
#' | `gain` | How much better their mean response is than that of all rows, in its units |
#' | `enrichment` | How many times as often as chance they are among the true best |
#'
#' A censored value is ranked by the comparisons that it decides: "<5" is below 7, but not above 2.
#' It is among the true best unless enough rows are known to beat it. Counts of trials are
#' ranked by each row's share of passes.
#'
#' Standard errors take the set of the predicted best as given, which makes that of `enrichment` up
#' to half as large again as it need be. A narrower range alone lowers a correlation, so
#' `spearman_top` is below `spearman` even for a right model.
#'
#' @inheritParams cv_metrics
#' @param goal `"max"`, `"min"` or a value to hit, for every output. Or name the outputs to rank,
#'   each with its own: `c(yield = "max", cost = "min")`. For a value to hit, rows are ranked by
#'   their distance from it.
#' @return A data frame with `output`, `metric`, `estimate` and `std_error`.
#' @seealso [gp_suggest()]
#' @examples
#' cv_ranking(cross_validate(gp_fit(mpg ~ wt + hp, mtcars)))
#' @export
cv_ranking <- function(cv, goal = "max") {
  cv <- current_results(cv)
  goals <- read_goals(goal, cv$data, shown_series(cv))
  if (!cv$options$untransform) {
    fail("Folds on scales of their own cannot be ranked together.", "Leave `untransform` at TRUE.")
  }
  cv$shown <- check_tested(cv, gather(goals, "series", 0L))
  rank_one <- function(s) ranking(cv, s, goals[[match(s, cv$shown)]]$wants)
  table <- for_outputs(cv, rank_one, class = "gpcv_ranking")
  attr(table, "goal") <- goal
  table
}

ranking <- function(cv, s, wants) {
  p <- row_points(cv, s)
  n <- length(p$at)
  if (n < least_ranked_rows) {
    fail(paste0("A ranking needs at least 6 held-out rows, and there are ", n, "."))
  }
  size <- min(max(10, round(n / 5)), n %/% 2)
  predicted <- utility(p$predicted, wants)
  # Rows that tie with the last are in too, so that the order of the rows decides nothing.
  top <- rank(-predicted, ties.method = "min") <= size
  mean_of <- function(values, rows = TRUE) ask_core(core_pooled_mean, values, as_ids(p$unit[rows]))
  setting <- if (length(cv$data$types) > 0) setting_ids(series_data(cv$data, s))[p$row] else p$row
  ends <- utility_range(p$predictive$low %||% p$observed, p$predictive$high %||% p$observed, wants)
  merit <- known_wins(ends$low, ends$high)
  true_best <- n - findInterval(ends$high, sort(ends$low)) < size
  y <- equal_in_rank(merit, ends)
  within <- ifelse(top, (y - mean(y[top])) / mean(top), 0)
  values <- rbind(
    spearman(merit, predicted, p$unit),
    among_settings(merit[top], predicted[top], p$unit[top], setting[top]),
    one_metric(series_metrics(cv, s, pointwise(cv, s, p$at[top])), "coverage95"),
    mean_of(mean(y[top]) + within - y),
    mean_of(true_best[top] / mean(true_best), top)
  )
  list(
    metric = c("spearman", "spearman_top", "coverage95_top", "gain", "enrichment"),
    estimate = values[, 1],
    std_error = values[, 2]
  )
}

# Each value; and for a censored one, the measured value that ranks as it does.
equal_in_rank <- function(merit, ends) {
  exact <- which(ends$low == ends$high)
  if (length(exact) == 0) {
    return(ifelse(is.finite(ends$low), ends$low, ends$high))
  }
  y <- ends$low[exact][nearest_value(merit, merit[exact])]
  pmin(pmax(y, ends$low), ends$high)
}

# Replicates that are held out in turn are predicted in the reverse of their order, so it is their
# settings that are ranked.
among_settings <- function(y, predicted, unit, setting) {
  if (length(unique(setting)) < min(length(setting), least_ranked_settings)) {
    return(c(NA, NA))
  }
  spearman(y, stats::ave(predicted, setting), joined_ids(as_ids(unit), setting))
}

least_ranked_rows <- 6
least_ranked_settings <- 5

# `rows` are one output's.
ranking_sentences <- function(rows) {
  value <- setNames(rows$estimate, rows$metric)
  shows <- setNames((rows$estimate > 2 * rows$std_error) %in% TRUE, rows$metric)
  c(
    paste0(
      "Does picking by the model beat chance? ",
      if (shows[["gain"]]) "Yes: " else "That does not show: ",
      "the predicted best average ",
      paste(number(abs(value[["gain"]])), if (value[["gain"]] < 0) "worse" else "better"),
      " than all rows, and are among the true best ",
      paste(number(value[["enrichment"]], 2), "times as often as chance.")
    ),
    paste0(
      "Does it rank the best among themselves? ",
      if (is.na(value[["spearman_top"]])) {
        "They are too few settings to tell."
      } else {
        paste0(
          if (shows[["spearman_top"]]) "Yes: " else "That does not show, so try several of them: ",
          paste("their rank correlation is", number(value[["spearman_top"]], 2)),
          paste0(", against ", number(value[["spearman"]], 2), " overall.")
        )
      }
    )
  )
}

#' @export
print.gpcv_ranking <- function(x, ...) {
  columns <- c("output", "metric", "estimate", "std_error")
  if (!all(columns %in% names(x)) || !identical(unique(c(table(x$output))), 5L)) {
    return(NextMethod())
  }
  print_outputs(x, function(rows) {
    print(rows[columns[-1]], digits = 3, row.names = FALSE)
    say_each(ranking_sentences(rows), exdent = 2)
  })
}
