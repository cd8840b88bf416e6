#' @rdname plot_parity
#' @export
plot_calibration <- function(cv, outputs = NULL) {
  cv <- showing(current_results(cv), outputs)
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
      paste(
        "Band: 95% Clopper-Pearson limits at each level.",
        if (any(table$status != "good")) "Dotted: 5 and 10 points off. Triangles: beyond both."
      )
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
    status_layers(table),
    side(0, 1, "Under-confident:\ntoo wide"),
    side(1, 0, "Over-confident:\ntoo narrow")
  )
}

# The status bands, in the panels where coverage leaves the inner one.
status_layers <- function(table) {
  off <- table[table$status != "good", ]
  panels <- off[!duplicated(off$output), ]
  far <- off[off$status != "acceptable", ]
  edge <- function(gap) {
    ggplot2::geom_segment(
      aes(.data$x, .data$y, xend = 1 - .data$y, yend = 1 - .data$x),
      cbind(panels, x = max(0, -gap), y = max(0, gap)),
      linetype = "dotted",
      colour = if (abs(gap) > 0.05) vermilion else "grey55"
    )
  }
  c(
    if (nrow(off) > 0) lapply(c(-0.1, -0.05, 0.05, 0.1), edge),
    if (nrow(far) > 0) {
      ggplot2::geom_point(aes(.data$level, .data$coverage), far, colour = vermilion, shape = 17)
    }
  )
}
