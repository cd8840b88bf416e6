#' Plots for pass or fail, and for counts
#'
#' Each shows the outputs of its own kind, and is a panel of [autoplot()][plot_parity] too.
#'
#' * `plot_reliability()`: the share that passed against the held-out chance, in up to ten groups of
#'   like chances, with 95% Clopper-Pearson limits that allow for trials which share a row. A curve
#'   that is flatter than the diagonal means chances that are too bold.
#' * `plot_frequencies()`: how many rows have each count, against how many the held-out predictions
#'   expect, with the range that chance allows. Many counts are put in at most 25 classes.
#'
#' @inheritParams plot_parity
#' @param cv A [cv_results] object.
#' @return A ggplot, whose `$data` is a tidy table.
#' @examples
#' plot_reliability(cross_validate(gp_fit(am ~ wt + hp, mtcars), 5, seed = 1))
#'
#' insects <- gp_fit(count ~ spray, InsectSprays, family = "count")
#' plot_frequencies(cross_validate(insects, 5, seed = 1))
#' @export
plot_reliability <- function(cv, outputs = NULL) {
  cv <- showing_only(showing(current_results(cv), outputs), is_binary, "pass or fail")
  table <- reliability_table(cv)
  caption <- "Points: groups of like chances. Bars: 95% Clopper-Pearson limits."
  ggplot2::ggplot(table) +
    reliability_layers(table) +
    diagonal_line() +
    facet_outputs(cv, "fixed") +
    plot_labels(cv, "Held-out chance", output_label(cv, "Observed share of"), caption) +
    plot_theme(square = TRUE)
}

#' @rdname plot_reliability
#' @export
plot_frequencies <- function(cv, outputs = NULL) {
  cv <- showing_only(showing(current_results(cv), outputs), is_count, "a count")
  table <- frequency_table(cv)
  caption <- paste0(
    "Columns: observed. Points: expected, with the 95% range of independent rows.",
    if (any(table$to > table$from) && any(table$from == 0)) "\nZero has a column of its own."
  )
  ggplot2::ggplot(table) +
    frequency_layers(table) +
    facet_outputs(cv, "free") +
    plot_labels(cv, output_label(cv, "Value of"), "Rows", caption) +
    plot_theme()
}

reliability_table <- function(cv) {
  plot_table(cv, function(s) {
    p <- judged_points(cv, s)
    n <- length(p$at)
    group <- ceiling(rank(p$predicted) / n * min(10, max(3, n %/% 15)))
    sums <- rowsum(cbind(1, p$predicted, p$observed), group)
    rows <- unname(sums[, 1])
    passes <- unname(sums[, 3])
    shares <- list(rows = rows, chance = unname(sums[, 2]) / rows, share = passes / rows)
    worth <- if (has_trials(cv$data)) trial_worth(cv, p, group) else 1
    c(shares, binomial_limits(passes * worth, rows * worth))
  })
}

reliability_layers <- function(table) {
  at <- aes(.data$chance, .data$share)
  limits <- aes(.data$chance, ymin = .data$lower, ymax = .data$upper)
  list(
    ggplot2::geom_linerange(limits, table, colour = bar_colour, linewidth = 0.8),
    ggplot2::geom_line(at, table, colour = blue),
    ggplot2::geom_point(at, table, colour = blue, size = 2.3),
    ggplot2::geom_blank(aes(0, 0), table),
    ggplot2::geom_blank(aes(1, 1), table)
  )
}

frequency_table <- function(cv) {
  plot_table(cv, function(s) {
    p <- judged_points(cv, s)
    width <- ceiling((diff(range(p$observed)) + 1) / 25)
    # Zero has a bar of its own, as a surplus of zeros is what most often goes wrong.
    first <- max(min(p$observed), 1)
    from <- c(if (any(p$observed == 0)) 0, seq(first, max(p$observed, first), by = width))
    to <- from + (width - 1) * (from > 0)
    below <- function(question, count) pnorm(ask(p$predictive, question, count))
    edges <- do.call(
      cbind,
      c(lapply(from, below, question = "z_low"), list(below("z_high", max(to))))
    )
    chances <- edges[, -1, drop = FALSE] - edges[, -ncol(edges), drop = FALSE]
    expected <- colSums(chances)
    margin <- level_z(0.95) * sqrt(pmax(colSums(chances * (1 - chances)), 0))
    list(
      from = from,
      to = to,
      observed = tabulate(findInterval(p$observed, from), length(from)),
      expected = expected,
      lower = pmax(0, expected - margin),
      upper = expected + margin
    )
  })
}

frequency_layers <- function(table) {
  columns <- aes(xmin = .data$from - 0.45, xmax = .data$to + 0.45, ymin = 0, ymax = .data$observed)
  limits <- aes((.data$from + .data$to) / 2, .data$expected, ymin = .data$lower, ymax = .data$upper)
  list(
    ggplot2::geom_rect(columns, table, fill = band_fill),
    ggplot2::geom_pointrange(limits, table, colour = blue, size = 0.2)
  )
}
