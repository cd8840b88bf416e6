# Installs gpcv and what it lacks, checks a model of the stackloss data, and writes the report and
# the plots to gpcv-example/. Usage: Rscript tools/example.R

source("tools/setup.R")
install_missing(c("Imports", "LinkingTo"))
install_gpcv()

library(gpcv)
cv <- cross_validate(gp_fit(stack.loss ~ ., stackloss))
print(cv)

dir.create("gpcv-example", showWarnings = FALSE)
cv_report(cv, "gpcv-example/report.html")
plots <- list(parity = plot_parity(cv), qq = plot_qq(cv), calibration = plot_calibration(cv))
for (name in names(plots)) {
  ggplot2::ggsave(
    file.path("gpcv-example", paste0(name, ".png")),
    plots[[name]],
    width = 5.5,
    height = 5.5
  )
}
cat("\nWrote", toString(dir("gpcv-example", full.names = TRUE)), "\n")
