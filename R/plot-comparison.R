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
