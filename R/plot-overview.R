#' @rdname plot_parity
#' @export
autoplot.gpcv_cv_results <- function(object, ..., outputs = NULL) {
  check_no_dots(...)
  cv <- showing(current_results(object), outputs)
  if (is.null(outputs) && length(cv$series) > most_printed) plot_outputs(cv) else four_panels(cv)
}

four_panels <- function(cv) {
  shown <- if (is_conformal(cv)) uncalibrated(cv) else cv
  titles <- c(
    "Predicted vs measured",
    "z vs normal quantile",
    "Coverage vs level",
    "z vs predicted"
  )
  titles <- paste0(
    rep(if (length(shown_series(cv)) > 1) paste0(shown_names(cv), "\n") else "", each = 4),
    titles
  )
  in_panel <- function(table, i) {
    table$panel <- factor(titles[4 * (as.integer(table$output) - 1) + i], titles)
    table
  }
  parity <- parity_table(shown, 0.95)
  n <- nrow(parity) / length(shown_series(cv))
  each <- parity[!duplicated(parity$output), ]
  caption <- paste(
    "Bars and bands: 95%. Triangles: misses, the worst with row numbers.",
    if (is_conformal(cv)) "Before conformal calibration."
  )
  ggplot2::ggplot() +
    parity_layers(in_panel(parity, 1), n) +
    qq_layers(in_panel(qq_table(shown, 0.95), 2), n) +
    calibration_layers(in_panel(calibration_table(shown), 3)) +
    z_guides(in_panel(each, 4)) +
    point_layers(in_panel(parity, 4), aes(.data$predicted, .data$z), n) +
    diagonal_line(do.call(rbind, lapply(1:3, in_panel, table = each))) +
    ggplot2::facet_wrap(
      "panel",
      scales = "free",
      ncol = if (length(shown_series(cv)) > 1) 4 else 2
    ) +
    plot_labels(shown, NULL, NULL, caption) +
    ggplot2::ggtitle(if (length(shown_series(cv)) == 1) shown_names(cv)) +
    plot_theme(square = TRUE)
}

#' @rdname plot_parity
#' @export
plot.gpcv_cv_results <- function(x, ...) draw(autoplot(x, ...))
