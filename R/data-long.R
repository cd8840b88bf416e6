# The long form of linked outputs: one response, and a column that says whose it is. Each level
# becomes an output, which the other levels' rows have not measured. `data$long` keeps that column's
# `name`, its `values` in the order of the outputs, and the `data` as they were read.

# What read_data() must read beside the formula's inputs: the trend's terms, and that column.
extra_terms <- function(trend, linked) {
  if (!is_string(linked)) {
    return(trend)
  }
  terms <- c(trend$terms, setNames(list(as.name(linked)), linked))
  list(terms = terms[!duplicated(names(terms))], env = trend$env %||% baseenv(), column = linked)
}

spread_levels <- function(data, name) {
  check_names(name, names(data$types), "column")
  if (length(data$outputs) > 1) {
    fail(
      paste0("linked = ", quoted(name), " takes one column of responses."),
      "Give each output of each level a column of its own, and use linked = TRUE."
    )
  }
  j <- match(name, names(data$types))
  codes <- data$x[[1]][, j]
  values <- sort(unique(codes))
  check_long_form(data, name, length(values))
  data$long <- list(name = name, values = values, data = data)
  data$outputs <- as.character(decoded(values, data$types[[j]]))
  data$x[[1]] <- data$x[[1]][, -j, drop = FALSE]
  data$types[[j]] <- data$terms[[name]] <- NULL
  data$trend_only <- if (any(data$trend_only != name)) setdiff(data$trend_only, name)
  for (field in intersect(by_output_fields, names(Filter(length, data)))) {
    data[[field]] <- rep(data[[field]], length(values))
  }
  if (!is.null(data$noise_term)) {
    data$noise_term$column <- setNames(rep(data$noise_term$column, length(values)), data$outputs)
  }
  data$noise <- data$noise[, rep(1, length(values)), drop = FALSE]
  by_levels(data, match(codes, values), length(values))
}

by_output_fields <- c("family", "guessed", "floored", "classes", "output_units")

check_long_form <- function(data, name, count) {
  if (count < 2 || count > most_chained) {
    fail(
      paste0(ticked(name), " has ", count_of(count, "value"), ", and `linked` takes 2 to 8."),
      if (count > 1) "For a curve, give each point a column of its own, and use linked = TRUE."
    )
  }
  if (length(setdiff(kernel_inputs(data), name)) == 0) {
    fail(paste("The model has no input beside", paste0(ticked(name), ".")), "Add one.")
  }
  by <- vapply(data$types, function(type) identical(type$absent$by, name), NA)
  if (any(by)) {
    fail(
      paste(
        ticked(names(which(by))[1]),
        "is missing throughout a level of",
        paste0(ticked(name), ".")
      ),
      "Fill it in, or leave it out."
    )
  }
}

# The responses of `data`, each in the column of its row's `level`.
by_levels <- function(data, level, count) {
  for (field in intersect(c("y", "low", "high"), names(data))) {
    data[[field]] <- ifelse(outer(level, seq_len(count), "=="), c(data[[field]]), NA_real_)
  }
  data
}

as_read <- function(data) data$long$data %||% data

# Each row's output: among the model's own rows, or in `newdata`. NULL if the model is not of the
# long form, or `newdata` does not say.
row_levels <- function(data, newdata = NULL) {
  long <- data$long
  if (is.null(long) || is.null(newdata)) {
    return(if (!is.null(long)) max.col(!is.na(data$y), "first"))
  }
  frame <- if (!is.null(colnames(newdata) %||% names(newdata))) as_frame(newdata, "newdata")
  values <- plain_column(eval_level(long, frame))
  if (is.null(values)) {
    return(NULL)
  }
  naming_rows(printed_rows(newdata), {
    codes <- encode_column(values, long$data$types[[long$name]], long$name)
    row <- which(!codes %in% c(long$values, NA))[1]
    if (!is.na(row)) {
      fix <- paste0("The model has ", listing(quoted(data$outputs), 8), ".")
      cell_error(long$name, row, quoted(values[row]), ", which is none of the outputs", fix)
    }
  })
  match(codes, long$values)
}

eval_level <- function(long, frame) {
  term <- long$data$terms[[long$name]] %||% as.name(long$name)
  if (all(all.vars(term) %in% names(frame))) evaluate_terms(list(level = term), frame)[[1]]
}

# From a value or a row for each output and row, that of each row's own `level`.
own_level <- function(each, level) {
  out <- each[[1]]
  out[] <- NA
  for (s in seq_along(each)) {
    rows <- which(level == s)
    if (is.matrix(out)) out[rows, ] <- each[[s]][rows, ] else out[rows] <- each[[s]][rows]
  }
  out
}

# Rows of one run share a number. In the long form, a setting's first row of each level is one run,
# their second rows the next, and so on.
run_ids <- function(data) {
  if (is.null(data$long)) {
    return(as_ids(data$rows))
  }
  setting <- setting_ids(series_data(data, 1), near = FALSE)
  kind <- as_ids(paste(setting, row_levels(data)))
  as_ids(paste(setting, stats::ave(kind, kind, FUN = seq_along)))
}

# The formula's term for series `s`, or NULL. The outputs of the long form share one.
response_term <- function(data, s) {
  name <- if (is.null(data$long)) data$outputs[s] else data$long$data$outputs
  if (!is.null(data$formula)) response_terms(data$formula)[name][[1]]
}
