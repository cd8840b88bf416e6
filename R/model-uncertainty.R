# A model's terms, which are its hyperparameters and trend coefficients, and their uncertainty.

#' Uncertainty of trend coefficients and hyperparameters
#'
#' Standard errors and intervals for the terms of [coef()][gpcv-methods]. [tidy()][gpcv-tidiers]
#' gives both in one table.
#'
#' @section Trend coefficients:
#' These are the `mean` and `link` terms, on the scale where the response is normal: its log under
#' `"log"`, the probit for a binary response, and the learned warp for counts, `bounds` and
#' `"warp"`. That warp counts as known.
#'
#' A slow enough Gaussian process is itself a straight line, so the intervals take whatever is
#' straight across the rows to be trend, and so the mean effects of a factor's levels. The
#' hyperparameters are fitted again on that footing: with no process, and with each kernel that was
#' in question. The fit with the most evidence gives a generalised least-squares covariance and
#' Student's t, which allow for its estimates. With no process, that is the answer of [lm()]. Any
#' gap between its coefficients and those of `coef()` widens the interval.
#'
#' In simulations of 20 to 200 rows, 95% intervals covered 92 to 96% of the time for a covariate or
#' factor that the kernel does not see, and 95 to 96% for a line with plain noise. For a slope along
#' one of the kernel's own inputs they covered 89 to 98% if the true process had a length-scale of a
#' quarter of that input's range. At half the range they covered only 80 to 87%, and at the whole
#' range 58 to 71%. The rows can hardly tell such a process from a slope. If you know of one, give
#' its `lengthscale` and `outputscale` in `fixed`, and the intervals allow for it.
#'
#' @section Hyperparameters:
#' Their covariance is the inverse curvature of the log posterior, prior included, for the chosen
#' kernel. Intervals are made on the scale that the fit works on, so positive parameters stay
#' positive, and they say more than a standard error does. Their covariance with the trend is
#' taken to be 0.
#'
#' Take them as a rough guide, which is often too narrow. On draws from an RBF process with a
#' length-scale of a quarter of the range, 95% intervals covered the length-scales about 75, 85 and
#' 90% of the time on 20, 60 and 200 rows, and the noise 80, 89 and 94%. With the kernel left to
#' `"auto"`, the length-scales got 58 to 73%, as they mean something else in another kernel. Under
#' `"matern12"` the rows decide little but the ratio of output scale to length-scale, so the prior
#' decides each, and those length-scales were covered under 20% of the time.
#'
#' @section Other cases:
#' * A fixed value has a variance of 0, and an interval of no width.
#' * These get `NA`: a learned `warp`, `tails`, a link that the fit left out, and a coefficient that
#'   the rows cannot tell from the others.
#' * A [saas_fit()] model has the covariance and the quantiles of its draws, before thinning.
#' * A curve has the terms of its principal components, which count as known.
#' * [gp_auto()] and [gp_ensemble()] are refused. Their members differ in kernel or scale, so a
#'   term means something else in each.
#'
#' @param object A model.
#' @param parm The terms that are wanted, by name or by their place in `coef()`. The default is all.
#' @param level The intervals' level.
#' @param ... Must be empty.
#' @return A matrix with a row for each term, or a list of those for several outputs. `vcov()` has a
#'   column for each term, and `confint()` has the lower and upper limits.
#' @examples
#' fit <- gp_fit(stack.loss ~ ., stackloss, mean = ~ Air.Flow + Water.Temp)
#' confint(fit)
#' confint(fit, "mean[Air.Flow]", level = 0.9)
#' sqrt(diag(vcov(fit)))
#' @name gpcv-uncertainty
NULL

#' @rdname gpcv-uncertainty
#' @importFrom stats vcov
#' @export
vcov.gpcv_model <- function(object, ...) {
  check_no_dots(...)
  object <- current_model(object)
  terms <- all_terms(each_estimates(object))
  each <- lapply(seq_len(ncol(object$data$y)), function(s) {
    covariance <- term_uncertainty(object, s)$covariance
    at <- match(terms, rownames(covariance))
    matrix(covariance[at, at], length(at), dimnames = list(terms, terms))
  })
  by_output(object$data, each)
}

