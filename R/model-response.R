# The warp of the response: `outcome_transform` and `bounds`.

# A pair, or NULL, for each output.
output_bounds <- function(bounds, data) {
  if (!is.list(bounds)) {
    bounds <- rep(list(bounds), length(data$outputs))
  } else if (rlang::is_named(bounds)) {
    check_names(names(bounds), data$outputs, "output")
    bounds <- bounds[data$outputs]
  } else {
    bounds <- match_named(bounds, data$outputs, "bounds", "output")
  }
  bounds <- Map(in_units, unname(bounds), data$output_units %||% list(NULL), "bounds")
  lapply(bounds, check_bounds)
}

check_bounds <- function(bounds) {
  if (
    !is.null(bounds) &&
      !(is.numeric(bounds) && length(bounds) == 2 && isTRUE(bounds[1] < bounds[2]))
  ) {
    wrong_argument("bounds", "a lower and a higher number, such as c(0, 100) or c(0, Inf)", bounds)
  }
  if (!is.null(bounds)) as.double(bounds)
}

# One series' warp as the core takes it. Given parameters say which it is.
wanted_warp <- function(config, given, data, s) {
  if (is_pass_fail(data, s)) {
    return(list(link = "sign"))
  }
  bounds <- series_bounds(config, given, data, s)
  link <- if (!is.null(bounds)) {
    "bounded"
  } else if (config$outcome_transform == "warp" || !is.null(given[["warp"]])) {
    "asinh"
  } else if (config$outcome_transform == "log") {
    "log"
  } else {
    "identity"
  }
  warp <- list(link = link, bounds = bounds, shape = given[["warp"]], range = given$warp_range)
  warp$power <- given$warp_power
  c(warp, if (is_whole(data, s)) list(whole = TRUE))
}

series_bounds <- function(config, given, data, s) {
  output <- series_output(data, s)
  bounds <- given$bounds %||%
    if (!is.null(config$bounds)) output_bounds(config$bounds, data)[[output]]
  if (is_whole(data, s) || isTRUE(data$floored[output])) {
    c(max(0, ceiling(c(bounds, 0)[1])), floor(c(bounds[2], Inf)[1]))
  } else if (any(is.finite(bounds))) {
    bounds
  }
}

is_learned <- function(warp) warp$link %in% c("asinh", "bounded")

check_warp <- function(spec) {
  warp <- spec$warp
  if (!is_learned(warp)) {
    return(invisible())
  }
  if (spec$outcome_transform == "log") {
    fail(
      "outcome_transform = \"log\" cannot go with `bounds` or a warp.",
      "Leave it out: with bounds = c(0, Inf), the warp becomes a log where that fits."
    )
  }
  scaled <- c("outputscale", "noise", "mean", "tails", "warp_power", "warp_range")
  on_its_scale <- intersect(names(spec$given), scaled)
  if (is.null(warp$shape) && length(on_its_scale) > 0) {
    fail(
      paste0("`fixed$", on_its_scale[1], "` depends on a warp that is yet to be learned."),
      paste0("Fix `warp` too", if (on_its_scale[1] == "noise") ", or give it as `noise_var`", ".")
    )
  }
  if (!is.null(warp$shape) && !all(warp$shape[c(warp$link == "bounded", TRUE)] > 0)) {
    wrong_argument("fixed$warp", "as hyperparameters() gives it", warp$shape)
  }
}

# Whether some responses are known only to lie in an interval.
has_interval_rows <- function(model) {
  on_bound <- function(s) any(model$data$y[, s] %in% series_members(model, s)[[1]]$values$bounds)
  any(model$data$family != "gaussian", !is.null(model$data$low)) ||
    any(vapply(seq_len(ncol(model$data$y)), on_bound, NA))
}

# Responses that noise or arithmetic has taken just past a bound are put on it. `bounds` has a pair,
# or NULL, for each series.
onto_bounds <- function(data, bounds, spread = data$y) {
  for (s in which(lengths(bounds) > 0)) {
    y <- data$y[, s]
    data$y[, s] <- pmin(pmax(y, bounds[[s]][1]), bounds[[s]][2])
    past <- abs(y - data$y[, s]) / diff(range(spread[, s], na.rm = TRUE))
    moved <- which(past > 0)
    limits <- listing(number(bounds[[s]], 15))
    name <- series_names(data)[s]
    few <- sum(past > 1e-9, na.rm = TRUE) <= max(3, past_bound$rows * length(y))
    if (!few || any(past[moved] > past_bound$range)) {
      row <- which.max(past)
      problem <- paste(", outside the bounds", limits)
      fix <- "Widen `bounds`, or correct the value."
      cell_error(name, row_names(data, row), format(y[row], digits = 15), problem, fix)
    }
    if (length(moved) > 0) {
      for (end in intersect(c("low", "high"), names(data))) {
        data[[end]][moved, s] <- data$y[moved, s]
      }
      rows <- rows_phrase(row_names(data, moved))
      inform(ticked(name), " is just outside the bounds ", limits, " in ", rows, ": put on them.")
    }
  }
  data
}

# At most this share of the rows may pass a bound, and by this share of the responses' range.
past_bound <- list(rows = 0.1, range = 0.05)

# A member's warp with its parameters.
member_warp <- function(member) {
  values <- member$values
  own <- list(bounds = values$bounds, shape = values[["warp"]], range = values$warp_range)
  c(member$form$warp, own, power = values$warp_power)
}

is_logged <- function(model) identical(model$config$outcome_transform, "log")
