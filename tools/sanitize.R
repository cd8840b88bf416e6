# Runs generated data frames through a build with sanitizers. Needs Linux and g++.
# Usage: Rscript tools/sanitize.R address [cases]    AddressSanitizer and UBSan
#        Rscript tools/sanitize.R thread [cases]     ThreadSanitizer

arguments <- commandArgs(TRUE)
kind <- match.arg(arguments[1], c("address", "thread"))
count <- as.integer(c(arguments[-1], if (kind == "address") 5000 else 300)[1])

build <- function(library) {
  source <- file.path(tempfile(), "gpcv")
  dir.create(source, recursive = TRUE)
  file.copy(c("DESCRIPTION", "NAMESPACE", "R", "src", "inst"), source, recursive = TRUE)
  # Eigen's own assertions check every size and index.
  flags <- if (kind == "thread") {
    "thread"
  } else {
    "address,undefined -fno-sanitize-recover=all -UNDEBUG"
  }
  makevars <- tempfile()
  writeLines(paste0("CXX17FLAGS = -O1 -g1 -w -fsanitize=", flags), makevars)
  Sys.setenv(R_MAKEVARS_USER = makevars, MAKEFLAGS = "-j2")
  stopifnot(tools::Rcmd(c("INSTALL", "--preclean", "--no-test-load", "-l", library, source)) == 0)
}

# Run in the sanitized process.
exercise <- function(count) {
  home <- new.env(parent = asNamespace("gpcv"))
  for (helper in dir("tests/testthat", "^helper", full.names = TRUE)) {
    sys.source(helper, home)
  }
  lapply(seq_len(count %/% 3), home$fuzz_kind_case)
  lapply(seq_len(count %/% 3), home$fuzz_link_case)
  outcomes <- vapply(seq_len(count), function(seed) home$fuzz_case(seed)$worked, NA)
  # Large enough to share one factorisation among threads.
  options(gpcv.threads = 4)
  for (objective in c("mll", "loo")) {
    fit <- gpcv::gp_fit(y ~ a + b + g, home$runs(430), kernel = "rq", objective = objective)
    cv <- gpcv::cross_validate(fit, 3, hyperparameters = "fixed")
    list(predict(fit), gpcv::cv_covariance(cv), gpcv::plot_qq(cv), simulate(fit))
  }
  # Large enough for stages, a shared solve, sampled terms and coarse neighbours.
  new <- home$runs(40, 2)
  predict(gpcv::gp_fit(y ~ a + b, home$runs(1600), fixed = home$truth), new[1, ])
  near <- gpcv::gp_fit(
    y ~ a + g,
    home$runs(31000),
    fixed = home$truth[c(1, 5)],
    control = gpcv::gp_control(neighbours = 3)
  )
  list(simulate(near), simulate(near, newdata = new), gpcv::gp_suggest(near, new, 2))
  # Large enough for the approximation to be on trial.
  gpcv::gp_fit(y ~ a + g, home$runs(2100), kernel = "rbf")
  near <- gpcv::gp_fit(y ~ a + g, home$runs(700), approximation = "vecchia")
  list(gpcv::loo_cv(near), gpcv::cross_validate(near, 2, target = new))
  simulate(update(near, y ~ a, input_transform = "warp"), newdata = new)
  gpcv::cv_diagnose(gpcv::loo_cv(home$quick_saas(y ~ a + b, home$runs(), chains = 3)))
  cat(sum(outcomes), "results and", sum(!outcomes), "gpcv errors, with no sanitizer report\n")
}

library <- tempfile()
dir.create(library)
build(library)
runtimes <- c(
  if (kind == "thread") "libtsan.so" else c("libasan.so", "libubsan.so"),
  "libstdc++.so"
)
preload <- vapply(runtimes, function(name) system(paste0("g++ -print-file-name=", name), TRUE), "")
script <- tempfile()
writeLines(deparse(call("do.call", exercise, list(count))), script)
Sys.setenv(
  R_LIBS = paste(c(library, .libPaths()), collapse = ":"),
  ASAN_OPTIONS = "detect_leaks=0",
  TSAN_OPTIONS = "halt_on_error=1"
)
# The runtime is loaded into R itself, not its start-up script, at addresses that it can map.
r <- c("-R", "env", paste0("LD_PRELOAD=", paste(preload, collapse = ":")), R.home("bin/exec/R"))
quit(status = system2("setarch", c(r, "--no-echo", "--no-restore", "-f", script)))
