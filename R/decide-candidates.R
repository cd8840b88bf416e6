# The runs that could be made, and the table of those that are chosen.

# The `table` of candidates, and for those that can be run: their `rows` in it, their targets `new`
# for each series, and their inputs `x` as the model's data have them.
read_candidates <- function(model, candidates, env) {
  if (is.vector(candidates, "numeric") && length(needed_columns(model$data)) == 1) {
    candidates <- newdata_frame(model$data, candidates, needed_columns(model$data))
  }
  if (!is.data.frame(candidates) && !is.matrix(candidates)) {
    fail("`candidates` must be a data frame of the runs that could be made.", "See expand.grid().")
  }
  new <- renaming("newdata", "candidates", new_targets(model, candidates, NULL, TRUE, env))
  pool <- list(
    table = if (is.matrix(candidates)) as_frame(candidates, "candidates") else candidates,
    rows = seq_len(nrow(candidates)),
    new = new,
    x = joined_inputs(model, pluck(new[[1]], "x"))
  )
  pool <- some_candidates(pool, complete_targets(new[[1]]))
  Reduce(function(pool, blend) true_blends(pool, blend, model$data), find_blends(model$data), pool)
}

true_blends <- function(pool, blend, data) {
  kept <- keeps_blend(
    raw_inputs(data, pool$x, as_frame(pool$table, "candidates"), pool$rows),
    blend
  )
  if (all(kept)) {
    return(pool)
  }
  fact <- paste0("In the model's rows, ", blend_phrase(blend, data), ".")
  if (!any(kept)) {
    fix <- "Scale the parts to that total. If it need not hold, add a run with another total."
    fail(paste(fact, "No candidate is such a blend."), fix)
  }
  rows <- rows_phrase(printed_rows(pool$table)[pool$rows[!kept]] %||% pool$rows[!kept])
  inform(fact, " Passed over the candidates that are no such blend: ", rows, ".")
  some_candidates(pool, which(kept))
}

# In the long form, each candidate's own source; or NULL if they do not say.
candidate_sources <- function(data, pool) row_levels(data, pool$table)[pool$rows]

# A run of one source is no run of another, so picks are for one source at a time.
offered_sources <- function(data, pool, series) {
  sources <- candidate_sources(data, pool)
  offered <- if (is.null(sources)) series else intersect(series, sources)
  if (!is.null(sources) && length(offered) > 1) {
    fail(
      paste0(
        "`candidates` has several values of ",
        ticked(data$long$name),
        ", and each is an output."
      ),
      "Name one as `output` or in `goal`. To run each pick for them all, leave that column out."
    )
  }
  if (length(offered) > 0) offered else series
}

of_sources <- function(data, pool, series) {
  sources <- candidate_sources(data, pool)
  if (is.null(sources)) {
    return(pool)
  }
  if (!any(sources %in% series)) {
    wanted <- listing(quoted(data$outputs[series]), last = "or")
    fail(
      paste0("No candidate has ", wanted, " as its ", ticked(data$long$name), "."),
      "Add some, or leave that column out."
    )
  }
  some_candidates(pool, which(sources %in% series))
}

unused_outputs_note <- function(model, pool, series) {
  others <- if (is_linked(model) && is.null(model$known)) model$data$outputs[-series]
  unused <- Filter(
    function(name) !all(is.na(pool$table[[name]])),
    intersect(others, names(pool$table))
  )
  if (length(unused) > 0) {
    paste0("The candidates' ", listing(ticked(unused)), " would be used only if named as `given`.")
  }
}

# Only the `series` keep their targets.
some_candidates <- function(pool, kept, series = which(lengths(pool$new) > 0)) {
  new <- vector("list", length(pool$new))
  new[series] <- lapply(pool$new[series], target_rows, kept)
  list(table = pool$table, rows = pool$rows[kept], new = new, x = pool$x[kept, , drop = FALSE])
}

# Numbers the settings of the candidates, and those of the runs `x` alike.
shared_settings <- function(pool, x) {
  all <- rbind(pool$x, x)
  ids <- setting_ids(list(x = all, factor = logical(ncol(all)), y = all[, 1]), near = FALSE)
  list(candidates = ids[seq_along(pool$rows)], runs = ids[length(pool$rows) + seq_len(nrow(x))])
}

most_shortlisted <- 1500

# Up to `size` rows: first those of highest `merit`, then a `sample` of all that are `hopeful`.
shortlist <- function(merit, hopeful, size) {
  ranked <- order(-merit)
  if (length(merit) <= size) {
    return(list(rows = ranked, sample = rep(TRUE, length(merit))))
  }
  sample <- hopeful[with_own_seed(1, sample.int(length(hopeful), min(length(hopeful), size %/% 2)))]
  rows <- utils::head(unique(c(sample, ranked)), size)
  rows <- rows[order(-merit[rows])]
  list(rows = rows, sample = rows %in% sample)
}

# The `chosen` candidates with their predictions and `more` columns. Printing adds the `notes`.
choice_table <- function(model, pool, chosen, more, notes) {
  predictives <- predict_outputs(model, lapply(pool$new, target_rows, chosen), TRUE)
  added <- side_by_side(model$data, function(s) {
    list(.pred = point_of(predictives[[s]]), .sd = sqrt(ask(predictives[[s]], "variance")))
  })
  added <- c(list(.row = pool$rows[chosen]), added, more)
  table <- pool$table[pool$rows[chosen], , drop = FALSE]
  table[names(added)] <- added
  structure(table, class = c("gpcv_choice", class(table)), notes = notes)
}

# The `.pred` and `.sd` of one series in such a table.
chosen_predictions <- function(table, data, s) {
  suffix <- if (ncol(data$y) > 1) paste0("_", series_names(data)[s])
  unname(as.list(table)[paste0(c(".pred", ".sd"), suffix)])
}

without_notes <- function(table) {
  if (inherits(table, "gpcv_choice")) {
    class(table) <- setdiff(class(table), "gpcv_choice")
    attr(table, "notes") <- NULL
  }
  table
}

# The notes are about the whole table.
#' @export
`[.gpcv_choice` <- function(x, ...) without_notes(NextMethod())

#' @export
print.gpcv_choice <- function(x, ...) {
  print(without_notes(x), ...)
  say_each(attr(x, "notes"))
  invisible(x)
}
