# A formula and a data frame to named columns. Only expressions are kept, never an environment.

# Writes constants from the formula's environment, like `k` in log(x + k), into the expression.
resolve_names <- function(expression, data, env) {
  for (name in setdiff(all.vars(expression), names(data))) {
    value <- get0(name, env)
    constant <- is.call(expression) &&
      is.atomic(value) &&
      length(value) > 0 &&
      (length(value) == 1 || NROW(value) != nrow(data))
    if (!constant) {
      missing_column(name, data, "data")
    }
    expression <- do.call(substitute, list(expression, setNames(list(value), name)))
  }
  expression
}

evaluate_terms <- function(expressions, data, env) {
  columns <- as.list(data)
  evaluate <- function(expression, label) {
    if (is.name(expression)) {
      return(columns[[as.character(expression)]])
    }
    explain_errors(eval(expression, columns, env), paste("Cannot evaluate", ticked(label)))
  }
  Map(evaluate, expressions, names(expressions))
}

label_terms <- function(expressions) {
  given <- rlang::names2(expressions)
  labels <- vapply(expressions, function(e) if (is.name(e)) as.character(e) else deparse1(e), "")
  setNames(expressions, ifelse(nzchar(given), given, labels))
}

response_terms <- function(formula) {
  left <- formula[[2]]
  label_terms(if (rlang::is_call(left, "cbind")) as.list(left)[-1] else list(left))
}

# Every variable that is in a term, once: a GP finds interactions by itself.
input_terms <- function(formula, data) {
  terms <- explain_errors(stats::terms(formula, data = data), "Cannot read the formula")
  if (!is.null(attr(terms, "offset"))) {
    fail("offset() is not supported.", "Subtract it from the response instead.")
  }
  factors <- attr(terms, "factors")
  if (length(factors) == 0) {
    fail("The formula has no inputs.", "Write it like y ~ x1 + x2, or y ~ .")
  }
  if (any(factors[1, ] > 0)) {
    fail("The response is also among the inputs.", "Take it out.")
  }
  label_terms(as.list(attr(terms, "variables"))[-1][rowSums(factors) > 0])
}

# Without `data`, the variables come from where the formula was written.
frame_from_environment <- function(formula) {
  if ("$" %in% all.names(formula)) {
    fail("A formula with `$` cannot predict new rows.", "Use bare column names, and pass `data`.")
  }
  names <- all.vars(formula)
  values <- lapply(setNames(names, names), get0, envir = environment(formula))
  absent <- names[vapply(values, function(v) is.null(v) || is.function(v), NA)]
  if (length(absent) > 0) {
    fail(paste0("Cannot find ", ticked(absent[1]), "."), "Pass a data frame as `data`.")
  }
  n <- NROW(values[[1]])
  values <- values[vapply(values, NROW, 1) != 1 | n == 1]
  check_column_lengths(values, n)
  structure(values, class = "data.frame", row.names = .set_row_names(n))
}

# Row numbers that write.csv() added come back as a first column named X, or not named.
check_row_numbers <- function(data, swept) {
  first <- names(data)[1]
  numbered <- first %in%
    c("X", "...1") &&
    first %in% swept &&
    identical(data[[1]], seq_len(nrow(data)))
  if (numbered && length(swept) > 1) {
    fail(
      paste0("Column ", ticked(first), " holds the row numbers, and `.` would make it an input."),
      paste0("Leave it out with `. - ", first, "`, or keep it with `. + ", first, "`.")
    )
  }
  blank <- which(is.na(names(data)) | !nzchar(names(data)))[1]
  if (!is.na(blank)) {
    fail(paste("Column", blank, "of `data` has no name."), "Name it, or remove it.")
  }
}

# `.` takes no column that is empty (trailing commas make those) or that holds the known noise.
columns_for_dot <- function(data, named, noise) {
  empty <- vapply(data, function(column) is.logical(column) && all(is.na(column)), NA)
  keep <- !(empty | holds_noise(data, noise)) | names(data) %in% named
  check_distinct_names(names(data)[keep & nzchar(names(data))])
  if (!all(keep)) {
    data <- setNames(data[which(keep)], names(data)[keep])
  }
  check_row_numbers(data, setdiff(names(data), named))
  data
}

# Returns the `inputs` and `outputs` as named columns, the `terms` that rebuild the inputs from
# new data, and the `frame` of columns that the formula mentions.
read_formula <- function(formula, data, noise) {
  if (length(formula) != 3) {
    fail("The formula has no response.", "Write it like y ~ .")
  }
  env <- environment(formula) %||% globalenv()
  responses <- lapply(response_terms(formula), resolve_names, data, env)
  named <- all.vars(formula)
  for (name in setdiff(named, c(".", names(data)))) {
    if (is.null(get0(name, env))) missing_column(name, data, "data")
  }
  check_distinct_names(names(data)[names(data) %in% named])
  if ("." %in% named) {
    data <- columns_for_dot(data, named, noise)
  }
  terms <- lapply(input_terms(formula, data), resolve_names, data, env)
  if (!"." %in% named) {
    data <- data[names(data) %in% named]
  }
  inputs <- evaluate_terms(terms, data, env)
  calls <- vapply(terms, is.call, NA)
  terms[calls] <- Map(stats::makepredictcall, inputs[calls], terms[calls])
  list(
    inputs = flatten_columns(inputs),
    outputs = flatten_columns(evaluate_terms(responses, data, env)),
    terms = terms,
    trusted = names(terms)[calls],
    frame = data,
    formula = call("~", formula[[2]], formula[[3]])
  )
}
