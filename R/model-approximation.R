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

# Those of one series, or NULL if it is exact.
series_neighbours <- function(model, s) {
  count <- model$neighbours[min(s, length(model$neighbours))]
  if (!anyNA(count)) count
}

# `fit(model)` gives a model its fits. Each series keeps the neighbours that are on trial if they
# cost it little accuracy, and otherwise is fitted again with more, or with NA for exactly. The
# series of a curve go `together`.
fit_on_trial <- function(model, fit, together = FALSE) {
  if (is.null(model$on_trial)) {
    return(fit(model))
  }
  model$on_trial <- NULL
  counts <- model$neighbours * c(1L, 2L, 4L)
  counts <- counts[counts <= max(counts[1], length(model$data$rows) / rows_per_neighbour)]
  fitted <- tryCatch(fit(model), gpcv_error = function(e) NULL)
  if (is.null(fitted)) {
    return(fit(replace(model, "neighbours", list(NULL))))
  }
  losses <- lapply(seq_along(fitted$fits), vecchia_losses, fitted, counts / counts[1])
  losses <- if (together) list(do.call(pmax, losses)) else losses
  enough <- vapply(losses, function(loss) which(loss <= most_vecchia_loss)[1], 1L)
  if (!all(enough %in% 1)) {
    model$neighbours <- if (!all(is.na(enough))) counts[enough]
    fitted <- fit(model)
  }
  left <- unlist(Map(`[`, losses, enough))
  fitted$vecchia_loss <- max(
    if (is_approximate(fitted)) left else gather(losses, 1, NA),
    na.rm = TRUE
  )
  if (is_approximate(fitted)) {
    inform(approximation_note(fitted))
  }
  fitted
}

vecchia_losses <- function(s, model, times) {
  call_core(core_vecchia_losses, core_component(model, s), times)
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
  counts <- unlist(pluck(components(model), "neighbours"))
  exact <- if (anyNA(model$neighbours)) series_names(model$data)[is.na(model$neighbours)]
  paste0(
    paste0(
      "The model is approximate (Vecchia, ",
      count_of(min(counts, na.rm = TRUE), "neighbour"),
      ")"
    ),
    if (length(exact) > 0) paste(", except for", listing(ticked(exact))),
    ".",
    if (!is.null(share)) {
      paste(" That adds", share, "to its errors; approximation = \"none\" is exact, and slower.")
    }
  )
}
