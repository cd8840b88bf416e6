# A formula's terms, made to give each row the same value for ever: whatever the other rows of new
# data are, and whatever has changed in the workspace.

evaluate_terms <- function(expressions, data, env = baseenv()) {
  columns <- as.list(data)
  evaluate <- function(expression, label) {
    if (is.name(expression)) {
      return(columns[[enc2native(as.character(expression))]])
    }
    used <- Filter(Negate(is.numeric), columns[all.vars(expression)])
    explain_errors(
      eval(expression, columns, env),
      paste("Cannot evaluate", ticked(label)),
      if (any(is_limit(unlist(lapply(used, as.character))))) {
        "Give a response with cells such as \"<0.1\" as it is, and use outcome_transform = \"log\"."
      }
    )
  }
  Map(evaluate, expressions, names(expressions))
}

# Writes into `expression` the constants and helpers that it takes from `env`, and the summaries
# that it takes of `data`, such as max(x) or the centre of scale(x).
freeze <- function(expression, data, env) {
  if (!is.language(expression) || rlang::is_missing(expression)) {
    return(expression)
  }
  if (!any(all.vars(expression) %in% names(data)) || rlang::is_call(expression, "function")) {
    return(outside_value(expression, data, env))
  }
  if (is.name(expression)) {
    return(expression)
  }
  if (rlang::is_call(expression, c("$", "@"))) {
    expression[[3]] <- as.character(expression[[3]]) # or all.vars() takes it for a column
  }
  arguments <- seq_along(expression)[-1]
  expression[arguments] <- lapply(as.list(expression)[arguments], freeze, data, env)
  value <- tryCatch(suppressWarnings(eval(expression, data, env)), error = function(e) NULL)
  if (is.atomic(value) && !is.null(value) && NROW(value) != nrow(data)) {
    return(value)
  }
  head <- expression[[1]]
  if (rlang::is_call(head, "::")) {
    expression[[1]] <- head[[3]]
  }
  if (is.matrix(value)) {
    expression <- stats::makepredictcall(value, expression)
  }
  expression[[1]] <- frozen_function(head, env)
  expression
}

# A value for each row must be a column of the data, or new rows could not have one.
outside_value <- function(expression, data, env) {
  value <- tryCatch(eval(expression, env), error = function(e) e)
  name <- all.vars(expression)[1]
  by_row <- !is.function(value) && NROW(value) == nrow(data) && nrow(data) > 1
  if (inherits(value, "error") && is.na(name)) {
    return(expression)
  }
  if (inherits(value, "error") || (by_row && !is.na(name))) {
    missing_column(name, data, "data")
  }
  if (is.function(value)) {
    enclosed(value)
  } else if (is.language(value)) {
    expression
  } else {
    value
  }
}

# A package's function by its full name, and the user's own as it is now.
frozen_function <- function(head, env) {
  f <- if (is.name(head)) get0(as.character(head), env, "function") else eval(head, env)
  if (!is.function(f) || rlang::is_call(head, "::") || is.primitive(f)) {
    return(if (is.primitive(f) && !identical(f, get0(deparse1(head), baseenv()))) f else head)
  }
  home <- environment(f)
  named <- is.name(head) && isNamespace(home) && identical(f, get0(as.character(head), home))
  if (named) call(":::", as.name(getNamespaceName(home)), head) else enclosed(f)
}

# A function with its own copy of what it uses, and nothing else.
enclosed <- function(f, seen = list()) {
  home <- environment(f)
  if (is.primitive(f) || isNamespace(home)) {
    return(f)
  }
  outer <- if (isNamespace(topenv(home))) topenv(home) else baseenv()
  own <- utils::removeSource(f)
  environment(own) <- new.env(parent = outer)
  seen <- c(seen, list(list(f, own)))
  for (name in codetools::findGlobals(f)) {
    value <- get0(name, home)
    if (is.null(value) || identical(value, get0(name, outer, inherits = FALSE))) {
      next
    }
    again <- Find(function(pair) identical(pair[[1]], value), seen)[[2]]
    environment(own)[[name]] <- again %||% if (is.function(value)) enclosed(value, seen) else value
  }
  own
}

# Whether some rows, taken alone, get the values that they have among all the rows.
is_rowwise <- function(expression, value, data) {
  n <- nrow(data)
  columns <- as.list(data)[intersect(names(data), all.vars(expression))]
  agrees <- function(rows) {
    part <- lapply(columns, rows_of, rows)
    alone <- tryCatch(suppressWarnings(eval(expression, part, baseenv())), error = function(e) NULL)
    is.null(alone) || same_values(alone, rows_of(value, rows))
  }
  half <- seq_len(ceiling(n / 2))
  parts <- list(rev(half), c(n, n, 1), n, c(seq_len(n), half))
  # The codes of factor(x) are 1 for any row alone, so a row at the first level would not show it.
  top <- if (is.numeric(value) && is.null(dim(value))) as.list(which.max(value))
  NROW(value) != n || all(vapply(c(parts, top), agrees, NA))
}

check_rowwise <- function(terms, values, data) {
  for (label in names(terms)[vapply(terms, is.call, NA)]) {
    if (!is_rowwise(terms[[label]], values[[label]], data)) {
      fail(
        paste(ticked(label), "depends on the other rows, so a new row has no value of its own."),
        "Compute it as a column of the data, in a way that you can repeat for new rows."
      )
    }
  }
}

# The inputs of a table that has the model's own columns.
frame_inputs <- function(data, frame) {
  encode_inputs(flatten_columns(evaluate_terms(data$terms, frame))[names(data$types)], data$types)
}
