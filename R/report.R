#' Write a report
#'
#' One self-contained HTML page for a reader who has never used gpcv: the verdict from
#' [cv_diagnose()] and [cv_suspects()], what to do, the model and its data, which inputs
#' matter and how, the plots, and the metrics in plain words. It needs no network, script or other
#' file.
#'
#' Beyond four outputs it gives a tally and the metrics of them all, and the rest for the worst
#' three.
#'
#' @inheritParams cv_suspects
#' @param file Where to write the page. An existing file is replaced only once the page is ready.
#' @param title The page's title.
#' @param seed For the simulations. The default makes the page reproducible.
#' @param goal,limits,candidates As for [gp_best()]. With a `goal`, the page names the best settings
#'   and says whether the model ranks them well. With two, it plots the trade-off.
#' @return `file`, invisibly.
#' @examples
#' cv <- cross_validate(gp_fit(dist ~ speed, cars, kernel = "rbf"), 5, seed = 1)
#' \donttest{
#' cv_report(cv, tempfile(fileext = ".html"))
#' }
#' @export
cv_report <- function(
  cv,
  file,
  title = "Model check",
  nsim = 199,
  seed = 1,
  goal = NULL,
  limits = NULL,
  candidates = NULL
) {
  cv <- current_results(cv)
  if (missing(file)) {
    fail("`file` is missing.", "Give a path such as \"model-check.html\".")
  }
  if (!is_string(file) || !nzchar(file) || dir.exists(file)) {
    wrong_argument("file", "the path of a file", file)
  }
  if (file.access(dirname(file), 2) != 0) {
    fail(
      paste0("Cannot write in the folder ", quoted(dirname(file)), "."),
      "Create it, or choose another."
    )
  }
  if (!is_string(title)) {
    wrong_argument("title", "one string", title)
  }
  nsim <- check_nsim(nsim)
  decision <- report_decision(cv, goal, limits, candidates, parent.frame())
  body <- report_body(cv, title, nsim, take_seed(seed), decision)
  head <- htmltools::tagList(
    tag("meta", charset = "utf-8"),
    tag("meta", name = "viewport", content = "width=device-width, initial-scale=1"),
    tag("title", title),
    tag("style", htmltools::includeText(system.file("report.css", package = "gpcv")))
  )
  page <- c(
    "<!DOCTYPE html>",
    "<html lang=\"en\">",
    "<head>",
    format(head),
    "</head>",
    format(body),
    "</html>"
  )
  explain_errors(writeLines(enc2utf8(page), file, useBytes = TRUE), "Cannot write the report")
  invisible(file)
}

report_body <- function(cv, title, nsim, seed, decision) {
  diagnoses <- diagnose(cv)
  suspects <- as.data.frame(cv_suspects(cv, nsim, seed))
  table <- if (length(tested_series(cv)) > most_printed) tally(cv, diagnoses)
  shown <- showing(cv, table$series[1:3])
  made <- paste0("Made on ", Sys.Date(), " with gpcv ", utils::packageVersion("gpcv"), ".")
  tag(
    "body",
    tag("h1", title),
    paragraphs(made, "lead"),
    paragraphs(report_words$introduction),
    paragraphs(paste(
      c(paste0(results_title(cv), "."), results_notes(cv), region_note),
      collapse = " "
    )),
    if (!is.null(table)) report_tally(cv, table, diagnoses, suspects),
    lapply(shown_series(shown), function(s) report_output(cv, s, diagnoses[[s]], suspects)),
    decision,
    report_model(shown),
    report_inputs(shown),
    report_plots(shown),
    report_tables(shown),
    tag("footer", paste(diagnosis_notes(cv, diagnoses), collapse = " "))
  )
}

report_tally <- function(cv, table, diagnoses, suspects) {
  rows <- split(row_names(cv$data, match(suspects$.row, cv$data$rows)), suspects$.output)
  table$rows_that_stand_out <- vapply(rows[table$output], listing, "")
  columns <- worded(table[names(table) != "series"])
  found <- unique(unlist(pluck(diagnoses, "found")))
  list(
    tag("h2", "All outputs"),
    paragraphs(tally_sentence(table, diagnoses), "answer"),
    paragraphs(sprintf("%s: %s", found, finding_words[found]), "note"),
    html_plot(plot_tally(cv, table), "R-squared, sd(z) and coverage along the outputs", 6, 9),
    html_table(utils::head(columns, most_tallied)),
    if (nrow(columns) > most_tallied) {
      folded("The others", html_table(columns[-(1:most_tallied), ]))
    },
    paragraphs("The worst come first. The rest of this page is about the worst three.", "note")
  )
}

