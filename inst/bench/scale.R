# Times gpcv beside libKriging, GPBoost and GpGp in one run, and then alone on up to a million rows.
# Usage: OMP_NUM_THREADS=2 Rscript inst/bench/scale.R [a pattern that picks jobs] [Heaton's data]
# Run R on a tuned BLAS, which the peers need. The data are AllSatelliteTemps.RData, from Heaton et
# al. (2019), "A case study competition among methods for analyzing large spatial data".

library(gpcv)
source("inst/bench/problems.R")
arguments <- c(commandArgs(TRUE), "", "")
wanted <- function(name) grepl(arguments[1], name)

# The median of as many runs as fit in three seconds, and the last one's value.
timed <- function(job) {
  seconds <- double()
  while (sum(seconds) < 3) {
    gpcv:::release_emulators()
    start <- Sys.time()
    value <- job()
    seconds <- c(seconds, as.double(Sys.time() - start, units = "secs"))
  }
  list(seconds = median(seconds), value = value)
}

# The peer and each of ours give predictions of `y`, whose mean may be known as `truth`.
race <- function(name, y, peer, ..., truth = NULL) {
  if (!wanted(name)) {
    return(invisible())
  }
  runs <- lapply(list(peer = peer, ...), timed)
  cat(name, "\n")
  for (who in names(runs)) {
    run <- runs[[who]]
    rmse <- sqrt(mean((y - run$value)^2))
    ratio <- runs$peer$seconds / run$seconds
    cat(sprintf("  %-9s %9.4f s %6.1fx  RMSE %.4f", who, run$seconds, ratio, rmse))
    cat(
      if (!is.null(truth)) sprintf("; %.4f from the truth", sqrt(mean((truth - run$value)^2))),
      "\n"
    )
  }
}

inputs <- function(data) as.matrix(data[names(data) != "y"])

libkriging <- function(old, new) {
  model <- rlibkriging::Kriging(old$y, inputs(old), "gauss", noise = "nugget")
  c(predict(model, inputs(new))$mean)
}

gpgp <- function(old, new, covariance) {
  ones <- function(data) matrix(1, nrow(data))
  model <- GpGp::fit_model(old$y, inputs(old), ones(old), covariance, silent = TRUE)
  GpGp::predictions(model, inputs(new), ones(new))
}

gpboost <- function(old, new, likelihood = "gaussian") {
  ones <- function(data) matrix(1, nrow(data))
  model <- gpboost::fitGPModel(
    gp_coords = inputs(old),
    cov_function = "matern_ard",
    cov_fct_shape = 2.5,
    gp_approx = if (nrow(old) > 1000) "vecchia" else "none",
    likelihood = likelihood,
    y = old$y,
    X = ones(old)
  )
  predict(model, gp_coords_pred = inputs(new), X_pred = ones(new), predict_response = TRUE)$mu
}

ours <- function(old, new, ...) predict(suppressMessages(gp_fit(y ~ ., old, ...)), new)$.pred
rows <- function(n, seed = n) simulated(friedman(6), n, 0.2, seed)

for (n in c(29, 31, 97, 107)) {
  data <- rows(n)
  loo <- function(...) as.data.frame(cross_validate(gp_fit(y ~ ., data, ...)))$.pred
  race(
    paste("Refit LOO against libKriging,", n, "rows"),
    data$y,
    function() vapply(seq_len(n), function(i) libkriging(data[-i, ], data[i, ]), 1),
    rbf = function() loo(kernel = "rbf"),
    defaults = loo,
    gp_auto = function() as.data.frame(cross_validate(gp_auto(y ~ ., data)))$.pred
  )
}

new <- rows(2000, 0)
for (n in c(1000, 1013)) {
  old <- rows(n)
  name <- paste("Fit and predict against libKriging,", n, "rows")
  few <- new[1:200, ]
  race(name, few$y, function() libkriging(old, few), defaults = function() ours(old, few))
}

old <- rows(12000)
race(
  "Fit and predict against GPBoost, 12,000 rows",
  new$y,
  function() gpboost(old, new),
  defaults = function() ours(old, new)
)

