# The report's section on the best settings.

report_decision <- function(cv, goal, limits, candidates, env) {
  if (is.null(goal)) {
    if (!is.null(limits %||% candidates)) {
      fail("`limits` and `candidates` need a `goal`.", paste0("Give ", goal_forms, "."))
    }
    return(NULL)
  }
  if (!traits(cv$model)$native) {
    fail("A `goal` needs the results of a gpcv model.", "For any other, see cv_ranking().")
  }
  best <- best_rows(knowing(cv$model, cv$options$given), candidates, goal, limits, env)
  goals <- best$aim$goals
  found <- nrow(best$table)
  list(
    tag("h2", "The best settings"),
    paragraphs(attr(best$table, "notes"), "answer"),
    if (found > 0) {
      list(
        paragraphs(c(if (length(goals) > 1) report_words$trade_offs, report_words$best)),
        html_table(best_columns(best, cv$data, cv$options$given)),
        if (found > most_reported_rows) paragraphs("The table has a spread of them.", "note")
      )
    },
    if (found > 0 && length(goals) == 2) {
      html_plot(plot_trade_off(best, cv$data), "The trade-off between the two goals", 5.5, 8)
    },
    lapply(goals, report_ranking, cv)
  )
}

# The row, its inputs and `given` outputs, and the predictions of the outputs that the aim names.
best_columns <- function(best, data, given = NULL) {
  table <- best$table[evenly(seq_len(nrow(best$table)), most_reported_rows), , drop = FALSE]
  inputs <- intersect(c(given, unlist(input_variables(data))), names(as_frame(table, "candidates")))
  inputs <- flatten_columns(as.list(as_frame(table, "candidates"))[inputs])
  outputs <- lapply(aimed_series(best$aim), function(s) {
    name <- series_names(data)[s]
    setNames(chosen_predictions(table, data, s), c(paste("predicted", name), "sd"))
  })
  c(
    list(row = rownames(table)),
    lapply(utils::head(inputs, most_listed_inputs), in_full),
    do.call(c, outputs),
    if (".chance" %in% names(table)) list(`chance within the limits` = table$.chance)
  )
}

in_full <- function(values) if (is.numeric(values)) number(as.double(values), 10) else values

report_ranking <- function(goal, cv) {
  if (cv$options$untransform && length(row_points(cv, goal$series)$at) >= least_ranked_rows) {
    sentences <- ranking_sentences(ranking(cv, goal$series, goal$wants))
    name <- ticked(series_names(cv$data)[goal$series])
    paragraphs(paste(c(paste0("On held-out rows, for ", name, ":"), sentences), collapse = " "))
  }
}
