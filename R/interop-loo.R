#' Results for the loo and posterior packages
#'
#' `loo::loo_compare()` takes [cv_results] objects as they are, with the checks of [cv_compare()].
#' In a list, or after another package's result, convert one with `loo::kfold()`. loo then pairs
#' rows by position and checks nothing, so all must have the same rows and response.
#' A row's log density is summed over outputs and averaged over repeats.
#'
#' `posterior::as_draws()` gives every draw of a [saas_fit()] model, in the data's units.
#'
#' @return `loo::kfold()` gives a list of class `c("kfold", "loo")`, and `loo::loo_compare()` its
#'   usual table. `posterior::as_draws()` gives a `draws_array`.
#' @examplesIf rlang::is_installed(c("loo", "posterior"))
#' smooth <- cross_validate(gp_fit(mpg ~ wt + hp, mtcars, kernel = "rbf"), "loo")
#' rough <- cross_validate(gp_fit(mpg ~ wt + hp, mtcars, kernel = "matern12"), "loo")
#' loo::loo_compare(list(smooth = loo::kfold(smooth), rough = loo::kfold(rough)))
#'
#' posterior::as_draws(saas_fit(mpg ~ wt + hp, mtcars, seed = 1))
#' @name gpcv-loo
NULL

#' @exportS3Method loo::kfold
kfold.gpcv_cv_results <- function(x, ...) {
  check_no_dots(...)
  x <- current_results(x)
  table <- as.data.frame(x)
  repeats <- stats::ave(table$.repeat, table$.row, table$.output, FUN = function(r) max(as_ids(r)))
  elpd <- unname(rowsum(table$.log_density / repeats, table$.row)[, 1])
  pointwise <- cbind(elpd_kfold = elpd, p_kfold = NA, kfoldic = -2 * elpd)
  estimates <- cbind(
    Estimate = colSums(pointwise),
    SE = sqrt(length(elpd) * apply(pointwise, 2, stats::var))
  )
  structure(
    list(estimates = estimates, pointwise = pointwise),
    class = c("kfold", "loo"),
    K = sum(x$series[[1]]$plan$round == 1)
  )
}

# When every argument is named, none is `x`.
#' @exportS3Method loo::loo_compare
loo_compare.gpcv_cv_results <- function(x, ...) {
  results <- c(if (!missing(x)) list(x), list(...))
  given <- rlang::names2(results)
  names(results) <- ifelse(nzchar(given), given, paste0("model", seq_along(results)))
  ours <- vapply(results, inherits, NA, "gpcv_cv_results")
  results[ours] <- lapply(results[ours], current_results)
  check_comparable(results[ours])
  if (!have_like_folds(results[ours]) && can_share_folds(results[ours])) {
    inform(shared_folds_note)
    results[ours] <- on_shared_folds(results[ours])
  }
  if (!have_like_folds(results[ours])) {
    fail(unequal_folds[1], unequal_folds[2])
  }
  results[ours] <- lapply(results[ours], kfold.gpcv_cv_results)
  # loo warns where these differ, and each package has its own way of making them.
  for (name in if (!all(ours)) c("yhash", "K")) {
    results <- lapply(results, `attr<-`, name, NULL)
  }
  loo::loo_compare(results)
}
