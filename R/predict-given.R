# The `given` argument: outputs of a linked model that are known at the rows that it predicts.

check_given <- function(given, model) {
  if (is.null(given)) {
    return(NULL)
  }
  if (!is_linked(model)) {
    fail("`given` needs a model whose outputs are linked.", "Fit it with linked = TRUE.")
  }
  outputs <- model$data$outputs
  given <- outputs[sort(chosen_series(model$data, given, "given"))]
  if (length(given) == length(outputs)) {
    fail("Every output is `given`, so none is left to gain from them.", "Leave one out.")
  }
  given
}

# The model as it predicts once these outputs are `known`. They come first in its chain, which may
# take a new fit.
knowing <- function(model, given) {
  if (is.null(given) || !is_linked(model)) {
    return(model)
  }
  if (!all(model$data$outputs[model$data$chain[seq_along(given)]] %in% given)) {
    if (length(model$config$fixed) > 0) {
      fail(
        "`given` needs the outputs in another order than the `fixed` values are for.",
        paste0(
          "Fix nothing, or take `given` from the start of that order: ",
          paste0(listing(ticked(model$data$outputs[model$data$chain]), most_chained), ".")
        )
      )
    }
    model <- quietly(refit(model, model$data, c(model$config, list(first = given))))
  }
  replace(model, "known", list(match(given, model$data$outputs)))
}

# The known outputs at the new rows `x`, in the order that the model takes them; or NULL.
known_values <- function(model, newdata, x, env) {
  if (is.null(model$known)) {
    return(NULL)
  }
  data <- model$data
  new <- if (is.null(newdata)) {
    keep_rows(data, first_trials(data))
  } else {
    read_new_responses(data, newdata, env, model$known)
  }
  link <- if (is_logged(model)) "log" else "identity"
  series <- intersect(data$chain %||% model$known, model$known)
  values <- lapply(series, function(s) {
    check_support(new, s, list(link = link))
    check_known(new, s, data)
    rows <- list(
      x = fill_missing(x),
      factor = is_factor(data),
      y = new$y[, s],
      stacked = !is.null(data$long)
    )
    ask_core(core_link_values, c(rows, list(low = new$low[, s], high = new$high[, s])))
  })
  matrix(unlist(values), ncol = length(series))
}

# The same at the model's own rows.
own_known <- function(model) quietly(known_values(model, NULL, model$data$x[[1]], emptyenv()))

check_known <- function(new, s, data) {
  name <- ticked(data$outputs[s])
  if (!is.null(data$long) && nrow(new$y) > 0 && all(is.na(new$y[, s]))) {
    fail(
      paste0(name, " is `given`, and no row of `newdata` has it."),
      paste(
        "Add a row for it at each setting, with its",
        ticked(data$long$name),
        "and its response."
      )
    )
  }
  censored <- censored_rows(new, s)
  if (length(censored) > 0) {
    inform(
      name,
      " is censored in ",
      rows_phrase(row_names(new, censored)),
      ", so it is not used there."
    )
  }
}
