# An rsample `rset` as folds. Its training sets are kept, as they need not be the other rows.

#' @export
given_plan.rset <- function(folds, data) {
  need_package("rsample", "Using an `rset`")
  splits <- Filter(function(split) !inherits(split, "apparent_split"), folds$splits)
  if (length(splits) == 0) {
    fail("The `rset` holds nothing out.")
  }
  frame <- splits[[1]]$data
  if (nrow(frame) != data$n_given) {
    wrong_rows(nrow(frame), data)
  }
  check_same_order(frame, data)
  rows <- function(part) lapply(splits, as.integer, data = part)
  test <- rows("assessment")
  some <- lengths(test) > 0
  plan <- listed_plan(test[some], rows("analysis")[some], data, paste0("rsample ", class(folds)[1]))
  group <- attr(folds, "group")
  if (is_string(group) && group %in% names(frame)) {
    plan$unit <- as_ids(frame[[group]][data$rows])
  }
  plan
}

check_same_order <- function(frame, data) {
  for (name in intersect(names(frame), names(data$frame))) {
    if (!identical(as.vector(frame[[name]]), as.vector(data$frame[[name]]))) {
      fail(
        paste0("Column ", ticked(name), " differs between the `rset` and the model's data."),
        "Make the folds from the data that the model was given, in the same order."
      )
    }
  }
}
