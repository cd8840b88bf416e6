# Pass or fail, counts and detection limits against known truths: calibration, totals, coverage,
# false findings and power.
# Usage: Rscript inst/bench/responses.R [data sets for each figure, default 200] [titles to run]

library(gpcv)
count <- as.integer(c(commandArgs(TRUE), 200)[1])
wanted <- c(commandArgs(TRUE)[-1], "")[1]

# 40 to 120 rows to `train` on and 300 `new` ones, with a Gaussian process `f` of one to four
# inputs. `respond(f)` gives the other columns.
draw_problem <- function(respond) {
  n <- sample(40:120, 1)
  d <- sample(4, 1)
  x <- matrix(runif((n + 300) * d), ncol = d)
  r <- sqrt(5) * as.matrix(dist(t(t(x) / (sqrt(d) * exp(runif(d, log(0.2), 0))))))
  f <- drop(rnorm(n + 300) %*% chol((1 + r + r^2 / 3) * exp(-r) + diag(1e-8, n + 300)))
  rows <- data.frame(x = x, f = f - mean(f), respond(f - mean(f)))
  formula <- reformulate(names(rows)[seq_len(d)], "y")
  list(formula = formula, train = rows[seq_len(n), ], new = rows[-seq_len(n), ])
}

report <- function(title, trial) {
  if (!grepl(wanted, title)) {
    return(invisible())
  }
  one <- function(i) {
    withr::local_options(gpcv.threads = 1)
    withr::with_seed(sum(utf8ToInt(title)) * 1000 + i, suppressMessages(trial()))
  }
  figures <- do.call(cbind, parallel::mclapply(seq_len(count), one))
  writeLines(c(title, sprintf("  %5.1f%%  %s", 100 * rowMeans(figures), rownames(figures))))
}

findings <- function(cv) setdiff(cv_diagnose(cv)$finding, "no_skill")

false_findings <- function(fit, p) {
  found <- function(cv) length(findings(cv)) > 0
  c(
    "false finding: ten folds" = found(cross_validate(fit, 10)),
    "false finding: five blocks" = found(cross_validate(fit, cut(p$train[[1]], 5))),
    "false finding: 60 new rows" = found(cv_holdout(fit, p$new[1:60, ]))
  )
}

report("Pass or fail", function() {
  size <- sample(c(1, 2, 4), 1)
  shift <- runif(1, -1, 1)
  outcomes <- function(logit) runif(length(logit)) < plogis(logit)
  p <- draw_problem(function(f) list(y = outcomes(size * f + shift), logit = size * f + shift))
  chance <- predict(gp_auto(p$formula, p$train), p$new)$.pred
  logit <- p$new$logit[1:200]
  c(
    false_findings(gp_fit(p$formula, p$train), p),
    "rows with a chance over 0.8" = mean(chance > 0.8),
    "  the passes that they expect" = mean(chance * (chance > 0.8)),
    "  and have" = mean(p$new$y * (chance > 0.8)),
    "twice too bold, on 200 rows: found" = "over_confident" %in%
      findings(as_cv_results(p$new$y[1:200], plogis(2 * logit)))
  )
})

report("Counts", function() {
  level <- runif(1, 0, 2.5)
  size <- sample(c(3, 1e6), 1)
  p <- draw_problem(function(f) list(y = rnbinom(length(f), size, mu = exp(f + level))))
  fit <- gp_fit(p$formula, p$train, family = "count")
  total <- sum(fitted(gp_auto(p$formula, p$train, family = "count"))) / sum(p$train$y)
  wild <- transform(p$new[1:60, ], y = rnbinom(60, 0.5, mu = exp(p$new$f[1:60] + level)))
  c(
    false_findings(fit, p),
    "total within 7%" = abs(total - 1) < 0.07,
    "new counts that spread far more: found" = length(findings(cv_holdout(fit, wild))) > 0
  )
})

report("Zeros", function() {
  power <- sample(2, 1)
  p <- draw_problem(function(f) list(y = pmax(0, f + rnorm(length(f), sd = 0.3))^power))
  c("total within 7%" = abs(sum(fitted(gp_auto(p$formula, p$train))) / sum(p$train$y) - 1) < 0.07)
})

report("Detection limits", function() {
  share <- runif(1, 0.15, 0.5)
  noise <- sample(c(0.1, 0.3), 1)
  p <- draw_problem(function(f) {
    value <- f + rnorm(length(f), sd = noise)
    cells <- function(v) ifelse(v < quantile(v, share), paste("<", quantile(v, share)), v)
    list(value = value, y = cells(value), amount = cells(exp(2 * value)))
  })
  below <- p$new[startsWith(p$new$y, "<"), ]
  covers <- function(fit, y) {
    bars <- predict(fit, below)
    mean(bars$.pred_lower <= y & y <= bars$.pred_upper)
  }
  fit <- gp_fit(p$formula, p$train)
  p$train$limit <- as.numeric(sub("<", "", p$train$y))
  ignored <- cross_validate(gp_fit(update(p$formula, limit ~ .), p$train), 10)
  c(
    false_findings(fit, p),
    "true values below the limit covered: gp_fit()" = covers(fit, below$value),
    "  gp_auto()" = covers(gp_auto(p$formula, p$train), below$value),
    "  gp_auto(), log-normal" = covers(
      gp_auto(update(p$formula, amount ~ .), p$train),
      exp(2 * below$value)
    ),
    "ignored censoring: found" = length(findings(ignored)) > 0,
    "  not cleared" = glance(ignored)$verdict != "holds"
  )
})
