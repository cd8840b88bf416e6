# False-alarm rates and power of the verdicts, and the accuracy of folds that match a target.
# Usage: Rscript inst/bench/verdicts.R [data sets for each figure, default 300] [titles to run]

library(gpcv)
source("inst/bench/problems.R")
count <- as.integer(c(commandArgs(TRUE), 300)[1])
wanted <- c(commandArgs(TRUE)[-1], "")[1]

# A GP with a random kernel, length-scales and noise, at n + extra points: by default, uniform ones
# in one to six inputs.
draw_problem <- function(
  n,
  extra = 0,
  x = matrix(runif((n + extra) * sample(6, 1)), n + extra),
  reach = 1
) {
  d <- ncol(x)
  truth <- list(
    lengthscale = reach * sqrt(d) * exp(runif(d, log(0.2), 0)),
    outputscale = 1,
    noise = sample(c(0.05, 0.1, 0.3), 1)^2,
    mean = 0,
    kernel = sample(c("rbf", "matern52"), 1)
  )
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

# The same with error bars this many times as wide as they should be.
with_sd <- function(p, times) {
  p$truth[c("outputscale", "noise")] <- lapply(p$truth[c("outputscale", "noise")], `*`, times^2)
  p
}

known_cv <- function(p) loo_cv(gp_fit(p$x, p$y, fixed = p$truth))
findings <- function(cv) setdiff(cv_diagnose(cv)$finding, "no_skill")
lacks_power <- function(cv) any(grepl("the test is weak", attr(cv_diagnose(cv), "notes")))

# Under a right model, each should be at most its level.
small_p <- function(cv) {
  levels <- c(0.01, 0.05, 0.2)
  setNames(min(1, glance(cv)$p_value, na.rm = TRUE) <= levels, paste("p at most", levels))
}

# The figures that `trial()` returns, with a column for each data set.
trials <- function(title, trial) {
  if (!grepl(wanted, title)) {
    return(NULL)
  }
  one <- function(i) {
    withr::local_options(gpcv.threads = 1)
    withr::with_seed(sum(utf8ToInt(title)) * 1000 + i, trial())
  }
  cat(title, "\n")
  do.call(cbind, parallel::mclapply(seq_len(count), one))
}

report <- function(title, trial) {
  figures <- trials(title, trial)
  for (name in rownames(figures)) {
    cat(sprintf("  %5.1f%%  %s\n", 100 * mean(figures[name, ]), name))
  }
}

for (n in c(20, 40, 100)) {
  report(paste("True hyperparameters,", n, "rows"), function() {
    cv <- known_cv(draw_problem(n))
    band <- plot_qq(cv)$data
    c(
      small_p(cv),
      "Q-Q band left" = any(band$z < band$lower | band$z > band$upper)
    )
  })
}

report("Power, 40 rows", function() {
  p <- draw_problem(40)
  finds <- function(finding, problem) finding %in% findings(known_cv(problem))
  sd <- as.data.frame(known_cv(p))$.sd
  spoilt <- replace(p$y, 1:2, p$y[1:2] + c(8, -8) * sd[1:2])
  noisier <- p$y + (p$x[, 1] > 2 / 3) * rnorm(40, sd = 4 * median(sd))
  c(
    "sd half the truth" = finds("over_confident", with_sd(p, 0.5)),
    "sd twice the truth" = finds("under_confident", with_sd(p, 2)),
    "two errors of 8 sd: heavy_tails" = finds("heavy_tails", replace(p, "y", list(spoilt))),
    "4 sd more noise in a third of one input: uneven_spread" = finds(
      "uneven_spread",
      replace(p, "y", list(noisier))
    ),
    "independent z shifted by 0.6: biased" = "biased" %in%
      findings(as_cv_results(rnorm(40, 0.6), numeric(40), 1)),
    "shuffled response, refitted: no_skill" = "no_skill" %in%
      cv_diagnose(cross_validate(gp_fit(p$x, sample(p$y)), 5))$finding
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
    small_p(cv),
    "a clean row is named" = nrow(cv_suspects(cv)) > 0,
    "a planted error of 10 sd is named" = row %in% named,
    "and alone" = identical(named, row),
    "new points covered" = covers(NULL),
    "after the default calibration" = covers(suppressWarnings(cv_calibrate(cv))),
    "after conformal calibration" = covers(cv_calibrate(cv, "conformal"))
  )
})

# Any folds ---------------------------------------------------------------------------------------

# `validate(model, p)` judges a model of the problem that `draw()` gives.
report_folds <- function(title, draw, validate) {
  report(title, function() {
    p <- draw()
    known <- function(p) validate(gp_fit(p$x, p$y, fixed = p$truth), p)
    refit <- validate(gp_fit(p$x, p$y), p)
    c(
      small_p(refit),
      "any finding, true hyperparameters" = length(findings(known(p))) > 0,
      "sd half the truth gets a finding" = length(findings(known(with_sd(p, 0.5)))) > 0,
      "print() says that it lacks power" = lacks_power(refit)
    )
  })
}

draw_map <- function() draw_problem(100, x = matrix(runif(200), 100), reach = 0.4)
draw_series <- function() draw_problem(80, x = matrix(1:80 / 80), reach = 0.3)
blocks <- function(k) function(model, p) cross_validate(model, stats::kmeans(p$x, k, 50)$cluster)
origins <- function(skip) {
  function(model, p) {
    cross_validate(model, rsample::rolling_origin(data.frame(x = p$x), 40, 8, skip = skip))
  }
}

report_folds("5 spatial blocks", draw_map, blocks(5))
report_folds("20 spatial blocks", draw_map, blocks(20))
report_folds("Rolling origins, apart", draw_series, origins(7))
report_folds("Rolling origins, overlapping", draw_series, origins(1))
report_folds(
  "12 groups",
  function() draw_problem(72, x = cbind(rep(runif(12), 6), rep(runif(12), 6), runif(72))),
  function(model, p) cross_validate(model, groups = rep(1:12, 6))
)
report_folds("10 bootstraps", function() draw_problem(50), function(model, p) {
  cross_validate(model, rsample::bootstraps(data.frame(p$x), 10))
})
report_folds("A test design of 30 rows", function() draw_problem(40, 30), function(model, p) {
  cv_holdout(model, data.frame(`colnames<-`(p$new_x, names(model$data$types)), y = p$new_y))
})
report_folds("A target beyond the rows", function() draw_problem(40), function(model, p) {
  cross_validate(model, target = cbind(runif(40, 1, 1.2), p$x[, -1]))
})
report_folds("300 rows, shuffled", function() draw_problem(300), function(model, p) {
  cross_validate(model)
})
report_folds("2,000 rows, shuffled", function() draw_problem(2000), function(model, p) {
  cross_validate(model, 3)
})

# A km with the true hyperparameters is a right model, but gpcv is not told so.
for (k in c(5, 20, 0)) {
  report(paste("A plugged-in km,", if (k > 0) paste(k, "blocks") else "shuffled"), function() {
    p <- draw_map()
    folds <- if (k > 0) stats::kmeans(p$x, k, 50)$cluster else 10
    validate <- function(...) {
      km <- DiceKriging::km(~1, data.frame(p$x), p$y, ..., control = list(trace = FALSE))
      cross_validate(km, folds)
    }
    kernel <- c(rbf = "gauss", matern52 = "matern5_2")[[p$truth$kernel]]
    half <- validate(kernel, 0, p$truth$lengthscale, 1 / 4, p$truth$noise / 4)
    refit <- validate(kernel, nugget.estim = TRUE)
    c(
      small_p(refit),
      "sd half the truth gets a finding" = length(findings(half)) > 0,
      "print() says that it lacks power" = lacks_power(refit)
    )
  })
}

for (n in c(50, 100)) {
  report(paste("Missed patterns,", n, "rows"), function() {
    runs <- data.frame(a = runif(n), b = runif(n))
    runs$y <- sin(runif(1, 6, 20) * runs$a + runif(1, 0, 7)) + runs$b + rnorm(n, sd = 0.3)
    line <- cv_learner(y ~ ., runs, function(train) lm(y ~ ., train), function(model, test) {
      list(mean = predict(model, test), sd = sigma(model))
    })
    drifting <- transform(runs, y = y + 2 * 0.3 * seq_len(n) / n)
    finds <- function(model) "missed_pattern" %in% findings(cross_validate(model, 10))
    c(
      "a straight line fitted to a wave" = finds(line),
      "a drift of twice the noise sd in all" = finds(gp_fit(y ~ ., drifting))
    )
  })
}

# Folds that match a target -----------------------------------------------------------------------

# Held-out RMSE over the true RMSE at the target, each pooled over the data sets.
report_target <- function(title, draw) {
  rmse <- trials(title, function() {
    p <- draw()
    fit <- gp_fit(p$x, p$y)
    held <- function(...) glance(cross_validate(fit, ...))$rmse
    truth <- sqrt(mean((p$new_y - predict(fit, p$new_x)$.pred)^2))
    c(truth = truth, "with a target" = held(target = p$new_x), "without" = held())
  })
  for (name in rownames(rmse)[-1]) {
    ratios <- stats::quantile(rmse[name, ] / rmse[1, ], c(0.5, 0.1, 0.9))
    pooled <- sqrt(sum(rmse[name, ]^2) / sum(rmse[1, ]^2))
    form <- "  %s: pooled %.2f, median %.2f, 80%% from %.2f to %.2f\n"
    cat(sprintf(form, name, pooled, ratios[1], ratios[2], ratios[3]))
  }
}

report_target("Target: a map from clustered samples", function() {
  k <- sample(8:20, 1)
  centres <- matrix(runif(2 * k), k)[rep_len(seq_len(k), 120), ]
  x <- rbind(centres + rnorm(240, sd = runif(1, 0.01, 0.03)), matrix(runif(400), 200))
  draw_problem(120, 200, x, reach = 0.3)
})

report_target("Target: extrapolation", function() {
  x <- matrix(runif(200 * sample(3, 1)), 200)
  x[81:200, 1] <- 1 + x[81:200, 1] * runif(1, 0.1, 0.4)
  draw_problem(80, 120, x, reach = 0.5)
})

report_target("Target: forecasts", function() {
  ahead <- sample(6:24, 1)
  draw_problem(120, ahead, matrix(seq_len(120 + ahead) / 120), reach = 0.3)
})

# Simulators --------------------------------------------------------------------------------------

# None of these shaped the rule for an all-clear.
unseen <- list(wing, franke, park, curved, beam, ripple)
cleared <- trials("Simulators without noise, on 15 to 80 runs", function() {
  replicate(4, {
    problem <- sample(unseen, 1)[[1]]
    seed <- sample.int(1e6, 1)
    fit <- gp_fit(y ~ ., simulated(problem, sample(15:80, 1), 0, seed), noise_var = 0)
    new <- simulated(problem, 500, 0, seed + 1)
    bars <- predict(fit, new)
    c(
      clear = glance(cross_validate(fit))$verdict == "holds",
      poor = mean(bars$.pred_lower <= new$y & new$y <= bars$.pred_upper) < 0.8
    )
  })
})
if (!is.null(cleared)) {
  print(table(`all-clear` = cleared["clear", ], `coverage under 80%` = cleared["poor", ]))
}
