# Predictive distributions, one for each row: mixtures of normals or of log-normals.
# `location`, `scale` and `weight` are rows x members; no `weight` means equal ones.

new_predictive <- function(location, variance, log = FALSE, weight = NULL) {
  list(location = location, scale = sqrt(variance), weight = weight, log = log)
}

# "mean" and "variance"; "z", "log_density" and "crps" at a response; "quantile" at a z.
ask <- function(predictive, question, at = 0) {
  call_core(core_ask, predictive, question, rep_len(as.double(at), nrow(predictive$location)))
}

predictive_rows <- function(predictive, rows) {
  for (name in c("location", "scale", "weight")) {
    predictive[name] <- list(predictive[[name]][rows, , drop = FALSE])
  }
  predictive
}

# Each member as a row of its own.
single_members <- function(predictive) {
  list(
    location = matrix(predictive$location),
    scale = matrix(predictive$scale),
    weight = NULL,
    log = predictive$log
  )
}

# Widens each distribution about its centre, on the modelling scale.
stretch <- function(predictive, factor) {
  if (ncol(predictive$location) > 1) {
    centre <- ask(replace(predictive, "log", FALSE), "mean")
    predictive$location <- centre + (predictive$location - centre) * factor
  }
  predictive$scale <- predictive$scale * factor
  predictive
}

level_z <- function(level) qnorm((1 + level) / 2)
