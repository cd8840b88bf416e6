# How errors grow away from the training rows: with distance, or with a forecast's horizon.

# For the held-out values `at`: the `value`, a `label` for it, and a forecast's `last` response.
held_distances <- function(cv, s, at) {
  series <- cv$series[[s]]
  out <- if (is.null(series$plan$time)) spatial_distances(cv, s) else horizons(cv, s)
  out$value <- out$value[series$place[at]]
  if (!is.null(out$last)) {
    out$last <- ((out$last[series$place] - series$centre) / series$scale)[at]
  }
  out
}

# In the inputs' own units, where they share them.
spatial_distances <- function(cv, s) {
  space <- input_space(cv$data, s)
  value <- call_core(core_training_distances, scaled_rows(cv$data, s, space), cv$series[[s]]$plan)
  unit <- unique(space$scales)
  label <- "Distance to the training rows"
  if (length(unit) > 1) {
    list(value = value, label = paste0(label, ", in inputs' ranges"))
  } else if (is_on_globe(cv$data)) {
    list(value = value * unit * km_per_degree, label = paste0(label, ", in km"))
  } else {
    list(value = value * unit, label = label)
  }
}

horizons <- function(cv, s) {
  plan <- cv$series[[s]]$plan
  rows <- baseline_data(cv, s)
  times <- clock_times(cv$data, s, plan$time)
  kind <- setting_ids(some_factors(rows), near = FALSE)
  folds <- lapply(seq_along(plan$test), function(f) {
    test <- plan$test[[f]]
    train <- intersect(training_rows(plan, f), measured_rows(cv$data, s))
    latest <- function(among) mean(rows$y[among[times[among] == max(-Inf, times[among])]])
    # Several series side by side each repeat their own last value.
    own <- vapply(split(train, kind[train]), latest, 1)[as.character(kind[test])]
    list(
      value = times[test] - max(-Inf, times[train]),
      last = replace(own, is.na(own), latest(train))
    )
  })
  c(as.list(stack_tables(folds)), label = horizon_label(cv$data, plan$time))
}

some_factors <- function(rows) {
  list(x = cbind(0, rows$x[, rows$factor]), factor = !logical(1 + sum(rows$factor)), y = rows$y)
}

horizon_label <- function(data, clock) {
  if (clock == 0) {
    return("Horizon, in rows")
  }
  name <- readable(names(data$types)[clock])
  paste("Horizon, in", switch(data$types[[clock]]$kind, Date = "days", POSIXt = "seconds", name))
}

# The RMSE of repeating the last value, or NULL for folds that are no forecasts.
last_value_rmse <- function(cv, s, p) {
  if (!is.null(cv$series[[s]]$plan$time)) {
    root_mean_square(held_errors(p, held_distances(cv, s, p$at)$last))
  }
}

# The root mean square of each of the `values`, in up to `parts` equal parts of the distances.
by_distance <- function(distance, values, parts) {
  part <- ceiling(rank(signif(distance, 9)) * parts / length(distance))
  each <- function(v, f) vapply(split(v, part), f, 1, USE.NAMES = FALSE)
  c(list(distance = each(distance, stats::median)), lapply(values, each, root_mean_square))
}

distance_sentence <- function(cv, s) {
  p <- skill_points(cv, s)
  if (!isTRUE(cv$series[[s]]$plan$blocked) || length(cv$data$types) == 0 || length(p$at) < 12) {
    return(NULL)
  }
  distance <- held_distances(cv, s, p$at)
  parts <- by_distance(distance$value, list(rmse = held_errors(p)), 3)
  distances <- number(parts$distance, 2)
  if (length(distances) > 1 && !anyDuplicated(distances)) {
    each <- paste(number(parts$rmse), "at", distances)
    paste0(distance$label, ": RMSE is ", listing(each), ". See plot_distance().")
  }
}
