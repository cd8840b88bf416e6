# Without noise, a few more runs can make a fit far surer of itself than any of the folds were.
# Their errors then do not vouch for it.

# How many times less error the full fit claims than the folds showed, if that is too many; or NULL.
excess_boldness <- function(cv, s, p) {
  facts <- facts_of(cv, s)
  applies <- facts$simulator && !is.null(facts$closed) && !isTRUE(cv$series[[s]]$plan$blocked)
  if (!applies || !is.null(cv$calibration)) {
    return(NULL)
  }
  spread <- function(predictive) ask(predictive, "quantile", 1) - ask(predictive, "quantile", -1)
  # The folds' errors against the full fit's bars at the same rows, and their bars against its new
  # ones.
  closed <- held_points(cv$model, s, cv$series[[s]]$plan, "fixed")
  bars <- spread(closed$predictive)[match(p$at, closed$at)] / 2
  at_rows <- stats::median(abs(p$observed - p$predicted) / bars, na.rm = TRUE) / level_z(0.5)
  new <- predict_targets(cv$model, s, shuffled_targets(cv$model, s), TRUE)
  boldness <- sqrt(at_rows * stats::median(spread(p$predictive)) / stats::median(spread(new)))
  if (isTRUE(boldness > boldness_rule$most * exp(-boldness_rule$doubt / sqrt(length(p$z))))) {
    boldness
  }
}

# New rows whose inputs are each drawn from that input's values.
shuffled_targets <- function(model, s, count = 200) {
  lapply(components(model), function(fit) {
    x <- series_inputs(fit$data, s)[measured_rows(fit$data, s), , drop = FALSE]
    draw <- function(j) x[sample.int(nrow(x), count, TRUE), j]
    list(x = with_own_seed(1, vapply(seq_len(ncol(x)), draw, numeric(count))), noise = NULL)
  })
}

boldness_sentence <- function(boldness) {
  if (is.null(boldness)) {
    return(NULL)
  }
  paste0(
    "So few runs without noise cannot vouch for the full fit",
    if (boldness > remarked_rms[2]) {
      paste(", which claims", number(boldness, 2), "times less error than the folds showed")
    },
    ". Test it on new runs, with cv_holdout()."
  )
}
