# Whether two objects describe the same rows.

# A row for each row that the user gave, with what the model has kept of it.
given_frame <- function(data) {
  if (!is.null(data$terms) && nrow(data$frame) == data$n_given) {
    return(data$frame)
  }
  inputs <- if (length(data$batch) == 0) decoded_inputs(data, 1)
  outputs <- split_columns(`colnames<-`(data$y, series_names(data)), "y")
  new_table(c(inputs, outputs))[match(seq_len(data$n_given), data$rows), , drop = FALSE]
}

# `frame` must have the model's rows in their order. If none of its columns can be recognised, it
# passes only when that is not `needed`.
check_same_rows <- function(frame, data, what, fix, needed = TRUE) {
  if (nrow(frame) != data$n_given) {
    rows <- count_of(nrow(frame), "row")
    fail(paste0(what, " for ", rows, ", and the model's data have ", data$n_given, "."), fix)
  }
  theirs <- flatten_columns(as.list(like_own_rows(frame, data)))
  own <- flatten_columns(as.list(given_frame(data)))
  agree <- mapply(column_agrees, own, names(own), MoreArgs = list(theirs, is.null(data$terms)))
  if (!all(agree, na.rm = TRUE)) {
    name <- ticked(names(own)[which(!agree)[1]])
    fail(paste0(what, " for other rows, or another order: ", name, " differs."), fix)
  }
  if (needed && all(is.na(agree))) {
    fail(paste0(what, " for other rows: none of the model's columns is there."), fix)
  }
}

# A change of CRS and back moves a point a little. Such a point gets the model's coordinates again.
like_own_rows <- function(frame, data) {
  frame <- wrap_place(plain_columns(new_points(frame, data)), data$place)
  own <- if (!is.null(data$crs)) given_frame(data)
  for (name in intersect(intersect(c("X", "Y"), names(frame)), names(own))) {
    slack <- 1e-4 * diff(range(own[[name]], na.rm = TRUE))
    if (nrow(frame) == nrow(own) && all(abs(frame[[name]] - own[[name]]) <= slack, na.rm = TRUE)) {
      frame[[name]] <- own[[name]]
    }
  }
  frame
}

# TRUE, FALSE, or NA if the column is not among `theirs`. Where it came as x or y rather than by a
# formula, its name is a `hint` only, and it may have been rescaled.
column_agrees <- function(values, name, theirs, hint) {
  at <- which(!is.na(values))
  equal <- function(other, f = identity) {
    is.atomic(other) && same_values(f(other[at]), f(values[at]))
  }
  named <- theirs[[name]]
  if (!is.null(named) && (equal(named) || !hint)) {
    return(is.list(values) || equal(named))
  }
  if (length(unique(values[at])) < 3) {
    return(NA)
  }
  if (any(vapply(theirs, equal, NA)) || (is.numeric(named) && equal(named, rank))) {
    return(TRUE)
  }
  shuffled <- hint && any(vapply(theirs, equal, NA, sort))
  if (!is.null(named) || shuffled) FALSE else NA
}

# Where each row of `frame` is among those that the user gave the model; NA if it is not.
find_rows <- function(frame, data) {
  own <- flatten_columns(as.list(given_frame(data)))
  theirs <- flatten_columns(as.list(like_own_rows(frame, data)))
  if (is.null(data$terms)) {
    for (name in setdiff(names(own), names(theirs))) {
      theirs[[name]] <- Find(function(other) all(other %in% own[[name]]), theirs)
    }
  }
  if (!all(names(own) %in% names(theirs))) {
    return(rep(NA_integer_, nrow(frame)))
  }
  key <- function(columns) {
    codes <- Map(function(a, b) match(as.vector(a), as.vector(b)), columns[names(own)], own)
    do.call(paste, unname(codes))
  }
  # Equal rows are taken in turn, and from the first again once they run out.
  at <- match(make.unique(key(theirs)), make.unique(key(own)))
  ifelse(is.na(at), match(key(theirs), key(own)), at)
}

# One series' measured rows, in an order that does not depend on that of the rows or the columns.
canonical_rows <- function(data, s, inputs = TRUE) {
  rows <- measured_rows(data, s)
  y <- data$y[rows, s]
  if (!inputs) {
    return(sort(y))
  }
  x <- unname(cbind(series_inputs(data, s), data$noise[, s])[rows, , drop = FALSE])
  x <- x[, order(colSums(x * rank(y), na.rm = TRUE)), drop = FALSE]
  cbind(y, x)[do.call(order, c(list(y), asplit(x, 2))), , drop = FALSE]
}

# Whether series `s` of one problem and series `t` of another have the same rows.
same_series <- function(a, s, b, t, inputs = TRUE) {
  same_values(canonical_rows(a, s, inputs), canonical_rows(b, t, inputs))
}
