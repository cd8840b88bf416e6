# False-alarm rates and power of the verdicts, on data drawn from Gaussian processes.
# Usage: Rscript inst/bench/verdicts.R [data sets for each figure, default 500]

library(gpcv)
count <- as.integer(c(commandArgs(TRUE), 500)[1])

# A GP of one to six inputs with a random kernel, length-scales and noise, at n + extra points.
draw_problem <- function(n, extra = 0) {
  d <- sample(6, 1)
  truth <- list(
    lengthscale = sqrt(d) * exp(runif(d, log(0.2), 0)),
    outputscale = 1,
    noise = sample(c(0.05, 0.1, 0.3), 1)^2,
    mean = 0,
    kernel = sample(c("rbf", "matern52"), 1)
  )
  x <- matrix(runif((n + extra) * d), ncol = d)
  r <- as.matrix(dist(t(t(x) / truth$lengthscale)))
  k <- if (truth$kernel == "rbf") {
    exp(-r^2 / 2)
  } else {
    (1 + sqrt(5) * r + 5 * r^2 / 3) * exp(-sqrt(5) * r)
  }
  y <- drop(rnorm(n + extra) %*% chol(k + diag(truth$noise, n + extra)))
  old <- seq_len(n)
  list(
    x = x[old, , drop = FALSE],
    y = y[old],
    new_x = x[-old, , drop = FALSE],
    new_y = y[-old],
    truth = truth
  )
}

known_cv <- function(p) loo_cv(gp_fit(p$x, p$y, fixed = p$truth))
findings <- function(cv) setdiff(cv_diagnose(cv)$finding, "no_skill")
printed_alarm <- function(cv) any(grepl("error bars hold? No (", capture.output(cv), fixed = TRUE))

# Prints the mean of each figure that `trial()` returns.
report <- function(title, trial) {
  set.seed(sum(utf8ToInt(title)))
  figures <- rowMeans(do.call(cbind, replicate(count, trial(), simplify = FALSE)))
  cat(title, "\n", sprintf("  %5.1f%%  %s\n", 100 * figures, names(figures)), sep = "")
}

for (n in c(20, 40, 100)) {
  report(paste("True hyperparameters,", n, "rows"), function() {
    cv <- known_cv(draw_problem(n))
    band <- plot_qq(cv)$data
    c(
      "any finding" = length(findings(cv)) > 0,
      "print() raises one" = printed_alarm(cv),
      "Q-Q band left" = any(band$z < band$lower | band$z > band$upper)
    )
  })
}

report("Power, 40 rows", function() {
  p <- draw_problem(40)
  finds <- function(finding, problem) finding %in% findings(known_cv(problem))
  with_sd <- function(times) {
    p$truth[c("outputscale", "noise")] <- lapply(p$truth[c("outputscale", "noise")], `*`, times^2)
    p
  }
  sd <- as.data.frame(known_cv(p))$.sd
  spoilt <- replace(p$y, 1:2, p$y[1:2] + c(8, -8) * sd[1:2])
  noisier <- p$y + (p$x[, 1] > 2 / 3) * rnorm(40, sd = 4 * median(sd))
  c(
    "sd half the truth" = finds("over_confident", with_sd(0.5)),
    "sd twice the truth" = finds("under_confident", with_sd(2)),
    "two errors of 8 sd: heavy_tails" = finds("heavy_tails", replace(p, "y", list(spoilt))),
    "4 sd more noise in a third of one input: uneven_spread" = finds(
      "uneven_spread",
      replace(p, "y", list(noisier))
    ),
    "independent z shifted by 0.6: biased" = "biased" %in%
      findings(as_cv_results(rnorm(40, 0.6), numeric(40), 1)),
    "shuffled response, refitted: no_skill" = "no_skill" %in%
      cv_diagnose(cross_validate(gp_fit(p$x, sample(p$y)), 5), 19)$finding
  )
})

report("Everything refitted, 25 rows", function() {
  p <- draw_problem(25, 100)
  fit <- gp_fit(p$x, p$y)
  cv <- cross_validate(fit)
  covers <- function(calibration) {
    new <- predict(fit, p$new_x, calibration = calibration)
    mean(new$.pred_lower <= p$new_y & p$new_y <= new$.pred_upper)
  }
  row <- sample(25, 1)
  p$y[row] <- p$y[row] + sample(c(-10, 10), 1) * as.data.frame(known_cv(p))$.sd[row]
  named <- cv_suspects(cross_validate(gp_fit(p$x, p$y)))$.row
  c(
    "any finding" = length(findings(cv)) > 0,
    "print() raises one" = printed_alarm(cv),
    "a clean row is named" = nrow(cv_suspects(cv)) > 0,
    "a planted error of 10 sd is named" = row %in% named,
    "and alone" = identical(named, row),
    "new points covered" = covers(NULL),
    "after the default calibration" = covers(suppressWarnings(cv_calibrate(cv))),
    "after conformal calibration" = covers(cv_calibrate(cv, "conformal"))
  )
})

report("Everything refitted, 170 rows, 10 folds (widened limits)", function() {
  p <- draw_problem(170)
  c("any finding" = length(findings(cross_validate(gp_fit(p$x, p$y), 10))) > 0)
})
