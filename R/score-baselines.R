# Simple rivals on the same folds, in the units of the result and at its held-out values `at`.

baseline_data <- function(cv, s) {
  data <- series_data(cv$data, s)
  replace(data, "y", list(ask_core(core_warp, cv$series[[s]]$warp, data$y, NULL)$y))
}

# The training rows' normal, or their base rate, which reads each response as the model does.
naive_predictive <- function(cv, s, p) {
  naive <- mean_baseline(cv, s, p$at)
  own <- p$predictive
  out <- normal_predictive(naive$mean, replace(naive$sd, naive$sd == 0, NA))
  if (is_binary(own)) {
    out <- chance_predictive(replace(naive$mean, naive$sd == 0, NA))
  }
  out$warp[c("bounds", "whole")] <- list(own$warp$bounds, own$warp$whole)
  c(out, own[intersect(c("uniform", "low", "high"), names(own))])
}

mean_baseline <- function(cv, s, at) {
  series <- cv$series[[s]]
  moments <- ask_core(core_training_moments, baseline_data(cv, s)$y, series$plan)
  list(
    mean = ((moments[series$place, 1] - series$centre) / series$scale)[at],
    sd = (moments[series$place, 2] / series$scale)[at]
  )
}

# A linear model gets the outputs that are `given` too, and no label that is always new to it.
rival_data <- function(cv, s) {
  data <- baseline_data(cv, s)
  data$x[, new_labels(cv, s)] <- 1
  model <- pooled_model(cv)
  known <- if (!s %in% model$known) own_known(model)
  if (!is.null(known)) {
    known <- scale(known, scale = FALSE)
    data$x <- cbind(data$x, replace(known, is.na(known), 0))
    data$factor <- c(data$factor, logical(ncol(known)))
  }
  data
}

# The factors whose held-out levels no fold has trained on.
new_labels <- function(cv, s) {
  x <- series_inputs(cv$data, s)
  Filter(function(j) !splits(cv$series[[s]]$plan, as_ids(x[, j])), which(is_factor(cv$data)))
}

linear_baseline <- function(cv, s, at) {
  series <- cv$series[[s]]
  mean <- call_core(core_linear_baseline, rival_data(cv, s), series$plan)
  mean <- ((mean[series$place] - series$centre) / series$scale)[at]
  if (is_binary(series$predictive)) pmin(pmax(mean, 0), 1) else mean
}

# The held-out RMSE beside that of predicting the training mean and, in a forecast, the `last`
# value.
skill <- function(cv, s) {
  p <- skill_points(cv, s)
  list(
    rmse = root_mean_square(held_errors(p)),
    naive = root_mean_square(held_errors(p, mean_baseline(cv, s, p$at)$mean)),
    last = last_value_rmse(cv, s, p)
  )
}

# Each trial takes its row's share of passes, as the luck of single trials would hide any skill.
skill_points <- function(cv, s) {
  p <- pointwise(cv, s)
  if (has_trials(cv$data)) {
    p$observed <- stats::ave(p$observed, cv$data$rows[p$row])
  }
  p
}

# A response that was computed from some inputs, as their mean or their ratio, is linear in them or
# in their logarithms.
reproduction_sentence <- function(data, s) {
  rows <- evenly(measured_rows(data, s), 2000)
  x <- series_inputs(data, s)[rows, !is_factor(data), drop = FALSE]
  y <- untransformed_response(data, s)[rows]
  positive <- x[, colSums(x <= 0) == 0, drop = FALSE]
  inputs <- reproducing_inputs(x, y) %||% if (all(y > 0)) reproducing_inputs(log(positive), log(y))
  if (length(inputs) > 0) {
    paste(
      listing(ticked(inputs)),
      if (length(inputs) == 1) "reproduces" else "reproduce",
      "the response almost exactly. That is as it should be for a cost that follows from them.",
      "If any is not known before a run, take it out of the inputs."
    )
  }
}

reproducing_inputs <- function(x, y) {
  if (ncol(x) == 0 || ncol(x) > min(300, nrow(x) - 5)) {
    return(NULL)
  }
  x <- x - rep(colMeans(x), each = nrow(x))
  fit <- stats::lm.fit(x, y - mean(y))
  least <- reproduced_share * stats::sd(y)
  if (sqrt(sum(fit$residuals^2) / (nrow(x) - ncol(x) - 1)) < least) {
    colnames(x)[which(abs(fit$coefficients) * sqrt(colMeans(x^2)) > least)]
  }
}

untransformed_response <- function(data, s) {
  columns <- intersect(all.vars(response_term(data, s)), names(data$frame))
  values <- if (length(columns) == 1 && nrow(data$frame) == data$n_given) data$frame[[columns]]
  if (is.numeric(values) && is.null(dim(values))) as.double(values)[data$rows] else data$y[, s]
}
