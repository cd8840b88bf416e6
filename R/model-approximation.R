# Whether a model is exact. That is settled when it is fitted, so that its folds are like it.

# How many neighbours Vecchia's approximation takes, or NULL for an exact model.
model_neighbours <- function(model, config) {
  if (config$approximation != "vecchia" && can_be_exact(model, config$approximation)) {
    return(NULL)
  }
  if (config$objective == "loo") {
    fail(
      "Vecchia's approximation has no leave-one-out objective.",
      "Use objective = \"mll\", or an exact model."
    )
  }
  config$control$neighbours %||% gp_control()$neighbours
}

# Beyond the limit of rows, replicates stay exact unasked if their settings are few.
can_be_exact <- function(model, approximation) {
  if (length(model$data$rows) <= core_most_exact_rows()) {
    return(TRUE)
  }
  series <- lapply(seq_len(ncol(model$data$y)), core_component, fit = model)
  size <- max(vapply(series, ask_core, 1L, core = core_exact_size))
  if (approximation == "none") {
    check_exact_limit(size, "Use approximation = \"vecchia\", or a random sample of the rows.")
  }
  approximation == "none" || size <= core_most_exact_rows() / 10
}

is_approximate <- function(model) {
  traits(model)$own && any(lengths(pluck(components(model), "neighbours")) > 0)
}

approximation_note <- function(model) {
  if (is_approximate(model)) {
    count <- min(unlist(pluck(components(model), "neighbours")))
    paste0("The model is approximate (Vecchia, ", count_of(count, "neighbour"), ").")
  }
}
