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

raw_names <- function(data) ifelse(is.na(led_columns(data)), names(data$types), led_columns(data))

# `x`, with those `rows` of the user's numeric columns in place of the inputs that lead them.
raw_inputs <- function(data, x, frame, rows = TRUE) {
  names <- raw_names(data)
  for (j in which(names != names(data$types))) {
    values <- plain_column(frame[[names[j]]])
    if (is.numeric(values)) {
      x[, j] <- in_units(values, units_of(data$frame[[names[j]]]), names[j])[rows]
    }
  }
  x
}

# A function of `x`, its `rows` in the data, and the `inputs` that have been moved in it. That gives
# `x` with their followers moved too, and the other parts of their `blends` (data-blends.R).
# `value(input, column)` has a lead's column for those rows.
follower <- function(data, blends) {
  led <- led_columns(data)
  variables <- input_variables(data)
  uses <- table(unlist(variables))
  function(x, rows, inputs, value) {
    others <- other_parts(blends, inputs)
    leads <- inputs[(uses[led[inputs]] > (length(others) == 0)) %in% TRUE]
    frame <- if (length(c(leads, others)) > 0) lapply(data$frame, rows_of, data$rows[rows])
    for (j in leads) {
      frame[[led[j]]] <- value(j, data$frame[[led[j]]][data$rows])
    }
    if (length(others) > 0) {
      x[, others] <- rebalanced(raw_inputs(data, x, frame), inputs, blends)[, others]
    }
    for (j in others[!is.na(led[others])]) {
      frame[[led[j]]] <- x[, j]
      leads <- c(leads, j)
    }
    if (length(leads) == 0) {
      return(x)
    }
    moved <- setdiff(which(vapply(variables, function(v) any(v %in% led[leads]), NA)), inputs)
    computed <- suppressWarnings(frame_inputs(data, frame))[, moved, drop = FALSE]
    x[, moved] <- ifelse(is.na(computed), x[, moved], computed)
    x
  }
}

# The other parts of any blend that these inputs are in.
other_parts <- function(blends, inputs) {
  touched <- Filter(function(blend) any(inputs %in% blend$inputs), blends)
  setdiff(unlist(pluck(touched, "inputs")), inputs)
}

# Once some inputs of a table have `moved`, the other parts make up the total in the proportions
# that they had, or if they had none, in their mean ones. `columns(inputs)` are the table's.
rebalanced <- function(table, moved, blends, columns = identity) {
  for (blend in blends) {
    own <- blend$inputs %in% moved
    rest <- setdiff(columns(blend$inputs), columns(blend$inputs[own]))
    if (any(own) && length(rest) > 0) {
      shares <- as.matrix(table[, rest, drop = FALSE])
      empty <- rowSums(shares) == 0
      shares[empty, ] <- rep(blend$means[!own], each = sum(empty))
      left <- blend$total - rowSums(table[, columns(blend$inputs[own]), drop = FALSE])
      table[, rest] <- shares / rowSums(shares) * pmax(left, 0)
    }
  }
  table
}
