# Times gpcv beside its peers: the same data, and the RBF kernel with ARD.
# Usage: OMP_NUM_THREADS=2 Rscript inst/bench/speed.R [a pattern that picks jobs by name]
# Run R on a tuned BLAS, which the R peers need and gpcv does not use. gpcv takes two threads.

library(gpcv)
for (name in c("problems.R", "peers.R")) {
  source(system.file("bench", name, package = "gpcv"))
}
pattern <- c(commandArgs(TRUE), "")[1]
cat(
  "BLAS:",
  extSoftVersion()[["BLAS"]],
  "\nInstruction sets:",
  gpcv:::core_instruction_sets(),
  "\n"
)

friedman_rows <- function(n, d = 6) simulated(friedman(d), n, 0.1, 1000 + n)

# The median of as many runs as fit in two seconds, and at least three.
time_ours <- function(job) {
  seconds <- double()
  while (length(seconds) < 3 || sum(seconds) < 2) {
    start <- Sys.time()
    value <- job()
    seconds <- c(seconds, as.double(Sys.time() - start, units = "secs"))
  }
  list(seconds = median(seconds), value = value)
}

# A quick peer gets three runs, and keeps its best.
time_peer <- function(peer, job, size, data) {
  runs <- run_peer(peer, job, "rbf", size, list(as_numbers(data)))
  if (!is.null(runs) && runs[[1]]$seconds < 10) {
    runs <- c(runs, run_peer(peer, job, "rbf", size, rep(list(as_numbers(data)), 2)))
  }
  if (!is.null(runs)) runs[[which.min(sapply(runs, `[[`, "seconds"))]]
}

# `peers` names each peer's job, and `quality` scores a result: gpcv's, or a peer's numbers.
race <- function(name, ours, peers, size, data, quality) {
  if (!grepl(pattern, name)) {
    return(invisible())
  }
  own <- time_ours(ours)
  cat(sprintf("\n%s\n  %-12s %9.4f s %9s  %s\n", name, "gpcv", own$seconds, "", quality(own$value)))
  for (peer in names(peers)) {
    run <- time_peer(peer, peers[[peer]], size, data)
    cat(
      sprintf("  %-12s ", peer),
      if (is.null(run)) {
        "missing\n"
      } else {
        sprintf(
          "%9.4f s %8.1fx  %s\n",
          run$seconds,
          run$seconds / own$seconds,
          quality(run$numbers)
        )
      },
      sep = ""
    )
  }
}

crps_of <- function(y) {
  function(result) {
    sprintf(
      "CRPS %.4f",
      (if (is.numeric(result)) score_numbers(y, result) else scores(result))[["crps"]]
    )
  }
}

each_peer <- function(job) c(sklearn = job, hetGP = job, DiceKriging = job, botorch = job)
loo_peers <- replace(each_peer("refit"), "botorch", "batch_loo")

for (n in c(25, 100, 200)) {
  data <- friedman_rows(n)
  loo <- function() cross_validate(gp_fit(y ~ ., data, kernel = "rbf"))
  race(paste("refit LOO, n =", n), loo, loo_peers, n, data, crps_of(data$y))
}

data <- friedman_rows(100)
loo <- function() cross_validate(gp_fit(y ~ ., data))
race("refit LOO with every default, n = 100", loo, loo_peers[1:2], 100, data, crps_of(data$y))

# Every fit also predicts 50 further rows, for its score.
for (n in c(100, 1000)) {
  data <- friedman_rows(n + 50)
  old <- data[1:n, ]
  new <- data[-(1:n), ]
  fit <- function() unlist(predict(gp_fit(y ~ ., old, kernel = "rbf"), new)[1:2], use.names = FALSE)
  race(paste("fit, n =", n), fit, each_peer("fit_and_predict"), n, data, crps_of(new$y))
}

# The least seconds of the vendor's dpotrf with dtrtri, and of its dgemm.
vendor_seconds <- function(data) {
  runs <- run_python("scipy", "lapack", "rbf", 0, rep(list(as_numbers(data)), 4))
  if (is.null(runs)) c(NA, NA) else apply(sapply(runs, `[[`, "numbers"), 1, min)
}

for (n in c(2000, 4000)) {
  name <- paste("closed-form LOO, n =", n)
  if (!grepl(pattern, name)) {
    next
  }
  data <- friedman_rows(n)
  # Where values are given, gpcv also tests whether they were fitted to these rows.
  fit <- gp_fit(y ~ ., data, kernel = "rbf", approximation = "none")
  scales <- list(outputscale = var(data$y), noise = 0.01 * var(data$y), mean = mean(data$y))
  given <- update(fit, fixed = c(scales, lengthscale = 1))
  race(name, function() loo_cv(fit), c(botorch = "closed_loo"), n, data, crps_of(data$y))
  models <- list(fit, given, update(fit, fixed = hyperparameters(fit)))
  seconds <- sapply(models, function(model) time_ours(function() loo_cv(model))$seconds)
  others <- c(vendor_seconds(data)[1], seconds[-1])
  cat(
    sep = "",
    sprintf(
      "  %-12s %9.4f s %8.1fx  %s\n",
      c("LAPACK", "gpcv", "gpcv"),
      others,
      others / seconds[1],
      c("dpotrf and dtrtri alone", "with given values", "with given values at the mode")
    )
  )
}

sample_size <- function(result) {
  draws <- matrix(if (is.numeric(result)) result else gpcv:::saas_draws(result, 1)[, 1, 1:30], 256)
  ess <- apply(draws, 2, function(chain) gpcv:::chain_summary(cbind(chain))[["ess"]])
  sprintf("length-scale ESS: least %.0f, median %.0f", min(ess), median(ess))
}

for (n in c(50, 100)) {
  data <- friedman_rows(n, 30)
  race(
    paste("SAAS, n =", n),
    function() saas_fit(y ~ ., data, seed = 1),
    c(botorch = "saas"),
    1,
    data,
    sample_size
  )
}

if (grepl(pattern, "gradient")) {
  data <- friedman_rows(4000)
  task <- gpcv:::core_component(gp_fit(y ~ ., data, kernel = "rbf", approximation = "none"), 1)
  seconds <- time_ours(function() gpcv:::call_core(gpcv:::core_log_posterior, task, NULL))$seconds
  rates <- c(1 / seconds, 2 / vendor_seconds(data)[2]) * 4000^3 / 1e9
  cat(sprintf(
    "\nlikelihood and gradient, n = 4000: %.0f GFLOP/s, %.0f%% of dgemm's %.0f\n",
    rates[1],
    100 * rates[1] / rates[2],
    rates[2]
  ))
}

if (grepl(pattern, "threads")) {
  small <- gp_fit(y ~ ., friedman_rows(200), kernel = "rbf")
  large <- friedman_rows(3000)
  jobs <- list(
    "folds, n = 200" = function() cross_validate(small),
    "one fit, n = 3000" = function() gp_fit(y ~ ., large, kernel = "rbf", approximation = "none")
  )
  for (name in names(jobs)) {
    seconds <- sapply(1:2, function(threads) {
      withr::with_options(list(gpcv.threads = threads), time_ours(jobs[[name]])$seconds)
    })
    cat(sprintf("two threads against one, %s: %.2fx\n", name, seconds[1] / seconds[2]))
  }
}
