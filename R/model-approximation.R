# Whether a model is exact. That is settled when it is fitted, so that its folds are like it.

# Up to so many rows or settings, an exact model is quick.
most_quick_rows <- 2000

# "auto" takes the approximation if it adds at most this share to the CRPS.
most_vecchia_loss <- 0.03

# An exact model is about as quick as an approximate one with a neighbour for so many rows.
rows_per_neighbour <- 50

# The model with the `neighbours` of Vecchia's approximation, unless it is exact. They are
# `on_trial` if an exact model is possible too.
with_neighbours <- function(model, config) {
  rows <- length(model$data$rows)
  size <- if (rows > most_quick_rows) exact_size(model) else rows
  if (config$approximation == "none") {
    check_exact_limit(size, "Use approximation = \"vecchia\", or a random sample of the rows.")
    return(model)
  }
  optional <- config$approximation == "auto" && size <= core_most_exact_rows()
  if (optional && (size <= most_quick_rows || prefers_exact(model, config))) {
    return(model)
  }
  if (config$objective == "loo") {
    fail(
      "Vecchia's approximation has no leave-one-out objective.",
      "Use objective = \"mll\", or an exact model."
    )
  }
  model$neighbours <- config$control$neighbours %||% gp_control()$neighbours
  model$on_trial <- if (optional && rows <= core_most_exact_rows()) TRUE
  model
}

exact_size <- function(model) {
  series <- lapply(seq_len(ncol(model$data$y)), core_component, fit = model)
  max(vapply(series, ask_core, 1L, core = core_exact_size))
}

# These options reproduce a model from elsewhere, or have no approximate form.
prefers_exact <- function(model, config) {
  given <- any(lengths(pluck(model$given, "lengthscale")) > 0)
  within <- length(model$data$rows) <= core_most_exact_rows()
  within && (given || config$objective == "loo" || config$prior == "botorch")
}

# `fit(model)` gives a model its fits. Neighbours that are on trial are kept if they cost little
# accuracy; otherwise the model is fitted again, with more of them or exactly.
fit_on_trial <- function(model, fit) {
  if (is.null(model$on_trial)) {
    return(fit(model))
  }
  model$on_trial <- NULL
  counts <- model$neighbours * c(1L, 2L, 4L)
  counts <- counts[counts <= max(counts[1], length(model$data$rows) / rows_per_neighbour)]
  fitted <- tryCatch(fit(model), gpcv_error = function(e) NULL)
  losses <- if (!is.null(fitted)) vecchia_losses(fitted, counts / counts[1])
  enough <- which(losses <= most_vecchia_loss)[1]
  if (!identical(enough, 1L)) {
    model$neighbours <- if (!is.na(enough)) counts[enough]
    fitted <- fit(model)
  }
  fitted$vecchia_loss <- losses[if (is.na(enough)) 1 else enough]
  if (is_approximate(fitted)) {
    inform(approximation_note(fitted))
  }
  fitted
}

# Of the output that loses most.
vecchia_losses <- function(model, times) {
  each <- lapply(seq_along(model$fits), function(s) {
    call_core(core_vecchia_losses, core_component(model, s), times)
  })
  do.call(pmax, each)
}

is_approximate <- function(model) {
  traits(model)$own && any(lengths(pluck(components(model), "neighbours")) > 0)
}

approximation_note <- function(model) {
  model <- model[["scores"]] %||% model
  loss <- if (traits(model)$own) model[["vecchia_loss"]]
  share <- if (isTRUE(is.finite(loss))) paste0("about ", number(100 * max(loss, 0.001), 1), "%")
  if (!is_approximate(model)) {
    return(
      if (!is.null(share)) {
        paste("The model is exact, as Vecchia's approximation would add", share, "to its errors.")
      }
    )
  }
  count <- min(unlist(pluck(components(model), "neighbours")))
  paste0(
    paste0("The model is approximate (Vecchia, ", count_of(count, "neighbour"), ")."),
    if (!is.null(share)) {
      paste(" That adds", share, "to its errors; approximation = \"none\" is exact, and slower.")
    }
  )
}