report_output <- function(cv, s, diagnosis, suspects) {
  suspects <- suspects[suspects$.output == series_names(cv$data)[s], ]
  rows <- match(suspects$.row, cv$data$rows)
  answers <- lapply(verdict(cv, s, diagnosis, rows), function(section) {
    tag(
      "section",
      tag("h3", section$question),
      paragraphs(section$answer, "answer"),
      paragraphs(section$details)
    )
  })
  list(
    tag("h2", paste("Verdict on", series_names(cv$data)[s])),
    tag("div", class = "verdict", answers),
    tag("h3", "What to do"),
    report_advice(explain_findings(cv, s, diagnosis)),
    if (length(rows) > 0) list(tag("h3", "Rows that stand out"), report_rows(cv, s, suspects))
  )
}

report_advice <- function(found) {
  if (length(found$finding) == 0) {
    return(paragraphs(report_words$no_findings))
  }
  lapply(seq_along(found$finding), function(i) {
    name <- found$finding[i]
    tag(
      "div",
      class = "finding",
      paragraphs(paste0(finding_words[[name]], " (", name, ")"), "answer"),
      paragraphs(c(found$evidence[i], paste("Likely cause:", found$cause[i]), found$action[i]))
    )
  })
}

# Some `values` of one output, with the settings of their rows.
report_rows <- function(cv, s, values) {
  rows <- match(values$.row, cv$data$rows)
  scores <- values[c(".observed", ".pred", ".sd", ".z")]
  names(scores) <- c("measured", "predicted", "sd", "z")
  if (!is.null(cv$data$low) && cv$options$untransform) {
    scores$measured <- measured_text(cv$data$low[rows, s], cv$data$high[rows, s])
  }
  settings <- lapply(utils::head(decoded_inputs(cv$data, s), most_listed_inputs), `[`, rows)
  html_table(c(list(row = row_names(cv$data, rows)), scores, settings))
}

measured_text <- function(low, high) {
  ends <- lapply(list(low, high), number, 4)
  text <- ifelse(low < high, paste(ends[[1]], "to", ends[[2]]), ends[[1]])
  ifelse(low == -Inf, paste0("<", ends[[2]]), ifelse(high == Inf, paste0(">", ends[[1]]), text))
}

report_model <- function(cv) {
  data <- cv$data
  formula <- if (!is.null(data$formula)) {
    whole <- if (length(data$types) <= most_listed_inputs) full_formula(data, baseenv())
    tag("p", "Formula: ", tag("code", readable(deparse1(whole %||% data$formula))))
  }
  own <- traits(cv$model)$native
  printed <- if (!is.null(cv$model)) {
    text <- withr::with_options(list(width = 80), utils::capture.output(print(cv$model)))
    tag("pre", paste(cli::ansi_strip(text), collapse = "\n"))
  }
  list(
    tag("h2", "The model and its data"),
    paragraphs(if (own) report_words$own else report_words$other),
    formula,
    if (length(cv$series) > most_printed) folded("The fit", printed) else printed,
    html_table(data_ranges(cv)),
    paragraphs(report_words$ranges, "note")
  )
}

data_ranges <- function(cv) {
  data <- held_data(cv)
  inputs <- utils::head(decoded_inputs(data, 1), most_listed_inputs)
  outputs <- lapply(shown_series(cv), function(s) data$y[measured_rows(data, s), s])
  columns <- unname(c(outputs, inputs))
  range_of <- function(values) {
    if (is.factor(values)) {
      return(listing(levels(droplevels(values)), 12))
    }
    ends <- range(values)
    paste(if (is.numeric(ends)) number(ends, 4) else format(ends), collapse = " to ")
  }
  list(
    column = c(shown_names(cv), names(inputs)),
    role = rep(c("output", "input"), c(length(outputs), length(inputs))),
    range = vapply(columns, range_of, ""),
    `distinct values` = lengths(lapply(columns, unique))
  )
}

