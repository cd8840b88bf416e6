# Predictive distributions, one for each row: weighted mixtures of warped normals. `location`,
# `scale` and `weight` are rows x members, and `warp` maps the response to their scale. A warp that
# was learned has its parameters in `warp_a`, `warp_b`, `warp_from` and `warp_to`, which are shaped
# alike.
# Where responses may lie on a bound, a column of `uniform` numbers randomises their z.

no_warp <- list(link = "identity")

normal_predictive <- function(mean, sd) {
  list(
    location = matrix(mean),
    scale = matrix(sd, length(mean)),
    weight = matrix(1, length(mean)),
    warp = no_warp
  )
}

# "point", "median", "mean" and "variance"; "z", "log_density" and "crps" at a response; "quantile"
# at a z.
ask <- function(predictive, question, at = 0) call_core(core_ask, predictive, question, at)

# The prediction that `.pred` reports.
point_of <- function(predictive) ask(predictive, "point")

row_fields <- function(predictive) names(predictive)[names(predictive) != "warp"]

predictive_rows <- function(predictive, rows) {
  for (name in row_fields(predictive)) {
    predictive[[name]] <- predictive[[name]][rows, , drop = FALSE]
  }
  predictive
}

# Each member as a row of its own.
single_members <- function(predictive) {
  fields <- row_fields(predictive)
  predictive[fields] <- lapply(predictive[fields], matrix, length(predictive$location), 1)
  predictive$weight[] <- 1
  predictive
}

# Widens each distribution about its centre, on the warped scale.
stretch <- function(predictive, factor) {
  if (!is.null(factor)) {
    wider <- ask_core(core_stretch, predictive, factor)
    predictive[names(wider)] <- wider
  }
  predictive
}

# Lays the folds' predictives end to end. One that is NULL leaves its `sizes` rows missing.
stack_predictives <- function(pieces, sizes) {
  made <- lengths(pieces) > 0
  out <- c(pieces[made], list(normal_predictive(NA_real_, NA_real_)))[[1]]
  if (any(made)) {
    for (name in row_fields(out)) {
      out[[name]] <- do.call(rbind, pluck(pieces[made], name))
    }
  }
  filled <- rep(made, sizes)
  if (all(made)) out else predictive_rows(out, replace(cumsum(filled), !filled, NA))
}

level_z <- function(level) qnorm((1 + level) / 2)

root_mean_square <- function(x) sqrt(mean(x^2))
