# New rows to the numbers that a model was trained on: a matrix for each batch element.

encode_newdata <- function(data, newdata, env) {
  if (length(dim(newdata)) > 2) {
    return(batched_newdata(data, newdata))
  }
  newdata <- new_points(newdata, data)
  labels <- printed_rows(newdata)
  columns <- if (is.null(data$terms)) {
    columns_by_name(data, newdata_frame(data, newdata, names(data$types)))
  } else {
    naming_rows(labels, columns_by_terms(data, newdata, env))
  }
  x <- naming_rows(labels, encode_inputs(columns, data$types))
  if (length(data$batch) == 0) {
    # Most inputs are seen to vary from the first two rows alone.
    old <- data$x[[1]]
    plain <- !anyNA(data$y) & !is_factor(data) & abs(old[1, ] - old[2, ]) > 1e-13 * abs(old[1, ])
    for (j in which(!plain)) {
      warn_unseen(data, j, x[, j], columns[[j]], labels)
    }
  }
  rep(list(x), length(data$x))
}

# Of a level that some output's rows lack, or a change in an input that was constant in them.
warn_unseen <- function(data, j, codes, values, labels) {
  factor <- data$types[[j]]$kind == "factor"
  patterns <- lapply(seq_len(ncol(data$y)), measured_rows, data = data)
  for (rows in unique(patterns)) {
    seen <- data$x[[1]][rows, j]
    new <- if (factor) {
      which(!codes %in% c(seen, NA))
    } else if (diff(range(seen)) <= 1e-14 * abs(seen[1])) {
      which(abs(codes - seen[1]) > 1e-14 * abs(seen[1]))
    }
    if (length(new) == 0) {
      next
    }
    outputs <- data$outputs[vapply(patterns, identical, NA, rows)]
    warn(
      paste("Column", ticked(names(data$types)[j]), "has "),
      listing(if (factor) quoted(unique(values[new])) else format(unique(values[new]))),
      paste0(", which the training rows of ", listing(ticked(outputs)), " lack ("),
      rows_phrase(labels[new] %||% new),
      if (factor) {
        "). It is predicted as a level unlike all the others."
      } else {
        "). It was constant there, so the model has learned nothing of its effect on them."
      }
    )
  }
}

# Columns are matched by name, and by position only when one side has no names.
newdata_frame <- function(data, newdata, wanted) {
  if (is.atomic(newdata) && length(dim(newdata)) < 2 && !is.null(newdata)) {
    newdata <- if (length(wanted) == 1) new_table(setNames(list(newdata), wanted)) else t(newdata)
  }
  unnamed <- is.matrix(newdata) && is.null(colnames(newdata))
  frame <- as_frame(newdata, "newdata")
  if (unnamed || (isFALSE(data$named) && !any(wanted %in% names(frame)))) {
    if (ncol(frame) != length(wanted)) {
      fail(
        paste0(
          "`newdata` has ",
          count_of(ncol(frame), "column"),
          ", and the model has ",
          count_of(length(wanted), "input"),
          "."
        ),
        paste0("Give ", listing(ticked(wanted)), ".")
      )
    }
    names(frame) <- wanted
  }
  frame
}

columns_by_name <- function(data, frame) {
  columns <- flatten_columns(lapply(frame, plain_column))
  require_columns(new_table(columns), names(data$types), "newdata")
  wrap_place(columns[names(data$types)], data$place)
}

columns_by_terms <- function(data, newdata, env) {
  terms <- if (isTRUE(data$loose_terms)) recovered_terms(data, env) else data$terms
  wanted <- enc2native(term_variables(terms))
  old <- .subset(data$frame, match(wanted, enc2native(names(data$frame))))
  whole <- length(wanted) == 1 && NCOL(old[[1]]) > 1
  frame <- if (whole && !wanted %in% c(names(newdata), colnames(newdata))) {
    matrix <- as_matrix_column(newdata, colnames(old[[1]]), wanted)
    `[[<-`(data.frame(row.names = seq_len(nrow(matrix))), wanted, value = matrix)
  } else {
    plain_columns(newdata_frame(data, newdata, wanted))
  }
  require_columns(frame, wanted, "newdata")
  variables <- training_columns(.subset(frame, wanted), old, terms)
  columns <- flatten_columns(evaluate_new_terms(terms, wrap_place(variables, data$place), old))
  check_column_lengths(columns, nrow(frame))
  if (length(columns) != length(data$types)) {
    fail("A matrix column of `newdata` differs in width from the training data.")
  }
  columns
}

# A table that stands for a matrix column. write.csv() spreads the matrix `m` over m.a and m.b.
as_matrix_column <- function(newdata, columns, name) {
  if (is.null(dim(newdata))) {
    return(t(newdata))
  }
  for (given in if (!anyDuplicated(columns)) list(paste0(name, ".", columns), columns)) {
    if (length(columns) > 0 && all(given %in% colnames(newdata))) {
      return(`colnames<-`(as.matrix(newdata[, given, drop = FALSE]), columns))
    }
  }
  as.matrix(newdata)
}

# Format 1 left a term's helpers in the workspace, so they must still give the training values.
recovered_terms <- function(data, env) {
  terms <- lapply(data$terms, freeze, data$frame, env)
  values <- evaluate_terms(terms, data$frame)
  check_rowwise(terms, values, data$frame)
  x <- encode_inputs(flatten_columns(values), data$types)[data$rows, , drop = FALSE]
  changed <- which(!mapply(same_values, asplit(x, 2), asplit(data$x[[1]], 2)))
  if (length(changed) > 0) {
    fail(
      paste(ticked(names(data$types)[changed[1]]), "has changed since the model was fitted."),
      "Restore the function that it calls, or fit the model again."
    )
  }
  terms
}

batched_newdata <- function(data, newdata) {
  dims <- dim(newdata)
  expected <- c(data$batch, dims[length(dims) - 1], length(data$types))
  if (length(dims) != length(expected) || any(dims != expected)) {
    fail(
      paste0("`newdata` is ", shape_text(dims), ", which does not match the model."),
      paste0("Make it ", shape_text(c(data$batch, "rows", length(data$types))), ".")
    )
  }
  given <- dimnames(newdata)[[length(dims)]]
  lapply(unstack_batches(newdata, "newdata"), function(x) {
    encode_newdata(data, `colnames<-`(x, given), emptyenv())[[1]]
  })
}

# Rows x series: the variances that are `given`, the rows' own, or the one that all training rows
# share. NULL leaves them to the model.
new_noise <- function(data, given, newdata, n) {
  series <- series_names(data)
  if (length(data$batch) > 0 && length(dim(given)) > length(data$batch)) {
    given <- unstack_series(given, c(data$batch, n), "noise_var")
  }
  if (is.null(given) && is.null(newdata)) {
    return(data$noise)
  }
  given <- given %||% noise_of_rows(data, newdata)
  if (!is.null(given) || is.null(data$noise)) {
    return(naming_rows(printed_rows(newdata), noise_matrix(given, n, series, data$output_units)))
  }
  shared <- lapply(seq_along(series), function(s) unique(data$noise[measured_rows(data, s), s]))
  if (all(lengths(shared) == 1)) matrix(rep(unlist(shared), each = n), n, length(series))
}
