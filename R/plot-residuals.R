#' @rdname plot_parity
#' @export
plot_residuals <- function(cv, inputs = NULL) {
  cv <- current_results(cv)
  panels <- residual_panels(cv, inputs)
  table <- stack_tables(Map(panel_points, panels, seq_along(panels)))
  labels <- vapply(panels, `[[`, "", "label")
  table$panel <- factor(table$panel, seq_along(panels))
  n <- nrow(table) / length(panels)
  across <- length(panels) / length(cv$series)
  ggplot2::ggplot(table, aes(.data$position, .data$z)) +
    z_guides(table[!duplicated(table$panel), ]) +
    point_layers(table, aes(.data$position, .data$z), n * sqrt(across)) +
    panel_axis(panels) +
    ggplot2::facet_wrap(
      "panel",
      scales = "free_x",
      ncol = if (length(cv$series) > 1 && across <= 5) across,
      labeller = ggplot2::as_labeller(function(i) labels[as.integer(i)])
    ) +
    plot_labels(
      cv,
      NULL,
      "Held-out z",
      "95% of z should lie between the dotted lines, evenly along each axis."
    ) +
    plot_theme()
}

z_guides <- function(panels) {
  line <- function(at, type) {
    ggplot2::geom_hline(aes(yintercept = at), panels, linetype = type, colour = guide_colour)
  }
  list(line(0, "dashed"), line(level_z(0.95), "dotted"), line(-level_z(0.95), "dotted"))
}

most_residual_inputs <- 11

residual_panels <- function(cv, inputs) {
  names <- names(cv$data$types)
  check_input_names(inputs, cv$data)
  outputs <- series_names(cv$data)
  panels <- lapply(seq_along(outputs), function(s) {
    p <- judged_points(cv, s)
    rows <- cv$data$rows[p$row]
    faulty <- unlist(find_symptoms(cv, s, p)[c("input", "along")])
    shown <- inputs %||% names[seq_along(names) %in% c(seq_len(most_residual_inputs), faulty)]
    values <- c(
      list(Prediction = p$predicted),
      lapply(decoded_inputs(cv$data, s)[shown], `[`, p$row),
      if (is.null(inputs)) list(`Order of the runs` = rows)
    )
    panel <- function(value, name, z = p$z, .row = rows) {
      label <- if (length(outputs) > 1) paste0(outputs[s], ": ", name) else name
      list(label = label, output = outputs[s], input = name, .row = .row, value = value, z = z)
    }
    joint <- cv$series[[s]]$joint
    pivoted <- if (is.null(inputs) && !is.null(joint)) {
      rows <- cv$data$rows[cv$series[[s]]$row[joint$at]]
      list(panel(seq_along(rows), "Pivoted Cholesky errors", pivoted_errors(cv, s), rows))
    }
    c(Map(panel, unname(values), readable(names(values))), pivoted)
  })
  do.call(c, panels)
}

# Facets share one kind of axis, and these mix numbers, dates and factors. So panel i is drawn on
# [10 i, 10 i + 1], and the axis is labelled from the panel's own values.
panel_position <- function(value, all, i) {
  ends <- range(as.double(all)) + if (is.factor(all)) c(-0.5, 0.5) else 0
  10 * i + if (diff(ends) > 0) (as.double(value) - ends[1]) / diff(ends) else 0.5
}

panel_points <- function(panel, i) {
  value <- panel$value
  nudge <- if (is.factor(value)) (panel$.row * 0.618) %% 1 * 0.4 - 0.2 else 0
  list(
    panel = i,
    output = panel$output,
    input = panel$input,
    .row = panel$.row,
    value = as.double(value),
    position = panel_position(as.double(value) + nudge, value, i),
    z = panel$z,
    miss = abs(panel$z) > level_z(0.95)
  )
}

panel_axis <- function(panels) {
  ticks <- stack_tables(Map(
    function(panel, i) {
      value <- panel$value
      at <- if (is.factor(value)) {
        sort(unique(value))
      } else {
        c(pretty(value, 4), if (all(value == value[1])) value[1])
      }
      at <- unique(if (is.factor(value)) at else at[at >= min(value) & at <= max(value)])
      list(
        position = panel_position(at, value, i)[seq_along(at)],
        label = if (is.factor(at)) as.character(at) else format(at, trim = TRUE)
      )
    },
    panels,
    seq_along(panels)
  ))
  ggplot2::scale_x_continuous(
    breaks = ticks$position,
    labels = ticks$label,
    guide = ggplot2::guide_axis(check.overlap = TRUE),
    limits = function(range) round(range[1] / 10) * 10 + 0:1
  )
}
