# What two local future workers cost, against two threads. Usage: Rscript inst/bench/workers.R

library(gpcv)
source(system.file("bench", "problems.R", package = "gpcv"))

fits <- lapply(c("25" = 25, "100" = 100, "200" = 200), function(n) {
  gp_fit(y ~ ., simulated(friedman(6), n, 0.1, n))
})
seconds <- function() {
  sapply(fits, function(fit) min(replicate(3, system.time(cross_validate(fit))[["elapsed"]])))
}

threads <- seconds()
future::plan(future::multisession, workers = 2)
print(rbind(threads, workers = seconds()))
future::plan(future::sequential)
