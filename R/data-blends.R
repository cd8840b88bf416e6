# A blend is a set of `inputs` that are never negative and keep one `total` in every row, to within
# its `slack`. One part can move only at the others' expense. It also has the parts' `means`.
# All of this is in the user's columns, of which an input such as sqrt(a) may be a function.

most_parts <- 200

# Parts are rounded, and traces left out. So their sum may stray by a share of the `total`, and its
# `sd` may be a share of the widest part's.
blend_tolerance <- list(total = 0.05, sd = 0.15)

find_blends <- function(data) {
  inputs <- intersect(free_inputs(data), which(gather(data$types, "kind", "") == "number"))
  x <- do.call(
    rbind,
    lapply(seq_along(data$x), function(b) {
      own <- data$y[, series_batch(data, seq_len(ncol(data$y))) == b, drop = FALSE]
      raw_inputs(data, data$x[[b]], data$frame, data$rows)[
        rowSums(!is.na(own)) > 0,
        inputs,
        drop = FALSE
      ]
    })
  )
  spread <- apply(x, 2, function(values) if (isTRUE(min(values) >= 0)) stats::sd(values) else 0)
  turn <- intersect(order(spread), which(spread > 0))
  if (length(turn) < 2 || length(turn) > most_parts) {
    return(list())
  }
  blends <- lapply(dependent_sets(x[, turn]), function(set) as_blend(x, sort(turn[set]), inputs))
  blends[lengths(blends) > 0]
}

# Each column that follows from those before it, with those that it falls one for one against.
dependent_sets <- function(x) {
  x <- scale(x[evenly(seq_len(nrow(x)), 5 * most_parts), ], scale = FALSE)
  parts <- qr(x, tol = blend_tolerance$sd)
  lapply(parts$pivot[-seq_len(parts$rank)], function(j) {
    c(which(round(qr.coef(parts, x[, j])) == -1), j)
  })
}

# NULL unless the rows bear it out.
as_blend <- function(x, parts, inputs) {
  x <- x[, parts, drop = FALSE]
  sums <- rowSums(x)
  total <- stats::median(sums)
  gap <- max(abs(sums - total))
  steady <- gap <= blend_tolerance$total * total &&
    stats::sd(sums) <= blend_tolerance$sd * max(apply(x, 2, stats::sd))
  if (steady && nrow(unique(utils::head(x, 5 * most_parts))) >= max(3, length(parts))) {
    list(inputs = inputs[parts], total = total, slack = gap + total / 500, means = colMeans(x))
  }
}

# Whether each row of raw_inputs() is a blend that can exist.
keeps_blend <- function(x, blend) {
  parts <- x[, blend$inputs, drop = FALSE]
  abs(rowSums(parts) - blend$total) <= blend$slack & rowSums(parts < -1e-9 * blend$total) == 0
}

blend_phrase <- function(blend, data) {
  paste(
    listing(ticked(readable(raw_names(data)[blend$inputs]))),
    "add up to",
    number(blend$total)
  )
}

blend_notes <- function(blends, data) {
  sprintf("%s, so each moves at the others' expense.", vapply(blends, blend_phrase, "", data))
}
