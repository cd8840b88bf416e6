# A formula and a data frame to named columns. Only expressions are kept, never an environment.

label_terms <- function(expressions) {
  labels <- vapply(expressions, function(e) if (is.name(e)) as.character(e) else deparse1(e), "")
  given <- nzchar(names(expressions))
  setNames(expressions, replace(labels, given, names(expressions)[given]))
}

response_terms <- function(formula) {
  left <- formula[[2]]
  terms <- if (rlang::is_call(left, "cbind")) as.list(left)[-1] else list(left)
  # A Surv() goes by the name of its first argument.
  short <- lapply(terms, function(term) if (rlang::is_call(term, "Surv")) term[[2]] else term)
  setNames(terms, names(label_terms(short)))
}

# Every variable that is in a term, once: a GP finds interactions by itself.
input_terms <- function(formula, data) {
  terms <- explain_errors(stats::terms(formula, data = data), "Cannot read the formula")
  if (!is.null(attr(terms, "offset"))) {
    fail(
      "offset() is not supported.",
      "Subtract it from the response, or for counts, give it as an input."
    )
  }
  check_no_random_effects(attr(terms, "variables"), data)
  factors <- attr(terms, "factors")
  if (length(factors) == 0) {
    fail("The formula has no inputs.", "Write it like y ~ x1 + x2, or y ~ .")
  }
  if (any(factors[1, ] > 0)) {
    response_is_input(rownames(factors)[1])
  }
  label_terms(as.list(attr(terms, "variables"))[-1][rowSums(factors) > 0])
}

check_no_random_effects <- function(terms, data) {
  for (term in as.list(terms)) {
    if (!is.call(term) || !is_random_effect(term, data)) {
      next
    }
    group <- ticked(deparse1(term[[3]]))
    fail(
      paste0("A Gaussian process has no random effect such as (", deparse1(term), ")."),
      paste("Add", group, "as an input, as a factor: its levels vary at random.")
    )
  }
}

