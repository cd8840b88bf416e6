# Checks on arguments. A check of one value returns it.

wrong_argument <- function(name, expected, value, fix = NULL) {
  fail(paste0("`", name, "` must be ", expected, ", not ", describe(value), "."), fix)
}

is_number <- function(x) is.numeric(x) && length(x) == 1 && is.finite(x)

is_string <- function(x) is.character(x) && length(x) == 1 && !is.na(x)

check_flag <- function(x, name = deparse(substitute(x))) {
  if (!isTRUE(x) && !isFALSE(x)) {
    wrong_argument(name, "TRUE or FALSE", x)
  }
  x
}

check_count <- function(x, least = 1, most = 1e6, name = deparse(substitute(x))) {
  if (!is_number(x) || x != round(x) || x < least || x > most) {
    range <- thousands(c(least, most))
    wrong_argument(name, paste("a whole number from", range[1], "to", range[2]), x)
  }
  as.integer(x)
}

check_choice <- function(x, choices, name = deparse(substitute(x))) {
  if (!is_string(x) || !any(x == choices)) {
    hint <- if (is_string(x)) suggestion(x, choices, quoted)
    wrong_argument(name, listing(quoted(choices), 20, "or"), x, hint)
  }
  x
}

check_levels <- function(x, single = FALSE, name = deparse(substitute(x))) {
  sized <- if (single) length(x) == 1 else length(x) > 0
  if (!is.numeric(x) || !sized || !isTRUE(all(x > 0 & x < 1))) {
    wrong_argument(name, "between 0 and 1, such as 0.95", x)
  }
  as.double(x)
}

check_names <- function(given, known, what) {
  twice <- intersect(given[duplicated(given)], known)
  if (length(twice) > 0) {
    fail(paste0("The ", what, " ", ticked(twice[1]), " is given twice."))
  }
  unknown <- setdiff(given, known)
  if (length(unknown) == 0) {
    return(invisible())
  }
  if (!nzchar(unknown[1])) {
    fail(paste0("An unnamed ", what, " is not used."), "Name it, or remove it.")
  }
  fail(
    paste0("There is no ", what, " ", ticked(unknown[1]), "."),
    suggestion(unknown[1], known) %||% paste0("The names are ", listing(ticked(known), 20), ".")
  )
}

# An argument that nothing uses is an error. `known` defaults to the caller's own arguments.
check_no_dots <- function(..., known = names(formals(sys.function(sys.parent())))) {
  if (...length() == 0) {
    return(invisible())
  }
  given <- rlang::names2(substitute(list(...))[-1])
  check_names(given, setdiff(known, c("...", given)), "argument")
}

# Puts `values` in the order of `names`: by name if they have names, else by position.
match_named <- function(values, names, argument, noun) {
  if (length(values) != length(names)) {
    fail(
      paste0(
        "`",
        argument,
        "` has ",
        count_of(length(values), "element"),
        " for ",
        count_of(length(names), noun),
        "."
      ),
      paste0("Give one for each of ", listing(ticked(names)), ".")
    )
  }
  if (is.null(names(values))) {
    return(values)
  }
  check_names(names(values), names, noun)
  unname(values[names])
}

check_distinct_names <- function(names) {
  if (anyDuplicated(names)) {
    fail(
      paste0("Two columns are named ", ticked(names[duplicated(names)][1]), "."),
      "Rename or remove one of them."
    )
  }
}

check_column_lengths <- function(columns, n) {
  sizes <- vapply(columns, NROW, 1)
  wrong <- which(sizes != n)[1]
  if (!is.na(wrong)) {
    fail(
      paste0(
        ticked(names(columns)[wrong]),
        " has ",
        count_of(sizes[wrong], "value"),
        " for ",
        count_of(n, "row"),
        "."
      ),
      "Give one value for each row."
    )
  }
}
