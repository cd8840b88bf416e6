# Paired differences between losses.

# One loss for each row of the user's data: its mean over the repeats.
row_losses <- function(cv, s) {
  p <- pointwise(cv, s)
  error <- p$observed - p$predicted
  losses <- cbind(
    crps = ask(p$predictive, "crps", p$observed),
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
