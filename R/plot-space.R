#' Plots of errors in space and time
#'
#' * `plot_map()`: z at each held-out row, over two inputs. Patches of one colour are a pattern that
#'   the model misses, unless they were held out together. Where rows share a place, as at a station
#'   that was measured many times, each place is one point with the mean z of its rows. It is a
#'   triangle if a right model would miss so many of them at most one time in twenty, were their
#'   errors independent. So it shows both bias and error bars that are too narrow.
#' * `plot_distance()`: the size of each error against the distance to its training rows or, in a
#'   forecast, against the horizon. Lines join the RMSE, the error bars' sd and, in a forecast, the
#'   RMSE of repeating the last value.
#'
#' @inheritParams cv_metrics
#' @param inputs The names of two numeric inputs. By default the model's points, or those that are
#'   named as coordinates, such as `x` and `y` or `lon` and `lat`, or else the only two.
#' @inheritParams plot_parity
#' @return A ggplot with a facet for each output.
#' @examples
#' fit <- gp_fit(depth ~ long + lat, quakes[1:150, ])
#' cv <- cross_validate(fit, cut(quakes$lat[1:150], 6))
#' plot_map(cv)
#' plot_distance(cv)
#' @export
plot_map <- function(cv, inputs = NULL, outputs = NULL) {
  cv <- showing(current_results(cv), outputs)
  axes <- map_axes(cv$data, inputs)
  table <- plot_table(cv, function(s) {
    p <- judged_points(cv, s)
    # A row of many trials has one z, that of its total.
    totals <- if (has_trials(cv$data)) trial_totals(cv, s, p)$z
    values <- lapply(decoded_inputs(cv$data, s)[axes], `[`, p$row)
    points <- list(
      .row = cv$data$rows[p$row],
      x = values[[1]],
      y = values[[2]],
      z = totals %||% p$z
    )
    points$miss <- abs(totals %||% least_z(p)) > level_z(0.95)
    lapply(points, `[`, !duplicated(points$.row))
  })
  table <- by_place(table)
  table <- table[order(abs(table$z)), ]
  n <- nrow(table) / length(shown_series(cv))
  names <- readable(names(cv$data$types)[axes])
  ggplot2::ggplot(table, aes(.data$x, .data$y)) +
    ggplot2::geom_point(
      aes(fill = pmin(pmax(.data$z, -3), 3), shape = .data$miss),
      size = 1.3 * point_size(n) * place_sizes(table$rows),
      colour = "grey40",
      stroke = if (n > 1000) 0 else 0.25
    ) +
    ggplot2::scale_shape_manual(values = c(`FALSE` = 21, `TRUE` = 24), guide = "none") +
    ggplot2::scale_fill_gradient2(low = blue, high = vermilion, limits = c(-3, 3)) +
    (if (identical(axes, map_inputs(cv$data))) map_coordinates(cv$data, table$y)) +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    facet_outputs(cv, "fixed") +
    plot_labels(cv, names[1], names[2], map_caption(table$rows)) +
    plot_theme()
}

# If any place has several rows, one row for each output and place, with the number of its `rows`
# and `misses`. Its `.row` is the first.
by_place <- function(table) {
  place <- as_ids(paste(as_ids(table$output), as_ids(table$x), as_ids(table$y)))
  if (!anyDuplicated(place)) {
    return(table)
  }
  places <- table[!duplicated(place), ]
  places$rows <- tabulate(place)
  places$misses <- tabulate(place[table$miss], nrow(places))
  places$z <- c(rowsum(table$z, place)) / places$rows
  chance <- stats::pbinom(places$misses - 1, places$rows, 0.05, lower.tail = FALSE)
  places$miss <- round(chance, 10) <= 0.05
  places
}

# A mean of few rows is noisy, so it gets less ink.
place_sizes <- function(rows) if (is.null(rows)) 1 else 0.6 + 0.9 * sqrt(rows / max(rows))

map_caption <- function(rows) {
  if (is.null(rows)) {
    return("Colour: z, orange where measured above the prediction. Triangles: misses.")
  }
  counts <- unique(thousands(range(rows)))
  paste0(
    "One point for each place, of ",
    paste(counts, collapse = " to "),
    if (length(counts) > 1) " rows: larger with more." else " rows.",
    " Colour: their mean z, orange where measured above the prediction.",
    " Triangles: more misses than chance would give."
  )
}

# The inputs to draw a map over, or NULL. Their names decide nothing but that.
map_inputs <- function(data) {
  names <- replace(tolower(readable(names(data$types) %||% character())), is_factor(data), "")
  place_inputs(data) %||% Find(Negate(anyNA), lapply(coordinate_names, match, names))
}

# A degree of longitude is shorter away from the equator.
map_coordinates <- function(data, latitude) {
  ggplot2::coord_fixed(if (is_on_globe(data)) 1 / cospi(min(abs(mean(latitude)), 80) / 180) else 1)
}

map_axes <- function(data, inputs) {
  names <- names(data$types)
  numeric <- unname(which(!is_factor(data)))
  check_input_names(inputs, data)
  axes <- if (is.null(inputs)) map_inputs(data) %||% numeric else match(inputs, names)
  if (length(axes) != 2 || !all(axes %in% numeric)) {
    fail("A map needs two numeric inputs.", "Name them in `inputs`.")
  }
  axes
}

#' @rdname plot_map
#' @export
plot_distance <- function(cv, outputs = NULL) {
  cv <- showing(current_results(cv), outputs)
  if (length(cv$data$types) == 0) {
    fail(
      "These predictions have no inputs to measure distances in.",
      "Give as_cv_results() `inputs`."
    )
  }
  each <- list()
  each[shown_series(cv)] <- lapply(shown_series(cv), distance_errors, cv = cv)
  points <- plot_table(cv, function(s) each[[s]]$points)
  lines <- plot_table(cv, function(s) each[[s]]$lines)
  lines$line <- in_order(lines$line)
  n <- nrow(points) / length(shown_series(cv))
  ggplot2::ggplot(points, aes(.data$distance, .data$error)) +
    ggplot2::geom_point(colour = "grey60", size = point_size(2 * n), alpha = point_alpha(n)) +
    ggplot2::geom_line(
      aes(colour = .data$line, linetype = .data$line, group = .data$line),
      lines[if (anyDuplicated(lines[c("output", "line")])) TRUE else 0, ],
      linewidth = 0.8
    ) +
    ggplot2::geom_point(aes(colour = .data$line), lines) +
    ggplot2::scale_colour_manual(values = c(blue, "black", vermilion)) +
    ggplot2::expand_limits(y = 0) +
    facet_outputs(cv, "free") +
    plot_labels(cv, each[[length(each)]]$label, "Size of the error", "Grey: held-out rows.") +
    plot_theme()
}

distance_errors <- function(cv, s) {
  p <- skill_points(cv, s)
  distance <- held_distances(cv, s, p$at)
  variance <- if (has_trials(cv$data)) share_variance(p, trial_counts(cv, p))
  errors <- list(
    RMSE = held_errors(p),
    `Error bars' sd` = sqrt(variance %||% ask(p$predictive, "variance"))
  )
  errors$`Repeating the last value` <- if (!is.null(distance$last)) held_errors(p, distance$last)
  parts <- by_distance(distance$value, errors, min(8, max(2, length(p$at) %/% 15)))
  lines <- lapply(names(errors), function(name) {
    list(line = name, distance = parts$distance, error = parts[[name]])
  })
  list(
    label = distance$label,
    points = list(.row = cv$data$rows[p$row], distance = distance$value, error = abs(errors$RMSE)),
    lines = as.list(stack_tables(lines))
  )
}
