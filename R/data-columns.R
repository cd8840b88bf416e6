# One column of a user's data to numbers. A column's `type` records how, for new data.

time_kinds <- c("Date", "POSIXt", "difftime")

column_kind <- function(values, name) {
  if (!is.object(values) && is.numeric(values)) {
    return("number")
  }
  if (is_text(values)) {
    return("factor")
  }
  for (kind in time_kinds) {
    if (inherits(values, kind)) {
      return(kind)
    }
  }
  if (is.numeric(values) || is.logical(values)) {
    return("number")
  }
  fail(
    paste0("Column ", ticked(name), " is a <", typeof(values), ">, which cannot be modelled."),
    "Convert it to numbers, dates or a factor, or leave it out."
  )
}

check_finite <- function(values, name) {
  if (any(abs(values) > largest_value, na.rm = TRUE)) {
    row <- which(abs(values) > largest_value)[1]
    fix <- if (is.finite(values[row])) "Use larger units." else "Correct it, or set it to NA."
    cell_error(name, row, format(values[row]), ", which cannot be modelled", fix)
  }
  values
}

learn_column <- function(values, name, trusted = FALSE) {
  kind <- column_kind(values, name)
  if (is.ordered(values) && (trusted || !are_subject_ids(levels(values), name))) {
    learn_levels(values, name, trusted)
    return(list(kind = "ordered", levels = setdiff(tidy_text(levels(values), name), NA)))
  }
  if (kind == "factor") {
    type <- list(kind = kind, levels = learn_levels(values, name, trusted))
    # Levels are sorted, so that their order changes no fit. A trend starts from the factor's first.
    first <- if (is.factor(values)) which.min(match(type$levels, tidy_text(levels(values), name)))
    return(c(type, if (isTRUE(first > 1)) list(reference = first)))
  }
  list(kind = kind, units = units_of(values))
}

units_of <- function(values) if (inherits(values, c("difftime", "units"))) attr(values, "units")

# Values that have units, in the `units` that the model has.
in_units <- function(values, units, name) {
  if (is.null(units) || is.null(units_of(values))) {
    return(values)
  }
  if (inherits(values, "units") || !is.character(units)) {
    need_package("units", "Converting a column's units")
    values <- units::as_units(values)
  }
  explain_errors(`units<-`(values, units), paste("Cannot convert the units of", ticked(name)))
}

encode_column <- function(values, type, name) {
  if (is.logical(values) && all(is.na(values))) {
    return(as.double(values))
  }
  column_kind(values, name) # refuses a list, whatever the type
  if (type$kind == "factor") {
    return(level_codes(values, type$levels, name))
  }
  if (type$kind == "ordered") {
    return(rank_codes(values, type$levels, name))
  }
  check_kind(values, type$kind, name)
  check_finite(as.double(in_units(values, type$units, name)), name)
}

check_kind <- function(values, expected, name) {
  kind <- column_kind(values, name)
  if (kind == "factor" && expected == "number") {
    refuse_text(values, name)
  }
  if (kind != expected) {
    how <- if (expected == "POSIXt") "time with as.POSIXct(), and give its `tz`" else expected
    refuse_class(values, name, paste0("Convert it to a ", how, "."))
  }
}

refuse_class <- function(values, name, fix) {
  found <- paste0(" is a <", class(values)[1], ">, unlike in the training data.")
  fail(paste0("Column ", ticked(name), found), fix)
}

# A response or a noise variance.
numeric_column <- function(values, name, units = NULL) {
  if (column_kind(values, name) == "factor") {
    refuse_text(values, name)
  }
  check_finite(as.double(in_units(values, units, name)), name)
}

# Splits a vector, matrix or data frame into a named list of plain columns.
split_columns <- function(x, stem, prefix = "") {
  if (length(dim(x)) < 2) {
    return(setNames(list(plain_column(x)), stem))
  }
  if (length(dim(x)) > 2) {
    fail(paste0(ticked(stem), " has more than two dimensions."))
  }
  width <- ncol(x)
  given <- colnames(x) %||% character(width)
  blank <- is.na(given) | !nzchar(given)
  labels <- ifelse(blank, paste0(stem, if (width > 1) seq_len(width)), paste0(prefix, given))
  if (!is.data.frame(x)) {
    return(setNames(lapply(seq_len(width), function(j) x[, j]), labels))
  }
  flatten_columns(setNames(lapply(x, plain_column), labels))
}

# Replaces each matrix in a named list by its columns.
flatten_columns <- function(columns) {
  if (all(lengths(lapply(columns, dim)) < 2)) {
    return(columns)
  }
  do.call(c, unname(Map(split_columns, columns, names(columns), paste0(names(columns), "."))))
}

bind_columns <- function(columns) {
  values <- unlist(columns, use.names = FALSE)
  dim(values) <- c(length(columns[[1]]), length(columns))
  dimnames(values) <- list(NULL, names(columns))
  values
}

encode_inputs <- function(columns, types) {
  x <- bind_columns(Map(encode_column, columns, types, names(types)))
  fill_not_applicable(`colnames<-`(x, names(types)), types)
}
