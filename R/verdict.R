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
  paste0(kind, ": ", data_phrase(held_data(cv)))
}

results_notes <- function(cv) {
  lost <- unique(unlist(Map(lost_rows, cv$series, asplit(cv$data$y, 2))))
  stalled <- sum(cv$fold_fits$converged == FALSE, na.rm = TRUE) * !any_series(cv, "sampled")
  untested <- untested_series(cv)
  c(
    if (length(untested) > 0) untested_sentence(cv$data, untested),
    given_note(cv),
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
  tested <- tested_series(cv)
  each <- vapply(cv$series[tested], function(series) paste(series$plan$about, collapse = " "), "")
  if (length(unique(each)) < 2) {
    return(unique(each))
  }
  names <- split(ticked(series_names(cv$data)[tested]), factor(each, unique(each)))
  paste0("For ", vapply(names, listing, ""), ": ", unique(each))
}

pareto_note <- function(cv) {
  k <- unlist(cv$pareto_k)
  limit <- pareto_limit(ncol(cv$series[[1]]$predictive$location))
  over <- sum(k > limit, na.rm = TRUE)
  doubt <- paste0(
    ", and above ",
    number(limit, 2),
    " they are unreliable (",
    count_of(over, "value")
  )
  largest <- number(max(k, na.rm = TRUE), 2)
  paste0("PSIS weights: the largest Pareto k is ", largest, if (over > 0) paste0(doubt, ")"), ".")
}

# `suspects` are the rows that cv_suspects() named, if it was run.
verdict <- function(cv, s, diagnosis, suspects = NULL) {
  row <- row_verdict(cv, s, diagnosis, suspects)
  bars <- if (has_chances(cv, s)) "chances" else "error bars"
  list(
    c(question = "Are the predictions useful?", mean_verdict(cv, s, diagnosis)),
    c(question = paste("Do the", bars, "hold?"), bars_verdict(cv, s, diagnosis)),
    c(question = "Does a row stand out?", row)
  )[seq_len(2 + !is.null(row))]
}

bars_verdict <- function(cv, s, diagnosis) {
  found <- intersect(diagnosis$found, tested_findings)
  bars <- judge_bars(cv, diagnosis)
  counted <- paste0(bars_figures(cv, s, diagnosis), p_phrase(least_p(list(diagnosis))))
  list(
    answer = switch(
      bars$verdict,
      holds = paste("Yes.", bars$reason),
      fails = paste0("No (", bars$reason, ")."),
      unsure = paste("Unsure.", bars$reason)
    ),
    details = c(
      vapply(found, finding_evidence, "", cv, s, diagnosis, USE.NAMES = FALSE),
      if (diagnosis$n > 1) counted,
      if (length(found) > 0) pile_sentence(facts_of(cv, s)$pile),
      joint_sentence(cv, s),
      calibration_sentence(cv, s),
      if (length(found) > 0) try_all(cv, facts_of(cv, s))
    )
  )
}

bars_figures <- function(cv, s, diagnosis) {
  if (has_chances(cv, s)) {
    spread <- any(c("over_confident", "under_confident") %in% diagnosis$found)
    return(if (spread) passes_sentence(diagnosis$points) else loss_sentence(diagnosis$points))
  }
  paste0(
    thousands(sum(abs(diagnosis$points$z) <= level_z(0.95))),
    paste(" of", count_of(diagnosis$n, "row"), "are inside their 95% intervals"),
    if (is_conformal(cv)) " before calibration",
    if (!is.null(diagnosis$points$predictive$uniform)) ", with ties at an end decided by lot",
    paste0("; sd(z) is ", number(diagnosis$symptoms$sd, 2), ".")
  )
}

# The `verdict` on one output's error bars, and the one `reason` for it.
judge_bars <- function(cv, diagnosis) {
  found <- intersect(diagnosis$found, tested_findings)
  if (length(found) > 0 && cv$options$observation_noise) {
    return(list(verdict = "fails", reason = toString(found)))
  }
  doubt <- first_doubt(cv, diagnosis$s, diagnosis)
  clear <- if (isTRUE(facts_of(cv, diagnosis$s)$given)) {
    "That assumes that the values in `fixed` were not fitted to these rows."
  } else {
    "No fault shows."
  }
  list(verdict = if (is.null(doubt)) "holds" else "unsure", reason = doubt %||% clear)
}

# Why error bars without a finding are not cleared either; or NULL.
first_doubt <- function(cv, s, diagnosis) {
  weak <- c(narrowness_doubt(cv, s, diagnosis), power_doubt(cv, s, diagnosis))
  if (!cv$options$observation_noise) {
    "They leave out the noise, so measurements cannot test them."
  } else if (diagnosis$n < least_tested_rows) {
    "There are too few rows to tell."
  } else if (length(diagnosis$lost) > 0) {
    "Some folds failed."
  } else if (facts_of(cv, s)$optimistic) {
    optimism_advice(cv, facts_of(cv, s))
  } else if (!is.null(facts_of(cv, s)$pile)) {
    pile_sentence(facts_of(cv, s)$pile)
  } else if (length(weak) > 0) {
    paste(weak, collapse = " ")
  } else if (is_jointly_narrow(cv, s)) {
    "One at a time they seem to, but not jointly."
  } else {
    sharpness_doubt(cv, diagnosis)
  }
}

narrowness_doubt <- function(cv, s, diagnosis) {
  rms <- diagnosis$symptoms$rms
  if (isTRUE(rms >= doubted_rms)) {
    paste0(
      "They look ",
      if (has_chances(cv, s)) "too bold" else paste(number(rms, 2), "times too narrow"),
      if (is.null(cv$calibration)) ": see cv_calibrate()." else ", even calibrated."
    )
  }
}

power_doubt <- function(cv, s, diagnosis) {
  if (isTRUE(diagnosis$power < least_power)) {
    fault <- if (has_chances(cv, s)) {
      "chances twice too bold"
    } else {
      "bars half as wide as they should be"
    }
    paste(
      paste("These errors may share one cause, so the test is weak:", fault, "would be caught"),
      paste("only", percent(diagnosis$power), "of the time.")
    )
  }
}

pile_sentence <- function(pile) {
  if (!is.null(pile)) {
    value <- number(pile$value, 7)
    paste0(
      paste0(thousands(pile$rows), " rows tie at ", value, ", which the model takes for exact. "),
      "If that is a limit of the measurement, write those cells as ",
      quoted(paste0(if (pile$least) "<" else ">", value)),
      ". If the response can go no further, give `bounds`."
    )
  }
}

p_phrase <- function(p) if (isTRUE(p <= 1)) paste0(" The test gives p = ", number(p, 2), ".")

optimism_advice <- function(cv, facts) {
  if (isTRUE(facts$seen)) {
    "Values that were fitted to these rows cannot show that: estimate them in each fold."
  } else {
    paste0("The closed form cannot show that: use ", refit_call(cv, "fit"), ".")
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

row_verdict <- function(cv, s, diagnosis, suspects) {
  p <- diagnosis$points
  z <- if (has_trials(cv$data)) trial_totals(cv, s, p)$z else least_z(p)
  i <- which.max(abs(z))
  quick <- quick_suspects(cv, s, p)
  answer <- if (length(suspects) > 0) {
    rows <- rows_phrase(row_names(cv$data, suspects))
    paste0("Yes: ", if (facts_of(cv, s)$simulator) rows else paste("measure", rows, "again"), ".")
  } else if (length(quick$row) > 0) {
    paste0("Yes: check ", rows_phrase(row_names(cv$data, quick$row)), ", and run cv_suspects().")
  } else if (is.null(suspects) && may_stand_out(p)) {
    "Perhaps: cv_suspects() can tell."
  } else if (is.null(suspects)) {
    return(NULL)
  } else {
    "No."
  }
  furthest <- paste0(row_names(cv$data, p$row[i]), ", with z = ", number(z[i], 2), ".")
  # A suspect's own z comes from a fit without the other suspects.
  start <- if (length(suspects) > 1) "In the folds, the furthest is row" else "The furthest is row"
  details <- c(utils::head(quick$note, suspect_rules$most), paste(start, furthest))
  list(answer = answer, details = details)
}

given_note <- function(cv) {
  if (!is.null(cv$options$given)) {
    given <- listing(ticked(cv$options$given))
    c(
      paste0("A held-out row hides all its outputs but ", given, "."),
      if (isTRUE(cv$series[[1]]$plan$matched)) {
        paste0("The folds match the target's inputs, and not its values of ", given, ".")
      }
    )
  } else if (is_linked(cv$model)) {
    "A held-out row hides all its outputs. Name any that will be known, as `given`."
  }
}
