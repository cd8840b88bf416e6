#' @rdname plot_parity
#' @export
plot_calibration <- function(cv) {
  cv <- current_results(cv)
  table <- calibration_table(cv)
  ggplot2::ggplot(table, aes(.data$level, .data$coverage)) +
    calibration_layers(table) +
    diagonal_line() +
    ggplot2::scale_x_continuous(labels = percent) +
    ggplot2::scale_y_continuous(labels = percent) +
    facet_outputs(cv, "fixed") +
    plot_labels(
      cv,
      "Interval level",
      "Held-out values inside",
      "Band: 95% Clopper-Pearson limits at each level."
    ) +
    plot_theme(square = TRUE)
}

calibration_table <- function(cv) {
  table <- calibration_curve(cv, c(0.01, 1:19 / 20, 0.99))
  table$output <- in_order(table$output)
  table
}

calibration_layers <- function(table) {
  panels <- table[table$level == table$level[1], ]
  side <- function(x, y, label) {
    ggplot2::geom_text(
      aes(.data$x, .data$y),
      cbind(panels, x = x, y = y),
      label = label,
      hjust = x,
      vjust = y,
      size = 3,
      colour = guide_colour,
      lineheight = 0.9
    )
  }
  list(
    band_layer(table, "level"),
    ggplot2::geom_line(aes(.data$level, .data$coverage), table, colour = blue, linewidth = 0.8),
    side(0, 1, "Under-confident:\ntoo wide"),
    side(1, 0, "Over-confident:\ntoo narrow")
  )
}
