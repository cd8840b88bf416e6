#' Draw responses from a fitted model
#'
#' Joint draws, given the data. Use them for anything that depends on several rows at once, such as
#' a total, or the chance that one setting beats another. Draws of counts are whole numbers, and
#' those of pass or fail are 1 or 0, for one trial. Without the noise, they are expected counts and
#' chances.
#'
#' Several outputs are drawn together, with the correlation that their held-out errors show. So a
#' sum or a difference of outputs gets a sound interval too.
#'
#' @inheritParams predict.gpcv_model
#' @inheritParams saas_fit
#' @param nsim The number of draws. There may be 50 million values in all.
#' @param newdata Up to 5,000 new rows, each of which has the distribution that [predict()] gives
#'   it. `NULL` draws a repeat measurement at each training row, at the fitted hyperparameters.
#' @return A data frame with a column for each draw, or a list of them for several outputs.
#' @examples
#' fit <- gp_fit(dist ~ speed, cars)
#' draws <- simulate(fit, 1000, seed = 1, newdata = data.frame(speed = c(15, 17)))
#' mean(draws[1, ] < draws[2, ])
#' @importFrom stats simulate
#' @export
simulate.gpcv_model <- function(
  object,
  nsim = 1,
  seed = NULL,
  newdata = NULL,
  ...,
  observation_noise = TRUE
) {
  check_no_dots(...)
  nsim <- check_count(nsim)
  seed <- take_seed(seed)
  object <- current_model(object)
  repeats <- check_flag(observation_noise) &&
    is.null(newdata) &&
    !is_linked(object) &&
    !has_interval_rows(object)
  new <- new_targets(object, newdata, NULL, observation_noise, parent.frame())
  rows <- nrow(new[[1]][[1]]$x)
  check_draw_limit(nsim, rows * length(new))
  if (!repeats) {
    check_joint_limit(rows)
  }
  labels <- if (is.null(newdata)) {
    unique(object$data$rows)
  } else if (NROW(newdata) == rows) {
    rownames(newdata)
  }
  normals <- shared_normals(object, rows, nsim, seed)
  draw <- if (repeats) {
    function(s, normals) call_core(core_simulate, core_mixture(object, s), nsim, seed, s, normals)
  } else {
    complete_drawer(object, new, observation_noise, nsim, seed)
  }
  each <- lapply(seq_along(new), function(s) draw(s, normals(s)))
  as_table <- function(draws) {
    as.data.frame(`dimnames<-`(draws, list(labels, paste0("sim_", seq_len(nsim)))))
  }
  level <- row_levels(object$data, newdata)
  if (is.null(level)) {
    by_output(object$data, lapply(each, as_table))
  } else {
    as_table(own_level(each, level))
  }
}

# As drawer(), with NA where an input is missing.
complete_drawer <- function(model, new, noisy, count, seed) {
  whole <- lapply(new, complete_targets)
  draw <- if (any(lengths(whole) > 0)) {
    drawer(model, Map(target_rows, new, whole), noisy, count, seed)
  }
  function(s, normals = NULL) {
    out <- matrix(NA_real_, nrow(new[[s]][[1]]$x), count)
    if (length(whole[[s]]) > 0) {
      out[whole[[s]], ] <- draw(s, rows_of(normals, whole[[s]]))
    }
    out
  }
}

#' @export
drawer.default <- function(model, new, noisy, count, seed) {
  function(s, normals) {
    emulate(core_simulate_new, core_mixture(model, s), new[[s]], noisy, count, seed, s, normals)
  }
}

# Of one series alone.
draw_targets <- function(model, s, targets, noisy, count, seed) {
  complete_drawer(model, replace(vector("list", s), s, list(targets)), noisy, count, seed)(s)
}

# A function that draws any of the `series` at its whole rows `new`, with or without noise. All
# draws of all of them go together, and are the same each time.
joint_drawer <- function(model, new, series, count) {
  normals <- shared_normals(model, nrow(new[[series[1]]][[1]]$x), count, 1L, series)
  function(s, noisy) drawer(model, new, noisy, count, 1L)(s, normals(s))
}

# A function that gives one series' standard normals, rows x count; or NULL for a lone output.
shared_normals <- function(model, rows, count, seed, series = seq_len(ncol(model$data$y))) {
  if (length(model$data$outputs) == 1 || length(series) == 1) {
    return(function(s) NULL)
  }
  # A correlation of pairs that share different rows may be indefinite.
  parts <- eigen(error_correlation(model)[series, series], symmetric = TRUE)
  root <- parts$vectors %*% (sqrt(pmax(parts$values, 0)) * t(parts$vectors))
  root <- root / rep(sqrt(colSums(root^2)), each = nrow(root))
  normals <- with_own_seed(seed, stats::rnorm(rows * count * nrow(root)))
  dim(normals) <- c(rows * count, nrow(root))
  normals <- normals %*% root
  function(s) matrix(normals[, match(s, series)], rows, count)
}

# Series x series, from the rows that each pair shares. The elements of a batch are apart.
error_correlation <- function(model) {
  z <- held_scores(model)
  measured <- !is.na(z)
  z[!measured] <- 0
  squares <- crossprod(z^2, measured)
  out <- crossprod(z) / sqrt(squares * t(squares))
  batch <- series_batch(model$data, seq_len(ncol(z)))
  out[crossprod(measured) < least_tested_rows | outer(batch, batch, "!=") | is.na(out)] <- 0
  `diag<-`(out, 1)
}

# Ranked, so that no gross error decides a correlation. Of very many whole rows, one fold is enough.
#' @export
held_scores.default <- function(model) {
  whole <- which(!is.na(rowSums(model$data$y)))
  plans <- if (length(whole) < 2 * most_quick_rows) {
    fold_plans(model$data, NULL, seed = 1)
  } else {
    list(new_plan(list(evenly(whole, 1000)), seq_along(model$data$rows), NULL))
  }
  series <- held_series(model, plans, "fixed", cv_options())
  vapply(series, FUN.VALUE = series[[1]]$observed, function(one) {
    z <- ask(one$predictive, "z", one$observed)
    qnorm((rank(z, na.last = "keep") - 0.5) / sum(!is.na(z)))
  })
}
