# The verdict: sections of plain sentences, for the console and for the report.

region_note <- "The errors describe only the region that was sampled."

results_title <- function(cv) {
  kind <- c(
    refit = "Refit cross-validation",
    fixed = "Closed-form cross-validation",
    given = "Held-out predictions"
  )
  paste0(kind[[cv$method]], ": ", data_phrase(cv$data))
}

results_notes <- function(cv) {
  lost <- unique(unlist(Map(lost_rows, cv$series, asplit(cv$data$y, 2))))
  stalled <- sum(cv$fold_fits$converged == FALSE, na.rm = TRUE) * !any_series(cv, "sampled")
  unstable <- sum(unlist(cv$pareto_k) > most_pareto_k, na.rm = TRUE)
  c(
    cv$series[[1]]$plan$about,
    if (any_series(cv, "optimistic")) {
      "The hyperparameters have seen every row, so these figures are optimistic."
    },
    if (length(lost) > 0) {
      paste0("Failed folds leave out ", rows_phrase(cv$data$rows[lost]), ".")
    },
    if (stalled > 0) {
      paste0("The optimiser hit its limit of steps in ", count_of(stalled, "fit"), ".")
    },
    if (!is.null(cv$pareto_k)) {
      paste0(
        "PSIS weights: the largest Pareto k is ",
        number(max(unlist(cv$pareto_k), na.rm = TRUE), 2),
        if (unstable > 0) {
          paste0(", and above 0.7 they are unreliable (", count_of(unstable, "value"), ")")
        },
        "."
      )
    },
    if (!cv$options$untransform) "Values are on the transformed scale."
  )
}

# `exam` is from examine(). `suspects` are row numbers from the full test, if it was run.
verdict <- function(cv, s, exam = examine(cv, s), suspects = NULL) {
  list(
    c(question = "Is the mean useful?", mean_verdict(cv, s, exam)),
    c(question = "Do the error bars hold?", bars_verdict(cv, s, exam)),
    c(question = "Does a row stand out?", row_verdict(cv, s, exam, suspects))
  )
}

mean_verdict <- function(cv, s, exam) {
  p <- pointwise(cv, s)
  skill <- exam$skill
  flattered <- facts_of(cv, s)$closed
  linear <- if (length(cv$data$types) > 0) {
    root_mean_square(p$observed - linear_baseline(cv, s, p$at))
  } else {
    NA
  }
  answer <- if (skill$none) {
    "No: it does no better than the mean of the responses."
  } else if (is.na(skill$naive)) {
    "There are too few rows to tell."
  } else if (isTRUE(linear < linear_share * skill$rmse)) {
    "Yes, but a linear model does better."
  } else if (skill$rmse > little_skill_share * skill$naive) {
    "A little."
  } else {
    "Yes."
  }
  list(
    answer = answer,
    details = c(
      paste0(
        "RMSE ",
        number(skill$rmse),
        ", against ",
        number(skill$naive),
        " for the mean alone",
        if (!is.na(linear)) paste0(" and ", number(linear), " for a linear model"),
        "."
      ),
      if (facts_of(cv, s)$own && cv$options$untransform) noise_sentence(facts_of(cv, s)$noise),
      if (!is.null(flattered)) {
        paste0(
          "With fixed hyperparameters, which is optimistic: RMSE ",
          number(flattered$rmse),
          ", sd(z) ",
          number(flattered$sd_z, 2),
          "."
        )
      }
    )
  )
}

bars_verdict <- function(cv, s, exam) {
  found <- setdiff(exam$found, "no_skill")
  z <- exam$points$z
  counted <- paste0(
    sum(abs(z) <= level_z(0.95)),
    " of ",
    exam$n,
    " rows are inside their 95% intervals",
    if (is_conformal(cv)) " before calibration",
    "; sd(z) is ",
    number(exam$symptoms$sd, 2),
    "."
  )
  evidence <- vapply(found, finding_evidence, "", cv, exam, USE.NAMES = FALSE)
  list(
    answer = bars_answer(cv, s, exam, found),
    details = c(evidence, counted, calibration_sentence(cv, s))
  )
}

bars_answer <- function(cv, s, exam, found) {
  rms <- exam$symptoms$rms
  if (!cv$options$observation_noise) {
    "They leave out the noise, so measurements cannot test them."
  } else if (exam$n < least_tested_rows) {
    "There are too few rows to tell."
  } else if (length(found) > 0) {
    paste0("No (", toString(found), ").")
  } else if (any_series(cv, "optimistic")) {
    "The closed form cannot show that: use cross_validate(fit)."
  } else if (rms >= remarked_rms[2] && has_few_rows(cv, s, exam$n)) {
    paste0("Widen them ", number(rms, 2), " times with cv_calibrate(): usual for so few rows.")
  } else if (rms >= remarked_rms[2]) {
    paste0("They look ", number(rms, 2), " times too narrow, which may be chance.")
  } else if (rms < remarked_rms[1]) {
    "They look wider than they need be, which may be chance."
  } else {
    "No fault shows."
  }
}

calibration_sentence <- function(cv, s) {
  if (is_conformal(cv)) {
    "Calibrated conformally: only new rows can test those intervals."
  } else if (!is.null(cv$calibration)) {
    paste0(
      "Calibrated by a factor of ",
      number(cv$calibration$factor[[s]]),
      "; here each row's factor comes from the other folds."
    )
  }
}

row_verdict <- function(cv, s, exam, suspects) {
  p <- exam$points
  i <- which.max(abs(p$z))
  furthest <- paste0(
    "The furthest is row ",
    cv$data$rows[p$row[i]],
    ", with z = ",
    number(p$z[i], 2),
    "."
  )
  quick <- is.null(suspects) && cv$options$observation_noise
  answer <- if (length(suspects) > 0) {
    paste0("Yes: measure ", rows_phrase(suspects), " again.")
  } else if (quick && abs(p$z[i]) > quick_z_limit(cv, s, p$z)) {
    "Yes: check it, and run cv_suspects()."
  } else if (is.null(suspects) && abs(p$z[i]) > z_limit(exam$n, false_alarm_rate)) {
    "Perhaps: cv_suspects() can tell."
  } else {
    "No."
  }
  list(answer = answer, details = furthest)
}
