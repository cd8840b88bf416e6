# A kernel formula, such as ~ rbf(t) + periodic(t, period = 1) * rbf(t). It is read and never
# evaluated, apart from a period or a rank. A model keeps it as text, with those written in.

is_kernel_formula <- function(kernel) startsWith(kernel, "~")

kernel_text <- function(kernel, name) {
  if (!inherits(kernel, "formula")) {
    if (is_string(kernel) && is_kernel_formula(kernel)) {
      return(kernel)
    }
    return(check_choice(kernel, c(if (name == "kernel") chosen_kernels, kernel_names()), name))
  }
  if (length(kernel) != 2) {
    wrong_argument(name, "a formula with no left side, such as ~ rbf(x)", kernel)
  }
  paste0("~", deparse1(with_constants(kernel[[2]], environment(kernel)), control = "digits17"))
}

with_constants <- function(expression, env) {
  if (rlang::is_call(expression, c("+", "*", "(", kernel_names()))) {
    expression[-1] <- lapply(as.list(expression)[-1], with_constants, env)
  } else if (rlang::is_call(expression, "rotate") && !is.null(expression[["rank"]])) {
    rank <- explain_errors(eval(expression[["rank"]], env), "Cannot evaluate `rank`")
    expression[["rank"]] <- as.double(check_count(rank, most = 100))
  } else if (rlang::is_call(expression, "periodic") && !is.null(expression$period)) {
    period <- explain_errors(eval(expression$period, env), "Cannot evaluate a `period`")
    unit <- if (!is.null(units_of(period))) as.character(units_of(period))
    size <- if (is.null(unit)) period else as.double(period)
    if (!is.null(period) && (!is_number(size) || size <= 0)) {
      wrong_argument("period", "a positive number in its input's units, or a difftime", period)
    }
    maker <- if (inherits(period, "units")) "set_units" else "as.difftime"
    expression$period <- if (is.null(unit)) size else call(maker, size, units = unit)
  }
  expression
}

# A list of terms, each a list of factors as the core takes them.
kernel_terms <- function(text, data) {
  expression <- explain_errors(str2lang(substring(text, 2)), "Cannot read the kernel")
  expand <- function(e) {
    parts <- if (rlang::is_call(e, c("+", "*", "("))) lapply(as.list(e)[-1], expand)
    if (is.null(parts)) {
      return(list(kernel_factors(e, data)))
    }
    if (!rlang::is_call(e, "*")) {
      return(do.call(c, parts))
    }
    do.call(
      c,
      lapply(parts[[1]], function(left) lapply(parts[[2]], function(right) c(left, right)))
    )
  }
  expand(expression)
}

kernel_factors <- function(call, data) {
  if (rlang::is_call(call, "rotate")) {
    call <- call("matern52", call)
  }
  kinds <- c(kernel_names(), "linear", "periodic")
  kind <- if (is.call(call) && is.name(call[[1]])) as.character(call[[1]]) else deparse1(call)
  if (!is.call(call) || !kind %in% kinds) {
    fail(
      paste("The kernel cannot have", ticked(deparse1(call)), "in it."),
      c(
        suggestion(kind, kinds),
        paste0("Add and multiply calls such as rbf(x) of ", listing(kinds, 20), ".")
      )
    )
  }
  arguments <- as.list(call)[-1]
  named <- nzchar(rlang::names2(arguments))
  check_names(names(arguments)[named], if (kind == "periodic") "period" else "none", "argument")
  map <- switch(kind, linear = "linear", periodic = "circle", "scale")
  inner <- if (map == "scale" && length(arguments) == 1) arguments[[1]]
  if (rlang::is_call(inner, "rotate")) {
    return(list(rotated_factor(kind, inner, data)))
  }
  if (rlang::is_call(inner, "sphere")) {
    map <- "sphere"
    arguments <- as.list(inner)[-1]
    named <- FALSE
  }
  inputs <- factor_inputs(arguments[!named], map, data, deparse1(call))
  period <- if (!is.null(arguments$period)) given_period(arguments$period, data, inputs)
  factor <- list(profile = kind, map = map, inputs = inputs, period = period)
  if (kind %in% c("product", "anova") && map == "scale") {
    one <- replace(factor, c("profile", "optional"), list("matern52", kind == "anova"))
    return(lapply(inputs, function(j) replace(one, "inputs", j)))
  }
  list(replace(factor, "profile", if (kind %in% kernels()$name) kind else "rbf"))
}

