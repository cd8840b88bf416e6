#' Combine fits into an equally weighted mixture
#'
#' @param fits A list of [gp_fit()] models of the same responses on the same rows. They may differ
#'   in inputs and settings, but either all or none model the logarithm.
#' @return A `gpcv_ensemble` model.
#' @examples
#' kernels <- c("rbf", "matern32")
#' both <- gp_ensemble(lapply(kernels, function(k) gp_fit(dist ~ speed, cars, kernel = k)))
#' both
#' predict(both, data.frame(speed = 30))
#' @export
gp_ensemble <- function(fits) {
  if (!is.list(fits) || is.object(fits) || length(fits) == 0) {
    wrong_argument("fits", "a list of models from gp_fit()", fits)
  }
  for (i in seq_along(fits)) {
    name <- paste0("fits[[", i, "]]")
    check_object(fits[[i]], "gpcv_fit", "a model from gp_fit()", name = name)
    check_same_rows(fits[[i]], fits[[1]], name)
  }
  new_object(list(data = fits[[1]]$data, members = fits), c("gpcv_ensemble", "gpcv_model"))
}

check_same_rows <- function(fit, first, name) {
  shared <- c("y", "rows", "batch")
  if (!identical(fit$data[shared], first$data[shared])) {
    fail(
      paste0("`", name, "` has other rows or responses than `fits[[1]]`."),
      "Fit every member to the same complete rows."
    )
  }
  if (is_log(fit) != is_log(first)) {
    fail(
      paste0("Only one of `", name, "` and `fits[[1]]` models the logarithm."),
      "Use outcome_transform = \"log\" in all members or in none."
    )
  }
}

# The single models that make up a model.
members <- function(model) if (inherits(model, "gpcv_ensemble")) model$members else list(model)

is_mixture <- function(model) inherits(model, c("gpcv_ensemble", "gpcv_saas"))

# From each member's moments for each series, to the mixture's. The first gives the transform.
bind_members <- function(parts) {
  if (length(parts) == 1) {
    return(parts[[1]])
  }
  lapply(seq_along(parts[[1]]), function(s) {
    out <- parts[[1]][[s]]
    each <- function(name) lapply(unname(parts), function(part) part[[s]][[name]])
    for (name in c("mean", "variance", "latent")) {
      out[[name]] <- do.call(cbind, each(name))
    }
    if (!is.null(out$failure)) {
      out$failure <- do.call(pmax, each("failure"))
    }
    out
  })
}
