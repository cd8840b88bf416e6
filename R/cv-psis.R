# Weights proportional to 1 / p(y_i | the other rows, member), Pareto smoothed.
psis_weights <- function(predictive, y) {
  need_package("loo", "weights = \"psis\"")
  size <- ncol(predictive$location)
  log_density <- ask(single_members(predictive), "log_density", rep(y, size))
  dim(log_density) <- dim(predictive$location)
  at <- !is.na(rowSums(log_density))
  # Its warnings are about Pareto k, which the result reports.
  smoothed <- explain_errors(
    suppressWarnings(loo::psis(-t(log_density[at, , drop = FALSE]), r_eff = rep(1, sum(at)))),
    "Pareto smoothing failed"
  )
  weight <- matrix(1 / size, length(y), size)
  weight[at, ] <- t(stats::weights(smoothed, log = FALSE))
  list(
    weight = weight,
    pareto_k = replace(rep(NA_real_, length(y)), at, loo::pareto_k_values(smoothed))
  )
}

# The Pareto k above which importance weights from this many draws are unreliable, as in loo.
pareto_limit <- function(draws) min(1 - 1 / log10(draws), 0.7)