# In the units of input j. A period that no two rows fall within cannot be seen.
given_period <- function(period, data, j) {
  name <- ticked(names(data$types)[j])
  unit <- time_unit(data$types[[j]])
  timed <- is.call(period)
  if (timed && is.null(unit %||% data$types[[j]]$units)) {
    fail(paste("The period has units, and", name, "has none."), "Give a number.")
  }
  if (timed) {
    period <- if (rlang::is_call(period, "set_units")) {
      units::set_units(period[[2]], period$units, mode = "standard")
    } else {
      as.difftime(period[[2]], units = period$units)
    }
    period <- as.double(in_units(period, unit %||% data$types[[j]]$units, "period"))
  }
  steps <- diff(sort(unique(unlist(lapply(data$x, function(x) x[, j])))))
  # A bare number for a time of day is easily meant as hours, which a few close rows would hide.
  step <- if (identical(unit, "secs") && !timed) stats::median(steps) else min(steps, Inf)
  if (is.finite(step) && isTRUE(period <= step * (1 + 1e-9))) {
    fail(
      paste0(
        paste("The period is", period_text(period, data$types[[j]]), "and the rows are"),
        paste0(" ", period_text(step, data$types[[j]]), " apart along ", name, ".")
      ),
      if (!is.null(unit)) paste0("A bare number is in ", unit, "; a difftime has any unit.")
    )
  }
  period
}

time_unit <- function(type) switch(type$kind, Date = "days", POSIXt = "secs", difftime = type$units)

period_text <- function(value, type) {
  if (identical(time_unit(type), "secs")) {
    duration <- difftime(.POSIXct(value), .POSIXct(0))
    return(paste(number(as.double(duration), 5), units(duration)))
  }
  paste(c(number(value, 5), time_unit(type)), collapse = " ")
}

factor_inputs <- function(arguments, map, data, label) {
  known <- kernel_inputs(data)
  numeric <- !is_factor(data)[seq_along(known)]
  names <- names(label_terms(arguments))
  check_names(names[names != "."], known, "input")
  inputs <- if ("." %in% names) which(numeric | map == "scale") else match(names, known)
  needs <- switch(
    map,
    scale = if (length(inputs) == 0) "at least one input",
    linear = if (length(inputs) == 0 || !all(numeric[inputs])) "numeric inputs",
    circle = if (length(inputs) != 1 || !numeric[inputs]) {
      "one numeric input, and perhaps `period =`"
    },
    sphere = if (!is_globe(data, inputs)) "a longitude and then a latitude, in degrees"
  )
  if (!is.null(needs)) {
    fail(paste0("In the kernel, ", ticked(label), " needs ", needs, "."))
  }
  unname(inputs)
}

is_globe <- function(data, inputs) {
  largest <- function(j) max(abs(unlist(lapply(data$x, function(x) x[, j]))))
  length(inputs) == 2 &&
    !any(is_factor(data)[inputs]) &&
    largest(inputs[1]) <= 360 &&
    largest(inputs[2]) <= 90
}

# sphere() says that its two inputs are a place on the globe.
with_sphere <- function(data, kernel) {
  formula <- !is.null(kernel) && is_kernel_formula(kernel) && !is_on_globe(data)
  factors <- if (formula) unlist(kernel_terms(kernel, data), recursive = FALSE)
  sphere <- Find(function(factor) factor$map == "sphere", factors)
  if (is.null(sphere)) data else set_place(data, names(data$types)[sphere$inputs], TRUE)
}

most_factors <- 100

check_kernel_use <- function(spec, data) {
  by_input <- isTRUE(spec$kernels[[1]] %in% c("product", "anova"))
  if (max(lengths(spec$terms), by_input * spec$inputs) > most_factors) {
    fail("A product of kernels has at most 100 factors.", "Use fewer inputs, or another kernel.")
  }
  used <- c(unlist(pluck(unlist(spec$terms, recursive = FALSE), "inputs")), spec$trend[, 1])
  idle <- if (!is.null(spec$terms)) names(data$types)[-used]
  if (length(idle) > 0) {
    fail(
      paste0("Neither the kernel nor `mean` uses ", listing(ticked(idle)), "."),
      "Add a term for it, or take it out of the model's inputs."
    )
  }
}
