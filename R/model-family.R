# The `family` argument. A fit settles it on its data, so that every fold reads them alike:
#   family   for each output, "gaussian", "binary" or "count"
#   guessed  for each, whether its values decided that
#   floored  for each, whether they gave it a bound at 0

output_families <- function(family, outputs) {
  if (!is.character(family) || length(family) == 0) {
    wrong_argument("family", "\"auto\", \"gaussian\", \"binary\" or \"count\"", family)
  }
  for (one in family) {
    check_choice(one, c("auto", "gaussian", "binary", "count"), "family")
  }
  if (rlang::is_named(family)) {
    check_names(names(family), outputs, "output")
    return(replace(rep("auto", length(outputs)), match(names(family), outputs), family))
  }
  if (length(family) == 1) {
    rep(family, length(outputs))
  } else {
    match_named(family, outputs, "family", "output")
  }
}

# Only gp_auto() `reads_numbers` as counts, or as bounded.
with_families <- function(data, config, reads_numbers = FALSE) {
  two_counts <- ncol(data$y) == 2 && length(data$x) == 1 && is.null(c(data$classes, data$low))
  if (identical(config$family, "binary") && two_counts) {
    check_are_trials(data)
    data <- as_trials(data)
  }
  family <- output_families(config$family, data$outputs)
  auto <- family == "auto"
  values <- lapply(seq_along(family), plain_values, data = data)
  family[auto] <- "gaussian"
  worded <- vapply(seq_along(family), has_worded_classes, NA, data = data)
  family[auto & (worded | vapply(values, is_zero_or_one, NA))] <- "binary"
  for (output in which(worded & family != "binary")) {
    check_not_coded(data, output)
  }
  if (all(auto & family == "binary" & !worded) && length(measurement_options(config, data)) > 0) {
    family[] <- "gaussian"
  }
  floored <- logical(length(family))
  if (reads_numbers && is.null(config$outcome_transform)) {
    bounds <- output_bounds(config$bounds, data)
    free <- auto & family == "gaussian"
    counted <- vapply(bounds, function(ends) is.null(ends) || ends[1] >= 0, NA)
    family[free & counted & vapply(values, are_counts, NA)] <- "count"
    floored <- free &
      family == "gaussian" &
      lengths(bounds) == 0 &
      vapply(values, piles_at_zero, NA)
  }
  read <- family != "gaussian" | floored
  data[c("family", "guessed", "floored")] <- if (any(read)) list(family, auto & read, floored)
  check_families(data, config)
  data
}

# One output's responses, unless censoring or a known noise says that they are measurements.
plain_values <- function(data, output) {
  series <- which(series_output(data, seq_len(ncol(data$y))) == output)
  y <- data$y[, series]
  known <- !is.na(data$noise[, series]) & !is.na(y)
  if (!any(known) && length(censored_rows(data, series[1])) == 0) y[!is.na(y)]
}

has_worded_classes <- function(data, output) !all(data$classes[[output]] %in% c("FALSE", "TRUE"))

# Two classes are held as 0 and 1, which would be wrong for a measurement that has other numbers.
check_not_coded <- function(data, output) {
  classes <- data$classes[[output]]
  if (any(looks_numeric(classes)) && !identical(classes, c("0", "1"))) {
    fail(
      paste0(ticked(data$outputs[output]), " has two classes, ", listing(quoted(classes)), "."),
      c(number_hint(classes), "If they are classes, give family = \"binary\".")
    )
  }
}

is_zero_or_one <- function(y) length(y) > 0 && all(y == 0 | y == 1)

# Rounding matters to whole numbers in steps of 1 if a quarter of them are at most `small`. A
# response piles up if it is 0 in this `share` of the rows, and in so many `rows`.
reading_rules <- list(small = 10, share = 0.1, rows = 3)

are_counts <- function(y) {
  whole <- length(y) > 0 && all(y >= 0 & y == round(y))
  whole && mean(y <= reading_rules$small) >= 0.25 && 1 %in% diff(sort(unique(y)))
}

piles_at_zero <- function(y) {
  all(y >= 0) && sum(y == 0) >= max(reading_rules$rows, reading_rules$share * length(y))
}

# The options in use that a pass or a failure has no use for.
measurement_options <- function(config, data) {
  fixed <- if (is.list(config$fixed)) c(names(config$fixed), unlist(lapply(config$fixed, names)))
  used <- c(
    outcome_transform = any(config$outcome_transform %in% c("log", "warp")),
    noise_model = any(config$noise_model != "constant"),
    bounds = !all(unlist(config$bounds) %in% 0:1),
    objective = identical(config$objective, "loo"),
    prior = identical(config$prior, "botorch"),
    fixed = any(
      fixed %in% c(if (!has_trials(data)) "noise", "noise_shape", "tails", "warp", "bounds")
    )
  )
  names(which(used))
}

