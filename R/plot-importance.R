#' @rdname cv_importance
#' @export
plot_importance <- function(x) {
  if (inherits(x, "gpcv_cv_results")) {
    x <- cv_importance(x)
  }
  x <- current(x, "gpcv_importance", "a result of cv_importance()")
  sets <- attr(x, "together")
  sets$input <- sprintf("Together: %s", sets$input)
  table <- rbind(as.data.frame(x), sets[sets$output %in% x$output, ])
  table <- table[stats::ave(-table$importance, table$output, FUN = rank) <= 25, ]
  table$output <- in_order(table$output)
  table$input <- stats::reorder(table$input, table$importance)
  table$clear <- matters(table, attr(x, "least_z"))
  table$lower <- table$importance - 2 * table$std_error
  table$upper <- table$importance + 2 * table$std_error
  ggplot2::ggplot(table, aes(.data$importance, .data$input, colour = .data$clear)) +
    ggplot2::geom_vline(xintercept = 0, linetype = "dashed", colour = guide_colour) +
    ggplot2::geom_linerange(
      aes(xmin = .data$lower, xmax = .data$upper),
      na.rm = TRUE
    ) +
    ggplot2::geom_point(aes(shape = .data$clear), size = 2.5, fill = "white") +
    ggplot2::scale_colour_manual(values = c(`FALSE` = "grey45", `TRUE` = blue), guide = "none") +
    ggplot2::scale_shape_manual(values = c(`FALSE` = 21, `TRUE` = 16), guide = "none") +
    ggplot2::scale_x_continuous(labels = function(share) paste0(number(100 * share), "%")) +
    ggplot2::scale_y_discrete(labels = function(names) shortened(names, 40)) +
    (if (nlevels(table$output) > 1) ggplot2::facet_wrap("output")) +
    ggplot2::labs(
      x = "Growth in held-out squared error, as a share of the variance",
      y = NULL,
      caption = noted("Bars: two standard errors. Hollow: may be chance.", attr(x, "blends"))
    ) +
    plot_theme()
}

#' @export
autoplot.gpcv_importance <- function(object, ...) {
  check_no_dots(...)
  plot_importance(object)
}

#' @export
plot.gpcv_importance <- function(x, ...) draw(autoplot(x, ...))
