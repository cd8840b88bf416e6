#' Plot what a model has learned
#'
#' Which way does each input move the response? A profile sets one input to each value in turn, and
#' averages the noise-free prediction over rows of the data for the other inputs. Its band is for
#' that average, from 400 joint draws. Ticks along the axis show where the data are.
#' Under a warp, a measurement's noise-free function is its median. If the response is very skewed,
#' that lies far below the mean that [predict()] gives.
#'
#' Two `inputs` give a surface, which shows how they interact, with the rows as points.
#'
#' Inputs that add up to the same total in every row are the parts of a blend. When one moves, the
#' others make up the total in the proportions that they had, and the caption says so.
#'
#' These describe the model: use [cross_validate()] to see whether it holds. Where inputs are
#' correlated, the average takes in settings that were never run, and the band widens. That holds
#' for the two coordinates of a map too, so read a map from [predict()].
#'
#' @inheritParams gp_suggest
#' @param inputs Names of inputs. By default all, or the twelve that move the prediction most.
#' @param outputs The names or numbers of the outputs to show. By default the first four.
#' @param level The probability inside the band.
#' @param x,object A model.
#' @param ... Passed to `plot_effects()`.
#' @return A ggplot, whose `$data` has the `estimate` at each value. `plot()` draws it too.
#' @seealso [cv_importance()]
#' @examples
#' fit <- gp_fit(mpg ~ wt + hp + factor(cyl), mtcars)
#' plot_effects(fit)
#' plot_effects(fit, c("wt", "hp"))
#' @export
plot_effects <- function(model, inputs = NULL, outputs = NULL, level = 0.95) {
  model <- current_model(model)
  check_input_names(inputs, model$data)
  level <- check_levels(level, single = TRUE)
  series <- chosen_series(model$data, outputs %||% seq_len(min(ncol(model$data$y), most_printed)))
  chosen <- match(inputs, names(model$data$types))
  blends <- find_blends(model$data)
  whole_blend <- any(vapply(pluck(blends, "inputs"), setequal, NA, chosen))
  if (length(chosen) == 2 && !whole_blend) {
    plot_surface(model, series, chosen, blends)
  } else {
    plot_profiles(model, series, chosen, level, blends)
  }
}

#' @rdname plot_effects
#' @export
autoplot.gpcv_model <- function(object, ...) plot_effects(object, ...)

#' @rdname plot_effects
#' @export
plot.gpcv_model <- function(x, ...) draw(plot_effects(x, ...))

# Noise that is skewed adds to the mean, though not to that of counts, whose profiles allow for it.
median_caption <- function(model, series) {
  skewed <- function(s) {
    warps <- if (traits(model)$own) pluck(pluck(series_members(model, s), "form"), "warp")
    !is_whole(model$data, s) && any(vapply(warps, is_learned, NA))
  }
  if (any(vapply(series, skewed, NA))) {
    "\nIf the noise is skewed, this is nearer the median than the mean."
  }
}

effect_panels <- function(model, series, inputs, level, blends) {
  data <- model$data
  panels <- lapply(series, function(s) {
    lapply(if (length(inputs) > 0) inputs else default_effects(model, s, blends), function(j) {
      name <- readable(names(data$types)[j])
      profile <- effect_profile(model, s, j, level, blends)
      seen <- unique(series_inputs(data, s)[measured_rows(data, s), j])
      list(
        label = if (ncol(data$y) > 1) paste0(series_names(data)[s], ": ", name) else name,
        value = decoded(profile$value, data$types[[j]]),
        seen = evenly(sort(seen[seen >= min(profile$value) & seen <= max(profile$value)]), 1000),
        rows = c(list(output = series_names(data)[s], input = name), profile)
      )
    })
  })
  do.call(c, panels)
}

