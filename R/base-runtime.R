# Calls into the C++ core: threads, instruction set, progress and errors.

runtime <- function(progress = NULL) {
  simd <- getOption("gpcv.simd")
  threads <- getOption("gpcv.threads")
  list(
    threads = if (is.null(threads)) 2L else check_count(threads, 1, 1024, "gpcv.threads"),
    simd = if (!is.null(simd)) check_choice(simd, core_instruction_sets(), "gpcv.simd"),
    progress = progress
  )
}

# Returns a function that shows how many of `total` steps are done. The bar is made on first use,
# so that quick calls pay nothing, and it ends with the calling function. One step gets a spinner.
# A `label` that is such a function already is used as it is.
progress_bar <- function(label, total, frame = parent.frame()) {
  if (is.function(label)) {
    return(label)
  }
  if (is.null(label) || !rlang::is_interactive()) {
    return(function(done) NULL)
  }
  force(frame)
  id <- NULL
  function(done) {
    if (is.null(id)) {
      id <<- cli::cli_progress_bar(
        label,
        total = if (total > 1) total else NA,
        current = FALSE,
        .envir = frame
      )
    }
    cli::cli_progress_update(set = min(done, total - 1), id = id, .envir = frame)
  }
}

# lapply(), with a bar.
with_progress <- function(items, label, f) {
  tick <- progress_bar(label, length(items))
  each <- lapply(seq_along(items), function(i) {
    tick(i - 1)
    f(items[[i]])
  })
  setNames(each, names(items))
}

# Runs a core function that takes a runtime as its last argument. If memory is short, it does so
# again without the kept factorisations, but for the `spare` that it uses.
call_core <- function(core, ..., label = "Working", steps = 1, spare = 0) {
  context <- runtime(if (!is.null(label)) progress_bar(label, steps))
  if (length(kept$entries) <= spare) {
    return(ask_core(core, ..., context))
  }
  tryCatch(ask_core(core, ..., context), gpcv_memory_error = function(e) {
    release_emulators(Inf, spare)
    ask_core(core, ..., context)
  })
}

# Runs any core function, and makes its errors ours.
ask_core <- function(core, ...) {
  withCallingHandlers(core(...), `C++Error` = function(e) {
    if (inherits(e, "std::bad_alloc")) {
      fail(
        "There is not enough memory for this model.",
        "Use fewer rows or fewer threads (options(gpcv.threads = 1)), or free some memory.",
        class = "gpcv_memory_error"
      )
    }
    fail(paste0("The model cannot be computed: ", conditionMessage(e), "."))
  })
}
