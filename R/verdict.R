# The verdict: sections of plain sentences, for the console and for the report.

region_note <- "The errors describe only the region that was sampled."

results_title <- function(cv) {
  kind <- c(
    refit = "Refit cross-validation",
    fixed = "Closed-form cross-validation",
    given = "Held-out predictions",
    holdout = "New rows"
  )[[cv$method]]
  if (cv$method == "refit" && (any_series(cv, "optimistic") || any_series(cv, "given"))) {
    some <- any_series(cv, "refitted") && !any_series(cv, "optimistic")
    kind <- paste("Cross-validation at fixed", if (some) "length-scales" else "hyperparameters")
  }
  data <- if (cv$method == "holdout") keep_rows(cv$data, cv$series[[1]]$row) else cv$data
  paste0(kind, ": ", data_phrase(data))
}

results_notes <- function(cv) {
  lost <- unique(unlist(Map(lost_rows, cv$series, asplit(cv$data$y, 2))))
  stalled <- sum(cv$fold_fits$converged == FALSE, na.rm = TRUE) * !any_series(cv, "sampled")
  c(
    plan_notes(cv),
    approximation_note(cv$model),
    reading_notes(cv$model),
    if (any_series(cv, "optimistic")) {
      "The hyperparameters have seen the held-out rows, so these figures are optimistic."
    },
    if (length(lost) > 0) {
      paste0("Failed folds leave out ", rows_phrase(row_names(cv$data, lost)), ".")
    },
    if (stalled > 0) {
      paste0("The optimiser hit its limit of steps in ", count_of(stalled, "fit"), ".")
    },
    if (!is.null(cv$pareto_k)) pareto_note(cv),
    if (!cv$options$untransform) "Values are on the transformed scale."
  )
}

plan_notes <- function(cv) {
  each <- vapply(cv$series, function(series) paste(series$plan$about, collapse = " "), "")
  if (all(each == each[1])) {
    return(each[1])
  }
  names <- split(ticked(series_names(cv$data)), factor(each, unique(each)))
  paste0("For ", vapply(names, listing, ""), ": ", unique(each))
}

pareto_note <- function(cv) {
  k <- unlist(cv$pareto_k)
  limit <- pareto_limit(ncol(cv$series[[1]]$predictive$location))
  over <- sum(k > limit, na.rm = TRUE)
  paste0(
    "PSIS weights: the largest Pareto k is ",
    number(max(k, na.rm = TRUE), 2),
    if (over > 0) {
      paste0(
        ", and above ",
        number(limit, 2),
        " they are unreliable (",
        count_of(over, "value"),
        ")"
      )
    },
    "."
  )
}

# `exam` is from examine(). `suspects` are the rows that the full test named, if it was run.
verdict <- function(cv, s, exam = examine(cv, s), suspects = NULL) {
  list(
    c(question = "Are the predictions useful?", mean_verdict(cv, s, exam)),
    c(question = "Do the error bars hold?", bars_verdict(cv, s, exam)),
    c(question = "Does a row stand out?", row_verdict(cv, s, exam, suspects))
  )
}

mean_verdict <- function(cv, s, exam) {
  facts <- facts_of(cv, s)
  linear <- linear_rival(cv, s)
  rivals <- c(
    paste(number(exam$skill$naive), "for the mean alone"),
    if (!is.null(exam$skill$last)) paste(number(exam$skill$last), "for repeating the last value"),
    if (!is.na(linear$rmse)) paste(number(linear$rmse), "for a linear model")
  )
  list(
    answer = mean_answer(exam, facts$elsewhere, linear),
    details = c(
      paste0("RMSE ", number(exam$skill$rmse), ", against ", listing(rivals), "."),
      reproduction_sentence(cv$data, s),
      elsewhere_sentence(facts$elsewhere),
      distance_sentence(cv, s),
      if (facts$own && cv$options$untransform) noise_sentence(facts$noise),
      facts$due,
      if (!is.null(facts$closed)) {
        paste0(
          "With fixed hyperparameters, which is optimistic: RMSE ",
          paste0(number(facts$closed$rmse), ", sd(z) ", number(facts$closed$sd_z, 2), ".")
        )
      }
    )
  )
}

# Its `rmse`, and whether it is `better` beyond chance.
linear_rival <- function(cv, s) {
  p <- pointwise(cv, s)
  line <- if (length(cv$data$types) > 0) linear_baseline(cv, s, p$at) else NA
  losses <- list(linear = (p$observed - line)^2, model = (p$observed - p$predicted)^2)
  rmse <- sqrt(vapply(losses, mean, 1))
  better <- isTRUE(rmse[1] < linear_share * rmse[2]) &&
    compare_losses(losses, p$unit, "rmse")$verdict[2] == "worse"
  list(rmse = rmse[[1]], better = better)
}

