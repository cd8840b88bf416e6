# Checks on arguments. Each returns the value that it accepts.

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
    range <- format(c(least, most), big.mark = ",", scientific = FALSE, trim = TRUE)
    wrong_argument(name, paste("a whole number from", range[1], "to", range[2]), x)
  }
  as.integer(x)
}

check_choice <- function(x, choices, name = deparse(substitute(x))) {
  if (!is_string(x) || !x %in% choices) {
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

check_object <- function(x, class, expected, fix = NULL, name = deparse(substitute(x))) {
  if (!inherits(x, class)) {
    wrong_argument(name, expected, x, fix)
  }
  version <- attr(x, "format_version") %||% .subset2(x, "format_version")
  if (isTRUE(version > format_version)) {
    fail(paste0("`", name, "` was saved by a later version of gpcv."), "Update gpcv to open it.")
  }
  x
}

check_results <- function(cv, name = deparse(substitute(cv))) {
  fix <- "Make one with cross_validate() or as_cv_results()."
  check_object(cv, "gpcv_cv_results", "a cross-validation result", fix, name)
}

check_model <- function(model, name = deparse(substitute(model))) {
  fix <- "Make one with gp_fit(), saas_fit() or gp_ensemble()."
  check_object(model, c("gpcv_fit", "gpcv_saas", "gpcv_ensemble"), "a gpcv model", fix, name)
}

# A given seed leaves R's stream alone; NULL takes one number from it.
take_seed <- function(seed) {
  if (is.null(seed)) {
    return(sample.int(.Machine$integer.max, 1))
  }
  check_count(seed, -.Machine$integer.max, .Machine$integer.max, "seed")
}

# The same numbers whichever generator the session or a worker has chosen.
with_own_seed <- function(seed, code) {
  withr::with_seed(seed, code, "Mersenne-Twister", "Inversion", "Rejection")
}

max_rows <- 20000

check_row_limit <- function(n) {
  if (n > max_rows) {
    gigabytes <- format(signif(1.5 * 8 * as.double(n)^2 / 1e9, 2), big.mark = ",")
    fail(
      paste0(
        "An exact Gaussian process takes at most 20,000 rows, and these data have ",
        count_of(n, "row"),
        ", which would need about ",
        gigabytes,
        " GB of memory."
      ),
      "Fit a random sample of the rows, or average the replicates."
    )
  }
}
