#' @rdname plot_parity
#' @export
plot_outputs <- function(cv) {
  cv <- current_results(cv)
  plot_tally(cv, tally(cv, diagnose(cv)))
}

plot_tally <- function(cv, tally) {
  titles <- c(r2 = "R-squared", sd_z = "sd(z)", coverage95 = "Inside 95% intervals")
  tally <- tally[order(tally$series), ]
  table <- stack_tables(lapply(names(titles), function(metric) {
    c(tally[c("series", "output", "findings")], list(metric = metric, estimate = tally[[metric]]))
  }))
  panel <- function(metric) factor(titles[metric], titles)
  table$panel <- panel(table$metric)
  table$faulty <- nzchar(table$findings)
  ideal <- data.frame(panel = panel(names(titles)), at = c(1, 1, 0.95))
  named <- evenly(seq_len(nrow(tally)), 25)
  ggplot2::ggplot(table, aes(.data$series, pmax(.data$estimate, -1))) +
    ggplot2::geom_hline(
      aes(yintercept = .data$at),
      ideal,
      linetype = "dashed",
      colour = guide_colour
    ) +
    ggplot2::geom_line(colour = "grey75", na.rm = TRUE) +
    ggplot2::geom_point(
      aes(colour = .data$faulty, shape = .data$faulty),
      size = point_size(nrow(tally)),
      show.legend = FALSE,
      na.rm = TRUE
    ) +
    ggplot2::scale_colour_manual(values = c(`FALSE` = blue, `TRUE` = vermilion)) +
    ggplot2::scale_shape_manual(values = c(`FALSE` = 16, `TRUE` = 17)) +
    ggplot2::scale_x_continuous(
      breaks = tally$series[named],
      labels = shortened(tally$output[named]),
      guide = level_guide(list(factor(tally$output[named])))
    ) +
    ggplot2::facet_wrap("panel", ncol = 1, scales = "free_y") +
    plot_labels(cv, "Output", NULL, "Triangles: outputs with a finding. Dashed: the ideal.") +
    plot_theme()
}
