# gpcv's default model against each peer's, by pooled five-fold refit scores.
# Usage: Rscript inst/bench/accuracy.R

library(gpcv)
for (name in c("problems.R", "peers.R")) {
  source(system.file("bench", name, package = "gpcv"))
}

# Each peer's own default kernel. scikit-learn's default has no noise term and no ARD, so it gets
# the usual choice: a scaled Matern 5/2 with ARD, plus white noise.
peer_kernels <- c(sklearn = "matern52", botorch = "rbf", hetGP = "rbf", DiceKriging = "matern52")

compare <- function(title, problems) {
  ours <- t(sapply(problems, function(data) {
    scores(cross_validate(gp_fit(y ~ ., data), rep_len(1:5, nrow(data))))
  }))
  theirs <- sapply(names(peer_kernels), function(peer) {
    runs <- run_peer(peer, "refit", peer_kernels[[peer]], 5, lapply(problems, as_numbers))
    if (is.null(runs)) {
      return(rep(NA, length(problems)))
    }
    mapply(function(data, run) score_numbers(data$y, run$numbers)[["crps"]], problems, runs)
  })
  ratios <- ours[, "crps"] / cbind(theirs, best = apply(theirs, 1, min, na.rm = TRUE))
  cat(
    "\n",
    title,
    ": gpcv's CRPS over each peer's (NA: not installed), and its 95% coverage\n",
    sep = ""
  )
  print(round(
    rbind(
      cbind(ratios, coverage = ours[, "coverage95"]),
      "geometric mean" = c(exp(colMeans(log(ratios))), mean(ours[, "coverage95"]))
    ),
    3
  ))
}

compare("Development problems", development_problems())
compare("Held-out problems", held_out_problems())
