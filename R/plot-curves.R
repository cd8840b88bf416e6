#' Held-out curves
#'
#' For many outputs on the same rows, such as a spectrum or a time course. Each panel has one row's
#' measurements, its held-out prediction and that prediction's band. The outputs are spaced by the
#' numbers in their names, if those rise, and otherwise evenly.
#'
#' @inheritParams cv_metrics
#' @inheritParams plot_parity
#' @param rows Positions in your data of the rows to show, or their names. By default up to nine,
#'   spread from the worst predicted to the best.
#' @return A ggplot.
#' @examples
#' wide <- reshape(Loblolly, direction = "wide", idvar = "Seed", timevar = "age")
#' heights <- cbind(height.5, height.10, height.15, height.20, height.25) ~ height.3
#' plot_curves(cross_validate(gp_fit(heights, wide)), rows = 1:4)
#' @export
plot_curves <- function(cv, rows = NULL, level = 0.95) {
  cv <- current_results(cv)
  if (length(cv$data$outputs) < 3 || length(cv$data$batch) > 0 || !is.null(cv$data$long)) {
    fail("A curve takes at least three outputs, side by side in one table.", "Use plot_parity().")
  }
  table <- curve_rows(parity_table(cv, check_levels(level, single = TRUE)), rows)
  places <- output_places(series_names(cv$data))
  table$place <- places$at[match(table$output, series_names(cv$data))]
  caption <- paste0(
    paste0("Lines and bands: held-out predictions, with ", number(100 * level), "% intervals."),
    " Points: measurements. Triangles: misses.",
    if (is.null(rows)) " The worst row is first."
  )
  ggplot2::ggplot(table, aes(.data$place, .data$predicted)) +
    band_layer(table, "place") +
    ggplot2::geom_line(colour = guide_colour) +
    point_layers(table, aes(y = .data$observed), 3 * length(places$at)) +
    places$scale +
    ggplot2::facet_wrap("panel") +
    plot_labels(cv, places$title, NULL, caption) +
    plot_theme()
}

most_curves <- 9

curve_rows <- function(table, rows) {
  errors <- tapply((table$observed - table$predicted)^2, table$.row, mean)
  held <- as.integer(names(sort(-errors)))
  at <- if (is.character(rows)) table$.row[match(rows, table$label)] else rows
  if (!is.null(rows) && (!is.numeric(at) || length(at) == 0 || !all(at %in% held))) {
    wrong_argument("rows", "positions of rows that were held out, or their names in quotes", rows)
  }
  rows <- unique(at %||% evenly(held, most_curves))
  table <- table[table$.row %in% rows, ]
  table$panel <- factor(table$.row, rows, paste("Row", plain(table$label[match(rows, table$.row)])))
  table
}

# Where each output stands on the axis, with that axis's `scale` and `title`.
output_places <- function(names) {
  numbers <- suppressWarnings(as.numeric(sub(
    "^\\D*?(-?[0-9]+([.][0-9]+)?)\\D*$",
    "\\1",
    names,
    perl = TRUE
  )))
  if (!anyNA(numbers) && !is.unsorted(numbers, strictly = TRUE)) {
    title <- paste("Outputs", shortened(names[1]), "to", shortened(names[length(names)]))
    return(list(at = numbers, scale = ggplot2::scale_x_continuous(breaks = pretty), title = title))
  }
  named <- evenly(seq_along(names), 6)
  guide <- ggplot2::guide_axis(angle = 45)
  scale <- ggplot2::scale_x_continuous(
    breaks = named,
    labels = shortened(names[named]),
    guide = guide
  )
  list(at = seq_along(names), scale = scale, title = "Output")
}
