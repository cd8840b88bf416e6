# Simple rivals on the same folds, in the units of the result and at its held-out values `at`.

baseline_data <- function(cv, s) {
  data <- series_data(cv$data, s)
  replace(data, "y", list(ask_core(core_warp, cv$series[[s]]$warp, data$y, NULL)$y))
}

mean_baseline <- function(cv, s, at) {
  series <- cv$series[[s]]
  moments <- ask_core(core_training_moments, baseline_data(cv, s)$y, series$plan)
  list(
    mean = ((moments[series$place, 1] - series$centre) / series$scale)[at],
    sd = (moments[series$place, 2] / series$scale)[at]
  )
}

linear_baseline <- function(cv, s, at) {
  series <- cv$series[[s]]
  mean <- call_core(core_linear_baseline, baseline_data(cv, s), series$plan)
  ((mean[series$place] - series$centre) / series$scale)[at]
}

# The held-out RMSE beside that of predicting the training mean and, in a forecast, the `last`
# value.
skill <- function(cv, s) {
  p <- pointwise(cv, s)
  list(
    rmse = root_mean_square(p$observed - p$predicted),
    naive = root_mean_square(p$observed - mean_baseline(cv, s, p$at)$mean),
    last = last_value_rmse(cv, s, p)
  )
}
