# CRPS under Vecchia's approximation over that of the exact model, with every default.
# Usage: Rscript inst/bench/approximation.R [rows, default 3000]

library(gpcv)
source("inst/bench/problems.R")
n <- as.integer(c(commandArgs(TRUE), 3000)[1])

problems <- list(
  franke = franke,
  branin = branin,
  ishigami = ishigami,
  kinked = kinked,
  arm = arm,
  piston = piston,
  borehole = borehole,
  friedman = friedman(10),
  wing = wing
)
for (name in names(problems)) {
  ratios <- vapply(
    c(0.3, 0.05, 0),
    function(noise) {
      data <- simulated(problems[[name]], n + 2000, noise, 1)
      crps <- function(approximation) {
        fit <- gp_fit(y ~ ., data[1:n, ], approximation = approximation)
        new <- predict(fit, data[-(1:n), ])
        table <- cv_metrics(as_cv_results(data$y[-(1:n)], new$.pred, new$.sd))
        table$estimate[table$metric %in% c("crps", "coverage95")]
      }
      near <- crps("vecchia")
      c(near[1] / crps("none")[1], near[2])
    },
    numeric(2)
  )
  cat(sprintf("%-9s %2d inputs", name, length(problems[[name]]$box)), sep = "")
  cat(sprintf("  noise %.2f: %.3f (covers %.2f)", c(0.3, 0.05, 0), ratios[1, ], ratios[2, ]), "\n")
}
