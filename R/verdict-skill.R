# The verdict's first question: are the predictions useful?

mean_verdict <- function(cv, s, diagnosis) {
  facts <- facts_of(cv, s)
  linear <- linear_rival(cv, s)
  list(
    answer = mean_answer(diagnosis, facts$transfer, linear),
    details = c(
      skill_sentence(cv, s, diagnosis$skill, linear$rmse),
      if (has_no_skill(diagnosis$skill)) rank_sentence(cv, s),
      reproduction_sentence(cv$data, s),
      transfer_sentence(facts$transfer),
      distance_sentence(cv, s),
      if (!is.null(facts$noise) && cv$options$untransform) noise_sentence(facts$noise),
      facts$hints
    )
  )
}

skill_sentence <- function(cv, s, skill, linear) {
  if (has_trials(cv$data)) {
    return(paste("For a row's share of passes, RMSE", skill_phrase(skill, linear)))
  }
  if (!has_chances(cv, s)) {
    return(paste("RMSE", skill_phrase(skill, linear)))
  }
  metrics <- series_metrics(cv, s)
  auc <- metrics$estimate[metrics$metric == "auc"]
  brier <- skill_phrase(lapply(Filter(length, skill), `^`, 2), linear^2)
  paste0("Brier score ", brier, if (!is.na(auc)) paste0(" AUC ", number(auc, 2), "."))
}

# Where the rows rank better than they would if normal errors gave an RMSE that shows no skill.
rank_sentence <- function(cv, s) {
  rho <- if (!has_chances(cv, s)) one_metric(series_metrics(cv, s), "spearman")
  least <- rho[1] - qnorm(1 - false_alarm_rate) * rho[2]
  if (isTRUE(least > sqrt(1 - better_share^2))) {
    paste0("Yet the predictions do rank the rows (Spearman ", number(rho[1], 2), ").")
  }
}

# Its `rmse`, and whether it is `better` beyond chance.
linear_rival <- function(cv, s) {
  p <- skill_points(cv, s)
  line <- if (length(cv$data$types) > 0) linear_baseline(cv, s, p$at) else NA
  losses <- list(linear = held_errors(p, line)^2, model = held_errors(p)^2)
  rmse <- sqrt(vapply(losses, mean, 1))
  better <- isTRUE(rmse[1] < better_share * rmse[2]) &&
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

mean_answer <- function(diagnosis, transfer, linear) {
  skill <- diagnosis$skill
  if (is.na(skill$naive)) {
    "There are too few rows to tell."
  } else if (has_no_skill(skill)) {
    beaten <- isTRUE(skill$last < skill$naive)
    paste0(
      "No: they do no better than ",
      if (beaten) "repeating the last value." else "always predicting the average."
    )
  } else if (!is.null(transfer)) {
    words <- c(skill_word(skill), skill_word(transfer))
    paste0(transfer_words[[transfer$where]], ", ", words, ".", collapse = " ")
  } else if (linear$better) {
    "Yes, but a linear model does better."
  } else if (length(diagnosis$lost) > 0) {
    paste0("Where it could be fitted, ", skill_word(skill), ".")
  } else {
    c("a little" = "A little.", yes = "Yes.")[[skill_word(skill)]]
  }
}

skill_phrase <- function(skill, linear = NA) {
  rivals <- c(
    paste(number(skill$naive), "for the mean alone"),
    if (!is.null(skill$last)) paste(number(skill$last), "for repeating the last value"),
    if (!is.na(linear)) paste(number(linear), "for a linear model")
  )
  paste0(number(skill$rmse), ", against ", listing(rivals), ".")
}

# Where the folds ask about, and where they do not.
transfer_words <- list(
  setting = c(here = "For a repeat run", there = "At a new setting"),
  site = c(here = "At a known site", there = "At a new site"),
  clusters = c(here = "Next to the rows", there = "Between their clusters")
)

transfer_sentence <- function(skill) {
  if (!is.null(skill)) {
    paste0(
      c(
        setting = "At a new setting, with each held out whole, RMSE is ",
        site = paste(listing(ticked(skill$inputs)), "mark repeated sites. At a new site, RMSE is "),
        clusters = "The rows lie in clusters. Between those, expect an RMSE of about "
      )[[skill$where]],
      skill_phrase(skill),
      if (skill$where == "clusters") {
        " Give cross_validate() a `target` to say where you will predict."
      }
    )
  }
}
