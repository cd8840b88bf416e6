# Importance against Sobol indices, and suggested runs against random ones.
# Usage: Rscript inst/bench/decisions.R [a CSV file of a whole screen, with a column `yield`]

library(gpcv)
source("inst/bench/problems.R")

each_seed <- function(count, trial) {
  one <- function(seed) {
    withr::local_options(gpcv.threads = 1)
    withr::with_seed(seed, suppressWarnings(trial(seed)))
  }
  do.call(cbind, parallel::mclapply(seq_len(count), one))
}

in_input_order <- function(table) table[order(table$input), ]

# Importance ---------------------------------------------------------------------------------------

weights <- c(0, 1, 4.5, 9, 99, 99)
g_function <- cube(
  function(...) {
    Reduce(`*`, Map(function(x, a) (abs(4 * x - 2) + a) / (1 + a), list(...), weights))
  },
  6
)
parts <- 1 / (3 * (1 + weights)^2)
sobol <- list(
  Ishigami = list(ishigami, c(0.5576, 0.4424, 0.2437)),
  `g-function` = list(g_function, parts / (1 + parts) * prod(1 + parts) / (prod(1 + parts) - 1))
)
for (name in names(sobol)) {
  gaps <- each_seed(20, function(seed) {
    fit <- gp_fit(y ~ ., simulated(sobol[[name]][[1]], 300, 0, seed))
    in_input_order(cv_importance(cross_validate(fit)))$importance - sobol[[name]][[2]]
  })
  worst <- apply(abs(gaps), 2, max)
  form <- "%s, 300 rows: all within 0.05 in %.0f%%; median worst gap %.3f; largest bias %.3f\n"
  cat(sprintf(form, name, 100 * mean(worst < 0.05), median(worst), max(abs(rowMeans(gaps)))))
}

called <- each_seed(300, function(seed) {
  data <- simulated(friedman(6), sample(20:80, 1), sample(c(0, 0.1, 0.5), 1), seed)
  inert <- in_input_order(cv_importance(cross_validate(gp_fit(y ~ ., data), 10)))[6, ]
  inert$importance > 2 * inert$std_error
})
cat(sprintf("An inert input is two standard errors above 0 in %.1f%%\n", 100 * mean(called)))

# Suggestions --------------------------------------------------------------------------------------

# The rows that have been run after some batches of five, from 10 random ones.
campaign <- function(plan, batches, goal, fit = gp_fit) {
  run <- sample(nrow(plan), 10)
  for (batch in seq_len(batches)) {
    open <- seq_len(nrow(plan))[-run]
    picks <- if (is.null(goal)) {
      sample(length(open), 5)
    } else {
      gp_suggest(fit(y ~ ., plan[run, ]), plan[open, ], 5, goal)$.row
    }
    run <- c(run, open[picks])
  }
  run
}

for (name in c("branin", "piston", "franke", "circuit")) {
  rmse <- each_seed(20, function(seed) {
    plan <- simulated(get(name), 500, 0, seed)
    new <- simulated(get(name), 1000, 0, -seed)
    vapply(
      list("explore", NULL),
      function(goal) {
        fit <- gp_fit(y ~ ., plan[withr::with_seed(seed, campaign(plan, 6, goal)), ])
        sqrt(mean((new$y - predict(fit, new)$.pred)^2))
      },
      1
    )
  })
  ratio <- exp(mean(log(rmse[1, ] / rmse[2, ])))
  cat(sprintf("Exploring %s to 40 runs: %.2f of random picks' RMSE\n", name, ratio))
}

for (path in commandArgs(TRUE)) {
  screen <- utils::read.csv(path)
  names(screen)[names(screen) == "yield"] <- "y"
  reached <- each_seed(100, function(seed) {
    best <- function(...) max(screen$y[withr::with_seed(seed, campaign(screen, 8, ...))])
    c(suggested = best("max"), random = best(NULL)) >= 99
  })
  cat(sprintf("A 99%% yield in 50 runs, %s: %.0f%%\n", rownames(reached), 100 * rowMeans(reached)))
}
