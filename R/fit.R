# The one way in which a model gets its fits.

# `unfitted(data, config)` checks the options against the data, and gives a model without fits.
fit_model <- function(data, config, unfitted) {
  check_row_limit(length(data$rows))
  data <- as_read(data)
  if (isTRUE(config$linked) && length(data$outputs) > most_chained) {
    return(fit_curve(data, config, unfitted))
  }
  model <- unfitted(data, config)
  fit_series(model, "Fitting", ncol(model$data$y))
}

fit_series <- function(model, label, steps) {
  chain <- model$data$chain
  model <- fit_on_trial(model, function(model) {
    model$fits <- if (is.null(chain)) {
      series <- lapply(seq_len(ncol(model$data$y)), core_component, fit = model)
      call_core(core_fit, series, label = label, steps = steps)
    } else {
      last <- core_component(model, chain[length(chain)])
      call_core(core_fit_chain, last, label = label, steps = steps)[order(chain)]
    }
    model
  })
  for (note in reading_notes(model, all = FALSE)) {
    inform(note)
  }
  if (nrow(model$data$y) >= least_kept_rows) with_token(model) else model
}
