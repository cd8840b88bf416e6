# For each long call: the longest time with no sign of progress, and the longest wait after Ctrl-C.
# Usage: Rscript inst/bench/waits.R [a pattern for the calls' names]

calls <- alist(
  fit_exact = gp_fit(y ~ ., smooth, approximation = "none"),
  fit_default = gp_fit(y ~ ., middle),
  fit_many = gp_fit(y ~ ., many, noise_model = "robust"),
  fit_auto = gp_auto(y ~ ., many),
  fit_binary = gp_fit(y > 0.5 ~ ., many),
  fit_linked = gp_fit(cbind(y, y^2 + X2) ~ ., middle, linked = TRUE),
  fit_curve = gp_fit(middle[1:4], outer(middle$y, 1:12, function(y, k) sin(y + k)), linked = TRUE),
  saas = saas_fit(y ~ ., smooth[1:400, ]),
  refit = cross_validate(fit, 10),
  target = cross_validate(fit, 5, target = many),
  closed_form = loo_cv(large),
  covariance = cv_covariance(loo_cv(gp_fit(y ~ ., middle[1:2500, ]))),
  verdict = print(loo_cv(large)),
  diagnose = cv_diagnose(cv, nsim = 999),
  suspects = cv_suspects(cv),
  importance = cv_importance(cv),
  improve = cv_improve(cv),
  curve = learning_curve(fit),
  predict = predict(large, many),
  simulate = simulate(large, 100),
  suggest = gp_suggest(large, many, 10, "max"),
  explore = gp_suggest(large, many, 10),
  intervals = confint(fit),
  effects = plot_effects(large),
  report = cv_report(cv, tempfile())
)

prepare <- function() {
  library(gpcv)
  grDevices::pdf(NULL)
  make_data <- function(n, sd) {
    x <- withr::with_seed(n, matrix(runif(n * 5), n))
    data.frame(x[, 1:4], y = sin(5 * x[, 1]) + x[, 4]^2 + sd * qnorm(x[, 5]))
  }
  data <- Map(make_data, c(smooth = 4000, middle = 2e4, many = 2e5), c(0, 0.2, 0.2))
  data$fit <- gp_fit(y ~ ., data$middle)
  data$large <- gp_fit(y ~ ., data$many)
  data$cv <- cross_validate(data$fit, 3, seed = 1)
  list2env(data, globalenv())
  options(rlang_interactive = TRUE)
  note <- quote(assign("signs", c(signs, Sys.time()), globalenv()))
  trace(cli::cli_progress_update, note, print = FALSE)
  NULL
}

# The seconds that a call ran, and the longest of them between two signs of progress.
watch <- function(call) {
  assign("signs", Sys.time(), globalenv())
  tryCatch(eval(call, globalenv()), interrupt = identity)
  times <- as.double(c(get("signs", globalenv()), Sys.time()))
  c(ran = diff(range(times)), silent = max(diff(times)))
}

interrupted <- function(after, call, session) {
  session$call(watch, list(call))
  running <- session$poll_process(1000 * after) == "timeout"
  if (running) {
    session$interrupt()
    session$poll_process(-1)
  }
  answer <- session$read()
  if (!is.null(answer$error)) {
    stop(answer$error)
  }
  c(answer$result, wait = if (running) max(0, answer$result[["ran"]] - after) else 0)
}

session <- callr::r_session$new()
invisible(session$run(prepare))
for (name in grep(c(commandArgs(TRUE), "")[1], names(calls), value = TRUE)) {
  seen <- apply(sapply(c(0.5, 2, 6), interrupted, calls[[name]], session), 1, max)
  cat(sprintf("%-12s ran %5.1f s, silent %4.1f s, wait %4.1f s\n", name, seen[1], seen[2], seen[3]))
}
