#' Find rows worth measuring again
#'
#' Names the row that fits the others worst, if chance cannot explain it; then drops that row and
#' tests again, up to ten rows or a quarter of the data. With clean data, the chance of naming any
#' row is about 5%.
#'
#' For a [gp_fit()] model, the evidence is how much better it fits when it is refitted without the
#' row, and that is compared with simulations. So a gross error is found even though it spoils the
#' fit of every other fold. Mixtures, and models with more than a few hundred rows, keep their
#' hyperparameters and use closed-form z. Approximate and plugged-in models use their held-out z.
#'
#' Values far from all the rest of their column, such as -999, are named first, in inputs too. So
#' are gross errors that hide each other, or that a flexible model has bent to take in. A row is
#' not named for lying in the long tail of a response that the other rows show to be skewed.
#'
#' A count, an outcome or a censored value has a range of z, and is judged by the mildest of them.
#' A row of trials is judged by its total.
#'
#' A deterministic simulator would give the same value again: there, a named row marks where the
#' function is hardest to predict, and where more runs would help.
#'
#' @inheritParams cv_metrics
#' @param nsim The most data sets to refit for each row that is tested.
#' @inheritParams saas_fit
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
  found <- list()
  found[shown_series(cv)] <- lapply(
    shown_series(cv),
    find_suspects,
    cv = cv,
    nsim = nsim,
    seed = seed
  )
  table <- for_outputs(cv, function(s) suspect_columns(found[[s]]$suspects, cv$data), ".output")
  table <- new_table(as.list(table)[c(2, 1, 3:ncol(table))], "gpcv_suspects")
  attr(table, "notes") <- unique(unlist(pluck(found, "notes")))
  attr(table, "labels") <- if (!is.null(cv$data$labels)) {
    setNames(cv$data$labels[table$.row], table$.row)
  }
  attr(table, "simulator") <- all(gather(pluck(cv$series, "facts"), "simulator", FALSE))
  table
}

# A suspect has its `row`, and the `observed` value and the `predictive` that show it.
suspect_columns <- function(suspects, data) {
  each <- function(f) vapply(suspects, function(one) f(one$predictive, one$observed), 1)
  list(
    .row = data$rows[suspect_rows(suspects)],
    .observed = each(function(predictive, y) y),
    .pred = each(function(predictive, y) point_of(predictive)),
    .sd = each(function(predictive, y) sqrt(ask(predictive, "variance"))),
    .z = vapply(suspects, function(one) one$z %||% least_z(one), 1)
  )
}

suspect_rows <- function(suspects) vapply(suspects, `[[`, 1L, "row")

find_suspects <- function(cv, s, nsim, seed) {
  p <- judged_points(cv, s)
  quick <- quick_suspects(cv, s, p)
  if (has_trials(cv$data)) {
    far <- if (length(quick$note) > 0) match(quick$row, p$row)
    far <- lapply(far, total_suspect, p, trial_totals(cv, s, p))
    dropped <- which(cv$data$rows %in% cv$data$rows[suspect_rows(far)])
    return(list(suspects = c(far, outlying_totals(cv, s, p, dropped)), notes = quick$note))
  }
  far <- far_suspects(cv, s, p, quick$row[length(quick$note) > 0])
  suspects <- far$suspects
  for (round in 1:2) {
    more <- masked_suspects(cv, s, suspect_rows(suspects))
    suspects <- c(suspects, more)
    if (length(more) == 0) break
  }
  test <- suspect_test(cv, s, nsim, spoilt = length(suspects) > 0)
  most <- min(suspect_rules$most, floor(length(measured_rows(cv$data, s)) * most_suspect_share))
  original <- measurement_ids(cv, s)
  while (length(suspects) < most) {
    dropped <- suspect_rows(suspects)
    one <- test(cv, s, dropped, row_level(cv), nsim, seed)
    if (!is.null(one) && length(dropped) > 0 && identical(test, suspect_by_refit)) {
      p <- points_without(cv, s, dropped)
    }
    if (is.null(one) || skew_explains(cv, s, p, one$row, least_z(one))) {
      break
    }
    copies <- setdiff(which(original == original[one$row]), dropped)
    suspects <- c(suspects, lapply(copies, function(row) replace(one, "row", row)))
  }
  if (length(suspects) == 0) {
    suspects <- lapply(match(quick$row, p$row), suspect_at, p = p)
  }
  list(suspects = suspects, notes = far$notes)
}

