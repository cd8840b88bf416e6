# Without noise, a few more runs can make a fit far surer of itself than any of the folds were.
# Their errors then do not vouch for it.

# A sentence, if the full fit claims far less error than the folds showed; or NULL.
sharpness_doubt <- function(cv, diagnosis) {
  s <- diagnosis$s
  p <- diagnosis$points
  plan <- cv$series[[s]]$plan
  refit <- cv$method == "refit" && facts_of(cv, s)$refitted && cv$options$untransform
  shuffled <- is.null(plan$train) && !isTRUE(plan$blocked) && nrow(cv$data$y) <= most_rows_beside
  if (!facts_of(cv, s)$simulator || !refit || !shuffled || !is.null(cv$calibration)) {
    return(NULL)
  }
  spread <- function(predictive) ask(predictive, "quantile", 1) - ask(predictive, "quantile", -1)
  # The folds' errors against the full fit's bars at the same rows, and their bars against its new
  # ones.
  closed <- held_points(cv$model, s, plan, "fixed")
  bars <- spread(closed$predictive)[match(p$at, closed$at)] / 2
  at_rows <- stats::median(abs(held_errors(p)) / bars, na.rm = TRUE) / level_z(0.5)
  new <- predict_targets(cv$model, s, shuffled_targets(cv$model, s), TRUE)
  ratio <- sqrt(at_rows * stats::median(spread(p$predictive)) / stats::median(spread(new)))
  if (isTRUE(ratio > sharpness_rule$most * exp(-sharpness_rule$doubt / sqrt(length(p$z))))) {
    claim <- paste(", which claims", number(ratio, 2), "times less error than the folds showed")
    paste0(
      "So few runs without noise cannot vouch for the full fit",
      if (ratio > doubted_rms) claim,
      ". Test it on new runs, with cv_holdout()."
    )
  }
}

# New rows whose inputs are each drawn from that input's values.
shuffled_targets <- function(model, s, count = 200) {
  lapply(components(model), function(fit) {
    x <- measured_inputs(fit$data, s)
    draw <- function(j) x[sample.int(nrow(x), count, TRUE), j]
    list(x = with_own_seed(1, vapply(seq_len(ncol(x)), draw, numeric(count))), noise = NULL)
  })
}
