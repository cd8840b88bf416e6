#' @section Options:
#' * `gpcv.threads`: the number of threads, by default 2. Results do not depend on it.
#' * `gpcv.simd`: `"baseline"`, `"avx2"` or `"avx512"`. By default the widest that the CPU has.
#'
#' @section Errors:
#' Every error inherits from `gpcv_error`.
#'
#' @section Limits:
#' A model takes at most 20,000 rows. It keeps its data and hyperparameters but no n x n matrix,
#' so each call of [predict()] factorises once: pass all new rows together.
#' @keywords internal
#' @useDynLib gpcv, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom rlang %||% .data
#' @importFrom stats predict qnorm pnorm setNames
"_PACKAGE"

# Every model and result carries this. Raise it, and add a migration, when their fields change.
format_version <- 1L

new_object <- function(fields, class) {
  fields$format_version <- format_version
  class(fields) <- class
  fields
}

# A data frame without the checks of data.frame(). Columns of length one are repeated.
new_table <- function(columns, class = NULL) {
  sizes <- lengths(columns)
  n <- if (any(sizes == 0)) 0L else max(sizes, 0L)
  columns[sizes != n] <- lapply(columns[sizes != n], rep_len, n)
  attributes(columns) <- list(
    names = names(columns),
    row.names = .set_row_names(n),
    class = c(class, "data.frame")
  )
  if (!is.null(class)) {
    attr(columns, "format_version") <- format_version
  }
  columns
}

# Stacks lists or tables that have the same columns.
stack_tables <- function(tables, class = NULL) {
  tables <- lapply(unname(tables[lengths(tables) > 0]), function(t) as.list(new_table(as.list(t))))
  new_table(do.call(Map, c(list(c), tables)), class)
}

.onLoad <- function(libname, pkgname) {
  rlang::on_package_load("parsnip", register_parsnip_model())
}
