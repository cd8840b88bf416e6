# Pieces of a page.

# Strings inside tags are escaped.
tag <- function(.name, ...) htmltools::tag(.name, list(...))

# Names in backticks are set as code.
paragraphs <- function(text, class = NULL) {
  html <- gsub("`([^`]+)`", "<code>\\1</code>", htmltools::htmlEscape(plain(paste(text))))
  lapply(html, function(one) tag("p", class = class, htmltools::HTML(one)))
}

folded <- function(title, ...) tag("details", tag("summary", title), ...)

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

html_table <- function(table) {
  cells <- function(name, text, column) {
    class <- if (is.numeric(column)) " class=\"number\""
    paste0("<", name, class, ">", htmltools::htmlEscape(plain(text)), "</", name, ">")
  }
  text <- lapply(table, function(column) {
    if (is.numeric(column) && is.double(column)) number(column, 4) else paste(column)
  })
  rows <- function(cells) htmltools::HTML(paste0("<tr>", cells, "</tr>", collapse = "\n"))
  head <- rows(paste(Map(cells, "th", names(table), table), collapse = ""))
  body <- rows(do.call(paste0, unname(Map(cells, "td", text, table))))
  tag("div", class = "scroll", tag("table", tag("thead", head), tag("tbody", body)))
}

# With words for column names such as `.row` and `std_error`.
worded <- function(table) setNames(table, chartr("_.", "  ", sub("^[.]", "", names(table))))

most_listed_inputs <- 40
