# Findings in words: the evidence, the likely cause and what to do.

explain_findings <- function(cv, exam) {
  advice <- lapply(exam$found, function(finding) {
    lapply(finding_advice(finding, cv), paste, collapse = " ")
  })
  list(
    finding = exam$found,
    evidence = vapply(exam$found, finding_evidence, "", cv, exam, USE.NAMES = FALSE),
    cause = vapply(advice, `[[`, "", "cause"),
    action = vapply(advice, `[[`, "", "action")
  )
}

finding_evidence <- function(finding, cv, exam) {
  symptoms <- exam$symptoms
  worst <- cv$data$rows[exam$points$row[which.max(abs(exam$points$z))]]
  switch(
    finding,
    over_confident = paste0(
      "The errors are ",
      number(symptoms$sd, 2),
      " times as large as the error bars say."
    ),
    under_confident = paste0(
      "The errors are only ",
      number(symptoms$rms, 2),
      " times as large as the error bars say."
    ),
    biased = paste0(
      "Measurements lie ",
      number(abs(symptoms$mean), 2),
      " sd ",
      if (symptoms$mean > 0) "above" else "below",
      " the predictions on average."
    ),
    heavy_tails = paste0(
      "A few errors dwarf the rest (kurtosis ",
      number(symptoms$kurtosis, 2),
      ", where normal is 3); row ",
      worst,
      " is ",
      number(symptoms$largest, 2),
      " sd off."
    ),
    uneven_spread = uneven_evidence(symptoms, cv$data),
    no_skill = paste0(
      "RMSE is ",
      number(exam$skill$rmse),
      ", and always predicting the mean gives ",
      number(exam$skill$naive),
      "."
    )
  )
}

uneven_evidence <- function(symptoms, data) {
  name <- c(names(data$types), NA)[symptoms$input]
  type <- if (!is.na(name)) data$types[[name]]
  subject <- if (is.na(name)) "the prediction" else ticked(name)
  part <- function(code) {
    if (identical(type$kind, "factor")) {
      quoted(type$levels[code])
    } else {
      c("low", "middling", "high")[code + 1]
    }
  }
  paste0(
    "Against the error bars, errors are ",
    number(symptoms$ratio, 2),
    " times as large where ",
    subject,
    " is ",
    part(symptoms$widest),
    " as where it is ",
    part(symptoms$narrowest),
    "."
  )
}

finding_advice <- function(finding, cv) {
  if (finding == "over_confident" && !cv$options$observation_noise) {
    return(list(
      cause = "The noise was left out of the error bars.",
      action = "Cross-validate with observation_noise = TRUE."
    ))
  }
  out <- standard_advice[[finding]]
  if (endsWith(finding, "confident") && any(cv$data$noise > 0, na.rm = TRUE)) {
    units <- "Check that `noise_var` holds variances, in the response's squared units."
    out$action <- c(units, out$action)
  }
  out
}

standard_advice <- list(
  over_confident = list(
    cause = c(
      "The noise is set too low, the response is rougher than the kernel allows,",
      "or a few rows are wrong."
    ),
    action = c(
      "Run cv_suspects(), try a rougher kernel such as \"matern32\", and measure more where z is",
      "large. Until then, widen the intervals with cv_calibrate()."
    )
  ),
  under_confident = list(
    cause = c(
      "The noise or the output scale is set too high, or the response is smoother than the",
      "kernel assumes, as noise-free simulators often are."
    ),
    action = c(
      "Read hyperparameters(fit). Wide intervals are safe, but they waste runs on exploring;",
      "cv_calibrate() narrows them."
    )
  ),
  biased = list(
    cause = "The model misses a trend, or the held-out rows lie beyond the others.",
    action = "Look at plot_residuals(), try mean = \"linear\", and add runs at the edges."
  ),
  heavy_tails = list(
    cause = "Some measurements are faulty, or the response changes abruptly somewhere.",
    action = "Run cv_suspects() and measure those rows again. If they hold, add runs around them."
  ),
  uneven_spread = list(
    cause = "The noise or the roughness differs between regions, so no single factor corrects it.",
    action = c(
      "See plot_residuals(). Try outcome_transform = \"log\", give each row its own `noise_var`,",
      "or model the regions apart."
    )
  ),
  no_skill = list(
    cause = "The inputs say little about the response, or the rows are too few for the noise.",
    action = c(
      "Do not use the predictions to rank settings. Add runs, look for a missing input,",
      "and see learning_curve()."
    )
  )
)
