# Milliseconds for every exported job, over sizes and kinds of data, to find slow corners.
# Usage: Rscript inst/bench/survey.R [the most rows, default 10000]

library(gpcv)
grDevices::pdf(NULL)
most <- as.integer(c(commandArgs(TRUE), 10000)[1])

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
    utils::capture.output(invisible(eval(code, frame)))
    1000 * as.double(Sys.time() - start, units = "secs")
  }
  first <- once()
  signif(if (first < 500) min(once(), once()) else first, 2)
}

# Refits stop at 2,000 rows. Beyond that the diagnostics read the closed form.
every_job <- function(n) {
  data <- make_data(n, 4)
  x <- as.matrix(data[1:4])
  small <- function(time, limit = 2000) if (n <= limit) time else NA
  times <- c(
    fit_formula = milliseconds(fit <- gp_fit(y ~ ., data)),
    fit_matrix = small(milliseconds(gp_fit(x, data$y))),
    print_fit = milliseconds(print(fit)),
    predict_100 = milliseconds(predict(fit, data[rep_len(1:n, 100), ])),
    loo_cv = milliseconds(cv <- loo_cv(fit)),
    fixed_10_fold = milliseconds(cross_validate(fit, 10, hyperparameters = "fixed")),
    cross_validate = small(milliseconds(cv <- cross_validate(fit, seed = 1))),
    gen_folds = milliseconds(gen_loo_cv_folds(x, data$y)),
    learning_curve = small(milliseconds(learning_curve(fit))),
    saas_fit = small(milliseconds(saas_fit(x, data$y)), 200),
    cv_calibrate = small(milliseconds(cv_calibrate(cv))),
    cv_compare = milliseconds(cv_compare(a = cv, b = cv)),
    cv_report = milliseconds(cv_report(cv, tempfile())),
    logLik = milliseconds(logLik(fit))
  )
  readers <- c(
    "print",
    "as.data.frame",
    "cv_metrics",
    "calibration_curve",
    "cv_diagnose",
    "cv_suspects",
    "augment",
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

sizes <- Filter(function(n) n <= most, c(20, 200, 2000, 10000))
print(`colnames<-`(sapply(sizes, every_job), sizes))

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
cat(
  "Fit to verdict with every default, 100 rows:",
  milliseconds(print(cross_validate(gp_fit(y ~ ., make_data(100, 6))))),
  "\n"
)
