# The responses of new rows, read as the model's were.

# As read_responses(), with the `outputs`, `rows` and `labels` that name its cells. Outputs other
# than the `wanted` need not be there, and are NA.
read_new_responses <- function(data, newdata, env, wanted = NULL) {
  like <- as_read(data)
  outputs <- like$trials %||% like$outputs
  at <- if (is.null(data$long) && !is.null(wanted)) wanted else seq_along(outputs)
  labels <- printed_rows(newdata)
  frame <- as_frame(newdata, "newdata")
  columns <- naming_rows(labels, new_responses(like, frame, env, outputs[at]))
  like <- list(
    outputs = outputs[at],
    output_units = like$output_units[at],
    classes = like$classes[at]
  )
  read <- naming_rows(labels, read_responses(columns, like))
  n <- nrow(read$y)
  if (!is.null(data$long)) {
    level <- row_levels(data, newdata) %||% missing_column(data$long$name, newdata, "newdata")
    outputs <- data$outputs
    read <- by_levels(read, level, length(outputs))
  } else if (!is.null(wanted)) {
    ends <- intersect(c("y", "low", "high"), names(read))
    read[ends] <- lapply(read[ends], function(own) {
      own[, match(seq_along(outputs), at), drop = FALSE]
    })
  }
  c(read, list(outputs = outputs, rows = seq_len(n), n_given = n, labels = labels))
}

# The outputs whose columns `newdata` has; or NULL, for all of them, unless it has only some.
present_outputs <- function(data, newdata) {
  has <- function(output) all(response_columns(data, output) %in% colnames(newdata))
  present <- vapply(data$outputs, has, NA)
  if (any(present) && !all(present)) unname(which(present))
}

# The formula's terms for some `outputs`. A matrix gives several, so none of those has a term.
output_terms <- function(data, outputs) {
  terms <- response_terms(data$formula)
  others <- names(terms) %in% setdiff(data$outputs, outputs)
  if (all(outputs %in% names(terms))) terms[outputs] else terms[!others]
}

response_columns <- function(data, outputs) {
  if (is.null(data$formula)) {
    return(outputs)
  }
  intersect(term_variables(output_terms(data, outputs)), names(data$frame))
}

new_responses <- function(data, frame, env, outputs) {
  if (is.null(data$formula)) {
    spare <- setdiff(names(frame), names(data$types))
    only <- length(data$outputs) == 1 && length(spare) == 1 && data$outputs == "y"
    names <- if (only) spare else outputs
    require_columns(frame, names, "newdata")
    if (only && names != "y") {
      inform("The response is taken to be ", ticked(names), ", the only column that is no input.")
    }
    return(lapply(.subset(frame, names), plain_column))
  }
  wanted <- response_columns(data, outputs)
  require_columns(frame, wanted, "newdata")
  frame <- as.list(plain_columns(frame))
  # A response such as scale(y) keeps the training rows' centre and spread.
  terms <- lapply(output_terms(data, outputs), freeze, data$frame, env)
  old <- .subset(data$frame, wanted)
  new <- training_columns(frame[wanted], old, terms)
  terms <- lapply(terms, with_event_code, new, old, env)
  columns <- flatten_responses(evaluate_new_terms(terms, new, old, env))
  if (all(outputs %in% names(columns))) columns[outputs] else columns
}

# Surv() takes a status of 1 for an event unless some row has 2. So where every new row has 1, the
# training rows decide.
with_event_code <- function(term, new, old, env) {
  is_surv <- is.call(term) && "Surv" %in% all.names(term[[1]])
  if (!is_surv || attr(eval(term, old, env), "type") == "interval") {
    return(term)
  }
  call <- match.call(survival::Surv, term)
  slot <- if (is.null(call$event)) "time2" else "event"
  status <- lapply(list(new = new, old = old), function(rows) eval(call[[slot]], rows, env))
  if (is.numeric(status$old) && 2 %in% status$old && all(status$new %in% c(1, NA))) {
    call[[slot]] <- status$new == 2
  }
  call
}

check_support <- function(new, s, warp) {
  y <- new$y[, s]
  row <- which(warp$link == "log" & y <= 0)[1]
  if (!is.na(row)) {
    fix <- "Correct the value, or fit a model that allows it."
    cell_error(
      new$outputs[s],
      row_names(new, row),
      format(y[row]),
      ", which the model rules out",
      fix
    )
  }
}
