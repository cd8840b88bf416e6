# nolint start: object_name_linter. These are BoTorch's names.

#' Make cross-validation folds
#'
#' The counterparts of BoTorch's fold generator. The data are stored once, with row numbers, and an
#' array is built only when its field is read.
#'
#' @param train_X Inputs: a vector, matrix, data frame or `batch x n x d` array.
#' @param train_Y Responses: `[batch x] n` or `[batch x] n x m`.
#' @param train_Yvar Known noise variances shaped like `train_Y`, a number, or `NULL`.
#' @param k The number of folds. Without groups, their sizes differ by at most one.
#' @param groups A label for each row. Rows that share one are held out together. Without it, so
#'   are rows with identical inputs, unless there are fewer than 10 distinct ones.
#' @param strata A label or number for each row, to spread evenly over the folds.
#' @inheritParams saas_fit
#' @return A `gpcv_cv_folds` with the fields `train_X`, `test_X`, `train_Y`, `test_Y`, `train_Yvar`
#'   and `test_Yvar`. Each is a `[batch x] folds x rows x columns` array, or a list with an array
#'   for each fold if they differ in size. A factor appears as its level numbers.
#' @seealso [batch_cross_validation()]. [cross_validate()] takes these as `folds`.
#' @examples
#' train_X <- matrix(runif(10), 10, 1)
#' train_Y <- matrix(runif(10), 10, 1)
#' cv_folds <- gen_loo_cv_folds(train_X, train_Y)
#' dim(cv_folds$train_X)
#'
#' gen_kfold_cv_folds(iris[2:4], iris$Sepal.Length, k = 5, strata = iris$Species, seed = 1)
#' @export
gen_loo_cv_folds <- function(train_X, train_Y, train_Yvar = NULL) {
  data <- data_from_arrays(train_X, train_Y, list(values = train_Yvar))
  if (length(data$rows) < 2) {
    fail("There is only one row, so none can be held out.")
  }
  new_folds(data, fold_plans(data, "loo")[[1]], train_X)
}

#' @rdname gen_loo_cv_folds
#' @export
gen_kfold_cv_folds <- function(
  train_X,
  train_Y,
  train_Yvar = NULL,
  k = 5,
  groups = NULL,
  strata = NULL,
  seed = NULL
) {
  data <- data_from_arrays(train_X, train_Y, list(values = train_Yvar))
  groups <- row_labels(label_argument(rlang::enquo(groups), data, "groups"), data, "groups")
  strata <- row_labels(label_argument(rlang::enquo(strata), data, "strata"), data, "strata")
  # BoTorch's arrays need the same folds for every series, so all their inputs are taken together.
  joint <- replace(data, c("x", "noise"), list(list(do.call(cbind, data$x)), NULL))
  joint$y <- matrix(0, length(data$rows))
  joint$types <- rep(data$types, length(data$x))
  plan <- fold_plans(joint, check_count(k, 2), groups, strata, seed = seed)[[1]]
  new_folds(data, plan, train_X)
}

# nolint end

fold_fields <- c("train_X", "test_X", "train_Y", "test_Y", "train_Yvar", "test_Yvar")

new_folds <- function(data, plan, x) {
  if (is.data.frame(x)) {
    data$frame <- own_copy(x)
  }
  new_object(list(data = data, plan = plan), "gpcv_cv_folds")
}

# The inputs, responses or noise as batch x n x columns, with the batch dimensions joined.
stacked_field <- function(data, part) {
  n <- length(data$rows)
  size <- length(data$x)
  if (part == "X") {
    return(aperm(array(unlist(data$x), c(n, length(data$types), size)), c(3, 1, 2)))
  }
  values <- if (part == "Y") data$y else data$noise
  if (!is.null(values)) aperm(array(values, c(n, size, length(data$outputs))), c(2, 1, 3))
}

fold_field <- function(folds, name) {
  data <- folds_data(folds)
  values <- stacked_field(data, sub(".*_", "", name))
  if (is.null(values)) {
    return(NULL)
  }
  plan <- .subset2(folds, "plan")
  rows <- plan$test
  if (startsWith(name, "train")) {
    rows <- lapply(seq_along(rows), training_rows, plan = plan)
  }
  take <- function(index, dims) {
    `dim<-`(values[, index, , drop = FALSE], c(data$batch, dims, dim(values)[3]))
  }
  sizes <- lengths(rows)
  if (any(sizes != sizes[1])) {
    return(Map(take, rows, sizes))
  }
  take(do.call(rbind, rows), c(length(rows), sizes[1]))
}

#' @export
`[[.gpcv_cv_folds` <- function(x, i, ...) {
  if (is.numeric(i)) {
    i <- fold_fields[i]
  }
  if (isTRUE(i %in% fold_fields)) fold_field(x, i) else .subset2(x, i)
}

#' @export
`$.gpcv_cv_folds` <- function(x, name) x[[name]]

#' @export
names.gpcv_cv_folds <- function(x) fold_fields

#' @export
length.gpcv_cv_folds <- function(x) length(fold_fields)

#' @export
as.list.gpcv_cv_folds <- function(x, ...) lapply(setNames(nm = fold_fields), fold_field, folds = x)

#' @export
`[.gpcv_cv_folds` <- function(x, i, ...) {
  lapply(setNames(nm = fold_fields)[i], fold_field, folds = x)
}

#' @export
`[[<-.gpcv_cv_folds` <- function(x, i, value) {
  fail("The fields of a `cv_folds` are read-only.", "Make new folds from the changed data.")
}

#' @export
`$<-.gpcv_cv_folds` <- function(x, name, value) `[[<-`(x, name, value) # nolint: object_name_linter.

#' @export
print.gpcv_cv_folds <- function(x, ...) {
  say("Cross-validation folds: ", data_phrase(folds_data(x)))
  say(paste(.subset2(x, "plan")$about, collapse = " "))
  say("Fields: ", toString(fold_fields))
  invisible(x)
}
