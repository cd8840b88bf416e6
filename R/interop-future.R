# Refit folds on the workers of the user's future::plan().

has_workers <- function() {
  isNamespaceLoaded("future") && !inherits(future::plan(), "sequential")
}

# Calls job(problem, some of the folds) on the workers, and returns the results in order.
on_workers <- function(job, problem, plan, label, functions) {
  count <- length(plan$test)
  # A second chunk for each worker evens out the load; a scheduler gets a bounded number of jobs.
  pieces <- min(count, 2 * future::nbrOfWorkers(), 100)
  chunks <- unname(split(seq_len(count), ceiling(seq_len(count) * pieces / count)))
  found <- globals_of(functions)
  # Workers on this file system stop once the file is there.
  stop_file <- tempfile("gpcv-stop")
  results <- NULL
  on.exit(if (is.null(results)) file.create(stop_file), add = TRUE)
  start <- function(i) {
    work <- list(job, problem, plan_folds(plan, chunks[[i]]), getOption("gpcv.simd"), stop_file)
    start_chunk(work, found)
  }
  results <- explain_errors(
    run_futures(start, pieces, progress_bar(label, pieces)),
    "A worker failed, so there is no result",
    "Check the workers, or run here with future::plan(\"sequential\")."
  )
  results
}

# No call here waits for a worker, as an interrupt in that wait can spoil the worker's connection.
run_futures <- function(start, count, tick) {
  results <- vector("list", count)
  running <- list()
  started <- 0
  pause <- 0.005
  while (started < count || length(running) > 0) {
    for (i in names(running)[vapply(running, future::resolved, NA)]) {
      results[[as.integer(i)]] <- future::value(running[[i]])
      running[[i]] <- NULL
    }
    while (started < count && length(running) < future::nbrOfWorkers()) {
      started <- started + 1
      running[[paste(started)]] <- start(started)
    }
    tick(started - length(running))
    Sys.sleep(pause <- min(1, 1.1 * pause))
  }
  results
}

# A plugged-in model's functions may use the user's variables and packages. Our own names begin
# with .gpcv, so that they hide none of those.
globals_of <- function(functions) {
  if (length(functions) == 0) {
    return(NULL)
  }
  names(functions) <- paste0(".gpcv_", seq_along(functions))
  call <- as.call(c(quote(list), lapply(names(functions), as.name)))
  future::getGlobalsAndPackages(call, list2env(functions, parent = baseenv()))
}

start_chunk <- function(work, found) {
  future::future(
    quote(base::do.call(.gpcv_run, .gpcv_work)),
    substitute = FALSE,
    globals = c(list(.gpcv_run = run_chunk, .gpcv_work = work), as.list(found$globals)),
    packages = found$packages,
    seed = NULL
  )
}

run_chunk <- function(job, problem, plan, simd, stop_file) {
  watch <- function(done) if (file.exists(stop_file)) stop("the call was interrupted")
  rlang::with_options(job(problem, plan, watch), gpcv.threads = 1L, gpcv.simd = simd)
}
