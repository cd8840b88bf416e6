#' @rdname plot_parity
#' @export
plot_residuals <- function(cv, inputs = NULL, outputs = NULL) {
  cv <- showing(current_results(cv), outputs)
  panels <- residual_panels(cv, inputs)
  table <- stack_tables(Map(panel_points, panels, seq_along(panels)))
  table$panel <- factor(table$panel, seq_along(panels))
  n <- nrow(table) / length(panels)
  across <- length(panels) / length(shown_series(cv))
  aligned <- length(shown_series(cv)) > 1 && across %in% 1:5
  ggplot2::ggplot(table, aes(.data$position, .data$z)) +
    z_guides(table[!duplicated(table$panel), ]) +
    point_layers(table, aes(.data$position, .data$z), n * sqrt(across)) +
    panel_facets(panels, "free_x", if (aligned) across) +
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
  panels <- lapply(shown_series(cv), function(s) {
    p <- judged_points(cv, s)
    rows <- cv$data$rows[p$row]
    faulty <- unlist(find_symptoms(cv, s, p)[c("input", "along")])
    shown <- inputs %||% names[seq_along(names) %in% c(seq_len(most_residual_inputs), faulty)]
    values <- c(
      list(Prediction = p$predicted),
      lapply(decoded_inputs(cv$data, s)[shown], `[`, p$row),
      if (is.null(inputs)) list(`Order of the runs` = rows)
    )
    nearest <- least_z(p)
    panel <- function(value, name, z = p$z, .row = rows, least = nearest) {
      label <- if (length(outputs) > 1) paste0(outputs[s], ": ", name) else name
      points <- list(.row = .row, value = value, z = z, miss = abs(least) > level_z(0.95))
      c(list(label = label, output = outputs[s], input = name), points)
    }
    joint <- cv$series[[s]]$joint
    pivoted <- if (is.null(inputs) && !is.null(joint)) {
      rows <- cv$data$rows[cv$series[[s]]$row[joint$at]]
      errors <- pivoted_errors(cv, s)
      list(panel(seq_along(rows), "Pivoted Cholesky errors", errors, rows, errors))
    }
    c(Map(panel, unname(values), readable(names(values))), pivoted)
  })
  do.call(c, panels)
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
    miss = panel$miss
  )
}
