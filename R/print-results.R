# The verdict: sections of plain sentences, for the console and for the report.

#' @rdname cv_results
#' @export
print.gpcv_cv_results <- function(x, ...) {
  check_results(x)
  writeLines(cli::style_bold(results_title(x)))
  say(paste(results_notes(x), collapse = " "))
  names <- series_names(x$data)
  for (s in utils::head(seq_along(names), most_printed)) {
    heading(names[s])
    for (section in verdict(x, s)) {
      say(section$question, " ", section$answer, indent = 2, exdent = 4)
      for (detail in section$details) {
        say(detail, indent = 4)
      }
    }
  }
  say_omitted(length(names), "cv_metrics() and cv_diagnose()")
  writeLines("")
  say(region_note, " These are quick checks: cv_diagnose() and cv_suspects() are the full tests.")
  invisible(x)
}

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
  lost <- unique(unlist(lapply(seq_along(cv$series), function(s) {
    setdiff(which(!is.na(cv$series[[s]]$observed)), usable(cv, s))
  })))
  stalled <- sum(cv$fold_fits$converged == FALSE, na.rm = TRUE) * !inherits(cv$model, "gpcv_saas")
  unstable <- sum(unlist(cv$pareto_k) > 0.7, na.rm = TRUE)
  c(
    cv$plan$about,
    if (is_optimistic(cv)) {
      "The hyperparameters have seen every row, so these figures are optimistic."
    },
    if (length(lost) > 0) {
      paste0("Failed folds leave out ", rows_phrase(unique(cv$data$rows[cv$held$row[lost]])), ".")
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
    c(question = "Does a row stand out?", row_verdict(cv, exam, suspects))
  )
}

# The same folds at the full fit's hyperparameters, where that is quick.
closed_form_beside <- function(cv, s) {
  comparable <- inherits(cv$model, "gpcv_model") &&
    is_refitted(cv) &&
    is.null(cv$plan$train) &&
    cv$options$untransform &&
    nrow(cv$data$y) <= 2500
  if (!comparable) {
    return(NULL)
  }
  moments <- held_out(cv$model, cv$plan, "fixed", s)$moments[[1]]
  predictive <- held_series(
    moments,
    cv$series[[s]]$observed,
    NULL,
    cv$held$place,
    is_log(cv$model),
    cv$options
  )$predictive
  y <- cv$series[[s]]$observed
  list(
    rmse = root_mean_square(stats::na.omit(y - ask(predictive, "mean"))),
    sd_z = stats::sd(ask(predictive, "z", y), na.rm = TRUE)
  )
}

mean_verdict <- function(cv, s, exam) {
  p <- pointwise(cv, s)
  skill <- exam$skill
  flattered <- closed_form_beside(cv, s)
  linear <- if (length(cv$data$types) > 0) {
    root_mean_square(p$observed - linear_baseline(cv, s, p$at))
  } else {
    NA
  }
  answer <- if (skill$none) {
    "No: it does no better than the mean of the responses."
  } else if (is.na(skill$naive)) {
    "There are too few rows to tell."
  } else if (isTRUE(linear < 0.95 * skill$rmse)) {
    "Yes, but a linear model does better."
  } else if (skill$rmse > 0.8 * skill$naive) {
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
      if (inherits(cv$model, "gpcv_model") && cv$options$untransform) noise_sentence(cv$model, s),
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

noise_sentence <- function(model, s) {
  data <- model$data
  if (!is.null(data$noise)) {
    variance <- mean(data$noise[!is.na(data$y[, s]), s])
    return(paste0("The known noise has sd ", number(sqrt(variance)), "."))
  }
  sd <- sqrt(mean(unlist(lapply(members(model), function(fit) member_table(fit, s)$noise))))
  given <- !is.null(members(model)[[1]]$specs[[s]]$fixed$noise)
  paste0(
    "The ",
    if (given) "given" else "fitted",
    " noise has sd ",
    number(sd),
    if (is_log(model)) " on the log scale",
    "."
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
    answer = bars_answer(cv, exam, found),
    details = c(evidence, counted, calibration_sentence(cv, s))
  )
}

bars_answer <- function(cv, exam, found) {
  rms <- exam$symptoms$rms
  if (!cv$options$observation_noise) {
    "They leave out the noise, so measurements cannot test them."
  } else if (exam$n < least_tested_rows) {
    "There are too few rows to tell."
  } else if (length(found) > 0) {
    paste0("No (", toString(found), ").")
  } else if (is_optimistic(cv)) {
    "The closed form cannot show that: use cross_validate(fit)."
  } else if (rms >= 1.15 && is_refitted(cv) && has_few_rows(cv, exam$n)) {
    paste0("Widen them ", number(rms, 2), " times with cv_calibrate(): usual for so few rows.")
  } else if (rms >= 1.15) {
    paste0("They look ", number(rms, 2), " times too narrow, which may be chance.")
  } else if (rms < 0.75) {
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

row_verdict <- function(cv, exam, suspects) {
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
  } else if (quick && abs(p$z[i]) > quick_z_limit(cv, p$z)) {
    "Yes: check it, and run cv_suspects()."
  } else if (is.null(suspects) && abs(p$z[i]) > z_limit(exam$n, false_alarm_rate)) {
    "Perhaps: cv_suspects() can tell."
  } else {
    "No."
  }
  list(answer = answer, details = furthest)
}
