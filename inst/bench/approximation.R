# CRPS under Vecchia's approximation, and with every default, over that of the exact model.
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
  for (noise in c(0.3, 0.05, 0)) {
    data <- simulated(problems[[name]], n + 2000, noise, 1)
    fit <- function(...) suppressMessages(gp_fit(y ~ ., data[1:n, ], ...))
    scores <- function(fit) {
      new <- predict(fit, data[-(1:n), ])
      table <- cv_metrics(as_cv_results(data$y[-(1:n)], new$.pred, new$.sd))
      table$estimate[match(c("crps", "coverage95"), table$metric)]
    }
    default <- fit()
    exact <- scores(if (is.null(default$neighbours)) default else fit(approximation = "none"))
    near <- scores(fit(approximation = "vecchia"))
    cat(sprintf(
      "%-9s noise %.2f: Vecchia %.3f (covers %.2f); default %.3f, with %s neighbours\n",
      name,
      noise,
      near[1] / exact[1],
      near[2],
      scores(default)[1] / exact[1],
      c(default$neighbours, "all")[1]
    ))
  }
}
