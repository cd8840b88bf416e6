# gp_fit() and gp_auto() against each peer's default model, by pooled five-fold refit scores.
# Usage: Rscript inst/bench/accuracy.R

library(gpcv)
for (name in c("problems.R", "peers.R")) {
  source(system.file("bench", name, package = "gpcv"))
}

# Each peer's own default kernel. scikit-learn's default has no noise term and no ARD, so it gets
# the usual choice: a scaled Matern 5/2 with ARD, plus white noise.
peer_kernels <- c(
  sklearn = "matern52",
  botorch = "rbf",
  hetGP = "rbf",
  DiceKriging = "matern52",
  RobustGaSP = "matern52",
  rlibkriging = "matern52"
)

compare <- function(title, problems) {
  theirs <- sapply(names(peer_kernels), function(peer) {
    runs <- run_peer(peer, "refit", peer_kernels[[peer]], 5, lapply(problems, as_numbers))
    if (is.null(runs)) {
      return(rep(NA, length(problems)))
    }
    mapply(function(data, run) score_numbers(data$y, run$numbers)[["crps"]], problems, runs)
  })
  theirs <- cbind(theirs, best = apply(theirs, 1, min, na.rm = TRUE))
  kind <- ifelse(vapply(problems, function(data) names(data)[1] == "x1", NA), "simulators", "real")
  for (model in c("gp_fit", "gp_auto")) {
    ours <- t(sapply(problems, function(data) {
      scores(cross_validate(match.fun(model)(y ~ ., data), rep_len(1:5, nrow(data))))
    }))
    ratios <- ours[, "crps"] / theirs
    cat("\n", title, ": the CRPS of ", model, "() over each peer's (NA: not installed)\n", sep = "")
    summary <- function(rows) {
      c(
        count = length(rows),
        exp(colMeans(log(ratios[rows, ]))),
        worst = max(ratios[rows, "best"]),
        coverage = mean(ours[rows, "coverage95"])
      )
    }
    print(round(t(sapply(split(seq_along(kind), kind), summary)), 3))
  }
}

# RobustGaSP is told which problems have no noise, as its users would tell it.
marked <- function(problems) {
  exact <- vapply(problems, function(data) names(data)[1] == "x1", NA) &
    !grepl("noisy", names(problems))
  Map(structure, problems, exact = exact)
}

compare("Development problems", marked(development_problems()))
compare("Held-out problems", marked(held_out_problems()))
