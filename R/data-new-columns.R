# New columns, made to look to a term as the training ones did.

# `old` has the training columns, in the order of `new`. A bare column is read later, by its type.
training_columns <- function(new, old, terms) {
  at <- which(names(new) %in% term_variables(Filter(is.call, terms)))
  new[at] <- Map(same_kind, new[at], old[at], names(new)[at])
  Map(like_training, new, old, names(new))
}

# A term would take a factor for its codes, a time for a date, or "9" for more than 10.
same_kind <- function(values, old, name) {
  if (has_kind(values) && is_text(values) && !has_kind(old)) {
    refuse_class(values, name, paste0("Convert it to a <", class(old)[1], ">."))
  }
  if (!has_kind(values) || !has_kind(old)) {
    return(values)
  }
  if (all(is.na(values))) {
    return(old[rep(NA_integer_, length(values))])
  }
  if (is_text(old)) {
    return(if (is_text(values) || !is.object(values)) same_spelling(values, old, name) else values)
  }
  kind <- column_kind(old, name)
  if (kind == "number") {
    return(same_numbers(values, old, name))
  }
  check_kind(values, kind, name)
  if (kind == "POSIXt") .POSIXct(as.double(values), attr(old, "tzone")[1]) else values
}

has_kind <- function(x) {
  is.null(dim(x)) && (is.numeric(x) || is.logical(x) || is_text(x) || inherits(x, time_kinds))
}

# factor() writes 1 and TRUE each in its own way. Doubles stay doubles, as integers overflow.
same_numbers <- function(values, old, name) {
  if (is_text(values)) {
    read <- utils::type.convert(tidy_text(values, name), as.is = TRUE)
    values <- if (is.character(read)) values else read
  }
  check_kind(values, "number", name)
  if (is.logical(values) && !all(old %in% c(0, 1, NA))) {
    refuse_class(values, name, "Give numbers, as in training.")
  }
  if (is.object(values) || is.logical(old) && !all(values %in% c(0, 1, NA))) {
    return(values)
  }
  as.vector(values, if (is.double(values) && !is.logical(old)) "double" else typeof(old))
}

same_spelling <- function(values, old, name) {
  known <- if (is.factor(old)) levels(old) else unique(old)
  text <- as.character(values)
  other <- !is_text(values) | !text %in% known
  if (!any(other)) {
    return(text)
  }
  tidy <- tidy_text(known, name)
  at <- match(as_labels(values, unique(tidy), name), tidy, incomparables = NA)
  if (!is_text(values) && all(is.na(label_values(tidy, is.logical(values))))) {
    refuse_class(values, name, paste0("Give its labels, such as ", quoted(known[1]), "."))
  }
  ifelse(other & !is.na(at), known[at], text)
}

# A term may read a factor's codes, a column's units or a matrix's columns by position.
like_training <- function(values, old, name) {
  if (is.null(attributes(old)) || inherits(old, "Surv")) {
    return(values)
  }
  if (is.factor(old) && is_text(values)) {
    return(factor(values, union(levels(old), as.character(values)), ordered = is.ordered(old)))
  }
  values <- in_units(values, units_of(old), name)
  if (is.null(colnames(old)) || is.null(colnames(values)) || anyDuplicated(colnames(old))) {
    return(values)
  }
  require_columns(as.data.frame(values[0, , drop = FALSE]), colnames(old), name)
  values[, colnames(old), drop = FALSE]
}

# evaluate_terms() at the `new` columns. A level that training lacked has no place among the others,
# so it is refused if the terms' values depend on where it is put.
evaluate_new_terms <- function(terms, new, old, env = baseenv()) {
  values <- evaluate_terms(terms, new, env)
  widened <- vapply(old, is.factor, NA) & vapply(new, nlevels, 1) > vapply(old, nlevels, 1)
  for (j in which(widened)) {
    known <- levels(old[[j]])
    rows <- which(as.integer(new[[j]]) > length(known))
    first <- union(setdiff(levels(new[[j]]), known), known)
    moved <- replace(new, j, list(factor(new[[j]], first)))
    again <- suppressWarnings(evaluate_terms(terms, moved, env))
    same <- mapply(function(a, b) same_values(rows_of(a, rows), rows_of(b, rows)), values, again)
    if (!all(same)) {
      term <- ticked(names(terms)[!same][1])
      problem <- paste(", a level that training lacked, and", term, "reads the levels' order")
      fix <- paste0("Use one of ", listing(quoted(known), 8, last = "or"), ", or set it to NA.")
      cell_error(names(new)[j], rows[1], quoted(as.character(new[[j]][rows[1]])), problem, fix)
    }
  }
  values
}
