# Objects that release 0.1.0 saved, in format 1, to the current format. The layouts written out here
# are that release's, and must not follow later changes.

# Folds, controls, summaries and tables have the fields that they had.
#' @export
from_format_1.default <- function(x) x

#' @export
from_format_1.gpcv_ensemble <- function(x) new_ensemble(lapply(x$members, from_format_1))

#' @export
from_format_1.gpcv_model <- function(x) {
  fits <- lapply(seq_along(x$hyper), function(s) {
    c(list(members = members_of_format_1(x$hyper[[s]], x, thinned = FALSE)), pluck(x$record, s))
  })
  x$data$loose_terms <- if (any(vapply(x$data$terms, is.call, NA))) TRUE
  model <- list(data = x$data, config = x$settings)
  if (is.null(x$settings$chains)) {
    added <- list(bounds = NULL, noise_model = "constant", approximation = "auto")
    model$config <- c(x$settings, added, family = "gaussian", linked = FALSE)
    # That release wrote out its default.
    if (identical(x$settings$control$tolerance, 0.001)) {
      model$config$control["tolerance"] <- list(NULL)
    }
    model$given <- given_values(model$config, x$data)
  }
  new_object(c(model, list(fits = fits)), class(x))
}

warp_of_format_1 <- function(log) list(link = if (isTRUE(log)) "log" else "identity")

# `table` has a row for each member, and a slope for every input if its trend is linear.
members_of_format_1 <- function(table, model, thinned, rows = seq_along(table$kernel)) {
  settings <- model$settings
  draw <- (rows - 1) %% (settings$num_samples %||% 1)
  weights <- as.double(thinned | draw %% (settings$thinning %||% 1) == 0)
  linear <- ncol(table$mean) > 1
  inferred <- is.null(model$data$noise)
  member <- function(k, weight) {
    values <- list(
      lengthscale = table$lengthscale[k, ],
      outputscale = table$outputscale[k],
      alpha = table$alpha[k],
      noise = table$noise[k],
      mean = table$mean[k, if (linear) c(TRUE, !is_factor(model$data)) else 1]
    )[c(TRUE, TRUE, table$kernel[k] == "rq", inferred, TRUE)]
    form <- list(
      kernel = table$kernel[k],
      trend = if (linear && !all(is_factor(model$data))) {
        cbind(unname(which(!is_factor(model$data))), 0)
      },
      integrated_trend = table$trend_estimated,
      inferred_noise = inferred,
      warp = warp_of_format_1(settings$outcome_transform == "log")
    )
    uncertainty <- uncertainty_of_format_1(table, names(values))
    list(form = form, values = values, uncertainty = uncertainty, weight = weight)
  }
  Map(member, rows, weights)
}

uncertainty_of_format_1 <- function(table, names) {
  if (length(table$covariance) == 0) {
    return(NULL)
  }
  owner <- c(rep("lengthscale", ncol(table$lengthscale)), "outputscale", "noise", "alpha")
  factors <- cbind(0, table$covariance, diag(length(owner)))
  rows <- split(seq_along(owner), owner)[setdiff(names, "mean")]
  list(
    covariance = lapply(rows, function(at) factors[at, , drop = FALSE]),
    inflation = table$inflation
  )
}

#' @export
from_format_1.gpcv_learner <- function(x) {
  new_learner(x$data, paste0("gpcv_", tolower(x$kind)), renamed(x$inputs, settings = "config"))
}

#' @export
from_format_1.gpcv_cv_results <- function(x) {
  model <- from_format_1(x$model)
  series <- lapply(seq_along(x$series), series_of_format_1, x, model)
  kept <- setdiff(names(x), c("plan", "held", "refits"))
  cv <- unclass(x)[kept]
  cv[c("model", "series")] <- list(model, series)
  new_object(cv, class(x))
}

series_of_format_1 <- function(s, cv, model) {
  old <- cv$series[[s]]
  location <- old$predictive$location
  series <- c(
    cv$held,
    list(
      plan = c(cv$plan, if (grepl("^[0-9]+ shuffled", cv$plan$about[1])) list(shuffled = TRUE)),
      failure = character(length(cv$plan$test)),
      fits = if (!is.null(cv$refits)) lapply(seq_along(cv$plan$test), fold_of_format_1, s, cv),
      pareto_k = old$pareto_k,
      observed = old$observed,
      noise = old$noise,
      predictive = list(
        location = location,
        scale = old$predictive$scale,
        weight = old$predictive$weight %||% array(1 / ncol(location), dim(location)),
        warp = warp_of_format_1(old$predictive$log)
      ),
      warp = warp_of_format_1(old$logged),
      centre = old$centre,
      scale = old$scale
    )
  )
  lost <- is.na(rowSums(location)) & !is.na(cv$data$y[cv$held$row, s])
  series$failure[cv$held$fold[lost]] <- "it could not be fitted"
  series$facts <- result_facts(model, cv$data, s, series, cv$method, cv$options)
  series
}

fold_of_format_1 <- function(fold, s, cv) {
  fits <- Map(
    function(refits, model) {
      rows <- which(refits[[s]]$hyper_fold == fold)
      if (length(rows) > 0) {
        list(members = members_of_format_1(refits[[s]]$hyper, model, thinned = TRUE, rows))
      }
    },
    unname(cv$refits),
    cv$model$members %||% list(cv$model)
  )
  if (all(lengths(fits) > 0)) fits
}
