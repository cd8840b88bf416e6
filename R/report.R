#' Write a report
#'
#' One self-contained HTML page with the verdict, the full tests of [cv_diagnose()] and
#' [cv_suspects()], the plots and the tables. It needs no network, script or other file.
#'
#' @inheritParams cv_diagnose
#' @param file Where to write the page. An existing file is replaced only once the page is ready.
#' @param title The page's title.
#' @param seed For the simulations. The default makes the page reproducible.
#' @return `file`, invisibly.
#' @examples
#' cv <- cross_validate(gp_fit(dist ~ speed, cars, kernel = "rbf"), 5, seed = 1)
#' cv_report(cv, tempfile(fileext = ".html"))
#' @export
cv_report <- function(cv, file, title = "Model check", nsim = 199, seed = 1) {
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
  body <- report_body(cv, title, check_nsim(nsim), take_seed(seed))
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

# Strings inside tags are escaped.
tag <- function(.name, ...) htmltools::tag(.name, list(...))

report_body <- function(cv, title, nsim, seed) {
  names <- series_names(cv$data)
  exams <- examine_all(cv, nsim, seed)
  suspects <- cv_suspects(cv, nsim, seed)
  outputs <- lapply(seq_along(names), function(s) {
    report_output(cv, s, exams[[s]], as.data.frame(suspects)[suspects$.output == names[s], ])
  })
  tag(
    "body",
    tag("h1", title),
    tag(
      "p",
      class = "lead",
      paste(c(paste0(results_title(cv), "."), results_notes(cv), region_note), collapse = " ")
    ),
    outputs,
    report_plots(cv),
    report_tables(cv),
    tag(
      "footer",
      paste(
        c(
          diagnosis_notes(cv, exams),
          paste0("Made with gpcv ", utils::packageVersion("gpcv"), ".")
        ),
        collapse = " "
      )
    )
  )
}

report_output <- function(cv, s, exam, suspects) {
  rows <- match(suspects$.row, cv$data$rows)
  answers <- lapply(verdict(cv, s, exam, rows), function(section) {
    tag(
      "section",
      tag("h3", section$question),
      tag("p", class = "answer", section$answer),
      lapply(section$details, tag, .name = "p")
    )
  })
  findings <- new_table(explain_findings(cv, s, exam))
  list(
    tag("h2", series_names(cv$data)[s]),
    tag("div", class = "verdict", answers),
    if (nrow(findings) > 0) list(tag("h3", "Findings"), html_table(findings)),
    if (nrow(suspects) > 0) {
      list(tag("h3", "Rows that stand out"), html_table(with_row_names(suspects[-2], cv$data)))
    }
  )
}

report_plots <- function(cv) {
  count <- length(cv$series)
  overview <- autoplot(cv)
  residuals <- plot_residuals(cv)
  panels <- nlevels(residuals$data$panel)
  list(
    tag("h2", "Plots"),
    html_plot(
      overview,
      "Parity, Q-Q, calibration and residual plots",
      if (count == 1) 9 else 0.5 + 2.8 * count,
      if (count == 1) 8.4 else 10
    ),
    html_plot(
      residuals,
      "z against the predictions and each input",
      0.8 + 2 * ceiling(panels / max(3, sqrt(panels) + 1)),
      10
    ),
    if (!is.null(map_inputs(cv$data))) html_plot(plot_map(cv), "A map of z", 7, 8),
    if (isTRUE(cv$series[[1]]$plan$blocked) && length(cv$data$types) > 0) {
      html_plot(plot_distance(cv), "Errors against the distance to the training rows", 4.5, 8)
    }
  )
}

html_plot <- function(plot, description, height, width) {
  file <- withr::local_tempfile(fileext = ".png")
  ggplot2::ggsave(
    file,
    plot,
    grDevices::png,
    width = width,
    height = min(height, 100),
    dpi = 130,
    limitsize = FALSE
  )
  tag("img", alt = description, src = base64enc::dataURI(file = file, mime = "image/png"))
}

report_tables <- function(cv) {
  values <- as.data.frame(cv)
  furthest <- utils::head(
    values[order(-abs(values$.z)), c(".row", ".output", ".observed", ".pred", ".sd", ".z")],
    10
  )
  list(
    tag("h2", "Tables"),
    tag("h3", "Metrics"),
    html_table(cv_metrics(cv)),
    if (!is_conformal(cv)) {
      list(
        tag("h3", "Coverage"),
        html_table(calibration_curve(cv)),
        tag(
          "p",
          class = "note",
          "The status is a rule of thumb, not a test: with few rows a right model often misses it."
        )
      )
    },
    tag("h3", "Furthest rows"),
    html_table(with_row_names(furthest, cv$data)),
    if (any_series(cv, "own")) {
      list(tag("h3", "Hyperparameters on all rows"), html_table(tidy(cv$model)))
    }
  )
}

with_row_names <- function(table, data) {
  table$.row <- row_names(data, match(table$.row, data$rows))
  table
}

html_table <- function(table) {
  cells <- function(name, text, column) tag(name, class = if (is.numeric(column)) "number", text)
  text <- lapply(table, function(column) {
    if (is.double(column)) number(column, 4) else readable(as.character(column))
  })
  headers <- chartr("_.", "  ", sub("^[.]", "", names(table)))
  rows <- lapply(seq_len(nrow(table)), function(i) {
    tag("tr", unname(Map(cells, "td", lapply(text, `[`, i), table)))
  })
  tag(
    "div",
    class = "scroll",
    tag(
      "table",
      tag("thead", tag("tr", unname(Map(cells, "th", headers, table)))),
      tag("tbody", rows)
    )
  )
}
