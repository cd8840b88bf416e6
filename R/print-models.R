kernel_labels <- c(
  rbf = "RBF",
  matern52 = "Matern 5/2",
  matern32 = "Matern 3/2",
  matern12 = "Matern 1/2",
  rq = "rational quadratic"
)

print_model <- function(model, title, print_series) {
  writeLines(cli::style_bold(paste0(title, ": ", data_phrase(check_model(model)$data))))
  names <- series_names(model$data)
  for (s in utils::head(seq_along(names), most_printed)) {
    heading(if (is_log(model)) paste0("log(", names[s], ")") else names[s])
    print_series(s)
  }
  say_omitted(length(names), "hyperparameters()")
  invisible(model)
}

# Inputs from the most influential down: by length-scale as a share of the input's range.
say_lengthscales <- function(lengthscale, data, s, label = "Length-scales") {
  x <- data$x[[series_batch(data, s)]][!is.na(data$y[, s]), , drop = FALSE]
  range <- ifelse(is_factor(data), 1, apply(x, 2, function(v) diff(range(v))))
  order <- order(lengthscale / range)
  shown <- utils::head(order, 10)
  values <- ifelse(is.finite(lengthscale), number(lengthscale), "constant")
  say(label, ", the most influential input first:", indent = 2)
  writeLines(paste0(
    "    ",
    format(plain(names(data$types)[shown])),
    "  ",
    format(values[shown], justify = "right")
  ))
  if (length(order) > 10) say("... and ", length(order) - 10, " more", indent = 4)
}

#' @export
print.gpcv_fit <- function(x, ...) {
  print_model(x, "Gaussian process", function(s) {
    h <- hyper_list(x$hyper[[s]], 1, x$data)
    spec <- x$specs[[s]]
    say(
      "Kernel: ",
      kernel_labels[[h$kernel]],
      if (!is.null(h$alpha)) paste0(", alpha ", number(h$alpha)),
      if (length(spec$kernels) > 1) {
        paste0(" (the best of ", listing(kernel_labels[spec$kernels]), ")")
      },
      indent = 2
    )
    trend <- if (length(h$mean) > 1) "Linear trend" else paste("Mean", number(h$mean))
    say(trend, ", signal sd ", number(sqrt(h$outputscale)), ". ", noise_sentence(x, s), indent = 2)
    say_jitter(x, s, h)
    say_lengthscales(h$lengthscale, x$data, s)
    if (!x$record$converged[s]) say("The optimiser stopped at its limit of steps.", indent = 2)
  })
}

say_jitter <- function(fit, s, h) {
  floor <- core_noise_floor() * h$outputscale
  if (min(h$noise, model_task(fit, s)$noise, na.rm = TRUE) < 2 * floor) {
    say(
      "Jitter: no noise sd is below ",
      number(sqrt(floor), 2),
      ", to keep the algebra stable.",
      indent = 2
    )
  }
}

#' @export
print.gpcv_saas <- function(x, ...) {
  print_model(x, "SAAS Gaussian process", function(s) {
    mixing <- apply(saas_draws(x, s), 3, chain_summary)
    say(
      count_of(x$settings$chains, "chain"),
      " of ",
      count_of(x$settings$num_samples, "draw"),
      ", thinned to ",
      count_of(length(member_table(x, s)$kernel), "member"),
      ". ",
      noise_sentence(x, s),
      indent = 2
    )
    say_mixing(x$record$divergences[s], mixing)
    say_lengthscales(
      apply(x$hyper[[s]]$lengthscale, 2, stats::median),
      x$data,
      s,
      "Median length-scales"
    )
  })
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
  print_model(x, paste("Ensemble of", count_of(length(x$members), "fit")), function(s) {
    kernels <- vapply(x$members, function(fit) fit$hyper[[s]]$kernel, "")
    say(
      "Equal weights on: ",
      listing(kernel_labels[kernels], 10),
      ". ",
      noise_sentence(x, s),
      indent = 2
    )
  })
}
