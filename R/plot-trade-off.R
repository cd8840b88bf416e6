# The predictions for two goals, from best_rows().

most_reported_rows <- 30

plot_trade_off <- function(best, data) {
  series <- gather(best$aim$goals, "series", 0L)
  all <- new_table(list(x = best$points[[1]], y = best$points[[2]], within = best$within))
  front <- unlist(lapply(series, chosen_predictions, table = best$table, data = data), FALSE)
  front <- new_table(c(
    setNames(front, c("x", "x_sd", "y", "y_sd")),
    list(row = rownames(best$table))
  ))
  spread <- front[evenly(seq_len(nrow(front)), most_reported_rows), ]
  # The sd of a pass or a failure says nothing about its chance.
  bars <- function(k, mapping) {
    if (!is_pass_fail(data, series[k])) {
      ggplot2::geom_linerange(mapping, spread, colour = bar_colour)
    }
  }
  target <- function(k) as.double(Filter(is.numeric, list(best$aim$goals[[k]]$wants)))
  ggplot2::ggplot(front, aes(.data$x, .data$y)) +
    ggplot2::geom_point(
      aes(shape = .data$within),
      all[is_drawn(all), ],
      colour = "grey65",
      size = point_size(nrow(all)),
      alpha = point_alpha(nrow(all))
    ) +
    ggplot2::geom_vline(xintercept = target(1), linetype = "dashed", colour = guide_colour) +
    ggplot2::geom_hline(yintercept = target(2), linetype = "dashed", colour = guide_colour) +
    bars(1, aes(xmin = .data$x - .data$x_sd, xmax = .data$x + .data$x_sd)) +
    bars(2, aes(ymin = .data$y - .data$y_sd, ymax = .data$y + .data$y_sd)) +
    ggplot2::geom_point(colour = blue, size = point_size(nrow(front))) +
    ggplot2::geom_text(
      aes(label = .data$row),
      spread,
      size = 3,
      hjust = -0.15,
      vjust = -0.5,
      check_overlap = TRUE
    ) +
    ggplot2::scale_shape_manual(values = c(`FALSE` = 4, `TRUE` = 16), guide = "none") +
    ggplot2::scale_x_continuous(expand = ggplot2::expansion(c(0.05, 0.12))) +
    ggplot2::labs(
      x = predicted_label(data, series[1]),
      y = predicted_label(data, series[2]),
      caption = paste0(
        "Blue: the trade-offs, with their rows and one sd. Grey: the other settings.",
        if (!all(best$within)) " Crosses: outside the limits."
      )
    ) +
    plot_theme()
}
