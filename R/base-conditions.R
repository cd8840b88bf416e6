# Messages are pasted, never interpolated, so that users' text stays text.

# The outermost call into gpcv, which is the one that the user wrote.
user_call <- function() {
  home <- topenv()
  for (i in seq_len(sys.nframe())) {
    if (identical(environment(sys.function(i)), home)) {
      name <- sys.call(i)[[1]]
      return(if (is.language(name)) as.call(list(name)))
    }
  }
}

# `problem` says what is wrong, and each `fix` what to do about it.
fail <- function(problem, fix = NULL, class = NULL, ...) {
  stop(errorCondition(
    paste(readable(c(problem, fix)), collapse = "\n"),
    ...,
    class = c(class, "gpcv_error"),
    call = user_call()
  ))
}

warn <- function(...) {
  warning(warningCondition(paste0(...), class = "gpcv_warning", call = user_call()))
}

inform <- function(...) rlang::inform(paste0(...), class = "gpcv_message")

# For fits and predictions whose notes the user has had already.
quietly <- function(code) {
  suppressMessages(suppressWarnings(code, classes = "gpcv_warning"), classes = "gpcv_message")
}

# Gives an error in someone else's code our class, and says what was being done.
explain_errors <- function(code, doing, fix = NULL) {
  withCallingHandlers(code, error = function(e) {
    if (!inherits(e, "gpcv_error")) fail(paste0(doing, ": ", conditionMessage(e)), fix)
  })
}

need_package <- function(package, purpose) {
  if (!requireNamespace(package, quietly = TRUE)) {
    fail(
      paste(purpose, "needs the", package, "package."),
      paste0("Install it with install.packages(", quoted(package), ").")
    )
  }
}

cell_error <- function(name, row, value, problem, fix) {
  before <- paste("Column", ticked(name), "has", value, "in row ")
  text <- function(row) paste0(before, row, problem, ".")
  renamed <- function(labels) fail(text(labels[row]), fix)
  fail(text(row), fix, "gpcv_cell_error", renamed = renamed)
}

# Makes the cell errors of `code` name rows as the user's table prints them.
naming_rows <- function(labels, code) {
  withCallingHandlers(code, gpcv_cell_error = function(e) if (!is.null(labels)) e$renamed(labels))
}

# Errors of `code` that name one argument name another instead.
renaming <- function(old, new, code) {
  withCallingHandlers(code, gpcv_error = function(e) {
    if (grepl(ticked(old), conditionMessage(e), fixed = TRUE)) {
      fail(gsub(ticked(old), ticked(new), conditionMessage(e), fixed = TRUE))
    }
  })
}