skill_word <- function(skill) {
  little <- skill$rmse > little_skill_share * min(skill$naive, skill$last)
  if (has_no_skill(skill)) {
    "no"
  } else if (little) {
    "a little"
  } else {
    "yes"
  }
}

mean_answer <- function(exam, elsewhere, linear) {
  skill <- exam$skill
  if (is.na(skill$naive)) {
    "There are too few rows to tell."
  } else if (has_no_skill(skill)) {
    beaten <- isTRUE(skill$last < skill$naive)
    paste0(
      "No: they do no better than ",
      if (beaten) "repeating the last value." else "always predicting the average."
    )
  } else if (!is.null(elsewhere)) {
    words <- c(skill_word(skill), skill_word(elsewhere))
    paste0(elsewhere_words[[elsewhere$where]], ", ", words, ".", collapse = " ")
  } else if (linear$better) {
    "Yes, but a linear model does better."
  } else if (length(exam$lost) > 0) {
    paste0("Where it could be fitted, ", skill_word(skill), ".")
  } else {
    c("a little" = "A little.", yes = "Yes.")[[skill_word(skill)]]
  }
}

bars_verdict <- function(cv, s, exam) {
  found <- intersect(exam$found, tested_findings)
  z <- exam$points$z
  counted <- paste0(
    thousands(sum(abs(z) <= level_z(0.95))),
    " of ",
    count_of(exam$n, "row"),
    " are inside their 95% intervals",
    if (is_conformal(cv)) " before calibration",
    "; sd(z) is ",
    number(exam$symptoms$sd, 2),
    "."
  )
  evidence <- vapply(found, finding_evidence, "", cv, s, exam, USE.NAMES = FALSE)
  list(
    answer = bars_answer(cv, s, exam, found),
    details = c(
      evidence,
      counted,
      joint_sentence(cv, s),
      if (length(found) == 0) power_sentence(exam),
      boldness_sentence(exam$boldness),
      calibration_sentence(cv, s),
      if (length(found) > 0) try_all(cv, facts_of(cv, s))
    )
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
  } else if (length(exam$lost) > 0) {
    "That cannot be said, as some folds failed."
  } else if (facts_of(cv, s)$optimistic) {
    optimism_advice(facts_of(cv, s))
  } else if (isTRUE(mahalanobis_test(cv, s)$chance < test_level(cv))) {
    if (rms >= remarked_rms[2]) {
      paste0(
        "They look ",
        number(rms, 2),
        " times too narrow, and jointly too: see cv_calibrate()."
      )
    } else {
      "One at a time they seem to, but not jointly."
    }
  } else if (rms >= remarked_rms[2] && has_few_rows(cv, s) && !is_powerless(exam)) {
    paste("Widen them", number(rms, 2), "times with cv_calibrate(), to allow for estimation.")
  } else if (rms >= remarked_rms[2]) {
    why <- if (is_powerless(exam)) {
      "but too few errors are independent to tell"
    } else {
      "which may be chance"
    }
    paste0("They look ", number(rms, 2), " times too narrow, ", why, ".")
  } else if (is_powerless(exam)) {
    "There are too few independent errors to tell."
  } else if (rms < remarked_rms[1]) {
    "They look wider than they need be, which may be chance."
  } else if (!is.null(exam$boldness)) {
    "In the folds they do, but that may not carry over."
  } else if (length(facts_of(cv, s)$due) > 0) {
    "They seem to, but a remedy above may narrow them."
  } else if (isTRUE(facts_of(cv, s)$given)) {
    "They do, unless the values in `fixed` were fitted to these rows."
  } else {
    "No fault shows."
  }
}

optimism_advice <- function(facts) {
  if (isTRUE(facts$seen)) {
    "Values that were fitted to these rows cannot show that: estimate them in each fold."
  } else {
    "The closed form cannot show that: use cross_validate(fit)."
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
  quick <- quick_suspects(cv, s, p)
  answer <- if (length(suspects) > 0) {
    rows <- rows_phrase(row_names(cv$data, suspects))
    paste0("Yes: ", if (facts_of(cv, s)$simulator) rows else paste("measure", rows, "again"), ".")
  } else if (length(quick$row) > 0) {
    paste0("Yes: check ", rows_phrase(row_names(cv$data, quick$row)), ", and run cv_suspects().")
  } else if (is.null(suspects) && may_stand_out(p)) {
    "Perhaps: cv_suspects() can tell."
  } else {
    "No."
  }
  furthest <- paste0(row_names(cv$data, p$row[i]), ", with z = ", number(p$z[i], 2), ".")
  details <- c(utils::head(quick$note, suspect_rules$most), paste("The furthest is row", furthest))
  list(answer = answer, details = details)
}