# Between two conditions, the bar is R's "or".
is_random_effect <- function(term, data) {
  is_condition <- function(e) {
    is.logical(tryCatch(eval(e, data, baseenv()), error = function(error) NULL))
  }
  rlang::is_call(term, c("|", "||")) && !(is_condition(term[[2]]) && is_condition(term[[3]]))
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

# write.csv() and pandas put row numbers in front, which come back under a made-up name.
made_up_name <- "^(X([.][0-9]+)?|V1|[.]{3}[0-9]+|Unnamed[:.][ .]0([.][0-9]+)?)$"

check_row_numbers <- function(data, swept) {
  leading <- cumsum(!grepl(made_up_name, names(data), perl = TRUE, useBytes = TRUE)) == 0
  for (name in if (length(swept) > 1 && !"V2" %in% names(data)) names(data)[leading]) {
    if (name %in% swept) check_not_row_numbers(data[[name]], name, "Y" %in% names(data))
  }
  blank <- which(is.na(names(data)) | !nzchar(names(data)))[1]
  if (!is.na(blank)) {
    fail(paste("Column", blank, "of `data` has no name."), "Name it, or remove it.")
  }
}

# With gaps, they may be those of a filtered table, or a dose.
check_not_row_numbers <- function(values, name, partnered) {
  if (!is.numeric(values) || anyDuplicated(values) || !isTRUE(all(values %% 1 == 0))) {
    return(invisible())
  }
  term <- deparse(as.name(name), backtick = TRUE)
  fix <- paste0("Leave it out with . - ", term, ", or keep it with . + ", term)
  counting <- min(values) %in% 0:1 && diff(range(values)) == length(values) - 1
  if (counting || grepl("^[.U]", name)) {
    fail(paste("Column", ticked(name), "holds row numbers, and `.` would make it an input."), fix)
  }
  if (min(values) > 0 && !partnered) {
    inform("Column ", ticked(name), " may hold row numbers, and `.` makes it an input. ", fix)
  }
}

# `.` takes no column that is empty (trailing commas make those) or that `noise_var` names.
columns_for_dot <- function(data, named, noise) {
  empty <- vapply(data, function(column) is.logical(column) && all(is.na(column)), NA)
  noisy <- noise$columns[!noise$columns %in% named]
  keep <- !(empty | names(data) %in% noisy) | names(data) %in% named
  check_distinct_names(names(data)[keep & nzchar(names(data))])
  if (!all(keep)) {
    data <- setNames(data[which(keep)], names(data)[keep])
  }
  if (length(noisy) > 0) {
    inform("Not used as an input, as `noise_var` names it: ", listing(ticked(noisy)), ".")
  }
  swept <- names(data)[!names(data) %in% named]
  check_input_limit(length(swept))
  check_row_numbers(data, swept)
  data
}

# The variables that stand alone in a formula, as in y ~ . - time, must be columns.
bare_variables <- function(expression) {
  found <- character()
  operators <- c("~", "+", "-", "*", ":", "/", "^", "(", "%in%")
  while (rlang::is_call(expression, operators)) {
    if (length(expression) == 3) {
      found <- c(found, if (!rlang::is_call(expression, "^")) bare_variables(expression[[3]]))
    }
    expression <- expression[[2]]
  }
  c(found, bare_name(expression))
}

bare_name <- function(expression) if (is.name(expression)) as.character(expression)

# A response of one variable may be a function of its only input, as sin(x) ~ x is.
check_not_an_input <- function(responses, terms) {
  inputs <- term_variables(terms)
  for (response in responses) {
    own <- all.vars(response)
    if (length(own) == 1 && own %in% inputs && (is.name(response) || length(inputs) > 1)) {
      response_is_input(own)
    }
  }
}

response_is_input <- function(name) {
  fail(paste0("The response is also among the inputs, as ", ticked(name), "."), "Take it out.")
}

# Returns the `inputs` and `outputs` as named columns, the `terms` that rebuild the inputs from
# new data, and the `frame` of columns that the formula mentions.
read_formula <- function(formula, data, noise, trend = NULL) {
  if (length(formula) != 3) {
    fail("The formula has no response.", "Write it like y ~ .")
  }
  env <- environment(formula) %||% globalenv()
  named <- all.vars(formula)
  responses <- response_terms(formula)
  bare <- c(unlist(lapply(responses, bare_name)), bare_variables(formula[[3]]), trend$column)
  require_columns(data, bare[bare != "."], "data")
  responses <- lapply(responses, freeze, data, env)
  check_distinct_names(names(data)[names(data) %in% named])
  if ("." %in% named) {
    data <- columns_for_dot(data, named, noise)
  }
  terms <- input_terms(formula, data)
  calls <- vapply(terms, is.call, NA)
  terms[calls] <- lapply(terms[calls], freeze, data, env)
  check_no_random_effects(trend$terms, data)
  check_trend_products(trend$terms, data)
  extra <- lapply(trend$terms[!names(trend$terms) %in% names(terms)], freeze, data, trend$env)
  terms <- c(terms, extra)
  calls <- vapply(terms, is.call, NA)
  check_not_an_input(responses, terms)
  if (!"." %in% named) {
    data <- data[names(data) %in% c(named, term_variables(extra))]
  }
  inputs <- evaluate_terms(terms, data, env)
  check_rowwise(terms, inputs, data)
  list(
    inputs = flatten_columns(inputs),
    outputs = flatten_responses(evaluate_terms(responses, data, env)),
    terms = terms,
    trend_only = if (length(extra) > 0) names(flatten_columns(inputs[names(extra)])),
    trusted = names(terms)[calls],
    swept = names(terms)[!calls & !names(terms) %in% named],
    frame = own_copy(data),
    formula = call("~", formula[[2]], formula[[3]])
  )
}
