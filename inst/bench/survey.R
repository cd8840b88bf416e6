# Milliseconds for every exported job, over sizes and kinds of data, to find slow corners.
# Usage: Rscript inst/bench/survey.R [the most rows, default 100000]

library(gpcv)
grDevices::pdf(NULL)
most <- as.integer(c(commandArgs(TRUE), 1e5)[1])

make_data <- function(n, d) {
  x <- withr::with_seed(n + d, matrix(runif(n * (d + 1)), n))
  signal <- sin(5 * x[, 1]) + x[, d]^2 + 0.1 * qnorm(x[, d + 1])
  data.frame(x[, 1:d, drop = FALSE], y = signal)
}

milliseconds <- function(code) {
  code <- substitute(code)
  frame <- parent.frame()
  once <- function() {
    start <- Sys.time()
    utils::capture.output(invisible(suppressMessages(eval(code, frame))))
    1000 * as.double(Sys.time() - start, units = "secs")
  }
  first <- once()
  signif(if (first < 500) min(once(), once()) else first, 2)
}

# Refits stop at 10,000 rows. Beyond that the diagnostics read the closed form.
every_job <- function(n) {
  data <- make_data(n, 4)
  x <- as.matrix(data[1:4])
  new <- make_data(1000, 4)
  small <- function(time, limit = 10000) if (n <= limit) time else NA
  times <- c(
    fit_formula = milliseconds(fit <- gp_fit(y ~ ., data)),
    fit_matrix = small(milliseconds(gp_fit(x, data$y))),
    print_fit = milliseconds(print(fit)),
    predict_100 = milliseconds(predict(fit, data[rep_len(1:n, 100), ])),
    loo_cv = milliseconds(cv <- loo_cv(fit)),
    fixed_10_fold = milliseconds(cross_validate(fit, 10, hyperparameters = "fixed")),
    cross_validate = small(milliseconds(cv <- cross_validate(fit, seed = 1))),
    gen_folds = milliseconds(gen_loo_cv_folds(x, data$y)),
    learning_curve = small(milliseconds(learning_curve(fit)), 2000),
    saas_fit = small(milliseconds(saas_fit(x, data$y)), 200),
    cv_calibrate = small(milliseconds(cv_calibrate(cv))),
    cv_compare = milliseconds(cv_compare(a = cv, b = cv)),
    cv_report = milliseconds(cv_report(cv, tempfile())),
    logLik = milliseconds(logLik(fit)),
    gp_auto = milliseconds(gp_auto(y ~ ., data)),
    cv_improve = small(milliseconds(cv_improve(cv)), 2000),
    target = milliseconds(cross_validate(fit, 5, target = new)),
    cv_holdout = milliseconds(cv_holdout(fit, new)),
    simulate_1000 = milliseconds(simulate(fit, 100, newdata = new)),
    explore_1000 = milliseconds(gp_suggest(fit, new, 5)),
    maximise_1000 = milliseconds(gp_suggest(fit, new, 5, "max")),
    plot_effects = milliseconds(print(plot_effects(fit))),
    plot_surface = milliseconds(print(plot_effects(fit, c("X1", "X4")))),
    plot_map = milliseconds(print(plot_map(cv, c("X1", "X4")))),
    as_cv_folds = small(milliseconds(do.call(as_cv_folds, as.list(gen_kfold_cv_folds(x, data$y))))),
    tidy = milliseconds(tidy(fit)),
    confint = milliseconds(confint(fit)),
    gp_best = milliseconds(gp_best(fit, new, "max")),
    simulate = milliseconds(simulate(fit, 10))
  )
  readers <- c(
    "print",
    "as.data.frame",
    "cv_metrics",
    "calibration_curve",
    "cv_diagnose",
    "cv_suspects",
    "cv_importance",
    "cv_ranking",
    "augment",
    "plot_distance",
    "plot_parity",
    "plot_qq",
    "plot_calibration",
    "plot_residuals",
    "autoplot"
  )
  c(times, sapply(readers, function(name) milliseconds(print(head_of(match.fun(name)(cv))))))
}

head_of <- function(value) {
  if (is.data.frame(value)) {
    utils::head(value)
  } else if (!inherits(value, "gpcv_cv_results")) {
    value
  }
}

sizes <- Filter(function(n) n <= most, c(20, 200, 2000, 1e4, 1e5))

# With the growth over the last tenfold step in rows, where models are approximate.
print_sizes <- function(job) {
  times <- `colnames<-`(sapply(sizes, job), sizes)
  print(cbind(times, growth = if (most >= 1e5) round(times[, 5] / times[, 4], 1)))
}
print_sizes(every_job)

