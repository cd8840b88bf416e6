# The `goal` and `limits` arguments, as an aim:
#   goals    each a `series` and what it `wants`: "max", "min" or a value to hit
#   limits   each a `series`, and the `low` and `high` that its measurement must lie between

most_aimed <- 20

read_aim <- function(data, goals, limits) {
  aim <- list(limits = read_limits(limits, data), goals = goals)
  series <- aimed_series(aim)
  check_limit(length(series), most_aimed, "output", "A goal with its limits", "Name fewer.")
  if (length(unique(series_batch(data, series))) > 1) {
    fail("The elements of a batch have runs of their own.", "Name the outputs of one element.")
  }
  aim
}

# What is given is known of each candidate, so nothing is left to predict or to aim at.
check_not_given <- function(aim, model) {
  known <- series_names(model$data)[intersect(aimed_series(aim), model$known)]
  if (length(known) > 0) {
    fail(
      paste(ticked(known[1]), "is `given`, so it cannot have a goal or a limit."),
      "Choose by its known value, and remove the other rows from `candidates`."
    )
  }
}

aimed_series <- function(aim) unique(gather(c(aim$goals, aim$limits), "series", 0L))

goal_forms <- "\"max\", \"min\" or a value to hit"

# A goal without a name is that of each of the `series`.
read_goals <- function(goal, data, series = seq_len(ncol(data$y))) {
  if (!is.atomic(goal) && !is.list(goal) || length(goal) == 0) {
    wrong_argument("goal", goal_forms, goal)
  }
  if (any(nzchar(rlang::names2(goal)))) {
    series <- named_series(names(goal), data, "goal")
  } else if (length(goal) == 1) {
    goal <- rep(goal, length(series))
  } else {
    fail("Several goals need the names of their outputs.", goal_example(data, goal))
  }
  lapply(seq_along(series), function(k) {
    wants <- if (is.list(goal)) goal[[k]] else unname(goal[k])
    list(series = series[k], wants = read_goal(wants, data, series[k]))
  })
}

# The same where the goals are pursued together, so that each must be named.
joint_goals <- function(goal, data, series = seq_len(ncol(data$y))) {
  goals <- read_goals(goal, data, series)
  if (length(goals) > length(goal)) {
    fail(
      paste0("The goal ", describe(goal), " does not name its output."),
      goal_example(data, goal)
    )
  }
  goals
}

goal_example <- function(data, goal) {
  names <- utils::head(series_names(data), length(goal))
  paste0("Write it as in goal = ", deparse1(setNames(goal[seq_along(names)], names)), ".")
}

# c() makes text of a number that stands beside "max".
read_goal <- function(wants, data, s) {
  if (is_string(wants) && wants %in% c("max", "min")) {
    return(wants)
  }
  class <- if (is_pass_fail(data, s) && !is.numeric(wants)) class_value(wants, data, s)
  if (is_number(class)) {
    return(c("min", "max")[class + 1])
  }
  value <- if (is_string(wants)) suppressWarnings(as.numeric(wants)) else wants
  if (!is_amount(value) || length(value) != 1 || !isTRUE(abs(as.double(value)) <= largest_value)) {
    hint <- if (is_string(wants)) suggestion(wants, c("max", "min"), quoted)
    wrong_argument("goal", goal_forms, wants, hint)
  }
  value <- in_output_units(value, data, s)
  if (is_pass_fail(data, s) && (value < 0 || value > 1)) {
    wrong_argument("goal", "a chance from 0 to 1, for pass or fail", value)
  }
  value
}

# 0 or 1 for a class of a binary output, or else NA.
class_value <- function(class, data, s) {
  own <- data$classes[[series_output(data, s)]] %||% 0:1
  c(0, 1, 0, 1)[match(as.character(class), c(own, "FALSE", "TRUE"))]
}

is_amount <- function(x) is.numeric(x) || inherits(x, "difftime")

in_output_units <- function(values, data, s) {
  units <- data$output_units[[series_output(data, s)]]
  as.double(in_units(values, units, series_names(data)[s]))
}