# Outcomes and counts on a smooth map, with their true means.
mapped <- function(n, family, seed = n) {
  withr::local_seed(seed)
  x <- data.frame(a = runif(n), b = runif(n))
  f <- sin(6 * x$a) + cos(5 * x$a * x$b)
  truth <- if (family == "binary") pnorm(f) else exp(f)
  structure(
    cbind(x, y = if (family == "binary") rbinom(n, 1, truth) else rpois(n, truth)),
    truth = truth
  )
}
likelihoods <- c(binary = "bernoulli_probit", count = "poisson")
for (n in c(1000, 5000, 20000)) {
  for (family in names(likelihoods)) {
    old <- mapped(n, family)
    fresh <- mapped(1000, family, 0)
    race(
      paste0("Fit and predict against GPBoost, ", family, ", ", n, " rows"),
      fresh$y,
      function() gpboost(old, fresh, likelihoods[[family]]),
      defaults = function() ours(old, fresh, family = family),
      truth = attr(fresh, "truth")
    )
  }
}

for (n in if (wanted("Repairs")) c(1000, 3000)) {
  data <- rows(n)
  seconds <- function(job) timed(function() utils::capture.output(suppressMessages(job())))$seconds
  verdict <- function() cross_validate(gp_fit(y ~ ., data), seed = 1)
  cv <- suppressMessages(verdict())
  auto <- seconds(function() gp_auto(y ~ ., data)) / seconds(function() gp_fit(y ~ ., data))
  improve <- seconds(function() cv_improve(cv)) / seconds(verdict)
  cat(sprintf("%d rows: gp_auto() %.1f fits; cv_improve() %.1f verdicts\n", n, auto, improve))
}

if (wanted("Robust")) {
  data <- rows(1e5)
  data$y <- data$y + withr::with_seed(1, (runif(1e5) < 0.02) * rnorm(1e5, sd = 3 * sd(data$y)))
  seconds <- function(...) timed(function() gp_fit(y ~ ., data, ...))$seconds
  cat(sprintf(
    "Robust fit, 100,000 rows: %.1f plain ones\n",
    seconds(noise_model = "robust") / seconds()
  ))
}

old <- rows(20000)
race(
  "Fit and predict against GpGp, 20,000 rows",
  new$y,
  function() gpgp(old, new, "matern25_scaledim"),
  vecchia = function() ours(old, new, approximation = "vecchia")
)

if (file.exists(arguments[2]) && wanted("Satellite")) {
  all <- get(load(arguments[2]))
  all <- data.frame(all[c("Lon", "Lat")], y = all$TrueTemp, known = !is.na(all$MaskTemp))
  old <- all[all$known, 1:3]
  new <- all[!all$known & !is.na(all$y), 1:3]
  race(
    "Satellite temperatures against GpGp",
    new$y,
    function() gpgp(old, new, "exponential_isotropic"),
    defaults = function() ours(old, new)
  )
  bars <- predict(gp_fit(y ~ ., old), new)
  cat("  Coverage", mean(bars$.pred_lower <= new$y & new$y <= bars$.pred_upper), "\n")
}

for (n in if (wanted("Default")) c(3000, 8000, 20000)) {
  data <- rows(n)
  verdict <- function(...) {
    timed(function() {
      utils::capture.output(cross_validate(suppressMessages(gp_fit(y ~ ., data, ...))))
    })$seconds
  }
  seconds <- c(verdict(), verdict(approximation = "vecchia"))
  form <- "Default verdict, %d rows: %.1f s, %.1f times that under \"vecchia\"\n"
  cat(sprintf(form, n, seconds[1], seconds[1] / seconds[2]))
}

if (wanted("Exact")) {
  for (problem in list(friedman(6), franke, kinked)) {
    data <- simulated(problem, 10000, 0.1, 1)
    fit <- timed(function() gp_fit(y ~ ., data, approximation = "none"))
    task <- gpcv:::core_component(fit$value, 1)
    gradient <- timed(function() gpcv:::call_core(gpcv:::core_log_posterior, task, NULL))$seconds
    cat(sprintf(
      "Exact fit, 10,000 rows: %.0f s, %.1f gradients\n",
      fit$seconds,
      fit$seconds / gradient
    ))
  }
}

if (wanted("Second prediction")) {
  fit <- gp_fit(y ~ ., rows(5000), approximation = "none")
  first <- timed(function() predict(fit, rows(1)))$seconds
  again <- system.time(
    for (i in 1:100) {
      predict(fit, rows(1, i))
    }
  )[["elapsed"]] /
    100
  cat(sprintf("One row from 5,000: %.2f s, and then %.0f times as fast\n", first, first / again))
}

for (n in if (wanted("Verdict")) c(1e5, 1e6)) {
  data <- simulated(kinked, n, 0.1, 1)
  run <- timed(function() utils::capture.output(cross_validate(gp_fit(y ~ ., data))))
  peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
  cat(sprintf("Ten-fold verdict, %.0f rows: %.0f s; %s\n", n, run$seconds, peak))
}