#' @rdname gpcv-uncertainty
#' @importFrom stats confint
#' @export
confint.gpcv_model <- function(object, parm, level = 0.95, ...) {
  check_no_dots(...)
  level <- check_levels(level, single = TRUE)
  object <- current_model(object)
  check_has_uncertainty(object)
  terms <- all_terms(each_estimates(object))
  terms <- if (missing(parm)) terms else chosen_terms(parm, terms)
  ends <- paste(format(50 + c(-50, 50) * level, trim = TRUE, scientific = FALSE, digits = 3), "%")
  each <- lapply(seq_len(ncol(object$data$y)), function(s) {
    limits <- term_uncertainty(object, s, level, trend = any(is_trend_term(terms)))$limits
    matrix(limits[match(terms, rownames(limits)), ], ncol = 2, dimnames = list(terms, ends))
  })
  by_output(object$data, each)
}

#' @export
vcov.gpcv_curve <- function(object, ...) vcov(score_model(current_model(object)), ...)

#' @export
confint.gpcv_curve <- function(object, parm, level = 0.95, ...) {
  confint(score_model(current_model(object)), parm, level, ...)
}

chosen_terms <- function(parm, terms) {
  if (is.character(parm) && !anyNA(parm) && all(nzchar(parm))) {
    check_names(unique(parm), terms, "term")
    return(parm)
  }
  places <- is.numeric(parm) && all(abs(parm) %in% seq_along(terms))
  if (!places || length(unique(sign(parm))) > 1) {
    wrong_argument("parm", paste("names from coef(), or numbers from 1 to", length(terms)), parm)
  }
  terms[parm]
}

is_trend_term <- function(terms) sub("\\[.*", "", terms) %in% c("mean", "link")

check_has_uncertainty <- function(model) {
  if (traits(model)$single || traits(model)$sampled) {
    return(invisible())
  }
  fail(
    "A mixture of different models has no intervals, as a term means something else in each.",
    if (is.null(model$components)) {
      "For intervals, fit one model with gp_fit(), with the same `mean`."
    } else {
      "Ask for the intervals of each fit that went into gp_ensemble()."
    }
  )
}

# Estimates ----------------------------------------------------------------------------------------

term_estimates <- function(model, s) UseMethod("term_estimates")

#' @export
term_estimates.default <- function(model, s) vapply(term_values(model, s), mean, 1)

#' @export
term_estimates.gpcv_auto <- function(model, s) {
  members <- series_members(model, s)
  terms <- paste0("weight[", vapply(members, member_phrase, ""), "]")
  # The best member stands in for any that failed, or lost.
  rowsum(proportions(gather(members, "weight", 0)), terms, reorder = FALSE)[, 1]
}

# For each term, its values in the members that have it.
term_values <- function(model, s) {
  values <- unlist(lapply(unname(components(model)), function(fit) {
    lapply(fit$fits[[s]]$members, member_terms, fit$data, s)
  }))
  split(unname(values), factor(names(values), unique(names(values))))
}

each_estimates <- function(model) lapply(seq_len(ncol(model$data$y)), term_estimates, model = model)

all_terms <- function(each) unique(unlist(lapply(each, names)))

# Uncertainty --------------------------------------------------------------------------------------

# The standard errors that a table has unasked, so they are quick and never fail; or NULL.
term_errors <- function(model, s) UseMethod("term_errors")

#' @export
term_errors.default <- function(model, s) vapply(term_values(model, s), stats::sd, 1)

#' @export
term_errors.gpcv_auto <- function(model, s) NULL

