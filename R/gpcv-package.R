#' @return This page describes the package, and no function.
#' @section Where to start:
#' Fit a table with [gp_auto()], and print [cross_validate()] of the fit for a verdict. Then
#' [gp_suggest()] picks the next runs, and [gp_best()] the setting to use. [gp_fit()] gives one
#' readable model in place of a mixture.
#'
#' `vignette("gpcv")` works through these steps, and `vignette("responses")` does so for pass or
#' fail, counts and detection limits. [gpcv-glossary] defines the terms. `vignette("methods")` has
#' the formulas, and `vignette("measurements")` has the error rates, accuracy and speed.
#'
#' @section Options:
#' * `gpcv.threads`: the number of threads, by default 2. Results do not depend on it.
#' * `gpcv.simd`: `"baseline"`, `"avx2"` or `"avx512"`. By default the widest that the CPU has.
#' * `gpcv.cache_mb`: the memory, by default 2,000 MB, in which the session keeps the factorisations
#'   of the models that predicted last, so that they predict again quickly. They go with their
#'   model, and when memory is short. 0 keeps none.
#'
#' @section Errors:
#' The errors that gpcv raises inherit from `gpcv_error`. Those that R raises for it, as for a
#' missing argument or a plot that cannot be drawn, do not.
#'
#' @section Limits:
#' A model takes at most 5,000,000 rows and 5,000 inputs, and beyond 20,000 rows it is approximate.
#' From 2,000 rows it may be: see [gp_fit()]. It keeps its data and hyperparameters, but no n x n
#' matrix.
#' @keywords internal
#' @useDynLib gpcv, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom rlang %||% .data
#' @importFrom stats predict qnorm pnorm setNames
"_PACKAGE"

.onLoad <- function(libname, pkgname) {
  rlang::on_package_load("mlr3", register_mlr3_learner())
  rlang::on_package_load("parsnip", register_parsnip_model())
}
