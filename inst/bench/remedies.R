# Each remedy against a known truth, and what gp_auto() and cv_improve() cost where none is needed.
# Usage: OMP_NUM_THREADS=2 Rscript inst/bench/remedies.R [data sets for each figure, default 100]

library(gpcv)
for (name in c("problems.R", "peers.R")) {
  source(system.file("bench", name, package = "gpcv"))
}
count <- as.integer(c(commandArgs(TRUE), 100)[1])

# Prints the mean of each figure that `trial()` returns: geometric, for a ratio.
report <- function(title, trial, times = count) {
  set.seed(sum(utf8ToInt(title)))
  figures <- do.call(cbind, replicate(times, trial(), simplify = FALSE))
  ratio <- grepl(" over ", rownames(figures))
  means <- ifelse(ratio, exp(rowMeans(log(figures))), rowMeans(figures))
  cat(title, "\n", sprintf("  %7.3f  %s\n", means, rownames(figures)), sep = "")
}

square <- function(n) data.frame(a = runif(n), b = runif(n))
rmse <- function(predicted, truth) sqrt(mean((predicted - truth)^2))
error_of <- function(fit, new) rmse(predict(fit, new)$.pred, new$y)
with_noise <- function(d, sd) replace(d, "y", list(d$y + rnorm(nrow(d), 0, sd)))

report("An input over six decades, 50 rows", function() {
  draw <- function(n) with(square(n), data.frame(a = 10^(6 * a), b, y = sin(6 * a) + b))
  d <- with_noise(draw(50), 0.05)
  new <- draw(500)
  by_hand <- error_of(gp_fit(y ~ log(a) + b, d), new)
  c(
    "warp's RMSE over a log's" = error_of(gp_fit(y ~ ., d, input_transform = "warp"), new),
    "gp_auto()'s over a log's" = error_of(gp_auto(y ~ ., d), new)
  ) /
    by_hand
})

report("A yield that piles up at 0 and 100, 60 rows", function() {
  draw <- function(n) with(square(n), data.frame(a, b, y = 7 * sin(5 * a) + 4 * b - 2))
  percent <- function(d) replace(d, "y", list(100 * plogis(d$y)))
  d <- with_noise(draw(60), 0.4)
  new <- percent(draw(500))
  by_hand <- rmse(100 * plogis(predict(gp_fit(y ~ ., d), new)$.pred), new$y)
  c("RMSE over a logit's" = error_of(gp_fit(y ~ ., percent(d), bounds = c(0, 100)), new) / by_hand)
})

report("Five gross errors in 60 rows", function() {
  draw <- function(n) with(square(n), data.frame(a, b, y = sin(5 * a) + b^2))
  d <- with_noise(draw(60), 0.1)
  new <- draw(500)
  clean <- error_of(gp_fit(y ~ ., d), new)
  d$y[1:5] <- d$y[1:5] + sample(c(-1, 1), 5, TRUE) * runif(5, 1, 4)
  c("RMSE over the clean one" = error_of(gp_fit(y ~ ., d, noise_model = "robust"), new) / clean)
})

against_hetgp <- function(d) {
  folds <- sample(rep_len(1:10, nrow(d)))
  ours <- cross_validate(gp_fit(y ~ x, d, noise_model = "varying"), folds)
  theirs <- matrix(0, nrow(d), 2)
  for (held in split(seq_along(folds), folds)) {
    fit <- hetGP::mleHetGP(matrix(d$x[-held]), d$y[-held], settings = list(trace = -1))
    p <- predict(fit, matrix(d$x[held]))
    theirs[held, ] <- cbind(p$mean, sqrt(p$sd2 + p$nugs))
  }
  fifth <- cut(rank(d$x, ties.method = "first"), 5, paste("coverage in fifth", 1:5))
  peer <- as_cv_results(d$y, theirs[, 1], theirs[, 2])
  inside <- abs(as.data.frame(ours)$.z) < qnorm(0.975)
  c("CRPS over hetGP's" = glance(ours)$crps / glance(peer)$crps, tapply(inside, fifth, mean))
}

