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
  cv <- uncalibrated(current_results(cv))
  nsim <- check_nsim(nsim)
  seed <- take_seed(seed)
  table <- for_outputs(cv, function(s) find_suspects(cv, s, nsim, seed), ".output")
  new_table(as.list(table)[c(2, 1, 3:ncol(table))], "gpcv_suspects")
}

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
  while (length(dropped) < min(suspect_rules$most, floor(n * suspect_rules$share))) {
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
        point_of(suspect$predictive),
        sqrt(ask(suspect$predictive, "variance")),
        ask(suspect$predictive, "z", suspect$observed)
      )
    )
  }
  found
}

suspect_test <- function(cv, s, nsim) {
  facts <- facts_of(cv, s)
  if (!facts$own) {
    return(suspect_by_z)
  }
  seconds <- facts$seconds * (suspect_rules$candidates + 1) * nsim
  refits <- !facts$mixture && facts$parameters > 0 && seconds <= most_simulated_seconds
  if (refits) suspect_by_refit else suspect_by_closed_form
}

worst_row <- function(p, limit, dropped = NULL) {
  i <- which.max(replace(abs(p$z), p$row %in% dropped, 0))
  if (abs(p$z[i]) > limit && !p$row[i] %in% dropped) {
    list(row = p$row[i], observed = p$observed[i], predictive = predictive_rows(p$predictive, i))
  }
}

suspect_by_z <- function(cv, s, dropped, alpha, ...) {
  p <- pointwise(cv, s)
  worst_row(p, quick_z_limit(cv, s, p$z, alpha), dropped)
}

without_responses <- function(model, s, rows) {
  map_data(model, function(data) {
    data$y[rows, s] <- NA
    data
  })
}

# Closed-form leave-one-out for one series.
loo_points <- function(model, s) {
  y <- model$data$y[, s]
  predictive <- held_out(model, loo_plan(length(y)), s, "fixed", cv_options())[[1]]$predictive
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

suspect_by_refit <- function(cv, s, dropped, alpha, nsim, seed) {
  model <- without_responses(cv$model, s, dropped)
  component <- core_component(model, s)
  best <- call_core(core_outlier, component, suspect_rules$candidates)
  n <- length(measured_rows(model$data, s))
  if (!isTRUE(best$score > suspect_rules$screen * z_limit(n, alpha))) {
    return(NULL)
  }
  component$members <- list(best$without)
  draw <- function(count, batch) {
    stream <- batch + 100L * length(dropped) + 10000L * (s - 1L)
    candidates <- suspect_rules$candidates
    matrix(call_core(core_null_outliers, list(component), candidates, count, seed, stream))
  }
  if (monte_carlo(best$score, draw, suspect_rules$level * alpha, nsim, 20)) {
    outcome <- held_out(model, new_plan(list(best$row), NULL, NULL), s, "refit", cv_options())[[1]]
    list(row = best$row, observed = model$data$y[best$row, s], predictive = outcome$predictive)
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
