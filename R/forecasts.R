# A model keeps no factorisation, so that it stays small to save. The session keeps those of the
# models that predicted last instead, up to a budget of memory.

kept <- new.env(parent = emptyenv())

# Smaller models are factorised in less time than looking them up is worth.
least_kept_rows <- 200
most_kept_entries <- 200

kept_budget <- function() {
  check_count(getOption("gpcv.cache_mb", 2000), 0, 1e6, "gpcv.cache_mb") * 1e6
}

forecast_bytes <- function(mixture) {
  each <- function(component) {
    n <- as.double(length(component$data$y))
    exact <- is.null(component$members[[1]]$form$neighbours) && n <= core_most_exact_rows()
    length(with_weight(component$members)) * n * (exact * 4 * n + 500 + 60 * ncol(component$data$x))
  }
  sum(vapply(mixture, each, 1))
}

# Runs a core function whose first argument is a handle to the predictions of `mixture`.
forecast <- function(core, mixture, ..., keep = TRUE) {
  keep <- keep && length(mixture[[1]]$data$y) >= least_kept_rows
  release_forecasts(kept_budget())
  if (keep && forecast_bytes(mixture) <= kept_budget()) {
    return(call_core(core, kept_handle(mixture), ...))
  }
  handle <- call_core(core_forecasts, mixture, FALSE)
  on.exit(core_release(handle))
  call_core(core, handle, ...)
}

kept_handle <- function(mixture) {
  key <- list(mixture, runtime())
  at <- Position(function(entry) identical(entry$key, key), kept$entries)
  if (!is.na(at)) {
    kept$entries <- c(kept$entries[at], kept$entries[-at])
    return(kept$entries[[1]]$handle)
  }
  bytes <- forecast_bytes(mixture)
  release_forecasts(kept_budget() - bytes)
  entry <- list(key = key, bytes = bytes, handle = call_core(core_forecasts, mixture, TRUE))
  kept$entries <- c(list(entry), kept$entries)
  entry$handle
}

# Drops the least recent until the rest take no more than `bytes`.
release_forecasts <- function(bytes = 0) {
  entries <- kept$entries
  stays <- cumsum(gather(entries, "bytes", 0)) <= bytes & seq_along(entries) <= most_kept_entries
  kept$entries <- entries[stays]
  lapply(pluck(entries[!stays], "handle"), core_release)
}

.onUnload <- function(libpath) release_forecasts() # nolint: object_name_linter.
