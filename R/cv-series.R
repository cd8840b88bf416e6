# Beside its documented fields (cv-results.R), a result has its `method`, `options`, `data` and a
# list of `series`. Each series has its `plan`, each fold's `failure` and `fits`, the engine's
# `facts`, and for each held-out value, by repeat and then by row:
#   row, fold, place   its row, its fold, and its position once the folds are laid end to end
#   observed, noise    the response and its known variance
#   predictive         its distribution
#   centre, scale      what was taken off those three, after `warp`, under untransform = FALSE
# One fold of new rows may also have its `joint` errors (verdict-joint.R) and their `correlation`.

# `outcome` is from held_out().
new_series <- function(outcome, s, data, plan, options) {
  held <- held_layout(plan)
  series <- c(
    held,
    list(
      plan = plan,
      failure = outcome$failure,
      fits = outcome$fits,
      joint = outcome$joint,
      correlation = outcome$correlation,
      pareto_k = outcome$pareto_k[held$place],
      observed = data$y[held$row, s],
      noise = data$noise[held$row, s],
      predictive = predictive_rows(outcome$predictive, held$place),
      warp = no_warp,
      centre = 0,
      scale = rep(1, length(held$row))
    )
  )
  series$predictive$location[is.na(series$observed), ] <- NA
  series$predictive <- with_intervals(series$predictive, data, s, held$row)
  # The rows that a limit has let through are no sample of the errors.
  if (!is.null(series$joint) && has_limited_rows(series)) {
    series["joint"] <- list(NULL)
  }
  if (isTRUE(series$predictive$warp$whole) && !(options$untransform && options$observation_noise)) {
    fail(
      "Counts, and pass or fail, can be scored only as they were observed.",
      "Leave `observation_noise` and `untransform` at TRUE."
    )
  }
  if (options$untransform) {
    return(series)
  }
  by_value <- function(name) gather(outcome$transforms, name, NA)[held$fold]
  transform_series(series, by_value("centre"), by_value("scale"))
}

# What a predictive needs in order to score these `rows` of the data.
with_intervals <- function(predictive, data, s, rows) {
  censored <- length(censored_rows(data, s)) > 0
  if (censored) {
    predictive[c("low", "high")] <- list(matrix(data$low[rows, s]), matrix(data$high[rows, s]))
  }
  if (censored || !is.null(predictive$warp$bounds)) {
    ids <- if (is.null(data$trials)) data$rows else seq_along(data$rows)
    # A small seed would repeat the numbers that the user's own inputs were drawn with.
    uniform <- with_own_seed(1500450271 + s, stats::runif(max(ids)))
    predictive$uniform <- matrix(uniform[ids[rows]])
  }
  predictive
}

transform_series <- function(series, centre, scale) {
  predictive <- series$predictive
  if (is_learned(predictive$warp)) {
    fail("A warp that is learned has no one scale to report on.", "Leave `untransform` at TRUE.")
  }
  warped <- ask_core(core_warp, predictive$warp, series$observed, series$noise)
  series[c("warp", "centre", "scale")] <- list(predictive$warp, centre, scale)
  series$observed <- (warped$y - centre) / scale
  if (!is.null(series$noise)) {
    series$noise <- warped$noise / scale^2
  }
  for (end in intersect(c("low", "high"), names(predictive))) {
    series$predictive[[end]][] <- (warped_ends(predictive[[end]], predictive$warp) - centre) / scale
  }
  series$predictive$location <- (predictive$location - centre) / scale
  series$predictive$scale <- predictive$scale / scale
  series$predictive$warp <- no_warp
  series
}

warped_ends <- function(ends, warp) if (warp$link == "log") log(pmax(ends, 0)) else ends

new_cv_results <- function(model, data, series, method, options) {
  cv <- list(
    model = model,
    posterior = NULL,
    observed_Y = NULL,
    observed_Yvar = NULL,
    fold_fits = fold_fits(series, data),
    method = method,
    options = options,
    data = data,
    series = series
  )
  if (options$weights == "psis") {
    cv$pareto_k <- by_output(data, pluck(series, "pareto_k"))
  }
  set_arrays(new_object(cv, "gpcv_cv_results"))
}

