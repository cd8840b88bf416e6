# What the plots share. The colours are Okabe and Ito's, which colour-blind readers can tell apart.

blue <- "#0072B2"
vermilion <- "#D55E00"
band_fill <- "#D6E6F2"
bar_colour <- "#8FBBD9"
guide_colour <- "grey35"

#' @return Each returns what its method for a gpcv object does: see [gpcv-tidiers] and
#'   [plot_parity()].
#' @importFrom ggplot2 autoplot aes
#' @export
ggplot2::autoplot

plot_theme <- function(square = FALSE) {
  ggplot2::theme_bw(base_size = 11) +
    ggplot2::theme(
      panel.grid.minor = ggplot2::element_blank(),
      panel.grid.major = ggplot2::element_line(colour = "grey94"),
      strip.background = ggplot2::element_rect(fill = "grey95", colour = NA),
      plot.caption = ggplot2::element_text(hjust = 0, colour = "grey30"),
      plot.caption.position = "plot",
      plot.title.position = "plot",
      legend.position = "bottom",
      legend.title = ggplot2::element_blank(),
      plot.margin = ggplot2::margin(6, 16, 6, 6),
      aspect.ratio = if (square) 1
    )
}

# Points shrink and fade as they grow in number.
point_size <- function(n) max(0.6, min(2.3, 2.3 * (60 / n)^0.3))
point_alpha <- function(n) max(0.3, min(1, (150 / n)^0.35))

in_order <- function(labels) factor(labels, unique(labels))

# Stacks f(s) over the series, with `output` as a factor.
plot_table <- function(cv, f) {
  table <- for_outputs(cv, f)
  table$output <- in_order(table$output)
  table
}

facet_outputs <- function(cv, scales) {
  if (length(shown_series(cv)) > 1) ggplot2::facet_wrap("output", scales = scales)
}

diagonal_line <- function(panels = data.frame(all = TRUE)) {
  ggplot2::geom_abline(
    aes(slope = 1, intercept = 0),
    panels,
    linetype = "dashed",
    colour = guide_colour
  )
}

band_layer <- function(table, x) {
  limits <- aes(.data[[x]], ymin = .data$lower, ymax = .data$upper)
  ggplot2::geom_ribbon(limits, table, fill = band_fill, inherit.aes = FALSE, na.rm = TRUE)
}

# Beyond this many, more ordinary points only take time.
most_drawn <- 30000

is_drawn <- function(table) seq_len(nrow(table)) %in% evenly(seq_len(nrow(table)), most_drawn)

# A miss differs in shape as well as in colour, and a censored row is hollow. Among many points, the
# furthest keep full size.
point_layers <- function(table, mapping, n) {
  miss <- table$miss %||% logical(nrow(table))
  far <- abs(table$z) > z_limit(n, 0.5)
  censored <- table$censored %||% logical(nrow(table))
  layer <- function(rows, colour, shape, n) {
    rows <- rows & (far | is_drawn(table))
    if (any(rows)) {
      ggplot2::geom_point(
        mapping,
        table[rows, ],
        colour = colour,
        shape = if (any(censored[rows])) shape - 15 * censored[rows] else shape,
        size = point_size(n),
        alpha = point_alpha(n)
      )
    }
  }
  list(
    layer(!miss & !far, blue, 16, n),
    layer(!miss & far, blue, 16, min(n, 150)),
    layer(miss & !far, vermilion, 17, n),
    layer(miss & far, vermilion, 17, min(n, 100))
  )
}

# The caption also says how the result was made.
plot_labels <- function(cv, x, y, caption) {
  notes <- c(
    caption,
    if (max(cv$series[[1]]$plan$round) > 1) "Each row's first prediction.",
    if (any_series(cv, "optimistic")) "Closed form: optimistic.",
    if (!cv$options$observation_noise) "Noise is left out.",
    if (!is.null(cv$calibration$factor)) "Calibrated, cross-fitted.",
    if (is_conformal(cv)) "Conformal intervals cover these rows by construction; z is uncalibrated."
  )
  ggplot2::labs(
    x = x,
    y = y,
    caption = paste(strwrap(paste(notes, collapse = " "), 75), collapse = "\n")
  )
}

output_label <- function(cv, prefix) {
  if (length(shown_series(cv)) == 1) paste(prefix, shown_names(cv)) else prefix
}

draw <- function(plot) {
  print(plot)
  invisible(plot)
}

# A caption with a line for each note.
noted <- function(caption, notes) {
  paste(c(caption, strwrap(gsub("`", "", plain(paste(notes))), 90)), collapse = "\n")
}
