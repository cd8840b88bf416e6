# The `linked` argument, and `given`. A linked model's `data$chain` has its outputs in order, and
# each leans on those before it (src/core/links/chain.h). That order is settled at the fit.

# More outputs than this are a curve (fit-curve.R).
most_chained <- 8

check_linked <- function(linked) {
  if (!isTRUE(linked) && !isFALSE(linked) && !is_string(linked)) {
    wrong_argument("linked", "TRUE, FALSE or the name of a column", linked)
  }
  linked
}

is_linked <- function(model) !is.null(model$data$chain %||% model$data$curve)

# Outputs that are to come `first` do, and then those with more rows.
with_chain <- function(data, config) {
  data$chain <- data$curve <- NULL
  if (isFALSE(config$linked %||% FALSE)) {
    return(data)
  }
  if (length(data$batch) > 0) {
    fail("The models of a batch cannot be linked.", "Fit each element in turn.")
  }
  if (is_string(config$linked)) {
    data <- spread_levels(data, config$linked)
  }
  if (length(data$outputs) < 2) {
    fail(
      "linked = TRUE needs several outputs.",
      "Give them as cbind(a, b) ~ ., or name the column that tells them apart, as linked = \"source\"."
    )
  }
  if (identical(config$mean, "zero")) {
    fail("Links are part of the trend, which mean = \"zero\" rules out.", "Leave `mean` out.")
  }
  data$chain <- order(!data$outputs %in% config$first, -colSums(!is.na(data$y)))
  data
}

sources_of <- function(data, s) data$chain[seq_len(match(s, data$chain, 1) - 1)]

# The names of one output's link columns.
link_names <- function(data, s) {
  names <- data$outputs[sources_of(data, s)]
  c(rbind(names, sprintf("noise(%s)", names)))
}

# The coefficient of each link column in a member's trend, with 0 for those that it lacks.
member_links <- function(member, data, s) {
  names <- link_names(data, s)
  column <- member$form$trend[, 1] - length(data$types)
  linked <- which(column > 0)
  values <- replace(double(length(names)), column[linked], member$values$mean[linked + 1])
  if (length(names) > 0) setNames(values, names)
}

without_links <- function(member, data) {
  linked <- which(member$form$trend[, 1] > length(data$types))
  if (length(linked) > 0) {
    member$values$mean <- member$values$mean[-(linked + 1)]
    trend <- member$form$trend[-linked, , drop = FALSE]
    member$form$trend <- if (nrow(trend) > 0) trend
  }
  member
}

# The outputs that series `s` does lean on.
leaned_on <- function(model, s) {
  links <- if (!is.null(model$data$chain)) {
    member_links(series_members(model, s)[[1]], model$data, s)
  }
  sources_of(model$data, s)[unique((which(links != 0) + 1) %/% 2)]
}

# Given links join a given trend.
with_given_links <- function(spec, data, s) {
  links <- spec$given$link
  names <- link_names(data, s)
  if (is.null(links) && (is.null(spec$given$mean) || length(names) == 0)) {
    return(spec)
  }
  if (is.null(links) || is.null(spec$given$mean)) {
    fail(
      paste("The `mean` and the `link` of", ticked(series_names(data)[s]), "make one trend."),
      "Fix both, as hyperparameters() gives them, or neither."
    )
  }
  links <- match_named(links, names, "fixed$link", "link")
  spec$trend <- rbind(spec$trend, cbind(length(data$types) + seq_along(links), 0))
  spec$given$mean <- c(spec$given$mean, links)
  spec$given$link <- NULL
  spec
}

link_note <- function(model, s) {
  data <- model$data
  names <- function(series) listing(ticked(series_names(data)[series]))
  used <- leaned_on(model, s)
  unused <- setdiff(sources_of(data, s), used)
  links <- if (traits(model)$single) member_links(series_members(model, s)[[1]], data, s)
  slopes <- if (length(links) > 0) paste(", with slope", listing(number(links[data$outputs[used]])))
  c(
    if (length(used) > 0) paste0("It leans on ", names(used), slopes, "."),
    if (length(unused) > 0) paste0("Its rows show no gain from ", names(unused), ".")
  )
}

# Given outputs ------------------------------------------------------------------------------------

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
        paste("Put", listing(ticked(given)), "first in the formula, or fix nothing.")
      )
    }
    model <- quietly(refit(model, model$data, c(model$config, list(first = given))))
  }
  replace(model, "known", list(match(given, model$data$outputs)))
}

carries_errors <- function(model, s) length(leaned_on(model, s)) > 0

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
    rows <- list(x = fill_missing(x), factor = is_factor(data), y = new$y[, s])
    ask_core(core_link_values, c(rows, list(low = new$low[, s], high = new$high[, s])))
  })
  matrix(unlist(values), ncol = length(series))
}

given_note <- function(cv) {
  if (!is.null(cv$options$given)) {
    paste0("A held-out row hides all its outputs but ", listing(ticked(cv$options$given)), ".")
  } else if (is_linked(cv$model)) {
    "A held-out row hides all its outputs. Name any that will be known, as `given`."
  }
}

# Whether another output is measured where series `s` is not, and follows it where both are.
link_partners <- function(data, s) {
  rows <- measured_rows(data, s)
  is_partner <- function(other) {
    both <- rows[!is.na(data$y[rows, other])]
    denser <- sum(!is.na(data$y[, other])) >= 1.5 * length(rows)
    r <- if (denser && length(both) > 3) suppressWarnings(stats::cor(data$y[both, c(s, other)])[2])
    isTRUE(abs(r %||% 0) > 0.5 && abs(atanh(r)) * sqrt(length(both) - 3) > 2)
  }
  Filter(is_partner, seq_len(ncol(data$y)))
}
