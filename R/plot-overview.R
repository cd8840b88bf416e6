#' @rdname plot_parity
#' @export
autoplot.gpcv_cv_results <- function(object, ...) {
  check_no_dots(...)
  cv <- check_results(object)
  shown <- if (is_conformal(cv)) uncalibrated(cv) else cv
  titles <- c(
    "Predicted vs measured",
    "z vs normal quantile",
    "Coverage vs level",
    "z vs predicted"
  )
  titles <- paste0(
    rep(if (length(cv$series) > 1) paste0(series_names(cv$data), "\n") else "", each = 4),
    titles
  )
  in_panel <- function(table, i) {
    table$panel <- factor(titles[4 * (as.integer(table$output) - 1) + i], titles)
    table
  }
  parity <- parity_table(shown, 0.95)
  n <- nrow(parity) / length(cv$series)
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
    ggplot2::facet_wrap("panel", scales = "free", ncol = if (length(cv$series) > 1) 4 else 2) +
    plot_labels(shown, NULL, NULL, caption) +
    ggplot2::ggtitle(if (length(cv$series) == 1) series_names(cv$data)) +
    plot_theme(square = TRUE)
}

#' @rdname plot_parity
#' @export
plot.gpcv_cv_results <- function(x, ...) draw(autoplot(x, ...))

draw <- function(plot) {
  print(plot)
  invisible(plot)
}

#' Plot a learning curve
#'
#' RMSE beside the spread of the responses, R-squared (cut off at -1) and sd(z), each with a band of
#' one standard error.
#'
#' @param lc From [learning_curve()].
#' @return A ggplot.
#' @examples
#' plot_learning_curve(learning_curve(gp_fit(mpg ~ wt, mtcars), sizes = c(8, 16, 24, 32)))
#' @export
plot_learning_curve <- function(lc) {
  check_object(lc, "gpcv_learning_curve", "a result of learning_curve()")
  titles <- c(rmse = "RMSE", r2 = "R-squared", sd_z = "sd(z)", sd_observed = "RMSE")
  table <- as.data.frame(lc)[lc$metric %in% names(titles) & !is.na(lc$estimate), ]
  table$panel <- in_order(paste0(table$output, ": ", titles[table$metric]))
  least <- ifelse(table$metric == "r2", -1, 0)
  table$lower <- pmax(table$estimate - table$std_error, least)
  table$upper <- pmin(pmax(table$estimate + table$std_error, least), ifelse(least < 0, 1, Inf))
  table$estimate <- pmax(table$estimate, least)
  scores <- table[table$metric != "sd_observed", ]
  ggplot2::ggplot(scores, aes(.data$n, .data$estimate)) +
    band_layer(scores, "n") +
    ggplot2::geom_hline(
      aes(yintercept = 1),
      scores[scores$metric == "sd_z", ],
      linetype = "dotted"
    ) +
    ggplot2::geom_line(
      data = table[table$metric == "sd_observed", ],
      linetype = "dashed",
      colour = vermilion
    ) +
    ggplot2::geom_line(colour = blue) +
    ggplot2::geom_point(colour = blue, size = 1.2) +
    ggplot2::facet_wrap("panel", scales = "free_y", ncol = 3) +
    (if (max(table$n) > 200) ggplot2::scale_x_log10()) +
    ggplot2::labs(
      x = "Rows",
      y = NULL,
      caption = "Band: one standard error. Dashed: sd of the responses so far."
    ) +
    plot_theme()
}

#' @export
autoplot.gpcv_learning_curve <- function(object, ...) {
  check_no_dots(...)
  plot_learning_curve(object)
}

#' @export
plot.gpcv_learning_curve <- function(x, ...) draw(autoplot(x, ...))

#' @export
autoplot.gpcv_comparison <- function(object, ...) {
  check_no_dots(...)
  table <- as.data.frame(object)
  table$panel <- in_order(paste0(table$output, ": ", toupper(table$metric)))
  table$model <- factor(table$model, rev(unique(table$model)))
  verdicts <- c("best", "cannot tell apart", "worse")
  ggplot2::ggplot(
    table,
    aes(.data$difference, .data$model, colour = .data$verdict, shape = .data$verdict)
  ) +
    ggplot2::geom_vline(xintercept = 0, linetype = "dashed", colour = guide_colour) +
    ggplot2::geom_linerange(
      aes(xmin = .data$difference - .data$margin, xmax = .data$difference + .data$margin),
      na.rm = TRUE
    ) +
    ggplot2::geom_point(size = 2.5) +
    ggplot2::scale_colour_manual(values = setNames(c("black", blue, vermilion), verdicts)) +
    ggplot2::scale_shape_manual(values = setNames(c(15, 16, 17), verdicts)) +
    ggplot2::facet_wrap("panel", scales = "free_x", ncol = if (nlevels(table$panel) > 4) 4 else 2) +
    ggplot2::labs(
      x = "Loss above that of the best model",
      y = NULL,
      caption = "Bars: 95% limits of the paired difference."
    ) +
    plot_theme()
}

#' @export
plot.gpcv_comparison <- function(x, ...) draw(autoplot(x, ...))
