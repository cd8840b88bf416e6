# How each kind of model prints.

print_model <- function(model, title, print_series) {
  writeLines(cli::style_bold(paste0(title, ": ", data_phrase(model$data))))
  say_each(c(approximation_note(model), reading_notes(model)))
  names <- series_names(model$data)
  for (s in utils::head(seq_along(names), most_printed)) {
    logged <- series_members(model, s)[[1]]$form$warp$link == "log"
    heading(if (logged) paste0("log(", names[s], ")") else names[s])
    say_each(link_note(model, s), indent = 2)
    print_series(s)
  }
  say_omitted(length(names), "hyperparameters()")
}

most_lengthscales <- 10

# In the data's order; of many, the shortest for their input's range.
say_lengthscales <- function(lengthscale, data, s, terms = NULL, label = "Length-scales") {
  inputs <- lengthscale_inputs(terms, data)
  x <- measured_inputs(data, s)
  range <- ifelse(is_factor(data), 1, apply(x, 2, function(v) diff(range(v))))
  shown <- sort(utils::head(order(lengthscale / range[inputs]), most_lengthscales))
  values <- ifelse(is.finite(lengthscale[shown]), number(lengthscale[shown]), "constant")
  units <- vapply(data$types[inputs[shown]], function(type) c(time_unit(type), "")[1], "")
  units[startsWith(names(inputs)[shown], "periodic(") & !is.null(terms)] <- ""
  more <- length(lengthscale) - length(shown)
  say(label, if (more > 0) " (the shortest for their input's range)", ":", indent = 2)
  names <- format(plain(names(inputs)[shown]))
  lines <- paste0("    ", names, "  ", format(values, justify = "right"), " ", units)
  writeLines(trimws(lines, "right"))
  if (more > 0) say("... and ", more, " more", indent = 4)
}

probit_phrase <- function(shared) {
  paste0(
    ", on the probit scale.",
    if (!is.null(shared)) {
      paste0(" Each row's trials share a noise of sd ", number(sqrt(shared)), ".")
    }
  )
}

#' @export
print.gpcv_fit <- function(x, ...) {
  fit <- current_model(x)
  print_model(fit, "Gaussian process", function(s) {
    member <- series_members(fit, s)[[1]]
    h <- member_values(member, fit$data, s, named = TRUE)
    say_kernel(h, unlist(core_spec(fit, s)$kernels), period_words(member, fit$data))
    trend <- if (length(h$mean) > 1) "Linear trend" else paste("Mean", number(h$mean))
    noise <- noise_sentence(noise_facts(fit, s))
    scale <- if (is.null(noise)) probit_phrase(h[["noise"]]) else paste(".", noise)
    say(trend, ", signal sd ", number(sqrt(h$outputscale)), scale, indent = 2)
    if (!is_whole(fit$data, s)) {
      say_jitter(fit, s, h)
    }
    label <- paste0("Length-scales", if (!is.null(h$direction)) " of what the directions leave")
    say_lengthscales(h$lengthscale, fit$data, s, member$form$terms, label)
    say_each(learned_notes(list(member), fit$data, s), indent = 2)
    if (!fit$fits[[s]]$converged) say("The optimiser stopped at its limit of steps.", indent = 2)
  })
  invisible(x)
}

period_words <- function(member, data) {
  circles <- Filter(function(f) f$map == "circle", unlist(member$form$terms, recursive = FALSE))
  unlist(Map(period_text, member$values$period, data$types[gather(circles, "inputs", 0)]))
}

say_kernel <- function(h, tried, periods) {
  shape <- kernel_fact(h$kernel, "shape")
  say(
    "Kernel: ",
    kernel_label(h$kernel),
    if (length(periods) > 0) paste(", period", listing(periods)),
    if (!shape %in% c("", NA)) paste0(", ", shape, " ", number(h[[shape]])),
    if (length(tried) > 1) paste0(" (the best of ", listing(kernel_label(tried)), ")"),
    indent = 2
  )
}

