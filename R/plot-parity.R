#' Diagnostic plots
#'
#' Each returns a ggplot with a facet for each output, and its `$data` is a tidy table. Of more than
#' 30,000 points, an even sample and the furthest are drawn.
#'
#' * `plot_parity()`: predictions with intervals against measurements. Misses are orange triangles,
#'   and the worst carry their row numbers. Censored rows are hollow.
#' * `plot_qq()`: sorted z against normal quantiles at `(i - 0.5) / n`, with the line y = x. Steeper
#'   means over-confident, and shifted means biased. A right model stays wholly inside the band 95%
#'   of the time. The band allows for the correlation of the errors, as [cv_diagnose()] does. It
#'   does not allow for estimation, so a refit on few rows leaves it more often.
#' * `plot_calibration()`: coverage against the interval's level, with 95% Clopper-Pearson limits.
#'   Where it is 0.05 or more off the level, the status bands of [calibration_curve()] are drawn.
#' * `plot_residuals()`: z against the predictions, each input and the order of the runs. After
#'   [cv_holdout()] it adds the pivoted Cholesky errors, in their order.
#' * `plot_outputs()`: R-squared, sd(z) and coverage along the outputs. Triangles have a finding in
#'   the quick tests of `print()`.
#' * `autoplot()` and `plot()`: the first four side by side; or beyond four outputs, unless
#'   `outputs` names some, `plot_outputs()`. Pass or fail has [plot_reliability()] in place of the
#'   first, and counts have [plot_frequencies()] in place of the third.
#'
#' @param cv,object,x A [cv_results] object.
#' @param level The probability inside the intervals, or inside the Q-Q band.
#' @param inputs The names of the inputs to show. By default the first eleven, and those along
#'   which z is most uneven or most alike.
#' @param outputs The names or numbers of the outputs to take, or `NULL` for all.
#' @param ... For `plot()`, `outputs`. Otherwise it must be empty.
#' @return A ggplot. `plot()` draws it too.
#' @seealso [plot_map()] and [plot_distance()], for space and time; [plot_curves()], for many
#'   outputs.
#' @examples
#' cv <- cross_validate(gp_fit(mpg ~ wt + hp + factor(cyl), mtcars))
#' plot_parity(cv)
#' plot_qq(cv)
#' \donttest{
#' plot_calibration(cv)
#' plot_residuals(cv)
#' autoplot(cv)
#' }
#' @export
plot_parity <- function(cv, level = 0.95, outputs = NULL) {
  cv <- showing(current_results(cv), outputs)
  table <- parity_table(cv, check_levels(level, single = TRUE))
  n <- nrow(table) / length(shown_series(cv))
  caption <- paste0(
    "Bars: ",
    number(100 * level),
    "% intervals. Triangles: misses, the worst with row numbers.",
    censored_caption(table)
  )
  ggplot2::ggplot(table, aes(.data$observed, .data$predicted)) +
    parity_layers(table, n) +
    diagonal_line() +
    facet_outputs(cv, "free") +
    plot_labels(cv, output_label(cv, "Measured"), "Held-out prediction", caption) +
    plot_theme(square = TRUE)
}

most_labels <- 6

censored_caption <- function(table) if (any(table$censored)) " Hollow: censored, at the limit."

parity_table <- function(cv, level) {
  plot_table(cv, function(s) {
    p <- judged_points(cv, s)
    limit <- calibrated_z(cv$calibration, s, level)
    lower <- ask(p$predictive, "quantile", -limit)
    upper <- ask(p$predictive, "quantile", limit)
    ends <- lapply(p$predictive[c("low", "high")], function(end) c(end %||% p$observed))
    miss <- ends[[2]] < lower | ends[[1]] > upper
    list(
      .row = cv$data$rows[p$row],
      label = readable(paste(row_names(cv$data, p$row))),
      observed = p$observed,
      predicted = p$predicted,
      z = p$z,
      lower = lower,
      upper = upper,
      miss = miss,
      censored = ends[[1]] < ends[[2]],
      labelled = miss & rank(-abs(p$z), ties.method = "first") <= most_labels
    )
  })
}

parity_layers <- function(table, n) {
  at <- aes(.data$observed, .data$predicted)
  labelled <- table[table$labelled, ]
  list(
    ggplot2::geom_linerange(
      aes(.data$observed, ymin = .data$lower, ymax = .data$upper),
      table[is_drawn(table), ],
      colour = if (n > 300) band_fill else bar_colour,
      linewidth = if (n > 100) 0.25 else 0.45,
      inherit.aes = FALSE
    ),
    point_layers(table, at, n),
    ggplot2::geom_text(
      aes(
        .data$observed,
        .data$predicted,
        label = paste0("  ", shortened(.data$label), "  ")
      ),
      labelled[order(-abs(labelled$z)), ],
      hjust = "inward",
      size = 3,
      check_overlap = TRUE
    ),
    ggplot2::scale_x_continuous(expand = ggplot2::expansion(0.08)),
    ggplot2::scale_y_continuous(expand = ggplot2::expansion(0.08)),
    # The line y = x crosses the whole panel.
    ggplot2::geom_blank(aes(.data$observed, .data$observed), table)
  )
}