# Fills the fields that have BoTorch's shapes.
set_arrays <- function(cv) {
  predictives <- lapply(seq_along(cv$series), shown_predictive, cv = cv)
  # Only a mixture of equals has an axis of members, and not one that merely has heavy tails.
  facts <- cv$series[[1]]$facts
  members <- ncol(predictives[[1]]$location)
  first <- tested_series(cv)[1]
  weights <- predictives[[first]]$weight[usable(cv$series[[first]])[1], ]
  unequal <- facts$tails || (cv$options$weights != "psis" && any(weights != weights[1]))
  if (unequal || (members == 1 && !facts$mixture)) {
    members <- NULL
  }
  shape <- function(parts, k = members) {
    botorch_array(unlist(parts), cv$data, length(cv$series[[1]]$row), k)
  }
  each <- if (is.null(members)) predictives else lapply(predictives, single_members)
  cv$posterior <- list(
    mean = shape(lapply(each, ask, "mean")),
    variance = shape(lapply(each, ask, "variance"))
  )
  if (!is.null(members)) {
    cv$posterior$mixture_mean <- shape(lapply(predictives, ask, "mean"), NULL)
    cv$posterior$mixture_variance <- shape(lapply(predictives, ask, "variance"), NULL)
  }
  repeated <- function(name) shape(lapply(pluck(cv$series, name), rep, members %||% 1))
  cv[c("observed_Y", "observed_Yvar")] <- list(repeated("observed"), repeated("noise"))
  cv
}

fold_fits <- function(series, data) {
  fits <- do.call(c, pluck(series, "fits"))
  if (is.null(fits)) {
    return(NULL)
  }
  plans <- pluck(series, "plan")
  members <- seq_len(max(lengths(fits)))
  records <- do.call(c, lapply(members, pluck, items = fits))
  new_table(list(
    member = rep(members, each = length(fits)),
    output = rep(series_names(data), lengths(pluck(plans, "test"))),
    .fold = do.call(c, pluck(plans, "label")),
    .repeat = unlist(pluck(plans, "round")),
    converged = gather(records, "converged", NA),
    log_posterior = gather(records, "log_posterior", NA_real_),
    evaluations = gather(records, "evaluations", 0L)
  ))
}

# The held-out values that have both a response and a prediction.
usable <- function(series) which(!is.na(rowSums(series$predictive$location)))

# The measured rows of a series that were held out in a fold that failed.
lost_rows <- function(series, y) {
  unique(series$row[nzchar(series$failure)[series$fold] & !is.na(y[series$row])])
}

# The data that the figures are about: after cv_holdout(), only the new rows.
held_data <- function(cv) {
  if (cv$method == "holdout") keep_rows(cv$data, cv$series[[1]]$row) else cv$data
}

facts_of <- function(cv, s) cv$series[[s]]$facts

has_chances <- function(cv, s) is_binary(cv$series[[s]]$predictive)

# Whether any series has this fact.
any_series <- function(cv, fact) any(unlist(pluck(pluck(cv$series, "facts"), fact)))

uncalibrated <- function(cv) {
  cv$calibration <- NULL
  cv
}

is_conformal <- function(cv) identical(cv$calibration$method, "conformal")

# The distributions that metrics and plots see: calibrated, if that was asked for.
shown_predictive <- function(cv, s) {
  stretch(cv$series[[s]]$predictive, cv$calibration$cross_fitted[[s]])
}

# One series' values `at`, as a list of equally long vectors and their `predictive`.
pointwise <- function(cv, s, at = usable(cv$series[[s]])) {
  series <- cv$series[[s]]
  predictive <- predictive_rows(shown_predictive(cv, s), at)
  list(
    at = at,
    row = series$row[at],
    fold = series$fold[at],
    round = series$plan$round[series$fold[at]],
    unit = as_ids(series$plan$unit[series$row[at]]),
    observed = series$observed[at],
    predicted = point_of(predictive),
    z = ask(predictive, "z", series$observed[at]),
    predictive = predictive
  )
}

# Responses less predictions.
held_errors <- function(p, predicted = p$predicted) {
  gap_to(predicted, p$predictive$low %||% p$observed, p$predictive$high %||% p$observed)
}

# A censored value is missed only by as much as its interval is.
gap_to <- function(predicted, low, high) pmin(pmax(predicted, c(low)), c(high)) - predicted

# Verdicts and plots read one value for each measurement: its first, where it is held out again or
# has copies.
judged_points <- function(cv, s) {
  at <- usable(cv$series[[s]])
  pointwise(cv, s, at[!duplicated(measurement_ids(cv, s)[cv$series[[s]]$row[at]])])
}

# Predictions that were made elsewhere have no inputs to tell copies by.
measurement_ids <- function(cv, s) {
  if (length(cv$data$types) == 0) seq_along(cv$data$rows) else original_rows(cv$data, s)
}

# The model as the folds ran it: with any `given` outputs known, and with every row of the result,
# which after cv_holdout() are more than it was fitted to.
pooled_model <- function(cv) cv$pooled %||% cv$model

has_limited_rows <- function(series) {
  p <- series$predictive
  any(series$observed %in% p$warp$bounds, p$low < p$high, na.rm = TRUE)
}
