# Importance against Sobol indices, suggested runs against random ones, and intervals for a trend.
# Usage: Rscript inst/bench/decisions.R [a CSV file of a screen, with `yield` and `cost`] [part ...]
# The parts are importance, exploring, boundary, failures, speed, intervals, rasters and mlr3; and
# for the screen, yield, goals and limits.

library(gpcv)
source("inst/bench/problems.R")
arguments <- commandArgs(TRUE)
screen <- if (isTRUE(file.exists(arguments[1]))) utils::read.csv(arguments[1])
parts <- list()

# Importance ---------------------------------------------------------------------------------------

in_input_order <- function(table) table[order(table$input), ]

parts$importance <- function() {
  weights <- c(0, 1, 4.5, 9, 99, 99)
  g_function <- cube(
    function(...) {
      Reduce(`*`, Map(function(x, a) (abs(4 * x - 2) + a) / (1 + a), list(...), weights))
    },
    6
  )
  shares <- 1 / (3 * (1 + weights)^2)
  sobol <- list(
    Ishigami = list(ishigami, c(0.5576, 0.4424, 0.2437)),
    `g-function` = list(
      g_function,
      shares / (1 + shares) * prod(1 + shares) / (prod(1 + shares) - 1)
    )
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
}

# Campaigns ----------------------------------------------------------------------------------------

# The rows that have been run after some batches of five, from 10 random ones. Each pick has the
# `.chance` that it was given, and whether it then `improved(row, the runs before its batch)`.
# Without a `goal`, the picks are random.
campaign <- function(plan, formula, batches, goal, ..., open = TRUE, improved = function(...) NA) {
  runs <- cbind(plan, .chance = NA, improved = NA)[sample(nrow(plan), 10), ]
  for (batch in seq_len(batches)) {
    left <- plan[open & !rownames(plan) %in% rownames(runs), ]
    picks <- if (is.null(goal)) {
      list(.row = sample(nrow(left), 5), .chance = NA)
    } else {
      gp_suggest(gp_fit(formula, runs[names(plan)]), left, 5, goal, ...)
    }
    better <- vapply(picks$.row, function(row) isTRUE(improved(left[row, ], runs)), NA)
    runs <- rbind(runs, cbind(left[picks$.row, ], .chance = picks$.chance, improved = better))
  }
  runs
}

picks_of <- function(runs) runs[-(1:10), ]

# A function of each seed's runs, and the calibration of all their picks.
judge <- function(label, campaigns, score) {
  cat(sprintf("%s: %.3f\n", label, mean(vapply(campaigns, score, 1))))
  picks <- do.call(rbind, lapply(campaigns, picks_of))
  if (!anyNA(picks$.chance)) {
    bins <- c(split(picks, cut(picks$.chance, 0:4 / 4, include.lowest = TRUE)), all = list(picks))
    means <- vapply(
      bins,
      function(bin) c(nrow(bin), colMeans(bin[c(".chance", "improved")])),
      1:3 / 1
    )
    print(round(`rownames<-`(means, c("picks", "chance", "improved")), 2))
  }
}

campaigns <- function(count, run) each_seed(count, function(seed) list(run(seed)))

parts$exploring <- function() {
  for (name in c("branin", "piston", "franke", "circuit")) {
    rmse <- each_seed(20, function(seed) {
      plan <- simulated(get(name), 500, 0, seed)
      new <- simulated(get(name), 1000, 0, -seed)
      vapply(list("explore", NULL), FUN.VALUE = 1, function(goal) {
        runs <- withr::with_seed(seed, campaign(plan, y ~ ., 6, goal))
        sqrt(mean((new$y - predict(gp_fit(y ~ ., runs[names(plan)]), new)$.pred)^2))
      })
    })
    ratio <- exp(mean(log(rmse[1, ] / rmse[2, ])))
    cat(sprintf("Exploring %s to 40 runs: %.2f of random picks' RMSE\n", name, ratio))
  }
}

# The share of new rows that are put on the wrong side of the upper quartile.
parts$boundary <- function() {
  for (name in c("branin", "piston", "franke", "circuit")) {
    wrong <- each_seed(10, function(seed) {
      plan <- simulated(get(name), 500, 0, seed)
      new <- simulated(get(name), 3000, 0, -seed)
      edge <- unname(quantile(new$y, 0.75))
      error <- function(...) {
        runs <- withr::with_seed(seed, campaign(plan, y ~ ., 4, ...))
        mean((predict(gp_fit(y ~ ., runs[names(plan)]), new)$.pred > edge) != (new$y > edge))
      }
      band <- list(y = edge + c(-1, 1) * sd(new$y) / 10)
      c(hit = error(edge), limits = error("explore", band), error("explore"), error(NULL))
    })
    form <- "%s: %.1f%% on the wrong side; exploring in limits %.1f; all %.1f; random %.1f\n"
    cat(do.call(sprintf, c(form, name, as.list(100 * rowMeans(wrong)))))
  }
}

# Runs fail in the fifth of the candidates nearest to a point, which ends just short of the best.
with_failures <- function(plan) {
  gaps <- as.matrix(dist(scale(plan[names(plan) != "y"])))
  places <- apply(gaps, 2, rank)
  size <- nrow(plan) / 5
  beyond <- places[which.max(plan$y), ] - size
  centre <- which.min(replace(beyond, beyond <= 0, Inf))
  plan$y[places[, centre] <= size] <- NA
  plan
}

parts$failures <- function() {
  higher <- function(row, runs) row$y > max(runs$y, na.rm = TRUE)
  for (name in c("franke", "piston", "circuit", "borehole")) {
    plan <- function(seed) with_failures(simulated(get(name), 500, 0.02, seed))
    for (unmeasured in c("failed", "pending")) {
      runs <- campaigns(20, function(seed) {
        campaign(plan(seed), y ~ ., 6, "max", unmeasured = unmeasured, improved = higher)
      })
      found <- Map(
        function(own, seed) max(own$y, na.rm = TRUE) == max(plan(seed)$y, na.rm = TRUE),
        runs,
        1:20
      )
      form <- "%s, as %s, finds the best in %d of 20; picks that fail"
      label <- sprintf(form, name, unmeasured, sum(unlist(found)))
      judge(label, runs, function(own) mean(is.na(picks_of(own)$y)))
    }
  }
}

# The screen ---------------------------------------------------------------------------------------

screen_parts <- list()

screen_parts$yield <- function() {
  higher <- function(row, runs) row$yield > max(runs$yield)
  for (goal in list("max", NULL)) {
    runs <- campaigns(100, function(seed) {
      campaign(screen, yield ~ . - cost, 8, goal, improved = higher)
    })
    label <- paste("A 99% yield in 50 runs,", if (is.null(goal)) "random" else "suggested")
    judge(label, runs, function(own) max(own$yield) >= 99)
  }
}

# From no yield at the highest cost.
hypervolume <- function(runs) {
  runs <- runs[order(runs$cost), ]
  sum(diff(c(0, cummax(runs$yield))) * (max(screen$cost) - runs$cost))
}

screen_parts$goals <- function() {
  unbeaten <- function(row, runs) !any(runs$yield >= row$yield & runs$cost <= row$cost)
  for (goal in list(c(yield = "max", cost = "min"), NULL)) {
    runs <- campaigns(30, function(seed) {
      campaign(screen, cbind(yield, cost) ~ ., 6, goal, improved = unbeaten)
    })
    label <- paste("Share of the best hypervolume,", if (is.null(goal)) "random" else "suggested")
    judge(label, runs, function(own) hypervolume(own) / hypervolume(screen))
  }
}

screen_parts$limits <- function() {
  most <- quantile(screen$cost, 0.25)
  best <- function(runs) max(runs$yield[runs$cost <= most], -1)
  higher <- function(row, runs) best(row) > best(runs)
  limited <- campaigns(60, function(seed) {
    limits <- list(cost = c(-Inf, most))
    campaign(screen, cbind(yield, cost) ~ ., 6, c(yield = "max"), limits, improved = higher)
  })
  judge("Best yield at a low cost, with limits", limited, best)
  filtered <- campaigns(60, function(seed) {
    campaign(screen, yield ~ . - cost, 6, "max", open = screen$cost <= most, improved = higher)
  })
  judge("The same, with candidates filtered by their true cost", filtered, best)
  gaps <- vapply(limited, best, 1) - vapply(filtered, best, 1)
  cat(sprintf("The difference: %.1f (standard error %.1f)\n", mean(gaps), sd(gaps) / sqrt(60)))
}

parts <- c(parts, if (!is.null(screen)) screen_parts)

# Speed --------------------------------------------------------------------------------------------

parts$speed <- function() {
  withr::local_seed(1)
  plan <- as.data.frame(matrix(runif(6e5), ncol = 6))
  for (rows in c(30, 300)) {
    x <- plan[seq_len(rows), ]
    y <- sin(as.matrix(x) %*% matrix(rnorm(24), 6)) + rnorm(4 * rows, sd = 0.05)
    goals <- setNames(rep("max", 4), paste0("y", 1:4))
    for (fitter in c("gp_fit", "gp_auto")) {
      seconds <- vapply(c(1, 4), FUN.VALUE = 1, function(count) {
        fit <- get(fitter)(x, `colnames<-`(y, names(goals))[, 1:count, drop = FALSE])
        min(replicate(2, system.time(gp_suggest(fit, plan, 5, goals[1:count]))[["elapsed"]]))
      })
      form <- "%s(), %d rows, 100,000 candidates: one goal %.2f s, and four %.1f times that\n"
      cat(sprintf(form, fitter, rows, seconds[1], seconds[2] / seconds[1]))
    }
  }
}

source("inst/bench/decisions-intervals.R")
source("inst/bench/decisions-interop.R")

asked <- intersect(arguments, names(parts))
for (part in if (length(asked) > 0) asked else names(parts)) {
  parts[[part]]()
}
