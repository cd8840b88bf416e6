#' Find rows worth measuring again
#'
#' Names the row that fits the others worst, if chance cannot explain it; then drops that row and
#' tests again, up to ten rows or a quarter of the data. With clean data, the chance of naming any
#' row is about 5%.
#'
#' For a [gp_fit()] model, the evidence is how much better it fits when it is refitted without the
#' row, and that is compared with simulations. So a gross error is found even though it spoils the
#' fit of every other fold. Mixtures, and models with more than a few hundred rows, keep their
#' hyperparameters and use closed-form z. Other models use their held-out z.
#'
#' A deterministic simulator would give the same value again: there, a named row marks where the
#' function is hardest to predict, and where more runs would help.
#'
#' @inheritParams cv_diagnose
#' @return A data frame, often with no rows: `.row`, `.output`, `.observed`, and the `.pred`, `.sd`
#'   and `.z` of that row when it is predicted from the rows not yet named.
#' @examples
#' set.seed(1)
#' x <- runif(30)
#' y <- sin(6 * x) + rnorm(30, sd = 0.1)
#' y[7] <- y[7] + 1.5
#' cv_suspects(cross_validate(gp_fit(x, y)))
#' @export
cv_suspects <- function(cv, nsim = 199, seed = NULL) {
  cv <- uncalibrated(check_results(cv))
  nsim <- check_nsim(nsim)
  seed <- take_seed(seed)
  table <- for_outputs(cv, function(s) find_suspects(cv, s, nsim, seed), ".output")
  new_table(as.list(table)[c(2, 1, 3:ncol(table))], "gpcv_suspects")
}

most_suspects <- 10

find_suspects <- function(cv, s, nsim, seed) {
  alpha <- false_alarm_rate / length(cv$series)
  n <- sum(!is.na(cv$data$y[, s]))
  found <- list(
    .row = integer(),
    .observed = double(),
    .pred = double(),
    .sd = double(),
    .z = double()
  )
  next_suspect <- suspect_test(cv, s, nsim)
  dropped <- integer()
  while (length(dropped) < min(most_suspects, n %/% 4)) {
    suspect <- next_suspect(cv, s, dropped, alpha, nsim, seed)
    if (is.null(suspect)) {
      break
    }
    dropped <- c(dropped, suspect$row)
    found <- Map(
      c,
      found,
      list(
        cv$data$rows[suspect$row],
        suspect$observed,
        ask(suspect$predictive, "mean"),
        sqrt(ask(suspect$predictive, "variance")),
        ask(suspect$predictive, "z", suspect$observed)
      )
    )
  }
  found
}

suspect_test <- function(cv, s, nsim) {
  if (!inherits(cv$model, "gpcv_model")) {
    return(suspect_by_z)
  }
  refits <- inherits(cv$model, "gpcv_fit") &&
    has_estimates(cv$model) &&
    fit_seconds(cv$model, s) * (refitted_candidates + 1) * nsim <= most_simulated_seconds
  if (refits) suspect_by_refit else suspect_by_closed_form
}

# The |z| that n clean rows all stay within, however they are correlated.
z_limit <- function(n, alpha) qnorm(1 - alpha / (2 * n))

# The same, for z as they come: a refit on few rows makes the largest larger, and when all the
# error bars are too narrow no single row is to blame.
quick_z_limit <- function(cv, z, alpha = false_alarm_rate / length(cv$series)) {
  refit <- if (is_refitted(cv)) 3 * min(0.5, parameter_count(cv) / length(z)) else 0
  z_limit(length(z), alpha) * max(1 + refit, stats::mad(z, 0))
}

worst_row <- function(p, limit, dropped = NULL) {
  i <- which.max(replace(abs(p$z), p$row %in% dropped, 0))
  if (abs(p$z[i]) > limit && !p$row[i] %in% dropped) {
    list(row = p$row[i], observed = p$observed[i], predictive = predictive_rows(p$predictive, i))
  }
}

suspect_by_z <- function(cv, s, dropped, alpha, ...) {
  p <- pointwise(cv, s)
  worst_row(p, quick_z_limit(cv, p$z, alpha), dropped)
}

without_responses <- function(model, s, rows) {
  model$data$y[rows, s] <- NA
  if (inherits(model, "gpcv_ensemble")) {
    model$members <- lapply(model$members, without_responses, s, rows)
  }
  model
}

# Closed-form leave-one-out for one series.
loo_points <- function(model, s) {
  y <- model$data$y[, s]
  moments <- held_out(model, loo_plan(length(y)), "fixed", s)$moments[[1]]
  predictive <- new_predictive(moments$mean, moments$variance, is_log(model))
  list(row = seq_along(y), observed = y, z = ask(predictive, "z", y), predictive = predictive)
}

suspect_by_closed_form <- function(cv, s, dropped, alpha, ...) {
  # With many rows, the held-out z can clear them all without another factorisation.
  p <- pointwise(cv, s)
  n <- sum(!is.na(cv$data$y[, s]))
  many <- n > most_simulated_rows && length(unique(p$row)) == n
  if (many && is.null(worst_row(p, z_limit(n, alpha), dropped))) {
    return(NULL)
  }
  p <- loo_points(without_responses(cv$model, s, dropped), s)
  worst_row(p, z_limit(n - length(dropped), alpha))
}

refitted_candidates <- 3

# The `score` of the worst row for each column of `responses`; for the first column, also that
# `row` and the `hyper` fitted without it.
largest_gain <- function(model, s, responses) {
  call_core(core_outliers, with_responses(model_task(model, s), responses), refitted_candidates)
}

suspect_by_refit <- function(cv, s, dropped, alpha, nsim, seed) {
  model <- without_responses(cv$model, s, dropped)
  best <- largest_gain(model, s, matrix(model_task(model, s)$y))
  # A smaller gain would be unremarkable even with known hyperparameters.
  if (!isTRUE(best$score > 0.8 * z_limit(sum(!is.na(model$data$y[, s])), alpha))) {
    return(NULL)
  }
  model$hyper[[s]] <- best$hyper
  draw <- function(count, batch) {
    responses <- simulate_responses(
      model,
      s,
      count,
      seed,
      batch + 100L * length(dropped) + 10000L * (s - 1L)
    )
    matrix(largest_gain(model, s, responses)$score)
  }
  # Simulating from a fit that lacks its worst row is a little liberal, so the level is stricter.
  if (monte_carlo(best$score, draw, 0.7 * alpha, nsim, 20)) {
    moments <- held_out(model, new_plan(list(best$row), NULL, NULL), "refit", s)$moments[[1]]
    predictive <- new_predictive(moments$mean, moments$variance, is_log(model))
    list(row = best$row, observed = model$data$y[best$row, s], predictive = predictive)
  }
}

#' @export
print.gpcv_suspects <- function(x, ...) {
  if (nrow(x) == 0) {
    say("No row stands out.")
  } else {
    say("Worth measuring again:")
    print(as.data.frame(x), digits = 4, row.names = FALSE)
  }
  invisible(x)
}
