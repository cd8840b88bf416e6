x12 <- (0:11) / 11
y12 <- sin(6 * x12) + c(.2, -.3, .1, .3, -.2, 0, -.1, .3, -.3, .2, .1, -.2)
known <- list(lengthscale = 0.25, outputscale = 1, noise = 0.04, mean = 0)
known_fit <- function(x = x12, y = y12, fixed = known, ...) {
  gp_fit(x, y, kernel = "rbf", fixed = fixed, ...)
}

# Two numeric inputs, a factor and two positive responses.
runs <- function(n = 24, seed = 1, noise = 0.1) {
  withr::local_seed(seed)
  data <- data.frame(a = runif(n), b = runif(n, 10, 50), g = rep_len(c("u", "v", "w"), n))
  data$y <- 3 + sin(5 * data$a) + data$b / 40 + 0.5 * (data$g == "v") + rnorm(n, sd = noise)
  data$w <- exp(data$a + rnorm(n, sd = noise))
  data
}

# A draw from a GP with these hyperparameters.
truth <- list(lengthscale = c(0.4, 0.7), outputscale = 1, noise = 0.02, mean = 0, kernel = "rbf")
gp_draw <- function(n) {
  x <- matrix(runif(2 * n), n)
  list(x = x, y = drop(rnorm(n) %*% chol(dense_kernel(x, x, truth) + diag(truth$noise, n))))
}

quick_saas <- function(..., thinning = 8, seed = 1) {
  saas_fit(..., warmup_steps = 60, num_samples = 32, thinning = thinning, seed = seed)
}

oracle <- function(name) {
  testthat::skip_if_not_installed("jsonlite")
  jsonlite::fromJSON(
    testthat::test_path("fixtures", paste0(name, ".json")),
    simplifyDataFrame = FALSE
  )
}

metric <- function(cv, name) {
  table <- cv_metrics(cv)
  stopifnot(name %in% table$metric)
  table$estimate[table$metric == name]
}
held <- function(cv, column) as.data.frame(cv)[, column]
printed <- function(x) gsub(" +", " ", paste(utils::capture.output(print(x)), collapse = " "))

expect_refused <- function(code, pattern) {
  testthat::expect_error(code, pattern, class = "gpcv_error")
}

# Relative, element by element.
expect_close <- function(actual, expected, tolerance = 1e-6) {
  testthat::expect_length(actual, length(expected))
  testthat::expect_lt(max(abs(c(actual) / c(expected) - 1)), tolerance)
}

# Other processes can load only an installed package.
skip_unless_installed <- function() {
  testthat::skip_if_not(file.exists(system.file("Meta", "package.rds", package = "gpcv")))
}

noisy <- function(n, seed = 1, sd = 0.3) {
  withr::local_seed(seed)
  data <- data.frame(a = runif(n), b = runif(n))
  data$y <- sin(4 * data$a) + data$b + rnorm(n, sd = sd)
  data
}

noise_sd <- function(fit) sqrt(hyperparameters(fit)$noise)
findings <- function(cv, ...) cv_diagnose(cv, ..., seed = 1)$finding

skewed <- function(n = 40, seed = 1, sd = 0.15) {
  withr::local_seed(seed)
  d <- data.frame(a = runif(n), b = runif(n))
  d$y <- exp(2 * sin(4 * d$a) + d$b + rnorm(n, 0, sd))
  d
}

yields <- function(n = 60, seed = 1) {
  withr::local_seed(seed)
  d <- data.frame(a = runif(n), b = runif(n))
  d$y <- 100 * plogis(7 * sin(5 * d$a) + 4 * (d$b - 0.5) + rnorm(n, 0, 0.4))
  d
}

# Without the allowance for estimated hyperparameters.
plug_in_medians <- function(fit, new) {
  fit$fits[[1]]$members[[1]]["uncertainty"] <- list(NULL)
  predict(fit, new, point = "median")$.pred
}

# A damped wave for each run, with a level of its own and noise at each time.
curves <- function(n, times = 12, seed = 1, sd = 0.02) {
  withr::local_seed(seed)
  x <- data.frame(a = runif(n), b = runif(n))
  t <- seq(0.1, 2, length.out = times)
  y <- exp(-outer(x$a, t)) * cos(outer(1 + 2 * x$b, t)) + rnorm(n, sd = 2 * sd)
  list(x = x, y = `colnames<-`(y + rnorm(n * times, sd = sd), paste0("t", seq_len(times))))
}
