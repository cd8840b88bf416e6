# An input that is missing throughout some levels of a factor does not apply there, as a dose does
# not to a control. Those rows all get one value of it, so that the factor alone sets them apart.

# Gives the type of each such input its `absent`: the factor that it goes `by`, that factor's
# `codes`, and the `value`.
mark_not_applicable <- function(types, x, measured) {
  x <- x[measured, , drop = FALSE]
  gaps <- colSums(is.na(x))
  for (j in which(gaps > 0 & gaps < nrow(x))) {
    absent <- is.na(x[, j])
    empty <- Map(empty_levels, asplit(x, 2), types, list(absent))
    by <- Position(length, empty)
    if (is.na(by)) {
      next
    }
    if (types[[j]]$kind == "factor") {
      types[[j]]$levels <- c(types[[j]]$levels, "(does not apply)")
    }
    middle <- stats::quantile(x[!absent, j], 0.5, type = 1, names = FALSE)
    value <- if (types[[j]]$kind == "factor") length(types[[j]]$levels) else middle
    codes <- empty[[by]]
    types[[j]]$absent <- list(by = names(types)[by], codes = codes, value = value)
    inform(
      paste(ticked(names(types)[j]), "is always missing where", ticked(names(types)[by]), "is "),
      listing(quoted(decoded(codes, types[[by]])), last = "or"),
      ". It is taken not to apply there, and those rows are kept."
    )
  }
  types
}

# The levels whose rows are all `absent`, if those are most of the rows that are. A logical is a
# factor too. One whose levels hardly repeat would match any gaps.
empty_levels <- function(codes, type, absent) {
  levelled <- !is.null(type$levels) || all(codes %in% c(0, 1, NA))
  empty <- sort(setdiff(codes[absent], c(codes[!absent], NA)))
  repeated <- 2 * length(unique(codes)) <= length(codes)
  if (levelled && repeated && 2 * sum(codes %in% empty) > sum(absent)) empty
}

fill_not_applicable <- function(x, types) {
  for (j in which(lengths(pluck(types, "absent")) > 0)) {
    absent <- types[[j]]$absent
    x[x[, absent$by] %in% absent$codes, j] <- absent$value
  }
  x
}
