# Refit folds on the workers of the user's future::plan().

has_workers <- function() {
  isNamespaceLoaded("future") && !inherits(future::plan(), "sequential")
}

# Calls job(problem, some of the folds) on the workers, and returns the results in order.
on_workers <- function(job, problem, plan, label, functions) {
  count <- length(plan$test)
  workers <- future::nbrOfWorkers()
  # A second chunk for each worker evens out the load; a scheduler gets a bounded number of jobs.
  pieces <- min(count, 2 * workers, 100)
  chunks <- unname(split(seq_len(count), ceiling(seq_len(count) * pieces / count)))
  tick <- progress_bar(label, pieces)
  futures <- list()
  explain_errors(
    {
      for (chunk in chunks) {
        futures <- c(futures, start_chunk(job, problem, plan_folds(plan, chunk), functions))
        tick(max(0, length(futures) - workers))
      }
      lapply(seq_along(futures), function(i) {
        on.exit(tick(max(i, pieces - workers)))
        future::value(futures[[i]])
      })
    },
    "A worker failed, so there is no result",
    "Check the workers, or run here with future::plan(\"sequential\")."
  )
}

start_chunk <- function(job, problem, plan, functions) {
  simd <- getOption("gpcv.simd")
  globals <- list(run_chunk = run_chunk, job = job, problem = problem, plan = plan, simd = simd)
  # A plugged-in model's functions may use the user's variables and packages.
  found <- if (length(functions) > 0) {
    future::getGlobalsAndPackages(
      as.call(c(quote(list), lapply(names(functions), as.name))),
      list2env(functions)
    )
  }
  extra <- as.list(found$globals)
  list(future::future(
    quote(run_chunk(job, problem, plan, simd)),
    substitute = FALSE,
    globals = c(globals, extra[setdiff(names(extra), names(globals))]),
    packages = found$packages,
    seed = NULL
  ))
}

run_chunk <- function(job, problem, plan, simd) {
  rlang::with_options(job(problem, plan, NULL), gpcv.threads = 1L, gpcv.simd = simd)
}
