# Objects that release 0.2.0 saved, in format 2, to the current format.

# Folds, controls, summaries and tables have the fields that they had.
#' @export
from_format_2.default <- function(x) x

#' @export
from_format_2.gpcv_ensemble <- function(x) new_ensemble(lapply(x$components, from_format_2))

#' @export
from_format_2.gpcv_model <- function(x) {
  x$fits <- Map(fit_of_format_2, x$fits, asplit(x$data$y, 2))
  x <- renamed(x, settings = "config")
  if (!inherits(x, "gpcv_saas")) {
    x$config[c("family", "linked")] <- list("gaussian", FALSE)
    x$config["noise_model"] <- list(x$config$noise_model)
  }
  new_object(x, class(x))
}

# A warp then curved on for ever. Going straight only far out leaves what it predicts as it was.
fit_of_format_2 <- function(fit, y) {
  ends <- range(y, na.rm = TRUE)
  for (k in seq_along(fit$members)) {
    if (is_learned(fit$members[[k]]$form$warp)) {
      fit$members[[k]]$values$warp_range <- ends + c(-10, 10) * diff(ends)
      fit$members[[k]]$values$warp_power <- 0
    }
    if (!is.null(fit$members[[k]]$form$ripples)) {
      fit$members[[k]]$form <- renamed(fit$members[[k]]$form, ripples = "noise_terms")
      fit$members[[k]]$values$least_noise <- 0
    }
  }
  fit
}

#' @export
from_format_2.gpcv_learner <- function(x) {
  x$inputs <- renamed(x$inputs, settings = "config")
  x$inputs$whole <- from_format_2(x$inputs$whole)
  new_object(x, class(x))
}

#' @export
from_format_2.gpcv_cv_results <- function(x) {
  x["model"] <- list(from_format_2(x$model))
  x$pooled <- from_format_2(x$pooled)
  x$series <- Map(series_of_format_2, x$series, asplit(x$data$y, 2))
  new_object(x, class(x))
}

series_of_format_2 <- function(series, y) {
  series$facts <- renamed(series$facts, due = "hints", elsewhere = "transfer")
  if (is_learned(series$predictive$warp)) {
    far <- array(Inf, dim(series$predictive$location))
    series$predictive[c("warp_from", "warp_to", "warp_power")] <- list(
      -far,
      far,
      array(0, dim(far))
    )
  }
  for (fold in which(lengths(series$fits) > 0)) {
    series$fits[[fold]] <- lapply(series$fits[[fold]], fit_of_format_2, y)
  }
  series
}