check_families <- function(data, config) {
  for (s in seq_len(ncol(data$y))) {
    if (is_whole(data, s)) check_whole(data, s) else check_censoring(data, s)
  }
  unused <- if (identical(unique(data$family), "binary")) measurement_options(config, data)
  if (length(unused) > 0) {
    fail(
      paste("This", ticked(unused[1]), "does not apply to a response that is pass or fail."),
      if (is.null(data$trials)) "Leave it out, or use family = \"gaussian\"." else "Leave it out."
    )
  }
  if ("count" %in% data$family && identical(config$outcome_transform, "log")) {
    fail("Counts cannot take outcome_transform = \"log\".", "Leave it out: their warp is learned.")
  }
}

check_whole <- function(data, s) {
  family <- series_family(data, s)
  name <- ticked(series_names(data)[s])
  if (is.null(plain_values(data, series_output(data, s)))) {
    fail(
      paste(
        "family =",
        quoted(family),
        "takes no known noise or censoring, and",
        name,
        "has some."
      ),
      paste0(
        "Use family = \"gaussian\"",
        if (!is.null(data$noise)) ", or give its `noise_var` as NA",
        "."
      )
    )
  }
  check_counts(data, s, if (family == "binary") 1 else Inf)
  if (family == "binary" && length(unique(data$y[measured_rows(data, s), s])) == 1) {
    fail(
      paste("The response", name, "is constant: it has only one class."),
      "Add rows of the other class, or leave it out."
    )
  }
}

check_censoring <- function(data, s) {
  rows <- measured_rows(data, s)
  if (!is.null(data$low) && !any(is.finite(data$high[rows, s] - data$low[rows, s]))) {
    fail(
      paste("Every value of", ticked(series_names(data)[s]), "is censored, so it has no scale."),
      "Add rows that were measured, or model which side of the limit a row is on, as TRUE or FALSE."
    )
  }
}

# A binary output having this value. The chances are of 1.
passing <- function(data, s, value = 1) {
  if (!is.null(data$trials)) {
    return(paste("a trial counting in", ticked(readable(data$trials[2 - value]))))
  }
  class <- data$classes[[series_output(data, s)]][value + 1] %||% value
  name <- ticked(series_names(data)[s])
  paste(name, "being", if (class %in% c(0:1, "TRUE", "FALSE")) class else quoted(class))
}

family_note <- function(data, s, unbounded = FALSE) {
  name <- ticked(series_names(data)[s])
  output <- series_output(data, s)
  censored <- length(censored_rows(data, s))
  note <- if (is_pass_fail(data, s)) {
    paste0(name, " is pass or fail: predictions are the chance of ", passing(data, s), ".")
  } else if (series_family(data, s) == "count") {
    paste0(
      paste(name, "is read as counts: predictions are expected counts."),
      if (s == 2 && identical(data$family, c("count", "count")) && all(data$guessed)) {
        " If the two outputs are passes and failures, give family = \"binary\"."
      }
    )
  } else if (isTRUE(data$floored[output])) {
    paste(name, "is often exactly 0 and never negative, so it has a bound there.")
  } else if (censored > 0) {
    paste0(
      name,
      " is censored in ",
      count_of(censored, "training row"),
      ": predictions are of the value itself.",
      if (unbounded && all(data$y[, s] > 0, na.rm = TRUE)) floor_hint(data, output)
    )
  }
  open <- isTRUE(data$guessed[output]) && is.null(data$classes[[output]])
  if (open) paste(note, "For a plain measurement, give family = \"gaussian\".") else note
}

floor_hint <- function(data, output) {
  bounds <- "c(0, Inf)"
  if (length(data$outputs) > 1) {
    bounds <- paste0("list(", ticked(data$outputs[output]), " = ", bounds, ")")
  }
  paste0(" If it cannot be negative, give bounds = ", bounds, ".")
}

# New responses that the reading rules out are refused, unless that reading was a guess.
as_family <- function(new, data, s) {
  most <- if (is_pass_fail(data, s)) 1 else Inf
  if (!isTRUE(data$guessed[s])) {
    if (is_whole(data, s)) {
      check_counts(new, s, most)
    }
    return(new)
  }
  y <- new$y[, s]
  new$y[, s] <- pmin(pmax(if (is_whole(data, s)) round(y) else y, 0), most)
  moved <- which(new$y[, s] != y)
  if (length(moved) > 0) {
    warn(
      paste("The model's reading of", ticked(data$outputs[s]), "rules out its value in "),
      rows_phrase(row_names(new, moved)),
      ", which is scored as the nearest that it allows. Fit it again with family = \"gaussian\"."
    )
  }
  new
}