# A plugged-in model would have to be fitted again in every fold.
report_inputs <- function(cv) {
  if (!traits(cv$model)$native || !has_importance(cv) || varying_inputs(cv$data, 1) == 0) {
    return(NULL)
  }
  importance <- cv_importance(cv)
  effects <- plot_effects(cv$model, outputs = shown_series(cv))
  sentences <- lapply(shown_names(cv), function(name) {
    prefix <- if (length(cv$series) > 1) paste0("For ", ticked(name), ":")
    paste(c(prefix, importance_sentences(importance, name)), collapse = " ")
  })
  height <- 1.3 + 0.25 * min(25, length(cv$data$types))
  list(
    tag("h2", "Which inputs matter, and how"),
    paragraphs(c(report_words$importance, sentences)),
    html_plot(plot_importance(importance), "Importance", height * (1 + (length(sentences) > 3)), 8),
    paragraphs(c(report_words$effects, if (!is.null(cv$options$given)) report_words$not_given)),
    html_panels(effects, "The prediction along each input")
  )
}

html_panels <- function(plot, description) {
  panels <- nlevels(plot$data$panel)
  most <- if (panels == 4) 2 else 3 + (panels > 9)
  columns <- plot$facet$params$ncol %||% min(panels, most)
  plot$facet$params$ncol <- columns
  html_plot(plot, description, 1 + 2.4 * ceiling(panels / columns), 9)
}

report_plots <- function(cv) {
  count <- length(shown_series(cv))
  size <- if (count == 1) c(9, 8.4) else c(0.7 + 2.8 * count, 10)
  list(
    tag("h2", "The errors in pictures"),
    paragraphs(c(report_words$overview, kind_words(cv))),
    html_plot(four_panels(cv), "Parity, Q-Q, calibration and residual plots", size[1], size[2]),
    paragraphs(report_words$residuals),
    html_panels(plot_residuals(cv), "z against the predictions and each input"),
    if (isTRUE(cv$data$curve)) {
      html_plot(plot_curves(replace(cv, "shown", NULL)), "Held-out curves", 7, 9)
    },
    if (!is.null(map_inputs(cv$data))) html_plot(plot_map(cv), "A map of z", 7, 8),
    if (isTRUE(cv$series[[1]]$plan$blocked) && length(cv$data$types) > 0) {
      html_plot(plot_distance(cv), "Errors against the distance to the training rows", 4.5, 8)
    }
  )
}

kind_words <- function(cv) {
  predictives <- pluck(cv$series[shown_series(cv)], "predictive")
  has <- function(test) any(vapply(predictives, test, NA))
  c(
    if (has(is_binary)) report_words$chances,
    if (has(is_count)) report_words$counts,
    if (has(function(predictive) !is.null(predictive$uniform))) report_words$intervals
  )
}

# The ten of one output. A row of many trials is judged by its total.
furthest_values <- function(cv, s, values = as.data.frame(cv)) {
  own <- values[values$.output == series_names(cv$data)[s], ]
  if (has_trials(cv$data)) {
    p <- pointwise(cv, s)
    own <- own[match(cv$data$rows[p$row], own$.row), ]
    own[c(".observed", ".z")] <- trial_totals(cv, s, p)[c("share", "z")]
    own$.sd <- sqrt(share_variance(p, trial_counts(cv, p)))
    own <- own[!duplicated(own$.row), ]
  }
  single <- has_chances(cv, s) && !has_trials(cv$data)
  turn <- order(if (single) own$.log_density else -abs(own$.z))
  utils::head(own[turn, ], 10)
}

report_tables <- function(cv) {
  values <- as.data.frame(cv)
  metrics <- cv_metrics(cv)
  metrics$meaning <- unname(metric_words[metrics$metric])
  furthest <- function(s) {
    rows <- report_rows(cv, s, furthest_values(cv, s, values))
    folded(paste("The furthest rows of", series_names(cv$data)[s]), rows)
  }
  list(
    tag("h2", "The errors in numbers"),
    html_table(worded(metrics[if (length(cv$series) == 1) -1 else TRUE])),
    paragraphs(c(report_words$std_error, if (has_trials(cv$data)) report_words$trials), "note"),
    if (!is.null(cv$shown)) {
      folded("Every output's metrics", html_table(worded(cv_metrics(replace(cv, "shown", NULL)))))
    },
    if (!is_conformal(cv)) {
      coverage <- html_table(worded(calibration_curve(cv)))
      folded("Coverage at each level", coverage, paragraphs(report_words$status, "note"))
    },
    lapply(shown_series(cv), furthest),
    if (any_series(cv, "own")) {
      table <- tidy(cv$model)
      folded("Hyperparameters", html_table(worded(table[table$output %in% shown_names(cv), ])))
    }
  )
}