#' @export
term_errors.gpcv_fit <- function(model, s) {
  errors <- function(trend) sqrt(diag(term_uncertainty(model, s, trend = trend)$covariance))
  kept <- !is.null(model$fits[[s]]$members[[1]]$uncertainty)
  quick <- function(...) if (kept) errors(FALSE) else NA_real_
  if (is_large(model)) quick() else tryCatch(errors(TRUE), gpcv_error = quick)
}

is_large <- function(fit) stats::nobs(fit) > 1000 || length(term_estimates(fit, 1)) > 100

# Whether tidy() leaves some standard errors until it is asked for intervals.
spares_errors <- function(model) {
  model <- score_model(model)
  traits(model)$single && is_large(model)
}

# The terms' `covariance` and `limits`. Without `trend`, those of its coefficients may be NA.
term_uncertainty <- function(model, s, level = 0.95, trend = TRUE) {
  check_has_uncertainty(model)
  if (traits(model)$single) {
    return(mode_uncertainty(model, s, level, trend))
  }
  draws <- do.call(cbind, term_values(model, s))
  limits <- apply(draws, 2, stats::quantile, 0.5 + c(-0.5, 0.5) * level, names = FALSE)
  list(covariance = stats::cov(draws), limits = t(limits))
}

mode_uncertainty <- function(model, s, level, trend) {
  component <- core_component(model, s)
  member <- component$members[[1]]
  spread <- call_core(core_spread_posterior, component, qnorm(0.5 + level / 2))
  slots <- spread$slots
  parts <- list(c(spread, list(at = seq_len(nrow(spread$limits)))))
  given <- c(names(component$spec$given), if (component$spec$zero_mean) "mean")
  for (name in intersect(c("warp", "warp_power", "tails", "mean"), given)) {
    values <- member$values[[name]]
    parts[[name]] <- list(at = slots[[name]], covariance = 0, limits = values)
  }
  if (trend && !"mean" %in% given) {
    parts$mean <- c(trend_uncertainty(component, level), list(at = slots$mean))
  }
  slots$warp_power <- if (isTRUE(member$values$warp_power > 0)) slots$warp_power
  member$values <- slots
  by_term(parts, member_terms(member, model$data, s))
}

# Each part fills the slots that it is `at`, and parts are independent. `slots` are the terms', with
# 0 for a link that was left out.
by_term <- function(parts, slots) {
  size <- max(slots, unlist(pluck(parts, "at")))
  covariance <- matrix(0, size, size)
  limits <- matrix(NA_real_, size, 2)
  for (part in parts) {
    covariance[part$at, part$at] <- part$covariance
    limits[part$at, ] <- part$limits
  }
  slots <- slots[!duplicated(names(slots))]
  at <- ifelse(slots %in% which(!is.na(limits[, 1])), slots, NA_real_)
  covariance <- (covariance + t(covariance))[at, at, drop = FALSE] / 2
  list(
    covariance = `dimnames<-`(covariance, list(names(slots), names(slots))),
    limits = `rownames<-`(limits[at, , drop = FALSE], names(slots))
  )
}

# About the fit's own estimates, which are not quite the posterior's centre.
trend_uncertainty <- function(component, level) {
  trend <- call_core(core_trend_posterior, component, label = "Finding the trend's uncertainty")
  estimates <- component$members[[1]]$values$mean
  gap <- estimates - trend$centre
  sd <- sqrt(diag(trend$covariance))
  reach <- sd * unlist(Map(folded_quantile, abs(gap) / sd, trend$freedom, level))
  list(covariance = trend$covariance + tcrossprod(gap), limits = estimates + cbind(-reach, reach))
}

# The quantile of the distance from 0 of a t variable that is centred on `gap`.
folded_quantile <- function(gap, freedom, level) {
  if (!is.finite(gap)) {
    return(NA_real_)
  }
  excess <- function(more) stats::pt(more, freedom) - stats::pt(-more - 2 * gap, freedom) - level
  most <- stats::qt(0.5 + level / 2, freedom) + 1
  gap + stats::uniroot(excess, c(-gap, most), extendInt = "upX", tol = 1e-10)$root
}
