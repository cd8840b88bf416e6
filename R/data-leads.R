# Inputs that are made from the same column of the user's table move together. One of them leads,
# and the others are computed again.

# For each input, the column that it leads, or NA. A bare column leads its terms.
led_columns <- function(data) {
  variables <- input_variables(data)
  own <- vapply(variables, function(names) if (length(names) == 1) names else NA_character_, "")
  whole <- identical(nrow(data$frame), data$n_given) && !is.null(data$terms)
  own[!whole | !own %in% names(Filter(function(values) NCOL(values) == 1, data$frame))] <- NA
  turn <- order(own != names(data$types))
  replace(own, turn[duplicated(own[turn])], NA)
}

# The inputs that can be moved: those that lead, and those that follow from no leads.
free_inputs <- function(data) {
  led <- led_columns(data)
  follows <- vapply(input_variables(data), function(names) all(names %in% led), NA)
  which(!is.na(led) | !follows)
}

# A function of `x`, its `rows` in the data, and the `inputs` that have been moved in it. That gives
# `x` with their followers moved too. `value(input, column)` has a lead's column for those rows.
# `others` are bare columns that have moved as well.
follower <- function(data) {
  led <- led_columns(data)
  variables <- input_variables(data)
  uses <- table(unlist(variables))
  function(x, rows, inputs, value, others = NULL) {
    inputs <- c(inputs, others)
    leads <- inputs[(uses[led[inputs]] > 1) %in% TRUE]
    if (length(leads) == 0) {
      return(x)
    }
    frame <- lapply(data$frame, rows_of, data$rows[rows])
    for (j in leads) {
      frame[[led[j]]] <- if (j %in% others) x[, j] else value(j, data$frame[[led[j]]][data$rows])
    }
    moved <- setdiff(which(vapply(variables, function(v) any(v %in% led[leads]), NA)), inputs)
    computed <- suppressWarnings(frame_inputs(data, frame))[, moved, drop = FALSE]
    x[, moved] <- ifelse(is.na(computed), x[, moved], computed)
    x
  }
}
