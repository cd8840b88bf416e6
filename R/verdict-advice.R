# Findings in words: the evidence, the likely cause and what to do. Advice is given only where the
# engine's facts say that it applies.

explain_findings <- function(cv, s, diagnosis) {
  advice <- lapply(diagnosis$found, function(finding) {
    advice <- if (has_chances(cv, s)) chance_advice(finding, cv, facts_of(cv, s))
    advice <- advice %||% advisers[[finding]](cv, s, diagnosis, facts_of(cv, s))
    if (finding %in% tested_findings) {
      advice$action <- c(advice$action, try_all(cv, facts_of(cv, s)))
    }
    lapply(advice, paste, collapse = " ")
  })
  list(
    finding = diagnosis$found,
    evidence = vapply(diagnosis$found, finding_evidence, "", cv, s, diagnosis, USE.NAMES = FALSE),
    cause = vapply(advice, `[[`, "", "cause"),
    action = vapply(advice, `[[`, "", "action"),
    p_value = unname(finding_p_values(diagnosis)[diagnosis$found])
  )
}

finding_evidence <- function(finding, cv, s, diagnosis) {
  own <- if (has_chances(cv, s)) chance_evidence(finding, diagnosis)
  own %||% error_evidence(finding, cv, s, diagnosis)
}

error_evidence <- function(finding, cv, s, diagnosis) {
  symptoms <- diagnosis$symptoms
  worst <- row_names(cv$data, diagnosis$points$row[which.max(abs(diagnosis$points$z))])
  times <- " times as large as the error bars say."
  switch(
    finding,
    over_confident = if (diagnosis$p[["spread"]] <= false_alarm_rate) {
      paste0("The errors are ", number(symptoms$sd, 2), times)
    } else {
      paste0("Taken jointly, the errors are ", number(sqrt(symptoms$distance), 2), times)
    },
    under_confident = paste0("The errors are only ", number(symptoms$rms, 2), times),
    biased = paste(
      "Measurements lie",
      number(abs(symptoms$mean), 2),
      if (symptoms$mean > 0) "sd above" else "sd below",
      "the predictions on average."
    ),
    heavy_tails = paste0(
      paste0("A few errors dwarf the rest (kurtosis ", number(symptoms$kurtosis, 2)),
      paste0(", where normal is 3); row ", worst, " is ", number(symptoms$largest, 2), " sd off.")
    ),
    uneven_spread = paste(
      c(uneven_evidence(symptoms, cv$data), skew_evidence(diagnosis)),
      collapse = " "
    ),
    missed_pattern = paste0(
      paste("Errors agree", pattern_phrase(symptoms$along, cv$data)),
      paste0(", which accounts for ", percent(symptoms$share), " of their variance.")
    ),
    no_skill = if (has_no_skill(diagnosis$skill)) {
      paste0("RMSE is ", skill_phrase(diagnosis$skill))
    } else {
      transfer_sentence(facts_of(cv, s)$transfer)
    },
    failed_folds = paste0(
      "No prediction was made for ",
      rows_phrase(row_names(cv$data, diagnosis$lost)),
      ", so the scores leave out what may be the hardest cases."
    )
  )
}

pattern_phrase <- function(along, data) {
  if (along <= 0) {
    return(c("with those of rows nearby", "along the order of the runs")[along + 2])
  }
  way <- if (is_factor(data)[along]) "within the levels of" else "along"
  paste(way, ticked(readable(names(data$types)[along])))
}

uneven_evidence <- function(symptoms, data) {
  name <- names(data$types)[symptoms$input]
  type <- if (!is.na(symptoms$input)) data$types[[symptoms$input]]
  part <- function(code) {
    if (!identical(type$kind, "factor")) {
      c("low", "middling", "high")[code + 1]
    } else {
      quoted(type$levels[code])
    }
  }
  paste0(
    paste("Against the error bars, errors are", number(symptoms$ratio, 2), "times as large where "),
    if (is.null(type)) "the prediction" else ticked(readable(name)),
    paste0(" is ", part(symptoms$widest), " as where it is ", part(symptoms$narrowest), ".")
  )
}

