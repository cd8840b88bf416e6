# Which rows repeat each other. The core decides, for the fit and the folds alike.

# Rows of one setting share a number. Without `near`, their inputs differ only by rounding.
setting_ids <- function(rows, near = TRUE) ask_core(core_settings, rows, near)

# For each row of a series, the first of which it is a copy: itself if none, and 0 if not measured.
original_rows <- function(data, s) ask_core(core_originals, series_data(data, s))

# With no noise, two runs of one setting cannot differ. A `given` one is on the scale of the `warp`.
check_exact_replicates <- function(data, s, given = NULL, warp = list(link = "identity")) {
  if (is.null(given) && is.null(data$noise)) {
    return(invisible())
  }
  noise <- data$noise[, s] %||% NA
  y <- data$y[, s]
  if (!is.null(given)) {
    given <- given *
      stats::var(y, na.rm = TRUE) /
      stats::var(ask_core(core_warp, warp, y, NULL)$y, na.rm = TRUE)
  }
  noise[is.na(noise)] <- given %||% Inf
  jitter <- sqrt(core_noise_floor()) * stats::sd(y, na.rm = TRUE)
  exact <- which(!is.na(y) & noise <= jitter^2)
  if (length(exact) < 2) {
    return(invisible())
  }
  setting <- setting_ids(series_data(data, s), near = FALSE)[exact]
  first <- exact[match(setting, setting)]
  gaps <- abs(y[exact] - y[first])
  if (max(gaps) > 100 * jitter) {
    pair <- c(first[which.max(gaps)], exact[which.max(gaps)])
    fail(
      paste0(
        "The noise is given as zero, but ",
        rows_phrase(row_names(data, pair)),
        " have the same inputs, and ",
        ticked(series_names(data)[s]),
        " is ",
        listing(number(y[pair], 6)),
        "."
      ),
      "Leave the noise to be inferred, add the input that tells them apart, or correct one of them."
    )
  }
}
