# Bastos and O'Hagan's diagnostics, for errors whose joint covariance is known.

# Beyond this many rows, the covariance is too large to factorise unasked.
most_joint_rows <- 3000

# R with R' R = a[pivot, pivot]. It has fewer rows than columns if `a` is singular.
pivoted_root <- function(a) {
  root <- suppressWarnings(chol(a, pivot = TRUE))
  structure(root[seq_len(attr(root, "rank")), , drop = FALSE], pivot = attr(root, "pivot"))
}

# Each of the values `at`, given those before it, with the least certain first. `freedom` is that
# with which the errors' scale was estimated.
joint_errors <- function(at, z, sd, correlation, freedom = Inf) {
  sd <- sd / max(sd)
  root <- pivoted_root(correlation * tcrossprod(sd))
  first <- attr(root, "pivot")[seq_len(nrow(root))]
  errors <- backsolve(root, (z * sd)[first], nrow(root), transpose = TRUE)
  list(at = at[first], errors = errors, freedom = freedom)
}

# The pivoted errors as the result now stands: a calibration scales them too.
pivoted_errors <- function(cv, s) {
  cv$series[[s]]$joint$errors / (cv$calibration$factor[[s]] %||% 1)
}

# The squared Mahalanobis `distance`, and the `usual` range for it.
mahalanobis_range <- function(cv, s) {
  errors <- pivoted_errors(cv, s)
  freedom <- cv$series[[s]]$joint$freedom
  list(
    distance = sum(errors^2),
    usual = length(errors) * stats::qf(c(0.025, 0.975), length(errors), freedom)
  )
}

is_jointly_narrow <- function(cv, s) {
  count <- length(cv$series[[s]]$joint$errors)
  joint <- if (count > 0) mahalanobis_range(cv, s)
  count > 0 && joint$distance > max(joint$usual, count * least_sizes$spread^2)
}

joint_sentence <- function(cv, s) {
  if (!is.null(cv$series[[s]]$joint)) {
    joint <- mahalanobis_range(cv, s)
    paste0(
      paste("Jointly, the Mahalanobis distance is", number(joint$distance)),
      paste0(", where a right model gives ", paste(number(joint$usual), collapse = " to ")),
      ". See plot_residuals()."
    )
  }
}

# The mean square of the pivoted errors, as a score of the test. It is NA if estimation or a mixture
# blurs its reference.
joint_distance <- function(cv, s) {
  facts <- facts_of(cv, s)
  exact <- identical(cv$series[[s]]$joint$freedom, Inf) && !facts$mixture && !facts$tails
  if (exact) mean(pivoted_errors(cv, s)^2) else NA_real_
}
