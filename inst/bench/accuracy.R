# The defaults of gp_fit() and gp_auto() against peers on new rows, and what a verdict is worth.
# Usage: Rscript inst/bench/accuracy.R [an .rds file that caches the peers' scores]
# It needs the packages that tables.R and `peers` name. Delete the cache when a peer changes.

library(gpcv)
for (name in c("problems.R", "peers.R", "tables.R")) {
  source(file.path("inst/bench", name))
}
options(width = 120)
peers <- c(names(r_peers), names(tree_peers))
cache_file <- c(commandArgs(TRUE), tempfile())[1]
cache <- list2env(if (file.exists(cache_file)) readRDS(cache_file) else list())

split_rows <- function(data, seed) {
  rows <- withr::with_seed(seed, sample(nrow(data)))
  old <- seq_len(min(100, round(0.6 * nrow(data))))
  list(train = data[rows[old], ], test = data[head(rows[-old], 300), ])
}

# Twice the mean pinball loss is the CRPS, whatever the shape of the prediction. The first and last
# of these quantiles are the 95% interval.
probs <- (1:20 - 0.5) / 20
score_quantiles <- function(quantiles, y) {
  error <- y - quantiles
  c(
    crps = 2 * mean(error * (probs[col(error)] - (error < 0))),
    coverage = mean(error[, 1] >= 0 & error[, length(probs)] <= 0)
  )
}

score_peer <- function(peer, train, test) {
  key <- paste(peer, rlang::hash(lapply(rbind(train, test), as.double)), nrow(train))
  if (is.null(cache[[key]])) {
    loadNamespace(peer)
    cache[[key]] <- tryCatch(
      score_quantiles(withr::with_seed(1, peer_quantiles(peer, train, test, probs)), test$y),
      error = function(e) c(crps = NA, coverage = NA)
    )
    saveRDS(as.list(cache), cache_file)
  }
  cache[[key]]
}

score_gpcv <- function(model, train, test) {
  fit <- match.fun(model)(y ~ ., train)
  limits <- lapply(1 - 2 * probs[probs < 0.5], function(level) predict(fit, test, level = level))
  quantiles <- cbind(sapply(limits, `[[`, ".pred_lower"), sapply(rev(limits), `[[`, ".pred_upper"))
  data.frame(
    t(score_quantiles(quantiles, test$y)),
    verdict = glance(cross_validate(fit))$verdict,
    holdout = glance(cv_holdout(fit, test))$verdict
  )
}

# A row for each table and seed. `score` gives its other columns.
each_split <- function(tables, score, tool) {
  cases <- expand.grid(seed = 1:2, table = names(tables), stringsAsFactors = FALSE)
  rows <- Map(cases$table, cases$seed, f = function(table, seed) {
    parts <- split_rows(tables[[table]], seed)
    set.seed(seed)
    found <- suppressMessages(suppressWarnings(score(tool, parts$train, parts$test)))
    data.frame(table, seed, tested = nrow(parts$test), as.list(found))
  })
  do.call(rbind, unname(rows))
}

show <- function(title, table, ...) {
  cat("\n", title, "\n", sep = "")
  print(table, digits = 3, ...)
}

# The geometric mean, and its 95% interval.
over_tables <- function(log_ratios) {
  test <- t.test(log_ratios)
  exp(c(ratio = test$estimate[[1]], lower = test$conf.int[1], upper = test$conf.int[2]))
}

report_accuracy <- function(ours, theirs) {
  # A table's ratio to a peer rests on the splits where that peer gave an answer.
  ratios <- sapply(theirs, function(peer) {
    tapply(log(ours$crps / peer$crps), ours$table, mean, na.rm = TRUE)
  })
  best <- apply(ratios, 1, max, na.rm = TRUE)
  show("CRPS over each peer's", round(t(apply(cbind(ratios, best), 2, over_tables)), 3))
  worst <- head(order(-best), 3)
  peer <- peers[apply(ratios[worst, ], 1, which.max)]
  show("Worst tables, over the best peer", data.frame(ratio = exp(best[worst]), peer))
  cat(sprintf("\n95%% intervals cover %.1f%%\n", 100 * mean(ours$coverage)))
}

report_verdicts <- function(ours) {
  judged <- ours[ours$tested >= 30, ]
  short <- judged$coverage < 0.85
  rejected <- judged$holdout == "fails"
  counts <- cbind(fits = 1, "cover under 85%" = short, "cv_holdout() fails" = rejected)
  show("By the verdict on the training rows (30 or more new rows)", rowsum(counts, judged$verdict))
  missed <- judged[judged$verdict == "holds" & (short | rejected), ]
  if (nrow(missed) > 0) {
    show("Cleared, then failed", missed[setdiff(names(missed), "crps")], row.names = FALSE)
  }
}

compare <- function(title, tables) {
  cat("\n== ", length(tables), " ", title, " ==\n", sep = "")
  theirs <- sapply(peers, each_split, tables = tables, score = score_peer, simplify = FALSE)
  show(
    "Peers",
    do.call(
      rbind,
      lapply(theirs, function(peer) {
        data.frame(failed = sum(is.na(peer$crps)), coverage = mean(peer$coverage, na.rm = TRUE))
      })
    )
  )
  for (model in c("gp_fit", "gp_auto")) {
    seconds <- system.time(ours <- each_split(tables, score_gpcv, model))[["elapsed"]]
    cat(sprintf("\n-- %s(): %d fits in %.0f s --\n", model, nrow(ours), seconds))
    report_accuracy(ours, theirs)
    report_verdicts(ours)
  }
}

compare("real tables", real_tables())
compare("simulators", held_out_simulators(400))