say_jitter <- function(fit, s, h) {
  known <- ask_core(
    core_warp,
    member_warp(series_members(fit, s)[[1]]),
    fit$data$y[, s],
    fit$data$noise[, s]
  )$noise
  floor <- core_noise_floor() * h$outputscale
  if (min(h[["noise"]], known, na.rm = TRUE) < 2 * floor) {
    say(
      "Jitter: no noise sd is below ",
      number(sqrt(floor), 2),
      ", to keep the algebra stable.",
      indent = 2
    )
  }
}

#' @export
print.gpcv_auto <- function(x, ...) {
  model <- current_model(x)
  print_model(model, "Mixture of Gaussian processes", function(s) {
    members <- series_members(model, s)
    notes <- learned_notes(members, model$data, s)
    say_each(notes %||% "Nothing calls for more than a plain Gaussian process.", indent = 2)
    share <- proportions(gather(members, "weight", 0))
    say("Members that count:", indent = 2)
    for (k in Filter(function(k) share[k] >= 0.01, order(-share))) {
      sloping <- paste(kernel_label("matern32"), "plus a straight trend")
      phrase <- sub(sloping_kernel, sloping, member_phrase(members[[k]]), fixed = TRUE)
      say(percent(share[k]), " ", sub("^~", "", phrase), indent = 4, exdent = 8)
    }
  })
  invisible(x)
}

#' @export
print.gpcv_saas <- function(x, ...) {
  fit <- current_model(x)
  print_model(fit, "SAAS Gaussian process", function(s) {
    say(
      count_of(fit$config$chains, "chain"),
      " of ",
      count_of(fit$config$num_samples, "draw"),
      ", thinned to ",
      count_of(length(series_members(fit, s)), "member"),
      ". ",
      noise_sentence(noise_facts(fit, s)),
      indent = 2
    )
    say_mixing(fit$fits[[s]]$divergences, apply(saas_draws(fit, s), 3, chain_summary))
    draws <- do.call(rbind, pluck(pluck(fit$fits[[s]]$members, "values"), "lengthscale"))
    say_lengthscales(apply(draws, 2, stats::median), fit$data, s, NULL, "Median length-scales")
  })
  invisible(x)
}

say_mixing <- function(divergences, mixing) {
  rhat <- max(mixing["rhat", ])
  ess <- round(c(min(mixing["ess", ]), stats::median(mixing["ess", ])))
  say(
    count_of(divergences, "divergence"),
    ". Largest R-hat ",
    format(round(rhat, 2), nsmall = 2),
    ". Effective sample size: least ",
    ess[1],
    ", median ",
    ess[2],
    ".",
    if (!isTRUE(rhat < 1.1)) " The chains have not mixed: raise `warmup_steps` and `num_samples`.",
    indent = 2
  )
}

#' @export
print.gpcv_ensemble <- function(x, ...) {
  model <- current_model(x)
  print_model(model, paste("Ensemble of", count_of(length(components(model)), "fit")), function(s) {
    kernels <- unlist(pluck(pluck(series_members(model, s), "form"), "kernel"))
    labels <- listing(kernel_label(kernels), 10)
    say("Equal weights on: ", labels, ". ", noise_sentence(noise_facts(model, s)), indent = 2)
  })
  invisible(x)
}

#' @export
print.gpcv_curve <- function(x, ...) {
  model <- current_model(x)
  y <- curve_values(model)
  left <- mean(model$curve$rest / apply(y, 2, stats::var, na.rm = TRUE))
  writeLines(cli::style_bold(paste("Curve:", data_phrase(model$data))))
  say(
    if (is_logged(model)) "The outputs' logarithms" else "The outputs",
    paste(" are scaled, and", count_of(length(model$scores$fits), "principal component")),
    paste0(" of them are modelled. The other ", number(100 * left, 2), "% of their variance is"),
    " taken for noise."
  )
  writeLines("")
  print(score_model(model))
  invisible(x)
}
