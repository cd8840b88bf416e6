#' Plot a learning curve
#'
#' RMSE beside the spread of the responses, MAE, MAPE (unless a response is 0), R-squared (cut off
#' at -1) and sd(z), each with a band of one standard error.
#'
#' @param lc From [learning_curve()].
#' @return A ggplot.
#' @examples
#' plot_learning_curve(learning_curve(gp_fit(mpg ~ wt, mtcars), sizes = c(8, 16, 24, 32)))
#' @export
plot_learning_curve <- function(lc) {
  lc <- current(lc, "gpcv_learning_curve", "a result of learning_curve()")
  titles <- c(
    rmse = "RMSE",
    mae = "MAE",
    mape = "MAPE, %",
    r2 = "R-squared",
    sd_z = "sd(z)",
    sd_observed = "RMSE"
  )
  table <- as.data.frame(lc)[lc$metric %in% names(titles) & !is.na(lc$estimate), ]
  table <- table[order(in_order(table$output), match(table$metric, names(titles))), ]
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
    ggplot2::facet_wrap(
      "panel",
      scales = "free_y",
      ncol = if (length(unique(table$output)) > 1) length(unique(titles[table$metric])) else 3
    ) +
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
