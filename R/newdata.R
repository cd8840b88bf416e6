# New rows to the numbers that a model was trained on: a matrix for each batch element.

encode_newdata <- function(data, newdata, env) {
  if (length(dim(newdata)) > 2) {
    return(batched_newdata(data, newdata))
  }
  columns <- if (is.null(data$terms)) {
    columns_by_name(data, newdata_frame(data, newdata, names(data$types)))
  } else {
    columns_by_terms(data, newdata, env)
  }
  rep(list(encode_inputs(columns, data$types)), length(data$x))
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

require_columns <- function(frame, wanted) {
  for (name in setdiff(wanted, names(frame))) {
    missing_column(name, frame, "newdata")
  }
  check_distinct_names(names(frame)[names(frame) %in% wanted])
}

columns_by_name <- function(data, frame) {
  columns <- flatten_columns(as.list(frame))
  require_columns(new_table(columns), names(data$types))
  columns[names(data$types)]
}

columns_by_terms <- function(data, newdata, env) {
  wanted <- unique(unlist(lapply(data$terms, all.vars)))
  frame <- newdata_frame(data, newdata, wanted)
  require_columns(frame, wanted)
  columns <- flatten_columns(evaluate_terms(data$terms, frame, env))
  check_column_lengths(columns, nrow(frame))
  if (length(columns) != length(data$types)) {
    fail("A matrix column of `newdata` differs in width from the training data.")
  }
  columns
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

# Rows x series, or NULL when the model's inferred noise applies.
new_noise <- function(data, noise, n) {
  series <- ncol(data$y)
  if (length(data$batch) > 0 && length(dim(noise)) > length(data$batch)) {
    noise <- unstack_series(noise, c(data$batch, n), "noise_var")
  }
  if (!is.null(noise) || is.null(data$noise)) {
    return(noise_matrix(noise, n, series))
  }
  used <- replace(data$noise, is.na(data$y), NA)
  matrix(rep(colMeans(used, na.rm = TRUE), each = n), n, series)
}