report("mcycle", function() against_hetgp(setNames(MASS::mcycle, c("x", "y"))), count / 20)
report("Uneven noise, 150 rows", times = count / 20, function() {
  x <- runif(150)
  against_hetgp(data.frame(x, y = sin(8 * x) + rnorm(150, 0, 0.05 + 0.6 * sin(pi * x)^4)))
})

report("co2, two years ahead", times = 1, function() {
  d <- data.frame(t = c(time(co2)), y = c(co2))
  ratios <- vapply(nrow(d) - 24 * (1:5), FUN.VALUE = 1, function(n) {
    ahead <- d[n + 1:24, ]
    kernel <- ~ rbf(t) + periodic(t) * rbf(t) + matern12(t)
    arima <- arima(d$y[1:n], c(0, 1, 1), list(order = c(0, 1, 1), period = 12))
    error_of(gp_fit(y ~ t, d[1:n, ], kernel = kernel), ahead) /
      rmse(predict(arima, 24)$pred, ahead$y)
  })
  c("RMSE over a seasonal ARIMA's, from five origins" = exp(mean(log(ratios))))
})

held_out <- vapply(held_out_problems(), FUN.VALUE = c(ratio = 1, coverage = 1), function(d) {
  score <- function(fit) glance(cross_validate(fit(y ~ ., d), rep_len(1:5, nrow(d))))
  auto <- score(gp_auto)
  c(auto$crps / score(gp_fit)$crps, auto$coverage95)
})
cat("gp_auto()'s CRPS over gp_fit()'s, and its coverage, on the held-out problems\n")
print(round(rbind(t(held_out), all = c(exp(mean(log(held_out[1, ]))), mean(held_out[2, ]))), 3))

plain_gp <- function(n) {
  d <- sample(5, 1)
  x <- matrix(runif(n * d), n)
  r <- as.matrix(dist(t(t(x) / (sqrt(d) * exp(runif(d, log(0.2), 0))))))
  k <- if (runif(1) < 0.5) exp(-r^2 / 2) else (1 + sqrt(5) * r + 5 * r^2 / 3) * exp(-sqrt(5) * r)
  data.frame(x, y = drop(rnorm(n) %*% chol(k + diag(sample(c(0.05, 0.1, 0.3), 1)^2, n))))
}
alarm <- function(cv) any(cv_diagnose(cv)$finding != "no_skill")

report("Data from a plain Gaussian process, 50 rows", function() {
  d <- plain_gp(50)
  judge <- function(model) cross_validate(model, rep_len(1:10, 50))
  plain <- judge(gp_fit(y ~ ., d))
  auto <- judge(gp_auto(y ~ ., d))
  c(
    "gp_auto()'s CRPS over gp_fit()'s" = glance(auto)$crps / glance(plain)$crps,
    "gp_auto() gets a finding" = alarm(auto),
    "cv_improve() claims a gain" = any(grepl("best clear gain", capture.output(cv_improve(plain))))
  )
})

kinds <- list(
  warp = function(d) gp_fit(y ~ ., transform(d, y = sinh(y + 1)), outcome_transform = "warp"),
  bounds = function(d) gp_fit(y ~ ., transform(d, y = plogis(2 * y)), bounds = c(0, 1)),
  varying = function(d) gp_fit(y ~ ., with_noise(d, 0.4 * d[[1]]), noise_model = "varying"),
  robust = function(d) gp_fit(y ~ ., with_noise(d, 2 * (runif(50) < 0.05)), noise_model = "robust")
)
report("A right model of each kind gets a finding, 50 rows", function() {
  vapply(kinds, function(fit) alarm(cross_validate(fit(plain_gp(50)), 10)), NA)
})

report("Seconds on 100 rows with six inputs", times = 3, function() {
  d <- simulated(friedman(6), 100, 0.1, sample(1000, 1))
  ours <- system.time(cross_validate(gp_auto(y ~ ., d), rep_len(1:10, 100)))[["elapsed"]]
  peer <- run_python("sklearn", "refit", "matern52", 10, list(as_numbers(d)))[[1]]$seconds
  c(
    "ten folds of gp_auto() over scikit-learn's" = ours / c(peer, NA)[1],
    "to a verdict" = system.time(capture.output(cross_validate(gp_auto(y ~ ., d))))[["elapsed"]]
  )
})
