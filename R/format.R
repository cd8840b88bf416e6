# Numbers and lines for the console.

number <- function(x, digits = 3) {
  vapply(signif(x, digits), format, "", digits = digits, scientific = 1, USE.NAMES = FALSE)
}

percent <- function(x) paste0(round(100 * x), "%")

# Control characters in users' names must not reach the terminal.
plain <- function(text) gsub("[[:cntrl:]]", " ", text)

say <- function(..., indent = 0, exdent = indent) {
  width <- min(getOption("width"), 100)
  writeLines(strwrap(plain(paste0(...)), width, indent = indent, exdent = exdent))
}

heading <- function(...) writeLines(c("", cli::style_bold(plain(paste0(...)))))

data_phrase <- function(data) {
  paste0(
    count_of(length(data$rows), "row"),
    if (length(data$types) > 0) paste0(", ", count_of(length(data$types), "input")),
    if (length(data$outputs) > 1) paste0(", ", count_of(length(data$outputs), "output")),
    if (length(data$batch) > 0) paste0(", in a batch of ", shape_text(data$batch))
  )
}

# Printing stops after this many outputs.
most_printed <- 4

say_omitted <- function(count, where) {
  if (count > most_printed) {
    writeLines("")
    say("... and ", count_of(count - most_printed, "more output"), ": see ", where, ".")
  }
}
