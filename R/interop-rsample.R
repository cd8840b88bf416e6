# An rsample `rset` as folds. Its training sets are kept, as they need not be the other rows.

#' @export
given_plan.rset <- function(folds, data) {
  splits <- Filter(function(split) !inherits(split, "apparent_split"), folds$splits)
  if (length(splits) == 0) {
    fail("The `rset` holds nothing out.")
  }
  # These bring frames of their own, whose rows are found by their values.
  own_frames <- inherits(folds, c("manual_rset", "validation_set"))
  plan <- splits_plan(splits, data, class(folds)[1], own_frames)
  group <- attr(folds, "group")
  if (is_string(group) && group %in% names(splits[[1]]$data) && !own_frames) {
    plan$unit <- as_ids(splits[[1]]$data[[group]][data$rows])
  }
  plan
}

#' @export
given_plan.rsplit <- function(folds, data) splits_plan(list(folds), data, class(folds)[1], FALSE)

#' @export
given_plan.initial_validation_split <- function(folds, data) {
  need_package("rsample", "Using a split")
  given_plan(rsample::validation_set(folds), data)
}

splits_plan <- function(splits, data, kind, own_frames) {
  need_package("rsample", "Using an `rset`")
  frames <- unique(pluck(splits, "data"))
  places <- lapply(frames, split_places, data, own_frames)
  rows <- function(part) {
    lapply(splits, function(split) {
      own <- Position(function(frame) identical(frame, split$data), frames)
      places[[own]][as.integer(split, data = part)]
    })
  }
  test <- rows("assessment")
  some <- lengths(test) > 0
  listed_plan(test[some], rows("analysis")[some], data, paste("rsample", kind))
}

# Where each row of a split's frame is among the model's.
split_places <- function(frame, data, by_value) {
  places <- if (by_value) find_rows(frame, data) else NA
  if (!anyNA(places)) {
    return(places)
  }
  check_folds_source(frame, data)
  seq_len(nrow(frame))
}
