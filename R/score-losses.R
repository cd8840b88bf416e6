# Paired differences between losses.

# One loss for each row of the user's data: its mean over the repeats.
row_losses <- function(cv, s) {
  p <- pointwise(cv, s)
  error <- held_errors(p)
  losses <- cbind(
    crps = held_crps(cv, s, p),
    rmse = error^2,
    mae = abs(error),
    nlpd = -ask(p$predictive, "log_density", p$observed)
  )
  first <- match(sort(unique(p$row)), p$row)
  list(
    unit = as_ids(p$unit[first]),
    loss = rowsum(losses, p$row) / c(table(p$row))
  )
}

# Beyond the outermost detection limits no row can be scored, so none is: or it would pay to put
# the chance of lying there just beyond the limit.
held_crps <- function(cv, s, p) {
  crps <- ask(p$predictive, "crps", p$observed)
  all <- cv$series[[s]]$predictive
  beyond <- function(low, high) {
    ends <- list(low + 0 * p$predictive$uniform, high + 0 * p$predictive$uniform)
    ask(replace(p$predictive, c("low", "high"), ends), "crps", p$observed)
  }
  least <- min(all$high[which(all$low == -Inf)], Inf)
  most <- max(all$low[which(all$high == Inf)], -Inf)
  if (is.finite(least)) {
    crps <- crps - (c(p$predictive$low) >= least) * beyond(least, Inf)
  }
  if (is.finite(most)) {
    crps <- crps - (c(p$predictive$high) <= most) * beyond(-Inf, most)
  }
  pmax(crps, 0)
}

compare_losses <- function(losses, unit, metric) {
  estimate <- vapply(losses, mean, 1)
  best <- which.min(estimate)
  error <- vapply(
    losses,
    function(loss) ask_core(core_pooled_mean, loss - losses[[best]], unit)[2],
    1
  )
  if (metric == "rmse") {
    # The difference of two roots is that of their squares over their sum.
    estimate <- sqrt(estimate)
    error <- ifelse(error > 0, error / (estimate + estimate[best]), error)
  }
  difference <- estimate - estimate[best]
  margin <- error * stats::qt(1 - 0.025 / choose(length(losses), 2), max(unit, 2) - 1)
  worse <- difference > margin & difference > 1e-8 * abs(estimate[best])
  verdict <- replace(ifelse(worse %in% TRUE, "worse", "cannot tell apart"), best, "best")
  columns <- list(
    model = names(losses),
    estimate = estimate,
    difference = difference,
    std_error = error,
    margin = margin,
    verdict = verdict
  )
  c(list(metric = metric), lapply(columns, function(column) unname(column[order(estimate)])))
}
