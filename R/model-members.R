# A fitted model has `fits`, one for each series, each a record of the fit and its `members`:
#   form         its parts: the kernel, the trend, the noise and the warp
#   values       their parameters by name, in the data's units
#   uncertainty  the allowance for having estimated them, or NULL
#   weight       in the mixture; 0 for a draw that thinning leaves out

# One series of a single fit, as the core takes it.
core_component <- function(fit, s) {
  alone <- function(s) {
    list(
      data = series_data(fit$data, s),
      spec = core_spec(fit, s),
      members = fit$fits[[s]]$members %||% list()
    )
  }
  if (is.null(fit$data$chain)) {
    return(alone(s))
  }
  c(alone(s), list(sources = lapply(sources_of(fit$data, s), alone)))
}

core_mixture <- function(model, s) {
  fits <- components(model)
  `attr<-`(lapply(fits, core_component, s), "token", attr(fits[[1]], "token"))
}

series_fits <- function(model, s) lapply(components(model), function(fit) fit$fits[[s]])

with_weight <- function(members) members[gather(members, "weight", 0) > 0]

# The members that predict one series.
series_members <- function(model, s) {
  with_weight(unlist(pluck(unname(series_fits(model, s)), "members"), recursive = FALSE))
}

heaviest <- function(members) members[[which.max(gather(members, "weight", 0))]]

# One member in the form of gp_fit()'s `fixed`.
member_values <- function(member, data, s, named = !isFALSE(data$named)) {
  if (is.null(member)) {
    return(NULL)
  }
  links <- member_links(member, data, s)
  member <- without_links(member, data)
  values <- c(member$values, if (!is.null(links)) list(link = links))
  if (named) {
    names(values$lengthscale) <- names(lengthscale_inputs(member$form$terms, data))
    names(values$mean) <- if (!is.null(member$form$trend)) mean_names(member$form$trend, data)
    if (!is.null(values$direction)) {
      names(values$direction) <- direction_names(member, data)
    }
    for (name in intersect(
      c(if (is.null(member$form$terms)) "share", "input_warp"),
      names(values)
    )) {
      names(values[[name]]) <- parameter_inputs(name, data)
    }
  }
  common <- intersect(c("lengthscale", "outputscale", "noise", "mean"), names(values))
  c(values[union(common, names(values))], kernel = member$form$kernel)
}

# Those of every member with weight, each by output.
each_member_values <- function(model, fits) {
  members <- lapply(pluck(fits, 1), function(fit) with_weight(fit$members))
  lapply(seq_len(max(lengths(members))), function(k) {
    values <- function(s) member_values(members[[s]][k][[1]], model$data, s)
    by_output(model$data, lapply(seq_along(members), values))
  })
}

# One member as a named vector.
member_terms <- function(member, data, s) {
  values <- member_values(member, data, s, named = TRUE)
  measured <- c("input_range", "warp_range", "least_noise", "bounds")
  values$warp_power <- if (isTRUE(values$warp_power > 0)) values$warp_power
  unlist(lapply(setdiff(names(values), c("kernel", measured)), function(name) {
    parts <- names(values[[name]]) %||% if (length(values[[name]]) > 1) seq_along(values[[name]])
    setNames(values[[name]], if (is.null(parts)) name else paste0(name, "[", parts, "]"))
  }))
}

# The noise of one series, as model_facts() describes it: over all the fits, for an ensemble.
noise_facts <- function(model, s, members = series_members(model, s)) {
  if (is_pass_fail(model$data, s)) {
    return(NULL)
  }
  fits <- components(model)
  known <- unlist(lapply(fits, function(fit) fit$data$noise[measured_rows(fit$data, s), s]))
  # Members whose warps were learned have no scale in common.
  learned <- any(vapply(pluck(pluck(members, "form"), "warp"), is_learned, NA))
  alike <- if (learned) list(heaviest(members)) else members
  inferred <- unlist(pluck(pluck(alike, "values"), "noise"))
  if (is.null(inferred)) {
    varies <- any(known != known[1])
    sd <- sqrt(stats::median(known))
    return(list(sd = sd, source = "known", warp = no_warp, varies = varies))
  }
  given <- all(vapply(fits, function(fit) !is.null(fit$given[[s]][["noise"]]), NA))
  list(
    sd = sqrt(sum(inferred) / length(inferred)),
    source = if (given) "given" else "fitted",
    warp = member_warp(heaviest(members)),
    varies = !is.null(heaviest(members)$form$noise_terms),
    partly_known = length(known) > 0
  )
}

# The outputs that series `s` does lean on.
leaned_on <- function(model, s) {
  links <- if (!is.null(model$data$chain)) {
    member_links(series_members(model, s)[[1]], model$data, s)
  }
  sources_of(model$data, s)[unique((which(links != 0) + 1) %/% 2)]
}
