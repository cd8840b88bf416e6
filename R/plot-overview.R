#' @rdname plot_parity
#' @export
autoplot.gpcv_cv_results <- function(object, ..., outputs = NULL) {
  check_no_dots(...)
  cv <- showing(current_results(object), outputs)
  if (is.null(outputs) && length(tested_series(cv)) > most_printed) {
    plot_outputs(cv)
  } else {
    four_panels(cv)
  }
}

four_panels <- function(cv) {
  shown <- if (is_conformal(cv)) uncalibrated(cv) else cv
  titles <- unlist(lapply(shown_series(cv), panel_titles, cv = cv))
  in_panel <- function(table, i) {
    table$panel <- factor(titles[4 * (match(table$output, shown_names(cv)) - 1) + i], titles)
    table
  }
  # Panel i of the outputs that pass `test`.
  part <- function(i, test, table, layers, ...) {
    some <- showing_only(shown, test)
    if (length(some$shown) > 0) layers(in_panel(table(some), i), ...)
  }
  parity <- parity_table(shown, 0.95)
  n <- nrow(parity) / length(shown_series(cv))
  each <- parity[!duplicated(parity$output), ]
  uncounted <- each$output %in% shown_names(showing_only(cv, Negate(is_count)))
  caption <- paste0(
    "Bars and bands: 95%. Triangles: misses, the worst with row numbers.",
    censored_caption(parity),
    if (is_conformal(cv)) " Before conformal calibration."
  )
  ggplot2::ggplot() +
    part(
      1,
      Negate(is_binary),
      function(cv) parity[parity$output %in% shown_names(cv), ],
      parity_layers,
      n
    ) +
    part(1, is_binary, reliability_table, reliability_layers) +
    qq_layers(in_panel(qq_table(shown, 0.95), 2), n) +
    part(3, Negate(is_count), calibration_table, calibration_layers) +
    part(3, is_count, frequency_table, frequency_layers) +
    z_guides(in_panel(each, 4)) +
    point_layers(in_panel(parity, 4), aes(.data$predicted, .data$z), n) +
    diagonal_line(rbind(in_panel(each, 1), in_panel(each, 2), in_panel(each, 3)[uncounted, ])) +
    ggplot2::facet_wrap(
      "panel",
      scales = "free",
      ncol = if (length(shown_series(cv)) > 1) 4 else 2
    ) +
    plot_labels(shown, NULL, NULL, caption) +
    ggplot2::ggtitle(if (length(shown_series(cv)) == 1) shown_names(cv)) +
    plot_theme(square = length(shown_series(cv)) == 1)
}

panel_titles <- function(cv, s) {
  predictive <- cv$series[[s]]$predictive
  titles <- c(
    if (is_binary(predictive)) "Observed share vs chance" else "Predicted vs measured",
    "z vs normal quantile",
    if (is_count(predictive)) "Rows (bars) vs expected" else "Coverage vs level",
    "z vs predicted"
  )
  paste0(if (length(shown_series(cv)) > 1) paste0(series_names(cv$data)[s], "\n"), titles)
}

#' @rdname plot_parity
#' @export
plot.gpcv_cv_results <- function(x, ...) draw(autoplot(x, ...))
