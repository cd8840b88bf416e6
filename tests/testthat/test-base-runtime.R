in_new_r <- function(f, ...) {
  testthat::skip_if_not_installed("callr")
  skip_unless_installed()
  callr::r(f, list(...), timeout = 120)
}

test_that("a saved model predicts the same in a new process", {
  fit <- gp_fit(y ~ log(a) + g, runs())
  there <- in_new_r(
    function(fit, new) {
      loadNamespace("gpcv")
      predict(fit, new)
    },
    fit,
    runs(3)
  )
  expect_identical(there, predict(fit, runs(3)))
})

test_that("mclapply() works after a threaded fit", {
  skip_on_os("windows")
  job <- function(i) cross_validate(gp_fit(y ~ a + b, runs()))$posterior
  expected <- job(1)
  expect_identical(parallel::mclapply(1:2, job, mc.cores = 2), list(expected, expected))
})

test_that("an interrupt stops every long call and leaves no thread behind", {
  skip_on_cran()
  skip_on_os(c("windows", "mac", "solaris"))
  outcomes <- in_new_r(function() {
    library(gpcv)
    x <- matrix(runif(24000), ncol = 3)
    y <- rnorm(8000)
    small <- gp_fit(x[1:240, ], y[1:240])
    threads <- function() length(dir("/proc/self/task"))
    before <- threads()
    jobs <- list(
      function() gp_fit(x, y, approximation = "none"),
      function() cross_validate(small, 100, repeats = 1000),
      function() saas_fit(x[1:240, ], y[1:240], num_samples = 1e5, chains = 2)
    )
    sapply(jobs, function(job) {
      system(paste("(sleep 1; kill -INT", Sys.getpid(), ") &"))
      c(tryCatch(is.null(job()), interrupt = function(e) TRUE), threads() == before)
    })
  })
  expect_true(all(outcomes))
})

test_that("a failed allocation is a gpcv_error, and R goes on", {
  skip_on_cran()
  skip_if_not(nzchar(Sys.which("prlimit")))
  outcome <- in_new_r(function() {
    library(gpcv)
    used <- as.double(gsub("\\D", "", grep("VmSize", readLines("/proc/self/status"), value = TRUE)))
    system2("prlimit", c("--pid", Sys.getpid(), sprintf("--as=%.0f", used * 1024 + 5e8)))
    fixed <- list(lengthscale = 1, outputscale = 1, noise = 1, mean = 0, kernel = "rbf")
    error <- tryCatch(loo_cv(gp_fit(1:20000, sin(1:20000), fixed = fixed)), error = identity)
    list(class(error), nobs(gp_fit(dist ~ speed, cars)))
  })
  expect_identical(outcome, list(c("gpcv_memory_error", "gpcv_error", "error", "condition"), 50L))
})

test_that("kept factorisations give way when memory is short", {
  skip_on_cran()
  skip_if_not(nzchar(Sys.which("prlimit")))
  count <- in_new_r(function() {
    library(gpcv)
    fixed <- list(lengthscale = 9, outputscale = 1, noise = 1, mean = 0, kernel = "rbf")
    predict(gp_fit(1:2000, sin(1:2000), fixed = fixed), 1:200)
    used <- as.double(gsub("\\D", "", grep("VmSize", readLines("/proc/self/status"), value = TRUE)))
    system2("prlimit", c("--pid", Sys.getpid(), sprintf("--as=%.0f", used * 1024 + 2e8)))
    fits <- lapply(1:25, function(i) gp_fit(1:2000, sin(i * 1:2000), fixed = fixed))
    nrow(do.call(rbind, lapply(fits, predict, 1)))
  })
  expect_identical(count, 25L)
})

test_that("progress shows only in an interactive session", {
  withr::local_options(cli.progress_show_after = 0, cli.dynamic = FALSE)
  work <- function() {
    tick <- progress_bar("Refitting", 10)
    tick(3)
  }
  expect_silent(work())
  rlang::local_interactive()
  expect_match(paste(capture_messages(work()), collapse = ""), "Refitting")
})

test_that("threads with musl's 128 KB of stack are enough", {
  skip_on_cran()
  skip_if_not(R.version$os == "linux-gnu")
  withr::local_dir(withr::local_tempdir())
  writeLines(
    c(
      "#define _GNU_SOURCE",
      "#include <pthread.h>",
      "void shrink(void) { pthread_attr_t a; pthread_attr_init(&a);",
      "  pthread_attr_setstacksize(&a, 131072); pthread_attr_setguardsize(&a, 1 << 20);",
      "  pthread_setattr_default_np(&a); }"
    ),
    "shrink.c"
  )
  tools::Rcmd(c("SHLIB", "shrink.c"), stdout = FALSE)
  rows <- in_new_r(function() {
    dyn.load("shrink.so")
    .C("shrink")
    x <- matrix(sin((1:(60 * 85))^2), 60)
    nobs(gpcv::cross_validate(gpcv::gp_fit(x, x[, 1] + x[, 2]^2), 4))
  })
  expect_identical(rows, 60L)
})
