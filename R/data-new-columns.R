# New columns, made to look to a term as the training ones did.

# `old` has the training columns, in the order of `new`. A bare column is read later, by its type.
training_columns <- function(new, old, terms) {
  at <- which(names(new) %in% term_variables(Filter(is.call, terms)))
  new[at] <- Map(same_kind, new[at], old[at], names(new)[at])
  Map(like_training, new, old, names(new))
}

# A term would take a factor for its codes, a time for a date, or "9" for more than 10.
same_kind <- function(values, old, name) {
  is_vector <- function(x) is.null(dim(x)) && (is.atomic(x) || inherits(x, "POSIXlt"))
  if (!is_vector(values) || !is_vector(old) || all(is.na(values))) {
    return(values)
  }
  if (is_text(old)) {
    return(if (is_text(values) || !is.object(values)) same_spelling(values, old, name) else values)
  }
  if (is_text(values) && !is.object(old)) {
    read <- utils::type.convert(tidy_text(values, name), as.is = TRUE)
    values <- if (is.character(read)) values else read
  }
  if (!identical(class(values), class(old))) {
    check_kind(values, column_kind(old, name), name)
  }
  if (inherits(old, "POSIXt")) same_zone(values, old) else same_storage(values, old)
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
  ifelse(other & !is.na(at), known[at], text)
}

same_zone <- function(values, old) .POSIXct(as.double(values), attr(old, "tzone")[1])

# factor() writes TRUE, 1e5 and 100000L each in its own way.
same_storage <- function(values, old) {
  if (is.object(values) || is.object(old)) {
    return(values)
  }
  cast <- suppressWarnings(as.vector(values, typeof(old)))
  if (identical(is.na(cast), unname(is.na(values))) && all(cast == values, na.rm = TRUE)) {
    return(cast)
  }
  values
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
      problem <- paste(", a level that training lacked, so", term, "has no value there")
      fix <- paste0("Use one of ", listing(quoted(known), 8, last = "or"), ", or set it to NA.")
      cell_error(names(new)[j], rows[1], quoted(as.character(new[[j]][rows[1]])), problem, fix)
    }
  }
  values
}