# The held-out values as they would be without the rows that have spoilt them.
points_without <- function(cv, s, dropped) {
  rest <- without_responses(cv$model, s, dropped)
  judged_points(bare_result(rest, s, cv$series[[s]]$plan, "refit", cv_options()), s)
}

suspect_at <- function(p, i) {
  list(row = p$row[i], observed = p$observed[i], predictive = predictive_rows(p$predictive, i))
}

total_suspect <- function(i, p, totals) {
  replace(suspect_at(p, i), c("observed", "z"), list(totals$share[i], totals$z[i]))
}

outlying_totals <- function(cv, s, p, dropped = NULL, most = suspect_rules$most) {
  totals <- trial_totals(cv, s, p)
  beyond <- setdiff(totals$beyond, which(p$row %in% dropped))
  if (length(beyond) == 0) {
    return(NULL)
  }
  one <- total_suspect(beyond[1], p, totals)
  dropped <- c(dropped, which(cv$data$rows == cv$data$rows[one$row]))
  if (length(beyond) == 1 || most == 1) {
    return(list(one))
  }
  # The others may only have been spoilt by it.
  rest <- if (cv$method == "holdout") p else points_without(cv, s, dropped)
  c(list(one), outlying_totals(cv, s, rest, dropped, most - 1))
}

# Far values, all held out at once where the model allows. A response that is not `certain` must
# also be far from its prediction.
far_suspects <- function(cv, s, p, certain) {
  far <- far_held(cv, s, far_leap$response)
  rows <- sort(unique(far$row))
  if (length(rows) == 0) {
    return(list(suspects = list()))
  }
  if (facts_of(cv, s)$own && cv$method != "holdout") {
    p <- held_points(cv$model, s, new_plan(list(rows), NULL, NULL), "refit")
  }
  at <- match(rows, p$row)
  missed <- abs(least_z(p)[at]) > far_leap$response * z_limit(nrow(cv$data$y), row_level(cv))
  named <- which(rows %in% certain | missed)
  list(
    suspects = Map(function(i, row) replace(suspect_at(p, i), "row", row), at[named], rows[named]),
    notes = unique(far$note[far$row %in% rows[named]])
  )
}

# Several gross errors hide each other, and a flexible model bends to take them in. A gap in the
# responses or a plain robust fit proposes them, and the model judges them once it lacks them all.
masked_suspects <- function(cv, s, dropped) {
  facts <- facts_of(cv, s)
  n <- length(measured_rows(cv$data, s))
  fitted <- facts$own && facts$parameters > 0 && cv$method != "holdout" && !facts$sampled
  # Among many rows, gross errors stand out in z, unless a robust model's tails have taken them in.
  shown <- n > most_rows_beside && !(facts$single && facts$tails)
  if (!fitted || has_chances(cv, s) || shown || n < 2 * least_tested_rows) {
    return(NULL)
  }
  model <- without_responses(cv$model, s, dropped)
  apart <- far_values(model$data, s, 1)
  rows <- union(apart$row[apart$response], gross_rows(model, s))
  rows <- utils::head(rows, floor(n * most_suspect_share))
  limit <- z_limit(n, row_level(cv))
  # Those that the others explain go back in, which can only make the rest less surprising.
  while (length(rows) > 0) {
    p <- held_points(model, s, new_plan(list(rows), NULL, NULL), "refit")
    margin <- ifelse(p$row %in% apart$row[apart$response & apart$coded], 1, sure_margin)
    named <- which(abs(least_z(without_tails(p))) > margin * limit)
    if (length(named) == length(rows)) {
      break
    }
    rows <- p$row[named]
  }
  # A single model's own test is sharper for one row.
  if (length(rows) > facts$single) lapply(seq_along(rows), suspect_at, p = p)
}