is_skewed <- function(p) p[["skew"]] <= max(false_alarm_rate, p[["uneven"]])

skew_evidence <- function(diagnosis) {
  if (is_skewed(diagnosis$p)) {
    side <- if (diagnosis$symptoms$skewed > 0) c("grows", "high") else c("shrinks", "low")
    spread <- paste("The response is skewed: its spread", side[1], "with its level,")
    paste(spread, "and it has a", side[2], "tail.")
  }
}

check_units <- function(facts) {
  if (identical(facts$noise$source, "known") && facts$noise$sd > 0) {
    "Check that `noise_var` holds variances, in the response's squared units."
  }
}

# The first of these remedies that applies, as a call.
try_remedy <- function(facts, ...) {
  name <- intersect(c(...), names(facts$remedies))
  if (length(name) > 0) {
    paste0("One for cv_improve() to test is ", remedy_call(facts$remedies[[name[1]]]), ".")
  }
}

try_warp <- function(cv, diagnosis, facts) {
  skewed <- isTRUE(diagnosis$symptoms$skewed > 0)
  if (!traits(cv$model)$native && facts$loggable && skewed) {
    return("Model the response's logarithm.")
  }
  try_remedy(facts, "count", "bounds", if (skewed) "log", if (is_skewed(diagnosis$p)) "warp")
}

try_all <- function(cv, facts) {
  if ((facts$single || length(facts$remedies) > 0) && !facts$seen) {
    refit <- if (cv$method == "refit") "cv" else refit_call(cv, "cv$model")
    paste0("cv_improve(", refit, ") scores each remedy.")
  }
}

refit_call <- function(cv, model) {
  given <- if (!is.null(cv$options$given)) paste(", given =", deparse1(cv$options$given))
  paste0("cross_validate(", model, given, ")")
}

can_calibrate <- function(cv, facts) {
  is.null(cv$calibration) && !facts$optimistic && cv$options$observation_noise
}

calibrate_to <- function(verb, cv, facts) {
  if (can_calibrate(cv, facts)) {
    paste0("cv_calibrate() can ", verb, " the intervals meanwhile.")
  }
}

