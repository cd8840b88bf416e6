# Installs gpcv and what it lacks, runs the README's example, and writes the report and the plots to
# gpcv-example/. Usage: Rscript tools/example.R

source("tools/setup.R")
install_missing(c("Imports", "LinkingTo"))
install_gpcv()

library(gpcv)
fit <- gp_auto(loss ~ hard + tens, MASS::Rubber, bounds = c(0, Inf))
cv <- cross_validate(fit)
print(cv)

plan <- expand.grid(hard = seq(50, 85, 5), tens = seq(120, 230, 10))
cat("\nWhat to run next\n")
print(gp_suggest(fit, plan, n = 2, goal = "min"))
cat("\nWhat to use\n")
print(gp_best(fit, plan, goal = "min"))

dir.create("gpcv-example", showWarnings = FALSE)
cv_report(cv, "gpcv-example/report.html")
ggplot2::ggsave("gpcv-example/overview.png", autoplot(cv), width = 7, height = 7.4, dpi = 100)
ggplot2::ggsave("gpcv-example/effects.png", plot_effects(fit), width = 7, height = 3, dpi = 100)
cat("\nWrote", toString(dir("gpcv-example", full.names = TRUE)), "\n")
