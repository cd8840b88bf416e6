# nolint start: object_name_linter. These are BoTorch's names.

#' Make folds from your own arrays
#'
#' The counterpart of BoTorch's `CVFolds`. Rows with the same values are recognised from fold to
#' fold, and numbered in the order in which they are held out. A fold need not train on all the
#' other rows.
#'
#' @param train_X,test_X Inputs: a `[batch x] folds x rows x d` array, or a list with a
#'   `[batch x] rows x d` array for each fold.
#' @param train_Y,test_Y Responses, shaped alike with a column for each output.
#' @param train_Yvar,test_Yvar Known noise variances shaped like the responses, or `NULL`.
#' @return A `gpcv_cv_folds`, as from [gen_loo_cv_folds()].
#' @examples
#' x <- matrix(runif(20))
#' y <- sin(6 * x) + rnorm(20, sd = 0.1)
#' pick <- function(values, ...) lapply(list(...), function(rows) values[rows, , drop = FALSE])
#' folds <- as_cv_folds(
#'   train_X = pick(x, 1:10, 1:15), test_X = pick(x, 11:15, 16:20),
#'   train_Y = pick(y, 1:10, 1:15), test_Y = pick(y, 11:15, 16:20)
#' )
#' batch_cross_validation(folds)
#' @export
as_cv_folds <- function(train_X, test_X, train_Y, test_Y, train_Yvar = NULL, test_Yvar = NULL) {
  # nolint end
  if (is.null(train_Yvar) != is.null(test_Yvar)) {
    fail("Give both `train_Yvar` and `test_Yvar`, or neither.")
  }
  fields <- setNames(list(train_X, test_X, train_Y, test_Y, train_Yvar, test_Yvar), fold_fields)
  fields <- fields[seq_len(if (is.null(train_Yvar)) 4 else 6)]
  fields <- Map(fold_blocks_of, fields, names(fields))
  check_fold_shapes(fields)
  side <- function(name) {
    do.call(Map, c(list(cbind), unname(fields[startsWith(names(fields), name)])))
  }
  found <- recognise_rows(side("test"), side("train"))
  # Each field's columns, as [batch x] rows x columns.
  firsts <- pluck(fields[startsWith(names(fields), "train")], 1)
  owner <- rep(seq_along(firsts), vapply(firsts, ncol, 1))
  arrays <- lapply(seq_along(firsts), function(k) {
    unflatten(found$rows[, owner == k, drop = FALSE], firsts[[k]])
  })
  data <- data_from_arrays(arrays[[1]], arrays[[2]], list(values = arrays[3][[1]]))
  new_folds(data, with_blocks(listed_plan(found$test, found$train, data, "given"), data), NULL)
}

# A matrix for each fold, with a row for each of its rows. Its attributes say what it was.
fold_blocks_of <- function(values, name) {
  expected <- "a folds x rows x columns array, or a list of matrices"
  if (is.array(values) && length(dim(values)) > 2) {
    values <- asplit(values, length(dim(values)) - 2)
  }
  if (!is.list(values) || is.data.frame(values) || length(values) == 0) {
    wrong_argument(name, expected, values)
  }
  lapply(unname(values), function(block) {
    block <- if (length(dim(block)) > 2) {
      block
    } else if (!is.null(block)) {
      as.matrix(block)
    }
    if (!is.numeric(block) || length(block) == 0) {
      wrong_argument(name, paste(expected, "of numbers"), block)
    }
    k <- length(dim(block))
    structure(
      matrix(aperm(block, c(k - 1, seq_len(k)[-(k - 1)])), dim(block)[k - 1]),
      others = dim(block)[-(k - 1)],
      labels = dimnames(block)[[k]]
    )
  })
}

unflatten <- function(rows, like) {
  others <- attr(like, "others")
  k <- length(others) + 1
  values <- aperm(array(rows, c(nrow(rows), others)), order(c(k - 1, seq_len(k)[-(k - 1)])))
  `dimnames<-`(values, c(vector("list", k - 1), list(attr(like, "labels"))))
}

check_fold_shapes <- function(fields) {
  for (name in names(fields)) {
    same_rows <- sub("_.*", "_X", name)
    same_columns <- sub("test", "train", sub("var", "", name))
    if (!identical(lapply(fields[[name]], nrow), lapply(fields[[same_rows]], nrow))) {
      fail(paste(ticked(name), "and", ticked(same_rows), "differ in their folds or rows."))
    }
    shapes <- lapply(c(fields[[name]], fields[[same_columns]]), attr, "others")
    if (length(unique(shapes)) > 1 || length(fields[[name]]) != length(fields$train_X)) {
      fail(paste(ticked(name), "differs from the training arrays in its folds or columns."))
    }
  }
}

# The distinct `rows` of all the folds, and the numbers of each fold's `test` and `train` rows. A
# row exists as many times as any one fold has it, and those copies are held out in turn.
recognise_rows <- function(test, train) {
  all <- do.call(rbind, c(test, train))
  id <- as_ids(do.call(paste, lapply(asplit(all, 2), as_ids)))
  fold <- rep(rep(seq_along(test), 2), vapply(c(test, train), nrow, 1))
  held <- seq_along(id) <= sum(vapply(test, nrow, 1))
  turn <- function(...) stats::ave(id, paste(...), FUN = seq_along) - 1
  within <- turn(id, fold)
  copies <- stats::ave(within, id, FUN = max) + 1
  earlier <- stats::ave(ifelse(held, turn(id, held), Inf), paste(id, fold), FUN = min)
  row <- as_ids(paste(id, (replace(earlier, earlier == Inf, 0) + within) %% copies))
  list(
    rows = all[!duplicated(row), , drop = FALSE],
    test = unname(split(row[held], fold[held])),
    train = unname(split(row[!held], fold[!held]))
  )
}
