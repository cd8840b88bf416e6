# Peak memory of large jobs, each in a new process, above that of R with the data loaded.
# Needs Linux. Usage: Rscript inst/bench/memory.R

peak_megabytes <- function(n, d, job, new_rows = 0) {
  callr::r(args = list(n, d, job, new_rows), function(n, d, job, new_rows) {
    library(gpcv)
    x <- matrix(runif(n * d), n)
    y <- sin(5 * x[, 1]) + rnorm(n, sd = 0.1)
    given <- list(
      new = matrix(runif(new_rows * d), ncol = d),
      quick = function(...) {
        gp_fit(x, y, kernel = "rbf", approximation = "none", control = gp_control(2), ...)
      }
    )
    peak <- function() {
      as.double(gsub("\\D", "", grep("VmHWM", readLines("/proc/self/status"), value = TRUE)))
    }
    before <- peak()
    suppressWarnings(eval(job, given))
    (peak() - before) * 1024 / 1e6
  })
}

show <- function(n, d, job) {
  megabytes <- peak_megabytes(n, d, substitute(job))
  cat(sprintf(
    "%-42s n = %d, d = %3d: %4.0f MB, %.1f n x n matrices\n",
    deparse1(substitute(job)),
    n,
    d,
    megabytes,
    megabytes * 1e6 / (8 * n^2)
  ))
}

show(4000, 3, quick())
show(4000, 100, quick())
show(4000, 3, quick(objective = "loo"))
show(4000, 3, loo_cv(quick()))
show(4000, 3, cross_validate(quick(), 3))
show(4000, 3, cross_validate(quick(), 12))
cat(sprintf(
  "predict() on a million rows, n = 500, d = 3: %.0f MB\n",
  peak_megabytes(500, 3, quote(predict(quick(), new)), 1e6)
))
