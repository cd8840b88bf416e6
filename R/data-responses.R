# Columns of responses to numbers. A column gives its `y`; if it is censored, the `low` and `high`
# between which each value lies; and if it is pass or fail, the two `classes` that 0 and 1 stand
# for.

# A Surv() is a matrix, and one response.
flatten_responses <- function(columns) {
  if (all(lengths(lapply(columns, dim)) < 2)) {
    return(columns)
  }
  parts <- Map(split_responses, columns, names(columns), paste0(names(columns), "."))
  do.call(c, unname(parts))
}

split_responses <- function(y, stem, prefix = "") {
  if (inherits(y, "Surv")) {
    setNames(list(y), stem)
  } else if (is.data.frame(y) && any(vapply(y, inherits, NA, "Surv"))) {
    flatten_responses(lapply(y, plain_column))
  } else {
    split_columns(y, stem, prefix)
  }
}

# As matrices with a column for each output, and a list of `classes`. `like` is a model's data.
read_responses <- function(columns, like = NULL) {
  names <- like$outputs %||% names(columns)
  each <- if (is.null(like)) {
    Map(read_response, columns, names)
  } else {
    Map(
      read_new_response,
      columns,
      names,
      like$output_units %||% list(NULL),
      like$classes %||% list(NULL)
    )
  }
  out <- list(y = bind_columns(pluck(each, "y")))
  for (end in if (any(lengths(pluck(each, "low")) > 0)) c("low", "high")) {
    out[[end]] <- unname(bind_columns(lapply(each, function(one) one[[end]] %||% one$y)))
  }
  classes <- unname(pluck(each, "classes"))
  c(out, if (any(lengths(classes) > 0)) list(classes = classes))
}

read_response <- function(values, name) {
  if (inherits(values, "Surv")) {
    return(surv_response(values, name))
  }
  if (column_kind(values, name) != "factor") {
    classes <- if (is.logical(values)) c("FALSE", "TRUE")
    return(list(y = numeric_column(values, name), classes = classes))
  }
  text <- tidy_text(values, name)
  seen <- unique(text[!is.na(text)])
  numbers <- !is.na(suppressWarnings(as.numeric(seen)))
  # "<5" beside ">5" or "5+" is two classes.
  classes <- length(seen) == 2 &&
    !any(numbers) &&
    !(all(is_limit(seen)) && sum(is_below(seen)) != 1)
  # Some rows of a censored column may have no limit among them.
  measured <- length(seen) > 2 &&
    all(numbers) &&
    (is.character(values) || any(is_limit(levels(values))))
  if (measured && is.character(values)) {
    inform(ticked(name), " is text, and is read as numbers. ", codes_hint(name, seen))
  }
  if (measured || any(is_limit(seen)) && !classes) {
    return(limit_response(text, name))
  }
  if (length(seen) > 2 && any(looks_numeric(seen))) {
    refuse_text(values, name, if (all(numbers)) codes_hint(name, seen), limit_hint)
  }
  classes <- response_classes(values, text, name)
  list(y = match(text, classes) - 1, classes = classes)
}

read_new_response <- function(values, name, units, classes) {
  if (inherits(values, "Surv")) {
    return(surv_response(values, name))
  }
  # Classes that are words may be given as 0 and 1.
  worded <- all(is.na(label_values(classes, is.logical(values))))
  if (column_kind(values, name) != "factor" && worded) {
    return(list(y = numeric_column(values, name, units)))
  }
  text <- as_labels(values, classes, name)
  if (is.null(classes)) {
    return(limit_response(text, name))
  }
  row <- which(!text %in% c(classes, NA))[1]
  if (!is.na(row)) {
    problem <- paste(", which is neither", listing(quoted(classes), last = "nor"))
    cell_error(name, row, quoted(text[row]), problem, "Correct it, or set it to NA.")
  }
  list(y = match(text, classes) - 1)
}

# In a factor's own order, and otherwise in the alphabet's, which puts "yes" and "pass" second.
response_classes <- function(values, text, name) {
  seen <- learn_levels(text, name, trusted = TRUE)
  check_no_marker(text, seen, name)
  check_letter_case(seen, text, name)
  if (length(seen) > 2) {
    rarest <- seen[which.min(tabulate(match(text, seen)))]
    problem <- paste(", one of", length(seen), "classes, and a response can have only two")
    fix <- paste("Model", one_against_rest(name, seen))
    cell_error(name, match(rarest, text), quoted(rarest), problem, fix)
  }
  if (is.factor(values)) {
    intersect(tidy_text(levels(values), name), seen)
  } else {
    seen[order(tolower(seen))]
  }
}