# Each takes the result, the series, its diagnosis and its facts, and gives a `cause` and an
# `action`.
advisers <- list(
  over_confident = function(cv, s, diagnosis, facts) {
    if (!cv$options$observation_noise) {
      return(list(
        cause = "The noise was left out of the error bars.",
        action = "Cross-validate with observation_noise = TRUE."
      ))
    }
    list(
      cause = c(
        "The noise is set too low, the response is rougher than the model allows,",
        "or a few rows are wrong."
      ),
      action = c(
        check_units(facts),
        "Run cv_suspects(), and add runs where z is large.",
        try_remedy(facts, "inferred"),
        try_remedy(facts, "rougher"),
        calibrate_to("widen", cv, facts)
      )
    )
  },
  under_confident = function(cv, s, diagnosis, facts) {
    list(
      cause = c(
        "The noise or the output scale is set too high, or the response is smoother than the",
        "model assumes."
      ),
      action = c(
        check_units(facts),
        if (facts$own) "Read hyperparameters(cv$model).",
        "Wide intervals are safe, but they waste runs on exploring.",
        calibrate_to("narrow", cv, facts)
      )
    )
  },
  biased = function(cv, s, diagnosis, facts) {
    list(
      cause = "The model misses a trend, or the held-out rows lie beyond the others.",
      action = c(
        "Look at plot_residuals(), and add runs at the edges.",
        try_remedy(facts, "trend")
      )
    )
  },
  heavy_tails = function(cv, s, diagnosis, facts) {
    if (facts$simulator) {
      return(list(
        cause = "The response changes abruptly somewhere.",
        action = c(
          "Add runs around the rows that cv_suspects() names.",
          try_remedy(facts, "rougher")
        )
      ))
    }
    list(
      cause = "Some measurements are faulty, or the response changes abruptly somewhere.",
      action = c(
        "Run cv_suspects() and measure those rows again. If they hold, add runs around them.",
        try_remedy(facts, "robust")
      )
    )
  },
  uneven_spread = function(cv, s, diagnosis, facts) {
    list(
      cause = "The noise or the roughness differs between regions, so no one factor corrects it.",
      action = c(
        try_warp(cv, diagnosis, facts),
        try_remedy(facts, "varying", "inputs"),
        "See plot_residuals() for where they differ."
      )
    )
  },
  missed_pattern = function(cv, s, diagnosis, facts) {
    if (diagnosis$symptoms$along == 0) {
      return(list(
        cause = "Runs close in order share something, such as a drift, that no input records.",
        action = "Add an input: the date, the batch or the run's number. See plot_residuals()."
      ))
    }
    if (diagnosis$symptoms$along %in% new_labels(cv, s)) {
      return(list(
        cause = "Each level differs from the others in a way that no other input records.",
        action = "Add an input that describes the levels. No kernel can learn an unseen one."
      ))
    }
    list(
      cause = "The model is too stiff to follow the response there, or lacks an input.",
      action = c(
        if (is.null(map_inputs(cv$data))) "See plot_residuals()." else "See plot_map().",
        if (!traits(cv$model)$native) {
          "Give the model a term that can curve, or compare it with gp_auto()."
        },
        try_remedy(facts, "rougher", "anova")
      )
    )
  },
  no_skill = function(cv, s, diagnosis, facts) {
    if (!has_no_skill(diagnosis$skill)) {
      return(list(
        cause = "The places that were run are too far apart to say what lies between them.",
        action = "Use the model only where there are runs, or add runs between them."
      ))
    }
    if (!is.null(diagnosis$skill$last)) {
      return(list(
        cause = "The model finds no trend or cycle that carries this far ahead.",
        action = "Forecast less far, or give `kernel` a formula with linear() or periodic() terms."
      ))
    }
    if (cv$method == "holdout") {
      return(list(
        cause = "The new rows are few, alike, or unlike the model's; or the inputs say little.",
        action = "Compare cross_validate(cv$model). Then add the new rows, and fit again."
      ))
    }
    if (!is.null(rank_sentence(cv, s))) {
      return(list(
        cause = "The inputs do rank the rows, but a few large values or a bias decide the RMSE.",
        action = c(
          "Run cv_suspects(), and see cv_ranking() if the order is what you need.",
          try_remedy(facts, "robust")
        )
      ))
    }
    list(
      cause = "The inputs say little about the response, or the rows are too few for the noise.",
      action = c(
        "Add runs, and look for a missing input. Check cv_ranking() before you rank settings.",
        facts$hints,
        if (cv$method != "given") "See learning_curve()."
      )
    )
  },
  failed_folds = function(cv, s, diagnosis, facts) {
    list(
      cause = paste0("A fold failed: ", Find(nzchar, cv$series[[s]]$failure), "."),
      action = "Change the model, or use folds that leave it more rows to train on."
    )
  }
)

# Pass or fail ------------------------------------------------------------------------------------

loss_sentence <- function(p) {
  loss <- function(y) number(log_loss(as.matrix(y), p$predicted), 2)
  expected <- loss(p$predicted)
  paste0("The log loss is ", loss(p$observed), ", where the chances expect ", expected, ".")
}

passes_sentence <- function(p) {
  seen <- thousands(sum(p$observed))
  paste0("The chances expect ", number(sum(p$predicted)), " passes, and there are ", seen, ".")
}

chance_evidence <- function(finding, diagnosis) {
  switch(
    finding,
    over_confident = paste("The chances are too bold.", loss_sentence(diagnosis$points)),
    under_confident = paste("The chances are too timid.", loss_sentence(diagnosis$points)),
    biased = passes_sentence(diagnosis$points)
  )
}

chance_advice <- function(finding, cv, facts) {
  cause <- switch(
    finding,
    over_confident = "The model has fitted luck, an input is missing, or some outcomes are wrong.",
    under_confident = "The outcomes are more predictable than the model dares to say.",
    biased = "The held-out rows differ from the others in a way that no input records."
  )
  if (!is.null(cause)) {
    correct <- if (finding != "biased" && can_calibrate(cv, facts)) {
      "cv_calibrate() can correct the chances meanwhile."
    }
    list(cause = cause, action = c("Look at plot_reliability().", correct))
  }
}
