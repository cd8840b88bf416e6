# Predictive distributions, one for each row: weighted mixtures of warped normals. `location`,
# `scale` and `weight` are rows x members, and `warp` maps the response to their scale. A warp that
# was learned has its parameters in `warp_a`, `warp_b`, `warp_power`, `warp_from` and `warp_to`,
# which are shaped alike.
# Where responses may be intervals, a column of `uniform` numbers randomises their z; and censored
# ones bring their `low` and `high`. Without the noise, those of a whole response are of its mean,
# and have that noise's sd as `blur`.

no_warp <- list(link = "identity")

normal_predictive <- function(mean, sd) {
  list(
    location = matrix(mean),
    scale = matrix(rep_len(sd, length(mean))),
    weight = matrix(rep(1, length(mean))),
    warp = no_warp
  )
}

chance_predictive <- function(chance) {
  sign <- list(link = "sign", bounds = c(0, 1), whole = TRUE)
  replace(normal_predictive(qnorm(pmin(pmax(chance, 1e-12), 1 - 1e-12)), 1), "warp", list(sign))
}

is_binary <- function(predictive) predictive$warp$link == "sign"

is_count <- function(predictive) isTRUE(predictive$warp$whole) && !is_binary(predictive)

# "point", "median", "mean" and "variance"; "quantile" at a z; and at a response, "z",
# "log_density", "crps", and the "z_low" and "z_high" between which its z is randomised.
ask <- function(predictive, question, at = 0) call_core(core_ask, predictive, question, at)

# The prediction that `.pred` reports.
point_of <- function(predictive) ask(predictive, "point")

# The chance of a response from `low` to `high`, with any mass on those ends.
chance_between <- function(predictive, low, high) {
  warp <- predictive$warp
  support <- warp$bounds %||% c(if (warp$link == "log") .Machine$double.xmin else -Inf, Inf)
  ends <- if (isTRUE(warp$whole)) c(ceiling(low), floor(high)) else c(low, high)
  predictive$uniform <- matrix(0.5, nrow(predictive$location))
  if (ends[1] > min(ends[2], support[2]) || ends[2] < support[1]) {
    return(double(nrow(predictive$location)))
  }
  below <- if (ends[1] > support[1]) stats::pnorm(ask(predictive, "z_low", ends[1])) else 0
  up_to <- if (ends[2] < support[2]) stats::pnorm(ask(predictive, "z_high", ends[2])) else 1
  rep_len(up_to - below, nrow(predictive$location))
}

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
  if (length(unique(pluck(pieces[made], "warp"))) > 1) {
    fail("The folds' models read the response in different ways.", "Give them a `family`.")
  }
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