one_against_rest <- function(name, classes) {
  paste0("one against the rest, as in I(", name, " == ", quoted(classes[1]), ").")
}

codes_hint <- function(name, seen) {
  paste("If these are classes, model", one_against_rest(name, seen))
}

# Censored values ---------------------------------------------------------------------------------

limit_sign <- "^(<=?|>=?|\u2264|\u2265) ?"
limit_hint <- paste(
  "Write each cell as a plain number, or as \"<0.1\" or \">80\" if it is beyond a detection limit.",
  "Use NA only for what was not measured."
)

is_limit <- function(text) grepl(limit_sign, text)

is_below <- function(text) grepl("^[<\u2264]", text)

limit_response <- function(text, name) {
  y <- suppressWarnings(as.numeric(sub(limit_sign, "", text)))
  wrong <- is.na(y) & !is.na(text)
  if (any(wrong)) {
    refuse_text(replace(text, !wrong, NA), name, if_worded = limit_hint)
  }
  below <- is_below(text)
  censored_response(replace(y, below, -Inf), replace(y, is_limit(text) & !below, Inf), name)
}

surv_response <- function(values, name) {
  type <- attr(values, "type")
  if (!isTRUE(type %in% c("left", "right", "interval"))) {
    fail(
      paste0(ticked(name), " is a Surv() of type ", quoted(type), ", which gpcv cannot model."),
      "Use type = \"left\", \"right\", \"interval\" or \"interval2\"."
    )
  }
  values <- unname(unclass(values))
  # As for intervals: 0 is right-censored, 1 exact, 2 left-censored and 3 between two times.
  status <- values[, ncol(values)]
  status[status == 0 & type == "left"] <- 2
  high <- ifelse(status == 0, Inf, ifelse(status == 3, values[, 2], values[, 1]))
  censored_response(ifelse(status == 2, -Inf, values[, 1]), high, name)
}

# `y` is the limit, or the middle of an interval.
censored_response <- function(low, high, name) {
  y <- ifelse(low == -Inf, high, ifelse(high == Inf, low, (low + high) / 2))
  y <- check_finite(as.double(y), name)
  c(list(y = y), if (any(low < high, na.rm = TRUE)) list(low = low, high = high))
}

censored_rows <- function(data, s) which(data$low[, s] < data$high[, s] & !is.na(data$y[, s]))

# Trials ------------------------------------------------------------------------------------------

check_are_trials <- function(data) {
  if (all(data$y %in% c(0, 1, NA)) && any(rowSums(data$y) != 1, na.rm = TRUE)) {
    fail(
      paste(
        listing(ticked(data$outputs)),
        "hold only 0 and 1, so they may be two outputs, or trials."
      ),
      "For two outputs, leave out `family`. For trials, give each trial a row of its own."
    )
  }
}

# Two outputs, the counts of passes and of failures, as one with a row for each trial.
as_trials <- function(data) {
  for (s in 1:2) {
    check_counts(data, s)
  }
  counts <- replace(data$y, is.na(rowSums(data$y)), 0)
  check_limit(sum(counts), most_rows, "trial", "A model", "Model the share that passed instead.")
  if (sum(counts) == 0) {
    fail("No row has a trial.")
  }
  if (any(rowSums(counts) == 0)) {
    empty <- row_names(data, which(rowSums(counts) == 0))
    inform("Left out ", rows_phrase(empty), ", with no trials to count.")
  }
  data <- keep_rows(data, rep(seq_len(nrow(counts)), rowSums(counts)))
  data$y <- matrix(rep(rep(c(1, 0), nrow(counts)), t(counts)))
  replace(data, c("outputs", "trials"), list(data$outputs[1], data$outputs))
}

check_counts <- function(data, s, most = Inf) {
  y <- data$y[, s]
  row <- which(y < 0 | y > most | abs(y - round(y)) > 0)[1]
  if (!is.na(row)) {
    what <- if (most == 1) ", which is neither 0 nor 1" else ", which is not a count"
    fix <- c(
      "Correct it, or use family = \"gaussian\".",
      if (most == 1) {
        c(
          codes_fix(series_names(data)[s], y),
          "Counts of trials go alone, as cbind(passed, failed)."
        )
      }
    )
    cell_error(series_names(data)[s], row_names(data, row), format(y[row], digits = 15), what, fix)
  }
}

codes_fix <- function(name, y) {
  codes <- sort(unique(y))
  if (length(codes) > 2) codes_hint(name, format(codes[1])) else "Give other codes as a factor()."
}
