# The `mean` argument of gp_fit(). The variables of a formula that are not inputs already become
# inputs that only the trend sees: the last ones, named in `data$trend_only`.

# A formula's terms, each one numeric or factor column. A model keeps these, and no environment.
trend_terms <- function(mean) {
  if (is.list(mean)) {
    return(mean)
  }
  if (!inherits(mean, "formula")) {
    return(NULL)
  }
  if (length(mean) != 2) {
    wrong_argument("mean", "a formula with no left side, such as ~ x", mean)
  }
  terms <- explain_errors(stats::terms(mean), "Cannot read `mean`", "Name each term.")
  if (attr(terms, "intercept") == 0 || !is.null(attr(terms, "offset"))) {
    fail("A trend always has an intercept, and no offset.")
  }
  variables <- as.list(attr(terms, "variables"))[-1]
  label_terms(lapply(seq_along(attr(terms, "term.labels")), function(k) {
    used <- variables[attr(terms, "factors")[, k] > 0]
    if (length(used) == 1) used[[1]] else call("I", Reduce(function(a, b) call("*", a, b), used))
  }))
}

# A row for each coefficient after the intercept: its input, and its level or 0.
trend_columns <- function(mean, data) {
  if (!is.list(mean) && mean != "linear") {
    return(NULL)
  }
  inputs <- if (is.list(mean)) {
    unlist(lapply(names(mean), term_inputs, data))
  } else {
    seq_along(kernel_inputs(data))
  }
  levels <- lapply(inputs, function(j) {
    type <- data$types[[j]]
    if (type$kind == "factor") seq_along(type$levels)[-(type$reference %||% 1)] else 0
  })
  if (length(unlist(levels)) > 0) cbind(rep(inputs, lengths(levels)), unlist(levels)) + 0
}

# A term that is a matrix, such as poly(x, 2), has several inputs.
term_inputs <- function(label, data) {
  names <- names(data$types)
  inputs <- which(names == label)
  if (length(inputs) == 0) {
    inputs <- which(startsWith(names, paste0(label, ".")))
  }
  if (length(inputs) == 0) {
    fail(
      paste("`mean` has", ticked(label), "in it, which is not a column of `x`."),
      "Add it to `x`, or give the model as a formula."
    )
  }
  inputs
}

mean_names <- function(columns, data) {
  names <- vapply(
    seq_len(NROW(columns)),
    function(k) {
      paste0(names(data$types)[columns[k, 1]], data$types[[columns[k, 1]]]$levels[columns[k, 2]])
    },
    ""
  )
  c("(Intercept)", names)
}

# What read_data() needs of `mean`: its `terms`, and the `env` that their helpers are in.
trend_formula <- function(mean, env = environment(mean)) {
  terms <- trend_terms(mean)
  if (!is.null(terms)) list(terms = terms, env = env)
}

# a:b has become I(a * b).
check_trend_products <- function(terms, data) {
  for (label in names(terms)) {
    product <- if (rlang::is_call(terms[[label]], "I")) terms[[label]][[2]]
    text <- vapply(
      .subset(data, bare_factors(product)),
      is_text,
      NA
    )
    if (any(text)) {
      written <- gsub(" * ", ":", deparse1(product), fixed = TRUE)
      fail(
        paste("`mean` cannot have the interaction", ticked(written), "of a factor."),
        "Leave that to the kernel, or add its columns to the data."
      )
    }
  }
}

bare_factors <- function(product) {
  if (rlang::is_call(product, "*")) {
    unlist(lapply(product[-1], bare_factors))
  } else if (is.name(product)) {
    as.character(product)
  }
}