# The rows that a robust fit takes for gross errors, worst first.
gross_rows <- function(model, s) {
  logged <- series_members(model, s)[[1]]$form$warp$link == "log"
  changes <- list(noise_model = "robust", outcome_transform = if (logged) "log" else "standardize")
  config <- check_config(replace(default_config(gp_fit), names(changes), changes))
  many <- length(measured_rows(model$data, s)) > most_quick_rows
  spec <- single_spec(config, list(), model$data, s, if (many) config$control$neighbours)
  call_core(core_gross_rows, list(data = series_data(model$data, s), spec = spec, members = list()))
}

# Far values have `spoilt` the fitted parameters and the held-out z, so only a refit can go on.
suspect_test <- function(cv, s, nsim, spoilt) {
  facts <- facts_of(cv, s)
  affordable <- can_afford(cv, s, (suspect_rules$candidates + 1) * nsim)
  if (
    cv$method == "holdout" ||
      is_approximate(cv$model) ||
      length(sources_of(pooled_model(cv)$data, s)) > 0
  ) {
    suspect_by_z
  } else if (facts$single && facts$parameters > 0 && affordable && !is_whole(cv$data, s)) {
    suspect_by_refit
  } else if (spoilt && (!facts$own || facts$parameters > 0)) {
    function(...) NULL
  } else if (facts$own) {
    suspect_by_closed_form
  } else {
    suspect_by_z
  }
}

worst_row <- function(p, limit, dropped = NULL) {
  size <- abs(least_z(p))
  i <- which.max(replace(size, p$row %in% dropped, 0))
  if (isTRUE(size[i] > limit) && !p$row[i] %in% dropped) suspect_at(p, i)
}

suspect_by_z <- function(cv, s, dropped, alpha, ...) {
  p <- judged_points(cv, s)
  worst_row(p, quick_z_limit(cv, s, p$z), dropped)
}

without_responses <- function(model, s, rows) {
  map_data(model, function(data, ...) {
    data$y[rows, s] <- NA
    data
  })
}

suspect_by_closed_form <- function(cv, s, dropped, alpha, ...) {
  # With many rows, the held-out z can clear them all without another factorisation.
  p <- pointwise(cv, s)
  n <- sum(!is.na(cv$data$y[, s]))
  many <- n > most_rows_beside && length(unique(p$row)) == n
  if (many && is.null(worst_row(p, z_limit(n, alpha), dropped))) {
    return(NULL)
  }
  rows <- seq_along(cv$data$rows)
  plan <- new_plan(split(rows, measurement_ids(cv, s)), NULL, NULL)
  p <- held_points(without_responses(cv$model, s, dropped), s, plan, "fixed")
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
    call_core(core_null_outliers, list(component), candidates, count, seed, stream)
  }
  if (monte_carlo(best$score, draw, suspect_rules$level * alpha, nsim)) {
    copies <- which(measurement_ids(cv, s) == best$row)
    suspect_at(held_points(model, s, new_plan(list(copies), NULL, NULL), "refit"), 1)
  }
}

#' @export
print.gpcv_suspects <- function(x, ...) {
  if (nrow(x) == 0) {
    say("No row stands out.")
    return(invisible(x))
  }
  simulator <- isTRUE(attr(x, "simulator")) && is.null(attr(x, "notes"))
  say(if (simulator) "Hardest to predict, so worth more runs nearby:" else "Worth measuring again:")
  table <- as.data.frame(x)
  labels <- attr(x, "labels")[as.character(table$.row)]
  if (length(labels) > 0) {
    table <- cbind(row = plain(paste(labels)), table)
  }
  print(table, digits = 4, row.names = FALSE)
  say_each(attr(x, "notes"))
  invisible(x)
}

# At most `most` rows are named, and `candidates` rows are refitted in each search, by judgement. A
# score under `screen` times the limit for known hyperparameters is not simulated. Simulating from a
# fit that lacks its worst row is a little liberal, so the level is multiplied by `level`, set to
# keep the rate in the benchmark.
suspect_rules <- list(most = 10, candidates = 3, screen = 0.8, level = 0.7)
