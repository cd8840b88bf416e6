# The numeric problem that every model holds:
#   x        a list of n x d matrices, one for each batch element
#   y, noise n x series matrices; a series is one output of one batch element, batch first
#   low, high, classes, trials   what else is known of the responses (data-responses.R), or NULL
#   family, guessed, floored     how a fit read them (model-family.R), or NULL
#   rows     where each row is in the user's data, which have `n_given` rows
#   labels   the names that the user's rows print with, or NULL for their positions
#   batch    the leading dimensions, often none
#   types    for each input, how it was encoded
#   outputs  the outputs' names, and `output_units` their units, if any has some
#   noise_term  NULL, or the `expression` of `noise_var`, each output's `column` of it, and what the
#            columns that it reads are `like` (absent from earlier formats)
#   crs      that of sf points, or NULL
#   place    which inputs are coordinates (data-place.R), or NULL
#   terms, formula, frame   from read_formula(), or NULL
#   dropped  without a formula, the input columns of the user's other rows, or NULL

# A row counts for a series when its inputs and response are there. `more` is from read_responses().
# It `needs` rows for all of the series, or for any.
new_data <- function(
  x,
  y,
  noise,
  types,
  outputs,
  batch = integer(),
  labels = NULL,
  more = NULL,
  needs = all
) {
  n <- nrow(y)
  data <- list(
    x = x,
    y = unname(y),
    noise = noise,
    rows = seq_len(n),
    n_given = n,
    batch = batch,
    types = types,
    outputs = outputs
  )
  data$labels <- labels
  data <- c(data, more[names(more) != "y"])
  if (!anyNA(y) && !anyNA(x, recursive = TRUE)) {
    return(data)
  }
  absent <- is.na(data$y) | as.vector(vapply(x, function(m) is.na(rowSums(m)), logical(n)))
  report_missing(data, absent, needs)
  data$y[absent] <- NA
  data$x <- lapply(x, fill_missing)
  keep_rows(data, which(rowSums(!absent) > 0))
}

# Only rows that no series uses have gaps; any finite value will do there.
fill_missing <- function(x) {
  x[is.na(x)] <- 0
  x
}

report_missing <- function(data, absent, needs) {
  gaps <- c(
    names(data$types)[Reduce(`|`, lapply(data$x, function(x) colSums(is.na(x)) > 0))],
    series_names(data)[colSums(is.na(data$y)) > 0]
  )
  where <- paste("missing values in", listing(ticked(gaps)))
  if (!needs(colSums(!absent) > 0)) {
    fail(paste0("No complete row is left: there are ", where, "."), "Leave out the empty columns.")
  }
  count <- rowSums(absent)
  whole <- which(count == ncol(absent))
  part <- which(count > 0 & count < ncol(absent))
  inform(
    "There are ",
    where,
    ".",
    if (length(whole) > 0) paste0(" Dropped ", rows_phrase(row_names(data, whole)), "."),
    if (length(part) > 0) {
      paste0(" Kept ", rows_phrase(row_names(data, part)), " for the other outputs.")
    }
  )
}

keep_rows <- function(data, keep) {
  data$x <- lapply(data$x, function(x) x[keep, , drop = FALSE])
  for (name in intersect(c("y", "low", "high"), names(data))) {
    data[[name]] <- data[[name]][keep, , drop = FALSE]
  }
  data["noise"] <- list(data$noise[keep, , drop = FALSE])
  data$rows <- data$rows[keep]
  data
}

# What a model needs of each response, beyond its being numbers.
check_responses <- function(data, positive = FALSE) {
  names <- series_names(data)
  for (s in seq_along(names)) {
    y <- data$y[, s]
    row <- if (positive) which(y <= 0)[1] else NA
    if (!is.na(row)) {
      fix <- "Use outcome_transform = \"standardize\", or correct the value."
      cell_error(names[s], row_names(data, row), format(y[row]), ", which has no logarithm", fix)
    }
    check_spread(y[!is.na(y)], names[s])
  }
}

check_spread <- function(y, name) {
  if (length(y) < 2) {
    fail(paste0(ticked(name), " has one usable row, and a model needs at least two."))
  }
  spread <- max(y) - min(y)
  if (spread <= 16 * .Machine$double.eps * abs(y[1])) {
    value <- paste0("(", format(y[1]), "),")
    fail(
      paste("The response", ticked(name), "is constant", value, "so there is nothing to model."),
      "Leave it out, or add rows where it differs."
    )
  }
  if (spread < smallest_spread) {
    fail(
      paste0("The response ", ticked(name), " varies by less than 1e-100."),
      "Use smaller units."
    )
  }
}
