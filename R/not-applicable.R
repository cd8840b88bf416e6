# An input that is missing for exactly some levels of a factor does not apply there, as a dose does
# not to a control. Those rows all get one value of it, so that the factor alone sets them apart.

# Gives the type of each such input its `absent`: the factor that it goes `by`, that factor's
# `codes`, and the `value`.
mark_not_applicable <- function(types, x, measured) {
  x <- x[measured, , drop = FALSE]
  gaps <- colSums(is.na(x))
  for (j in which(gaps > 0 & gaps < nrow(x))) {
    absent <- is.na(x[, j])
    by <- Find(function(k) marks_rows(x[, k], types[[k]], absent), seq_along(types)[-j])
    if (is.null(by)) {
      next
    }
    if (types[[j]]$kind == "factor") {
      types[[j]]$levels <- c(types[[j]]$levels, "(does not apply)")
    }
    middle <- stats::quantile(x[!absent, j], 0.5, type = 1, names = FALSE)
    value <- if (types[[j]]$kind == "factor") length(types[[j]]$levels) else middle
    codes <- sort(unique(x[absent, by]))
    types[[j]]$absent <- list(by = names(types)[by], codes = codes, value = value)
    inform(
      paste(ticked(names(types)[j]), "is missing exactly where", ticked(names(types)[by]), "is "),
      listing(quoted(decoded(codes, types[[by]])), last = "or"),
      ". It is taken not to apply there, and those rows are kept."
    )
  }
  types
}

# A logical is a factor too. One whose levels hardly repeat would match any gaps.
marks_rows <- function(codes, type, rows) {
  levelled <- !is.null(type$levels) || all(codes %in% c(0, 1, NA))
  known <- !is.na(codes)
  repeated <- 2 * length(unique(codes)) <= length(codes)
  levelled && repeated && any(rows & known) && !any(codes[rows & known] %in% codes[!rows])
}

fill_not_applicable <- function(x, types) {
  for (j in which(lengths(pluck(types, "absent")) > 0)) {
    absent <- types[[j]]$absent
    x[x[, absent$by] %in% absent$codes, j] <- absent$value
  }
  x
}
