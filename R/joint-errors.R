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

# The Mahalanobis `distance`, the `usual` range for it, and the `chance` of one so large.
mahalanobis_test <- function(cv, s) {
  joint <- cv$series[[s]]$joint
  if (is.null(joint)) {
    return(NULL)
  }
  count <- length(joint$errors)
  distance <- sum(pivoted_errors(cv, s)^2)
  list(
    distance = distance,
    usual = count * stats::qf(c(0.025, 0.975), count, joint$freedom),
    chance = stats::pf(distance / count, count, joint$freedom, lower.tail = FALSE),
    exact = is.infinite(joint$freedom)
  )
}

joint_sentence <- function(cv, s) {
  test <- mahalanobis_test(cv, s)
  if (is.null(test)) {
    return(NULL)
  }
  errors <- pivoted_errors(cv, s)
  paste0(
    paste("Jointly, the Mahalanobis distance is", number(test$distance)),
    paste0(", where a right model gives ", paste(number(test$usual), collapse = " to "), ". "),
    paste(sum(abs(errors) > level_z(0.95)), "of", length(errors)),
    " pivoted Cholesky errors are beyond 1.96: see plot_residuals()."
  )
}
