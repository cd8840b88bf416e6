#' Cross-validation results
#'
#' What [cross_validate()] and its relatives return: a plain list of class `gpcv_cv_results`.
#'
#' @section Fields:
#' * `model`: the model that was validated.
#' * `posterior$mean`, `posterior$variance`: `[batch x] n x 1 x m` arrays. `n` counts held-out
#'   predictions, ordered by repeat and then by row; a missing output or a failed fold is `NA`.
#' * `observed_Y`, `observed_Yvar`: shaped alike. The second is `NULL` unless the noise was known.
#' * For a mixture those four are `n x members x 1 x m`, beside `posterior$mixture_mean` and
#'   `posterior$mixture_variance` (`n x 1 x m`).
#' * `fold_fits`: for a refit of a gpcv model, a data frame that says whether each fit converged.
#'   [hyperparameters()] gives each fold's hyperparameters.
#' * `calibration`, after [cv_calibrate()], and `pareto_k`, under PSIS weights.
#'
#' @param x A cross-validation result.
#' @param row.names,optional,... Not used.
#' @return `as.data.frame()` has a row for each held-out value, output by output in the order
#'   above: `.row` (its position in the user's data), `.output`, `.fold`, `.repeat`, `.observed`,
#'   `.pred` and `.sd` (the predictive mean and standard deviation), `.pit` (the predictive CDF at
#'   the observation), `.z` (its normal quantile) and `.log_density`.
#'
#'   `print()` gives a verdict from quick, conservative cut-offs; [cv_diagnose()] and
#'   [cv_suspects()] are the full tests.
#' @examples
#' cv <- cross_validate(gp_fit(stack.loss ~ ., stackloss))
#' dim(cv$posterior$mean)
#' head(as.data.frame(cv))
#' @name cv_results
NULL

# Beside the documented fields, a result has its `plan`, the `held` layout and, for each of its
# `series`, the `predictive` distributions and `observed` values, and the `centre` and `scale`
# that were taken off them.
new_cv_results <- function(model, data, plan, method, options, moments, refits = NULL) {
  held <- held_layout(plan)
  log <- is_log(model)
  series <- lapply(seq_along(moments), function(s) {
    held_series(
      moments[[s]],
      data$y[held$row, s],
      data$noise[held$row, s],
      held$place,
      log,
      options
    )
  })
  cv <- list(
    model = model,
    posterior = NULL,
    observed_Y = NULL,
    observed_Yvar = NULL,
    fold_fits = fold_fits(refits, plan, data),
    method = method,
    options = options,
    data = data,
    plan = plan,
    held = held,
    series = series,
    refits = if (!is.null(refits)) lapply(refits, lapply, `[`, c("hyper", "hyper_fold"))
  )
  if (options$weights == "psis") {
    cv$pareto_k <- by_output(data, lapply(series, `[[`, "pareto_k"))
  }
  set_arrays(new_object(cv, "gpcv_cv_results"))
}

held_series <- function(moments, y, noise, place, log, options) {
  pick <- function(values) values[place, , drop = FALSE]
  mean <- pick(moments$mean)
  mean[is.na(y), ] <- NA
  predictive <- new_predictive(mean, pick(moments$variance), log)
  out <- list(observed = y, noise = noise, centre = 0, scale = rep(1, length(y)), logged = FALSE)
  if (options$weights == "psis") {
    smoothed <- psis_weights(predictive, y)
    predictive$weight <- smoothed$weight
    out$pareto_k <- smoothed$pareto_k
  }
  if (!options$observation_noise) {
    predictive$scale <- sqrt(pick(moments$latent))
  }
  if (!options$untransform) {
    out[c("centre", "scale", "logged")] <- list(moments$centre[place], moments$scale[place], log)
    out$observed <- ((if (log) log(y) else y) - out$centre) / out$scale
    if (!is.null(noise)) {
      out$noise <- (if (log) noise / y^2 else noise) / out$scale^2
    }
    predictive$location <- (predictive$location - out$centre) / out$scale
    predictive$scale <- predictive$scale / out$scale
    predictive$log <- FALSE
  }
  c(out, list(predictive = predictive))
}