named_series <- function(names, data, argument) {
  inputs <- setdiff(intersect(names, names(data$types)), series_names(data))
  if (length(inputs) > 0) {
    fail(
      paste0(ticked(argument), " is for outputs, and ", ticked(inputs[1]), " is an input."),
      "To keep an input in a range, remove the other rows from `candidates`."
    )
  }
  chosen_series(data, names, argument)
}

read_limits <- function(limits, data) {
  if (length(limits) == 0) {
    return(list())
  }
  if (!rlang::is_named(limits) || !is.list(limits) && !is.logical(limits)) {
    example <- deparse1(setNames(list(c(0, 10)), series_names(data)[1]))
    wrong_argument("limits", paste("a named list, such as", example), limits)
  }
  unname(Map(read_limit, limits, named_series(names(limits), data, "limits"), list(data)))
}

read_limit <- function(range, s, data) {
  name <- paste0("limits$", series_names(data)[s])
  if (is_pass_fail(data, s)) {
    class <- class_value(range, data, s)
    if (!is_number(class)) {
      classes <- data$classes[[series_output(data, s)]]
      choices <- c("TRUE", "FALSE", quoted(setdiff(classes, c("TRUE", "FALSE"))))
      wrong_argument(name, listing(choices, last = "or"), range)
    }
    return(list(series = s, low = class, high = class))
  }
  if (!is_amount(range) || length(range) != 2 || !isTRUE(range[1] <= range[2])) {
    fix <- "Give the lower end first, and -Inf or Inf for an open end."
    fail(paste(ticked(name), "must be the two ends of a range."), fix)
  }
  range <- in_output_units(range, data, s)
  # Below a detection limit, a prediction of under 0 means only that there is very little.
  if (
    range[1] == 0 && any(data$low[, s] == -Inf, na.rm = TRUE) && all(data$y[, s] > 0, na.rm = TRUE)
  ) {
    inform(
      ticked(name),
      " is left open below, as a prediction under 0 means a value under the detection limit.",
      " To keep the limit, start it just above 0."
    )
    range[1] <- -Inf
  }
  list(series = s, low = range[1], high = range[2])
}

# Values of an output, such that larger is better.
utility <- function(values, wants) {
  if (is.numeric(wants)) {
    -abs(values - wants)
  } else if (wants == "max") {
    values
  } else {
    -values
  }
}

# The `low` and `high` of that, for values that are known only to lie in a range.
utility_range <- function(low, high, wants) {
  ends <- lapply(list(c(low), c(high)), utility, wants)
  hits <- if (is.numeric(wants)) low <= wants & wants <= high else FALSE
  list(low = do.call(pmin, ends), high = replace(do.call(pmax, ends), which(hits), 0))
}

is_within <- function(values, limit) values >= limit$low & values <= limit$high

# For each of the rows `new`, the chance that its measurements keep to the limits, if their errors
# are independent.
chance_within <- function(model, limits, new) {
  each <- lapply(limits, function(limit) {
    predictive <- predict_targets(model, limit$series, new[[limit$series]], TRUE)
    chance_between(predictive, limit$low, limit$high)
  })
  Reduce(`*`, each, rep(1, nrow(Find(length, new)[[1]]$x)))
}

aim_phrase <- function(aim, data) {
  paste0(
    listing(vapply(aim$goals, goal_phrase, "", data), most_aimed),
    if (length(aim$limits) > 0) paste0(", with ", limits_phrase(aim$limits, data))
  )
}

goal_phrase <- function(goal, data) {
  name <- ticked(series_names(data)[goal$series])
  if (is_pass_fail(data, goal$series)) {
    name <- paste("chance of", passing(data, goal$series))
  }
  if (is.numeric(goal$wants)) {
    paste("the", name, "nearest to", number(goal$wants, 6))
  } else {
    paste(if (goal$wants == "max") "the highest" else "the lowest", name)
  }
}

limits_phrase <- function(limits, data) listing(vapply(limits, limit_phrase, "", data), most_aimed)

limit_phrase <- function(limit, data) {
  if (is_pass_fail(data, limit$series)) {
    return(passing(data, limit$series, limit$low))
  }
  paste(ticked(series_names(data)[limit$series]), range_phrase(limit$low, limit$high))
}
