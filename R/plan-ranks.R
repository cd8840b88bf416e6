# A subject's rank may have come from its own responses, so a held-out group cannot have one.

# The ordered inputs whose order is not given by their levels' numbers, or insisted on in the
# formula.
ranked_labels <- function(model) {
  types <- if (traits(model)$native) model$data$types
  is_label <- function(type) {
    type$kind == "ordered" && anyNA(suppressWarnings(as.numeric(type$levels)))
  }
  setdiff(names(Filter(is_label, types)), names(Filter(is.call, model$data$terms)))
}

rank_note <- function(inputs) {
  paste(
    "A new level of",
    listing(ticked(inputs)),
    "has no rank, so no order is used. To use it, write ordered() in the formula."
  )
}

without_order <- function(model, inputs) {
  fits <- lapply(components(model), function(fit) {
    data <- as_read(fit$data)
    for (name in intersect(inputs, names(data$types))) {
      data$types[[name]]$kind <- "factor"
    }
    quietly(refit(fit, data, fit$config))
  })
  if (inherits(model, "gpcv_ensemble")) new_ensemble(fits) else fits[[1]]
}
