# Which of a result's outputs its tables and plots show.

shown_series <- function(cv) cv$shown %||% tested_series(cv)

# Those of a result that some held-out row has measured. A model has them all.
tested_series <- function(cv) setdiff(seq_len(ncol(cv$data$y)), untested_series(cv))

untested_series <- function(cv) which(vapply(cv$series, is_untested, NA))

is_untested <- function(series) !is.null(series) && all(is.na(series$observed))

shown_names <- function(cv) series_names(cv$data)[shown_series(cv)]

# A result whose tables and plots have only these `outputs`.
showing <- function(cv, outputs) {
  if (!is.null(outputs)) {
    cv$shown <- check_tested(cv, chosen_series(cv$data, outputs))
  }
  cv
}

check_tested <- function(cv, series) {
  untested <- setdiff(series, tested_series(cv))
  if (length(untested) > 0) {
    fail(untested_sentence(cv$data, untested), "Choose among the other outputs.")
  }
  series
}

untested_sentence <- function(data, series) {
  paste0("No held-out row has ", listing(ticked(series_names(data)[series]), last = "or"), ".")
}

# Stacks f(s) over the series, behind a column of their names.
for_outputs <- function(cv, f, column = "output", class = NULL) {
  names <- series_names(cv$data)
  stack_tables(
    lapply(shown_series(cv), function(s) c(setNames(list(names[s]), column), f(s))),
    class
  )
}

# The result with those of its shown outputs whose predictive passes `test`. If they are `needed` as
# such, there must be some.
showing_only <- function(cv, test, needed = NULL) {
  cv$shown <- Filter(function(s) test(cv$series[[s]]$predictive), shown_series(cv))
  if (length(cv$shown) == 0 && !is.null(needed)) {
    fail(
      paste0("No output here is ", needed, "."),
      "See `family` in ?gp_fit, or use plot_parity()."
    )
  }
  cv
}
