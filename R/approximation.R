# Whether a model is exact. That is settled when it is fitted, so that its folds are like it.

# How many neighbours Vecchia's approximation takes, or NULL for an exact model.
model_neighbours <- function(data, settings) {
  check_row_limit(length(data$rows))
  size <- exact_size(data, settings)
  if (settings$approximation == "none") {
    check_exact_limit(size, "Use approximation = \"vecchia\", or a random sample of the rows.")
  }
  if (settings$approximation != "vecchia" && size <= max_exact_rows) {
    return(NULL)
  }
  if (settings$objective == "loo") {
    fail(
      "Vecchia's approximation has no leave-one-out objective.",
      "Use objective = \"mll\", or an exact model of at most 20,000 rows."
    )
  }
  settings$control$neighbours %||% gp_control()$neighbours
}

# The rows that an exact model would factorise: replicates count once where they can be pooled.
exact_size <- function(data, settings) {
  n <- length(data$rows)
  robust <- "robust" %in% settings$noise_model || any(grepl("tails", names(unlist(settings$fixed))))
  if (n <= max_exact_rows || !is.null(data$noise) || robust || settings$objective == "loo") {
    return(n)
  }
  count <- function(s) max(setting_ids(series_data(data, s), near = FALSE))
  distinct <- max(vapply(seq_along(data$x), count, 1))
  if (distinct <= max_exact_rows / 10) distinct else n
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
