# Where a fit has read its rows as something other than so many exact, separate measurements.

# Short of `all`, it leaves out what the user said.
reading_notes <- function(model, all = TRUE) {
  if (!traits(model)$own) {
    return(NULL)
  }
  notes <- unique(unlist(lapply(seq_len(ncol(model$data$y)), function(s) {
    fit <- series_fits(model, s)[[1]]
    name <- function() ticked(series_names(model$data)[s])
    c(
      if (all || isTRUE(model$data$guessed[series_output(model$data, s)])) {
        family_note(model$data, s, fit$members[[1]]$form$warp$link %in% c("identity", "asinh"))
      },
      copies_note(model$data, s),
      thinning_note(fit, name()),
      rounding_note(fit, name())
    )
  })))
  more <- length(notes) - most_printed
  if (more > 0) c(notes[1:most_printed], paste("... and", more, "more such notes.")) else notes
}

copies_note <- function(data, s) {
  original <- original_rows(data, s)
  copies <- which(original > 0 & original != seq_along(original))
  if (length(copies) > 0) {
    paste0(
      paste("Exact copies count once:", rows_phrase(row_names(data, copies))),
      if (length(copies) == 1) " repeats " else " repeat ",
      paste0(rows_phrase(row_names(data, unique(original[copies]))), ".")
    )
  }
}

thinning_note <- function(fit, name) {
  if (isTRUE(fit$thinned_to > 0)) {
    paste0(
      paste("Some rows repeat each other, or nearly, which would pass for no noise in", name),
      paste0(". So its hyperparameters come from ", count_of(fit$thinned_to, "row")),
      ", and its predictions from all."
    )
  }
}

rounding_note <- function(fit, name) {
  if (isTRUE(fit$rounding_step > 0)) {
    paste0(
      paste(name, "comes in steps of", number(fit$rounding_step)),
      ", so its noise is kept to at least that of rounding. If it is exact, give noise_var = 0."
    )
  }
}
