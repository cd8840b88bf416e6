# Randomised z say little about a chance, so the test reads the outcomes themselves.

# The outcomes that z stand for: each is a pass if it lies in the top share that its chance gives.
outcomes_of <- function(z, chance) z > qnorm(chance, lower.tail = FALSE)

log_loss <- function(outcomes, chance) {
  -colMeans(outcomes * log(chance) + (1 - outcomes) * log1p(-chance))
}

# The symptoms that chances have, for each column of `outcomes`. Their `sd` is the log loss over
# what the chances say it will be, and their `mean` the shift that they lack, in probits.
reliability <- function(outcomes, chance) {
  surprise <- log_loss(outcomes, chance) / log_loss(as.matrix(chance), chance)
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
