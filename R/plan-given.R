# Folds that the user made, to a plan.

given_plan <- function(folds, data) UseMethod("given_plan")

#' @export
given_plan.default <- function(folds, data) {
  n <- length(data$rows)
  if (is_string(folds)) {
    check_choice(folds, "loo")
    return(unit_plan(list(ids = as_ids(data$rows), noun = "row")))
  }
  if (is.list(folds) && !is.data.frame(folds)) {
    return(list_plan(folds, data))
  }
  labels <- row_labels(folds, data, "folds")
  levels <- sort(unique(labels), method = "radix")
  if (length(levels) < 2) {
    fail("Every row has the same fold label.", "Use at least two.")
  }
  test <- split(seq_len(n), match(labels, levels))
  about <- paste0(count_of(length(test), "given fold"), ".")
  new_plan(test, as_ids(data$rows), about, label = levels)
}

# A list of held-out rows, or of `train` and `test`, of which one may be left to be the rest.
list_plan <- function(folds, data) {
  if (length(folds) == 0 || !all(rlang::names2(folds) %in% c("train", "test"))) {
    check_held_out_lists(folds, data$n_given)
    return(listed_plan(folds, NULL, data, "given"))
  }
  sides <- lapply(folds, function(side) if (is.list(side)) side else list(side))
  if (length(unique(lengths(sides))) > 1) {
    fail("`folds$train` and `folds$test` differ in length.", "Give both sides of every fold.")
  }
  for (f in seq_along(sides$train)) {
    check_fold_rows(unique(sides$train[[f]]), f, data$n_given, "trains on")
    both <- intersect(sides$train[[f]], sides$test[[f]])
    if (length(both) > 0) {
      fail(paste0("Fold ", f, " both trains on and holds out ", rows_phrase(both), "."))
    }
  }
  test <- sides$test %||% lapply(sides$train, setdiff, x = seq_len(data$n_given))
  listed_plan(test, sides$train, data, "given")
}

# One large fold is a test design, unless it has caret's name.
check_held_out_lists <- function(folds, n) {
  carets <- length(folds) > 1 || identical(names(folds), "Resample1")
  if (carets && all(lengths(folds) > n / 2)) {
    fail(
      "Every fold would hold out most of the rows.",
      c(
        "Say which side they are with folds = list(train = , test = ), of which one is enough.",
        "caret's folds list the training rows."
      )
    )
  }
}

#' @export
given_plan.gpcv_cv_folds <- function(folds, data) {
  source <- folds_data(folds)
  check_folds_source(given_frame(source), data)
  plan <- .subset2(folds, "plan")
  if (identical(source$rows, data$rows)) {
    return(plan)
  }
  given <- function(folds) if (!is.null(folds)) lapply(folds, function(rows) source$rows[rows])
  listed_plan(given(plan$test), given(plan$train), data, "given")
}

# `test` and `train` hold row numbers of the user's data. Dropped rows vanish from them.
listed_plan <- function(test, train, data, kind) {
  if (length(test) == 0) {
    fail("`folds` is an empty list.")
  }
  check_own_order(data)
  first <- match(seq_len(data$n_given), data$rows, 1L)
  trials <- tabulate(data$rows, data$n_given)
  kept <- function(rows) sequence(trials[rows], first[rows])
  for (f in seq_along(test)) {
    check_fold_rows(test[[f]], f, data$n_given)
  }
  test <- lapply(test, kept)
  used <- lengths(test) > 0
  if (!any(used)) {
    fail("The folds hold out only rows that were dropped.")
  }
  test <- test[used]
  n <- length(data$rows)
  train <- if (!is.null(train)) lapply(train[used], kept)
  is_rest <- function(a, b) length(a) + length(b) == n && !anyDuplicated(c(a, b))
  if (!is.null(train) && all(mapply(is_rest, test, train))) {
    train <- NULL
  }
  about <- paste0(count_of(length(test), paste(kind, "fold")), ".")
  new_plan(test, as_ids(data$rows), about, find_rounds(test, n), train)
}

check_fold_rows <- function(rows, fold, n, verb = "holds out") {
  if (!is.numeric(rows) || length(rows) == 0) {
    wrong_argument(paste0("folds[[", fold, "]]"), "row numbers", rows)
  }
  wrong <- rows[is.na(rows) | rows < 1 | rows > n | rows != round(rows) | duplicated(rows)]
  if (length(wrong) > 0) {
    fail(
      paste0("Fold ", fold, " ", verb, " row ", wrong[1], "."),
      paste0("Give whole numbers from 1 to ", n, ", each at most once in a fold.")
    )
  }
}

# A new repeat starts whenever a fold holds out a row again.
find_rounds <- function(test, n) {
  last_held <- integer(n)
  round <- integer(length(test))
  current <- 1L
  for (f in seq_along(test)) {
    if (any(last_held[test[[f]]] == current)) {
      current <- current + 1L
    }
    last_held[test[[f]]] <- current
    round[f] <- current
  }
  round
}

folds_data <- function(folds) {
  made <- "made by gen_loo_cv_folds(), gen_kfold_cv_folds() or as_cv_folds()"
  .subset2(current(folds, "gpcv_cv_folds", made, name = "cv_folds"), "data")
}

check_folds_source <- function(frame, data) {
  fix <- "Make the folds from the data that the model was given, in the same order."
  check_same_rows(frame, data, "The folds are", fix, needed = FALSE)
}
