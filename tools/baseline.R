# Run on an emulated CPU without AVX (see .ci/run), where any wide instruction that has leaked into
# the baseline code stops R.

Sys.setenv(CLI_NO_THREAD = "true") # QEMU crashes when cli cancels its timer thread at exit
library(gpcv)
stopifnot(identical(gpcv:::core_instruction_sets(), "baseline"))
for (kernel in c("auto", "matern12", "rq")) {
  print(glance(cross_validate(
    gp_fit(mpg ~ wt + factor(cyl), mtcars, kernel = kernel),
    3,
    seed = 1
  )))
}
print(loo_cv(saas_fit(mpg ~ wt + hp, mtcars, warmup_steps = 20, num_samples = 16, seed = 1)))