# Fills the fields that have BoTorch's shapes.
set_arrays <- function(cv) {
  predictives <- lapply(seq_along(cv$series), shown_predictive, cv = cv)
  members <- ncol(predictives[[1]]$location)
  if (members == 1 && !is_mixture(cv$model)) {
    members <- NULL
  }
  shape <- function(parts, k = members) {
    botorch_array(unlist(parts), cv$data, length(cv$held$row), k)
  }
  each <- lapply(predictives, single_members)
  cv$posterior <- list(
    mean = shape(lapply(each, ask, "mean")),
    variance = shape(lapply(each, ask, "variance"))
  )
  if (!is.null(members)) {
    cv$posterior$mixture_mean <- shape(lapply(predictives, ask, "mean"), NULL)
    cv$posterior$mixture_variance <- shape(lapply(predictives, ask, "variance"), NULL)
  }
  repeated <- function(name) shape(lapply(cv$series, function(s) rep(s[[name]], members %||% 1)))
  cv[c("observed_Y", "observed_Yvar")] <- list(repeated("observed"), repeated("noise"))
  cv
}

fold_fits <- function(refits, plan, data) {
  if (is.null(refits)) {
    return(NULL)
  }
  names <- series_names(data)
  records <- lapply(unlist(refits, recursive = FALSE), `[[`, "record")
  column <- function(name) unlist(lapply(records, `[[`, name), use.names = FALSE)
  folds <- length(plan$test)
  fitted <- lapply(unlist(refits, recursive = FALSE), function(r) seq_len(folds) %in% r$hyper_fold)
  new_table(list(
    member = rep(seq_along(refits), each = folds * length(names)),
    output = rep(names, each = folds),
    .fold = plan$label,
    .repeat = plan$round,
    converged = replace(column("converged"), !unlist(fitted), NA),
    log_posterior = column("log_posterior"),
    evaluations = column("evaluations")
  ))
}

# The held-out values of one series that have both a response and a prediction.
usable <- function(cv, s) which(!is.na(rowSums(cv$series[[s]]$predictive$location)))

# The distributions that metrics and plots see: calibrated, if that was asked for.
shown_predictive <- function(cv, s) {
  predictive <- cv$series[[s]]$predictive
  factor <- cv$calibration$cross_fitted[[s]]
  if (is.null(factor)) predictive else stretch(predictive, factor)
}

# One series' usable values, as a list of equally long vectors and their `predictive`.
pointwise <- function(cv, s) {
  at <- usable(cv, s)
  predictive <- predictive_rows(shown_predictive(cv, s), at)
  observed <- cv$series[[s]]$observed[at]
  row <- cv$held$row[at]
  fold <- cv$held$fold[at]
  list(
    at = at,
    row = row,
    fold = fold,
    round = cv$plan$round[fold],
    unit = as_ids(cv$plan$unit[row]),
    observed = observed,
    mean = ask(predictive, "mean"),
    z = ask(predictive, "z", observed),
    predictive = predictive
  )
}

# Stacks f(s) over the series, behind a column of their names.
for_outputs <- function(cv, f, column = "output", class = NULL) {
  names <- series_names(cv$data)
  stack_tables(
    lapply(seq_along(names), function(s) c(setNames(list(names[s]), column), f(s))),
    class
  )
}

#' @rdname cv_results
#' @export
# nolint start: object_name_linter. The generic names the arguments.
as.data.frame.gpcv_cv_results <- function(x, row.names = NULL, optional = FALSE, ...) {
  # nolint end
  check_results(x)
  table <- for_outputs(x, column = ".output", function(s) {
    p <- pointwise(x, s)
    list(
      .row = x$data$rows[p$row],
      .fold = x$plan$label[p$fold],
      .repeat = p$round,
      .observed = p$observed,
      .pred = p$mean,
      .sd = sqrt(ask(p$predictive, "variance")),
      .z = p$z,
      .pit = pnorm(p$z),
      .log_density = ask(p$predictive, "log_density", p$observed)
    )
  })
  table[c(2, 1, 3:ncol(table))]
}
