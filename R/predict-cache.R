# A model keeps no factorisation, so that it stays small to save. The session keeps those of the
# models that predicted last instead, up to a budget of memory, and for as long as the model lives.

kept <- new.env(parent = emptyenv())

# Smaller models are factorised in less time than looking them up is worth.
least_kept_rows <- 200
most_kept_entries <- 200

kept_budget <- function() {
  check_count(getOption("gpcv.cache_mb", 2000), 0, 1e6, "gpcv.cache_mb") * 1e6
}

# A list has no identity that could be watched, so a model carries this as an attribute. All tokens
# are identical(), and hold nothing to save.
with_token <- function(model) `attr<-`(model, "token", core_token())

kept_handle <- function(mixture, bytes, make) {
  owner <- attr(mixture, "token") %||% kept
  key <- list(`attr<-`(mixture, "token", NULL), getOption("gpcv.threads"), getOption("gpcv.simd"))
  is_it <- function(entry) {
    rlang::is_reference(rlang::wref_key(entry$owner), owner) && identical(entry$key, key)
  }
  at <- Position(is_it, kept$entries)
  if (!is.na(at)) {
    kept$entries <- c(kept$entries[at], kept$entries[-at])
    return(kept$entries[[1]]$handle)
  }
  collect_discarded()
  release_emulators(kept_budget() - bytes)
  handle <- make()
  owner <- rlang::new_weakref(owner, finalizer = releaser(handle))
  entry <- list(key = key, bytes = bytes, handle = handle, owner = owner)
  kept$entries <- c(list(entry), kept$entries)
  handle
}

releaser <- function(handle) {
  force(handle)
  function(owner) core_release(handle)
}

kept_bytes <- function() sum(gather(kept$entries, "bytes", 0))

# R does not see the core's memory, so it is asked to collect whenever that has doubled.
collect_discarded <- function() {
  if (kept_bytes() > max(5e7, 2 * kept$collected)) {
    gc()
    release_emulators(Inf)
    kept$collected <- kept_bytes()
  }
  kept$collected <- min(kept$collected, kept_bytes())
}

# Drops those of discarded models, and the least recent until the rest take no more than `bytes`.
release_emulators <- function(bytes = 0, most = most_kept_entries) {
  entries <- Filter(function(entry) !is.null(rlang::wref_key(entry$owner)), kept$entries)
  stays <- cumsum(gather(entries, "bytes", 0)) <= bytes & seq_along(entries) <= most
  kept$entries <- entries[stays]
  lapply(pluck(entries[!stays], "handle"), core_release)
}

.onUnload <- function(libpath) release_emulators() # nolint: object_name_linter.
