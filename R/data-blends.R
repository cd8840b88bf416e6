# A blend is a set of `inputs` that are never negative and keep one `total` in every row, to within
# its `slack`. One part can move only at the others' expense. It also has the parts' `means`.

most_parts <- 200

# Parts may have been rounded, so their sum may vary by this share of the total, and of the sd of
# the widest part.
blend_tolerance <- 0.05

find_blends <- function(data) {
  led <- led_columns(data)
  bare <- which(
    gather(data$types, "kind", "") == "number" & (is.na(led) | led == names(data$types))
  )
  inputs <- intersect(free_inputs(data), bare)
  x <- do.call(
    rbind,
    lapply(seq_along(data$x), function(b) {
      own <- data$y[, series_batch(data, seq_len(ncol(data$y))) == b, drop = FALSE]
      data$x[[b]][rowSums(!is.na(own)) > 0, inputs, drop = FALSE]
    })
  )
  spread <- apply(x, 2, function(values) if (min(values) >= 0) stats::sd(values) else 0)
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
  parts <- qr(x, tol = blend_tolerance)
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
  steady <- gap <= blend_tolerance * total &&
    stats::sd(sums) <= blend_tolerance * max(apply(x, 2, stats::sd))
  if (steady && nrow(unique(utils::head(x, 5 * most_parts))) >= max(3, length(parts))) {
    list(inputs = inputs[parts], total = total, slack = gap + total / 500, means = colMeans(x))
  }
}

# The other parts of any blend that these inputs are in.
other_parts <- function(blends, inputs) {
  touched <- Filter(function(blend) any(inputs %in% blend$inputs), blends)
  setdiff(unlist(pluck(touched, "inputs")), inputs)
}

# Once some inputs of a table have `moved`, the other parts make up the total in the proportions
# that they had, or if they had none, in their mean ones. `columns(inputs)` are the table's.
rebalanced <- function(table, moved, blends, columns = identity) {
  for (blend in blends) {
    own <- blend$inputs %in% moved
    rest <- setdiff(columns(blend$inputs), columns(blend$inputs[own]))
    if (any(own) && length(rest) > 0) {
      shares <- as.matrix(table[, rest, drop = FALSE])
      empty <- rowSums(shares) == 0
      shares[empty, ] <- rep(blend$means[!own], each = sum(empty))
      left <- blend$total - rowSums(table[, columns(blend$inputs[own]), drop = FALSE])
      table[, rest] <- shares / rowSums(shares) * pmax(left, 0)
    }
  }
  table
}

# Whether each row of `x` is a blend that can exist.
keeps_blend <- function(x, blend) {
  parts <- x[, blend$inputs, drop = FALSE]
  abs(rowSums(parts) - blend$total) <= blend$slack & rowSums(parts < -1e-9 * blend$total) == 0
}

blend_phrase <- function(blend, data) {
  paste(
    listing(ticked(readable(names(data$types)[blend$inputs]))),
    "add up to",
    number(blend$total)
  )
}

blend_notes <- function(blends, data) {
  sprintf("%s, so each moves at the others' expense.", vapply(blends, blend_phrase, "", data))
}