plot_profiles <- function(model, series, inputs, level, blends) {
  panels <- effect_panels(model, series, inputs, level, blends)
  if (length(panels) == 0) {
    fail("No input varies, so there is no effect to plot.")
  }
  stacked <- function(columns) {
    table <- stack_tables(lapply(seq_along(panels), function(i) {
      own <- columns(panels[[i]])
      position <- panel_position(own$value, panels[[i]]$value, i)
      c(own, list(panel = i, position = position, discrete = is.factor(panels[[i]]$value)))
    }))
    replace(table, "panel", list(factor(table$panel, seq_along(panels))))
  }
  table <- stacked(function(panel) panel$rows)
  seen <- stacked(function(panel) list(value = panel$seen, output = panel$rows$output))
  # One output's panels share their range, so that a flat profile looks flat.
  ends <- table[!duplicated(table$panel), ]
  ends$lower <- tapply(table$lower, table$output, min)[ends$output]
  ends$upper <- tapply(table$upper, table$output, max)[ends$output]
  band <- aes(ymin = .data$lower, ymax = .data$upper)
  caption <- paste0(
    "Averaged over the other inputs. Bands: ",
    number(100 * level),
    "%, without noise. Ticks: the data.",
    median_caption(model, series)
  )
  across <- length(panels) / length(series)
  several <- length(series) > 1
  ggplot2::ggplot(table, aes(.data$position, .data$estimate)) +
    ggplot2::geom_blank(band, ends) +
    band_layer(table[!table$discrete, ], "position") +
    ggplot2::geom_line(data = table[!table$discrete, ], colour = blue, linewidth = 0.8) +
    ggplot2::geom_linerange(band, table[table$discrete, ], colour = bar_colour, linewidth = 1.2) +
    ggplot2::geom_point(data = table[table$discrete, ], colour = blue, size = 2) +
    ggplot2::geom_rug(
      aes(.data$position),
      seen[!seen$discrete, ],
      inherit.aes = FALSE,
      alpha = 0.6
    ) +
    panel_facets(
      panels,
      if (several) "free" else "free_x",
      if (several && across <= 6) ceiling(across)
    ) +
    ggplot2::labs(
      x = NULL,
      y = if (several) "Prediction" else predicted_label(model$data, series),
      caption = noted(caption, blend_notes(blends, model$data))
    ) +
    plot_theme()
}

predicted_label <- function(data, s) {
  if (is_pass_fail(data, s)) {
    gsub("`", "", paste("Chance of", passing(data, s)))
  } else {
    paste("Predicted", series_names(data)[s])
  }
}

plot_surface <- function(model, series, inputs, blends) {
  data <- model$data
  several <- length(series) > 1
  shown <- list(data = data, shown = series)
  table <- plot_table(shown, function(s) effect_surface(model, s, inputs, blends))
  seen <- plot_table(shown, function(s) {
    x <- unique(series_inputs(data, s)[evenly(measured_rows(data, s), 5000), inputs, drop = FALSE])
    list(x = x[, 1], y = x[, 2])
  })
  relative <- function(v) (v - min(v)) / max(diff(range(v)), smallest_spread)
  table$fill <- if (several) {
    stats::ave(table$estimate, table$output, FUN = relative)
  } else {
    table$estimate
  }
  axis <- function(scale, k, codes) {
    values <- decoded(codes, data$types[[inputs[k]]])
    ticks <- axis_ticks(values)
    guide <- if (k == 1) level_guide(list(values)) else ggplot2::guide_axis(check.overlap = TRUE)
    name <- readable(names(data$types)[inputs[k]])
    scale(name, as.double(ticks$at), labels = ticks$label, guide = guide, expand = c(0, 0))
  }
  smooth <- all(lengths(lapply(table[c("x", "y")], unique)) > 2) &&
    all(lengths(pluck(data$types[inputs], "levels")) == 0)
  ggplot2::ggplot(table, aes(.data$x, .data$y)) +
    ggplot2::geom_tile(aes(fill = .data$fill)) +
    (if (smooth) ggplot2::geom_contour(aes(z = .data$fill), colour = "white", linewidth = 0.2)) +
    ggplot2::geom_point(data = seen, shape = 21, fill = "white", size = point_size(nrow(seen))) +
    ggplot2::scale_fill_viridis_c() +
    axis(ggplot2::scale_x_continuous, 1, table$x) +
    axis(ggplot2::scale_y_continuous, 2, table$y) +
    facet_outputs(shown, "fixed") +
    ggplot2::labs(
      title = if (several) {
        "Prediction, as a share of its range"
      } else {
        predicted_label(data, series)
      },
      caption = noted(
        paste0("Averaged over any other inputs. Points: the data.", median_caption(model, series)),
        blend_notes(blends, data)
      )
    ) +
    plot_theme() +
    ggplot2::theme(legend.position = "right")
}
