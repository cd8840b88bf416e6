# Lines for the console.

# Control characters in users' names must not reach the terminal.
plain <- function(text) gsub("[[:cntrl:]]", " ", readable(text))

say <- function(..., indent = 0, exdent = indent) {
  width <- min(getOption("width"), 100)
  writeLines(strwrap(plain(paste0(...)), width, indent = indent, exdent = exdent))
}

say_each <- function(sentences, ...) {
  for (sentence in sentences) {
    say(sentence, ...)
  }
}

heading <- function(...) writeLines(c("", cli::style_bold(plain(paste0(...)))))

# Printing stops after this many outputs.
most_printed <- 4

say_omitted <- function(count, where) {
  if (count > most_printed) {
    writeLines("")
    say("... and ", count_of(count - most_printed, "more output"), ": see ", where, ".")
  }
}

# Calls show() on the rows of each of a table's first outputs.
print_outputs <- function(table, show, outputs = unique(table$output)) {
  for (output in utils::head(outputs, most_printed)) {
    heading(output)
    show(as.data.frame(table)[table$output == output, ])
  }
  say_omitted(length(outputs), "as.data.frame()")
  invisible(table)
}
