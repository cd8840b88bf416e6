# The one way in which a model gets its fits.

fit_series <- function(model, label, steps) {
  series <- lapply(seq_len(ncol(model$data$y)), core_component, fit = model)
  model$fits <- call_core(core_fit, series, label = label, steps = steps)
  for (note in reading_notes(model, all = FALSE)) {
    inform(note)
  }
  if (nrow(model$data$y) >= least_kept_rows) with_token(model) else model
}
