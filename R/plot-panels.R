# Facets share one kind of axis, and these mix numbers, dates and factors. So panel i is drawn on
# [10 i, 10 i + 1], and the axis is labelled from the panel's own `value`s.

panel_position <- function(value, all, i) {
  ends <- range(as.double(all)) + if (is.factor(all)) c(-0.5, 0.5) else 0
  10 * i + if (diff(ends) > 0) (as.double(value) - ends[1]) / diff(ends) else 0.5
}

# The `at` and `label` of an axis for these values.
axis_ticks <- function(value) {
  if (is.factor(value)) {
    at <- sort(unique(value))
    return(list(at = at, label = shortened(as.character(at))))
  }
  at <- c(pretty(value, 4), if (all(value == value[1])) value[1])
  at <- unique(at[at >= min(value) & at <= max(value)])
  list(at = at, label = format(at, trim = TRUE))
}

# Names often differ at their start or their end, so the middle goes.
shortened <- function(text, most = 22) {
  text <- plain(text)
  size <- nchar(text)
  short <- paste0(substr(text, 1, most - 10), "...", substr(text, size - 6, size))
  ifelse(size > most, short, text)
}

# Level names slant once they would not fit side by side.
level_guide <- function(values) {
  labels <- pluck(lapply(Filter(is.factor, values), axis_ticks), "label")
  most <- max(0, lengths(labels))
  width <- max(0, vapply(labels, function(names) length(names) * (1 + max(nchar(names))), 1))
  if (width <= 26) {
    return(ggplot2::guide_axis(check.overlap = TRUE))
  }
  ggplot2::guide_axis(check.overlap = most > 16, angle = if (most > 8) 90 else 45)
}

panel_facets <- function(panels, scales, columns = NULL) {
  values <- pluck(panels, "value")
  ticks <- stack_tables(lapply(seq_along(values), function(i) {
    own <- axis_ticks(values[[i]])
    list(position = panel_position(own$at, values[[i]], i)[seq_along(own$at)], label = own$label)
  }))
  labels <- gather(panels, "label", "")
  list(
    ggplot2::scale_x_continuous(
      breaks = ticks$position,
      labels = ticks$label,
      guide = level_guide(values),
      limits = function(range) round(range[1] / 10) * 10 + 0:1
    ),
    ggplot2::facet_wrap(
      "panel",
      scales = scales,
      ncol = columns,
      labeller = ggplot2::as_labeller(function(i) labels[as.integer(i)])
    )
  )
}
