# Where `noise_var` comes from. An expression of the data's columns is kept, so that new rows that
# have those columns bring their own noise.

# The `values`, and the `columns` of `data` that the expression names, bare or in quotes.
find_noise <- function(quosure, data, where = "data") {
  if (rlang::quo_is_null(quosure)) {
    return(NULL)
  }
  columns <- if (is.data.frame(data)) plain_columns(data[!is.na(names(data)) & nzchar(names(data))])
  values <- evaluate_argument(quosure, "noise_var", columns)
  expression <- bare_columns(rlang::quo_get_expr(quosure), names(columns))
  quoted <- is.character(values) &&
    !is.null(columns) &&
    (length(values) != nrow(data) || all(values %in% names(data)))
  if (quoted) {
    require_columns(data, values, where)
    expression <- as.call(c(quote(cbind), lapply(setNames(nm = values), as.name)))
    values <- columns[values]
  }
  list(
    values = values,
    columns = intersect(all.vars(expression), names(columns)),
    term = function() noise_term(expression, values, columns, rlang::quo_get_env(quosure))
  )
}

# Writes d$v, d[["v"]] and d[, "v"] as v, where that is one of the `names`.
bare_columns <- function(expression, names) {
  if (!is.call(expression)) {
    return(expression)
  }
  last <- as.list(expression)[length(expression)]
  named <- rlang::is_call(expression, "$") ||
    (rlang::is_call(expression, c("[[", "[")) && is.character(last[[1]]))
  if (named && as.character(last[[1]])[1] %in% names && length(last[[1]]) == 1) {
    return(as.name(last[[1]]))
  }
  as.call(lapply(expression, bare_columns, names))
}

# The `expression` and what its columns are `like`, if each row's noise comes from that row alone.
noise_term <- function(expression, values, columns, env) {
  if (!any(all.vars(expression) %in% names(columns))) {
    return(NULL)
  }
  tryCatch(
    {
      term <- freeze(expression, columns, env)
      again <- eval(term, columns, baseenv())
      sound <- is.language(term) && same_values(as.matrix(again), as.matrix(values))
      like <- lapply(as.list(columns)[all.vars(term)], prototype_of)
      if (sound && is_rowwise(term, again, columns)) list(expression = term, like = like)
    },
    error = function(e) NULL
  )
}

prototype_of <- function(values) if (is.character(values)) unique(values) else rows_of(values, 0)

# The noise that new rows bring in the columns that training used, or NULL.
noise_of_rows <- function(data, newdata) {
  term <- data$noise_term
  if (is.null(term) || !all(all.vars(term$expression) %in% names(newdata))) {
    return(NULL)
  }
  columns <- plain_columns(as.list(newdata)[all.vars(term$expression)])
  # cbind() would lose their units.
  parts <- if (rlang::is_call(term$expression, "cbind")) term$expression[-1] else term["expression"]
  parts <- setNames(as.list(parts), rep("noise_var", length(parts)))
  naming_rows(printed_rows(newdata), {
    old <- term$like %||% columns
    new <- Map(like_training, Map(same_kind, columns, old, names(old)), old, names(old))
    values <- flatten_columns(evaluate_new_terms(parts, new, old))
    noise_in_units(unname(values[term$column[data$outputs]]), "noise_var", data$output_units)
  })
}
