# What z looks like when the model is right. A verdict compares the observed z with one of:
#   "simulated"    responses drawn from the fit and cross-validated in the same way
#   "independent"  independent standard normals, for predictions made elsewhere
#   "widened"      the same with wider limits, where simulating would cost too much or change little

most_simulated_seconds <- 25
most_simulated_rows <- 2000

# A rough cost on two cores. It only picks a method, so it must not depend on a clock.
fit_seconds <- function(model, s) {
  cost <- function(fit) {
    n <- nrow(fit$data$y)
    evaluation <- 5e-6 + n^2 * (length(fit$data$types) + 6) * 3e-10 + n^3 / 3.5e10
    if (inherits(fit, "gpcv_saas")) Inf else evaluation * 6 * length(fit$specs[[s]]$kernels)
  }
  sum(vapply(members(model), cost, 1))
}

# Roughly: a length-scale for each input, an output scale and a noise.
parameter_count <- function(cv) length(cv$data$types) + 2

# Only then does refitting change z by much.
has_few_rows <- function(cv, n) n < 20 * parameter_count(cv)

# A refit of a model with nothing to estimate is the closed form.
simulation_method <- function(cv) {
  closed <- cv$method == "fixed" || (!has_estimates(cv$model) && is.null(cv$plan$train))
  if (closed) "fixed" else "refit"
}

reference_kind <- function(cv, s, nsim) {
  if (is.null(cv$model)) {
    return("independent")
  }
  if (inherits(cv$model, "gpcv_learner") || cv$options$weights == "psis") {
    return("widened")
  }
  affordable <- if (simulation_method(cv) == "fixed") {
    size <- ncol(cv$series[[s]]$predictive$location)
    nrow(cv$data$y) * size^(1 / 3) <= most_simulated_rows
  } else {
    seconds <- fit_seconds(cv$model, s) * sum(cv$plan$round == 1) * nsim
    has_few_rows(cv, nrow(cv$data$y)) && seconds <= most_simulated_seconds
  }
  if (affordable) "simulated" else "widened"
}

# Responses from the fitted prior, on the modelling scale: n x count, NA where none was measured.
# Draw j of a mixture comes from member j + stream.
simulate_responses <- function(model, s, count, seed, stream, conditional = FALSE) {
  sources <- do.call(
    c,
    lapply(members(model), function(fit) {
      table <- member_table(fit, s)
      lapply(seq_along(table$kernel), function(k) list(model_task(fit, s), table_rows(table, k)))
    })
  )
  measured <- !is.na(model$data$y[, s])
  normals <- core_normals(sum(measured), count, seed, stream)
  source <- (seq_len(count) + stream) %% length(sources) + 1
  out <- matrix(NA_real_, length(measured), count)
  for (k in unique(source)) {
    columns <- normals[, source == k, drop = FALSE]
    out[measured, source == k] <- call_core(
      core_simulate,
      sources[[k]][[1]],
      sources[[k]][[2]],
      columns,
      conditional
    )
  }
  out
}

# Verdicts read one value for each row: those of the first repeat.
first_round <- function(cv, s) {
  p <- pointwise(cv, s)
  keep <- p$round == p$round[1]
  lapply(p[c("at", "row", "fold", "observed", "mean", "z")], `[`, keep)
}

# z and predictions for `count` simulated data sets: matrices with a row for each of `p`.
simulated_z <- function(cv, s, p, count, seed, stream) {
  plan <- plan_folds(cv$plan, unique(p$fold))
  responses <- simulate_responses(cv$model, s, count, seed, stream)
  moments <- held_out(cv$model, plan, simulation_method(cv), s, responses)$moments
  place <- match(p$row, unlist(plan$test))
  stack <- function(name) {
    do.call(rbind, lapply(moments, function(m) m[[name]][place, , drop = FALSE]))
  }
  predictive <- new_predictive(stack("mean"), stack("variance"))
  z <- matrix(ask(predictive, "z", responses[p$row, ]), ncol = count)
  whole <- is.finite(colSums(z))
  list(
    z = z[, whole, drop = FALSE],
    mean = matrix(ask(predictive, "mean"), ncol = count)[, whole, drop = FALSE]
  )
}

# Which of the `observed` scores are beyond the upper `alpha` tail of their simulations.
# `draw(count, batch)` gives a matrix of scores with a column for each. It stops as soon as every
# answer is settled: too many simulations are above the score, or it is far above them all.
monte_carlo <- function(observed, draw, alpha, nsim, batch_size) {
  allowed <- floor(alpha * (nsim + 1) + 1e-9) - 1
  scores <- NULL
  tick <- progress_bar("Simulating", nsim)
  for (done in seq(0, nsim - 1, by = batch_size)) {
    scores <- rbind(scores, draw(min(batch_size, nsim - done), done %/% batch_size + 1L))
    tick(nrow(scores))
    above <- colSums(scores >= rep(observed, each = nrow(scores)), na.rm = TRUE)
    lead <- (observed - colMeans(scores, na.rm = TRUE)) / apply(scores, 2, stats::sd, na.rm = TRUE)
    if (
      all(above > max(allowed, 0) | (above == 0 & nrow(scores) >= 30 & lead > 4.5), na.rm = TRUE)
    ) {
      break
    }
  }
  # With too few simulations to reach so far into the tail, a t tail stands in.
  found <- if (allowed >= 0) above <= allowed else above == 0 & lead > stats::qt(1 - alpha, 10)
  found & !is.na(lead)
}

check_nsim <- function(nsim) check_count(nsim, 19, 1e5)
