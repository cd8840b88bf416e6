# Randomised z say little about a chance, so the test reads the outcomes themselves.

# The outcomes that z stand for: each is a pass if it lies in the top share that its chance gives.
outcomes_of <- function(z, chance) z > qnorm(chance, lower.tail = FALSE)

# The symptoms that chances have, for each column of `outcomes`. Their `sd` is the log loss over
# what the chances say it will be, and their `mean` the shift that they lack, in probits.
reliability <- function(outcomes, chance) {
  loss <- function(y) -colMeans(y * log(chance) + (1 - y) * log1p(-chance))
  surprise <- loss(outcomes) / loss(as.matrix(chance))
  none <- rep(NA_real_, ncol(outcomes))
  list(
    sd = surprise,
    rms = surprise,
    mean = (colMeans(outcomes) - mean(chance)) / mean(stats::dnorm(qnorm(chance))),
    kurtosis = none,
    uneven = none,
    skewed = none
  )
}

# Draws of z as the response's intervals would leave them, each redrawn within its own.
randomised <- function(z, p, normals) {
  if (is_binary(p$predictive)) {
    share <- pnorm(normals(nrow(z)))
    passed <- outcomes_of(z, p$predicted)
    return(ifelse(passed, -qnorm(share * p$predicted), qnorm(share * (1 - p$predicted))))
  }
  if (is.null(p$predictive$uniform)) {
    return(z)
  }
  at <- function(z) {
    ask(replace(p$predictive, "uniform", list(rep(pnorm(z), length(p$z)))), "z", p$observed)
  }
  random <- min(1, mean((at(1) - at(-1))^2) / 4)
  sqrt(1 - random) * z + sqrt(random) * normals(nrow(z))
}

surprise_sentence <- function(symptoms) {
  paste("The outcomes are", number(symptoms$sd, 2), "times as surprising as the chances say.")
}

passes_sentence <- function(p) {
  paste0(
    "The chances expect ",
    number(sum(p$predicted)),
    " passes, and there are ",
    thousands(sum(p$observed)),
    "."
  )
}

chance_evidence <- function(finding, diagnosis) {
  switch(
    finding,
    over_confident = paste("The chances are too bold.", surprise_sentence(diagnosis$symptoms)),
    under_confident = paste("The chances are too timid.", surprise_sentence(diagnosis$symptoms)),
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
