# Whether results can be set against each other.

check_comparable <- function(results) {
  aspects <- list(
    "have different outputs" = function(cv) length(cv$series),
    "differ in `observation_noise`" = function(cv) cv$options$observation_noise
  )
  for (problem in names(aspects)) {
    other <- which(vapply(results, aspects[[problem]], 1) != aspects[[problem]](results[[1]]))[1]
    if (!is.na(other)) fail(paste0(listing(ticked(names(results)[c(1, other)])), " ", problem, "."))
  }
  optimistic <- vapply(results, any_series, NA, "optimistic")
  if (any(optimistic) && any(vapply(results, any_series, NA, "refitted") & !optimistic)) {
    fail(
      paste0(
        ticked(names(results)[optimistic][1]),
        " is optimistic, as its hyperparameters have seen every row. A refit is no match for it."
      ),
      "Refit every model, with no fitted values as `fixed`."
    )
  }
  for (name in names(results)[-1]) {
    if (!hold_same_values(results[[name]], results[[1]])) {
      fail(
        paste(listing(ticked(c(names(results)[1], name))), "hold out different rows or responses."),
        "Cross-validate each model on the same rows, with the response in the same units."
      )
    }
  }
}

# The series of `cv` that has the name of series `s` of `first`, or else its place.
matching_series <- function(cv, first, s) {
  match(series_names(first$data)[s], series_names(cv$data), s)
}

hold_same_values <- function(cv, first) {
  held <- function(cv, s) {
    series <- cv$series[[s]]
    at <- usable(series)
    at <- at[!duplicated(series$row[at])]
    at <- at[order(cv$data$rows[series$row[at]])]
    list(row = cv$data$rows[series$row[at]], observed = series$observed[at])
  }
  all(vapply(
    seq_along(first$series),
    function(s) {
      all(mapply(same_values, held(cv, matching_series(cv, first, s)), held(first, s)))
    },
    NA
  ))
}

unequal_folds <- c(
  "The folds differ between these results, so none can be called better.",
  "Pass the same `folds`, or the same `groups` and `seed`, to each cross_validate()."
)

# Folds are alike if they are the `same`, or else shuffles of the same units into as many folds.
have_like_folds <- function(results, same = FALSE) {
  made <- Filter(function(cv) cv$method != "given", results)
  all(vapply(
    seq_along(results[[1]]$series),
    function(s) {
      series <- lapply(made, function(cv) {
        own <- matching_series(cv, results[[1]], s)
        list(plan = cv$series[[own]]$plan, measured = !is.na(cv$data$y[, own]), rows = cv$data$rows)
      })
      series <- unique(series)
      folds <- if (length(series) > 1) lapply(series, function(one) do.call(fold_design, one))
      agree <- function(name) length(unique(pluck(folds, name))) <= 1
      agree("sets") || (!same && agree("shuffle") && !is.null(folds[[1]]$shuffle))
    },
    NA
  ))
}

# In terms of the user's measured rows, and whatever the order of the folds.
fold_design <- function(plan, measured, rows) {
  # Each fold's rows in order, as text.
  text <- function(folds) {
    all <- unlist(folds)
    fold <- factor(rep(seq_along(folds), lengths(folds)), seq_along(folds))
    kept <- which(measured[all])
    kept <- kept[order(rows[all[kept]])]
    vapply(split(as.character(rows[all[kept]]), fold[kept]), paste, "", collapse = " ")
  }
  test <- text(plan$test)
  sets <- paste(test, text(plan$train), sep = "|")[nzchar(test)]
  shuffle <- if (isTRUE(plan$shuffled)) list(as_ids(plan$unit[measured]), sum(plan$round == 1))
  list(sets = sort(unique(sets), method = "radix"), shuffle = shuffle)
}