# From a data frame of 200 rows to a printed ten-fold verdict.
verdict_time <- function(fit) milliseconds(print(cross_validate(fit(), 10, seed = 1)))
data <- make_data(200, 4)
with_factors <- transform(data, g = rep_len(letters[1:20], 200), h = rep_len(c("u", "v", "w"), 200))
variants <- c(
  lapply(c("1 input" = 1, "10 inputs" = 10, "30 inputs" = 30, "100 inputs" = 100), function(d) {
    function() gp_fit(y ~ ., make_data(200, d))
  }),
  sapply(c("rbf", "matern52", "matern32", "matern12", "rq"), function(k) {
    function() gp_fit(y ~ ., data, kernel = k)
  }),
  "2 factors" = function() gp_fit(y ~ ., with_factors),
  "4 outputs" = function() gp_fit(data[1:4], outer(data$y, 1:4, `^`)),
  "ensemble of 3" = function() {
    gp_ensemble(lapply(c("rbf", "matern32", "rq"), function(k) gp_fit(y ~ ., data, kernel = k)))
  },
  "loo objective" = function() gp_fit(y ~ ., data, objective = "loo"),
  "botorch prior" = function() gp_fit(y ~ ., data, prior = "botorch", kernel = "rbf"),
  "short length-scales" = function() {
    gp_fit(y ~ ., data, kernel = "rbf", fixed = list(lengthscale = 0.01))
  }
)
print(cbind("fit to verdict, 200 rows" = sapply(variants, verdict_time)))

# One fit with each option.
choices <- list(
  default = list(),
  vecchia = list(approximation = "vecchia"),
  product = list(kernel = "product"),
  anova = list(kernel = "anova"),
  formula = list(kernel = ~ rbf(.) + periodic(X1, period = 1) + linear(X4)),
  trend = list(mean = ~ X1 + I(X4^2)),
  input_warp = list(input_transform = "warp"),
  response_warp = list(outcome_transform = "warp"),
  bounds = list(bounds = c(-3, 3)),
  varying = list(noise_model = "varying"),
  robust = list(noise_model = "robust"),
  rotated = list(kernel = "rotated")
)
fit_times <- function(n) {
  data <- make_data(n, 4)
  repeated <- data[rep_len(1:20, n), ]
  repeated$y <- repeated$y + data$X2 / 10
  c(
    sapply(choices, function(own) milliseconds(do.call(gp_fit, c(list(y ~ ., data), own)))),
    replicates = milliseconds(gp_fit(y ~ ., repeated))
  )
}
print_sizes(fit_times)

# Each kind of response, and outputs that go together.
kind_times <- function(n) {
  data <- make_data(n, 4)
  x <- data[1:4]
  new <- make_data(1000, 4)
  noisy <- data$y + withr::with_seed(1, rnorm(n, sd = 0.5))
  scarce <- replace(data$y + noisy + x$X2, seq_len(n) %% 4 > 0, NA)
  c(
    binary = milliseconds(binary <- gp_fit(x, noisy > 0.5)),
    plot_reliability = milliseconds(print(plot_reliability(loo_cv(binary)))),
    count = milliseconds(count <- gp_fit(x, floor(exp(noisy)), family = "count")),
    plot_frequencies = milliseconds(print(plot_frequencies(loo_cv(count)))),
    censored = milliseconds(gp_fit(x, ifelse(data$y < 0, "<0", data$y))),
    chain = milliseconds(chain <- gp_fit(x, cbind(y = data$y, scarce), linked = TRUE)),
    given = milliseconds(predict(chain, new, given = "y")),
    two_goals = milliseconds(gp_suggest(chain, new, 5, c(y = "max", scarce = "min"))),
    failed = milliseconds(gp_suggest(chain, new, 5, c(scarce = "max"), unmeasured = "failed")),
    curve = milliseconds(curve <- gp_fit(x, data$y + outer(noisy, 1:12 / 12), linked = TRUE)),
    plot_curves = milliseconds(print(plot_curves(cross_validate(curve, 2, seed = 1))))
  )
}
print_sizes(kind_times)

# The peak that a fit and its verdict add to a new process.
megabytes <- function(n) {
  callr::r(args = list(make_data(n, 4)), function(data) {
    peak <- function() {
      as.double(gsub("\\D", "", grep("VmHWM", readLines("/proc/self/status"), value = TRUE)))
    }
    loadNamespace("gpcv")
    before <- peak()
    utils::capture.output(gpcv::cross_validate(gpcv::gp_fit(y ~ ., data), 2))
    round((peak() - before) / 1000)
  })
}
cat("MB for a verdict:", paste0(sapply(sizes, megabytes), " (", sizes, " rows)"), "\n")
cat(
  "Fit to verdict with every default, 100 rows:",
  milliseconds(print(cross_validate(gp_fit(y ~ ., make_data(100, 6))))),
  "\n"
)
