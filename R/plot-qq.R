#' @rdname plot_parity
#' @export
plot_qq <- function(cv, level = 0.95, outputs = NULL) {
  cv <- showing(current_results(cv), outputs)
  table <- qq_table(cv, check_levels(level, single = TRUE))
  caption <- paste0("Band: ", number(100 * level), "% simultaneous, for a right model.")
  ggplot2::ggplot(table, aes(.data$theoretical, .data$z)) +
    qq_layers(table, nrow(table) / length(shown_series(cv))) +
    diagonal_line() +
    facet_outputs(cv, "fixed") +
    plot_labels(cv, "Normal quantile", "Held-out z", caption) +
    plot_theme(square = TRUE)
}

qq_table <- function(cv, level) {
  plot_table(cv, function(s) {
    p <- judged_points(cv, s)
    n <- length(p$z)
    band <- qq_band(cv, s, p, level)
    z <- sort(p$z)
    list(
      .row = cv$data$rows[p$row[order(p$z)]],
      theoretical = qnorm((seq_len(n) - 0.5) / n),
      z = z,
      lower = band[, 1],
      upper = band[, 2]
    )
  })
}

band_simulations <- 1000

# The band has its own fixed seed, so a plot is the same each time it is drawn.
qq_band <- function(cv, s, p, level) {
  n <- length(p$z)
  if (reference_kind(cv, s, p) != "independent" && (n <= 2000 || has_blocks(cv, s, p))) {
    z <- reference_draws(cv, s, p, min(band_simulations, 2.5 * reference_count(n)) %/% 1)$z
    return(call_core(core_band, z, seq_len(n), level))
  }
  # Sorted uniforms are running sums of gamma gaps, so only the places that are used need drawing.
  places <- unique(c(1, round(1 + (n - 1) * pnorm(seq(-4, 4, length.out = 300))), n))
  shapes <- diff(c(0, places, n + 1))
  gaps <- with_own_seed(1, stats::rgamma(length(shapes) * band_simulations, shapes))
  sums <- apply(matrix(gaps, length(shapes)), 2, function(g) cumsum(g)[-length(g)] / sum(g))
  band <- call_core(core_band, matrix(qnorm(sums), length(places)), seq_along(places), level)
  if (length(places) == n) {
    band
  } else {
    apply(band, 2, function(side) stats::approx(places, side, seq_len(n))$y)
  }
}

qq_layers <- function(table, n) {
  panels <- table[!duplicated(table$output), ]
  each <- function(f) round(tapply(table$z, table$output, f), 2)
  panels$label <- paste0("mean(z) ", each(mean), "\nsd(z) ", each(stats::sd))
  list(
    band_layer(table, "theoretical"),
    point_layers(table, aes(.data$theoretical, .data$z), n),
    ggplot2::geom_text(
      aes(-Inf, Inf, label = gsub("(^|\n)", "\\1  ", .data$label)),
      panels,
      hjust = 0,
      vjust = 1.3,
      size = 3,
      colour = guide_colour,
      lineheight = 0.9
    )
  )
}
