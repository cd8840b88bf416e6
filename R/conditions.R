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
fail <- function(problem, fix = NULL, class = NULL) {
  stop(errorCondition(
    paste(c(problem, fix), collapse = "\n"),
    class = c(class, "gpcv_error"),
    call = user_call()
  ))
}

warn <- function(...) {
  warning(warningCondition(paste0(...), class = "gpcv_warning", call = user_call()))
}

inform <- function(...) rlang::inform(paste0(...), class = "gpcv_message")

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

ticked <- function(names) paste0("`", names, "`")

quoted <- function(text) encodeString(as.character(text), quote = "\"")

count_of <- function(n, noun) {
  paste0(formatC(n, format = "d", big.mark = ","), " ", noun, ifelse(n == 1, "", "s"))
}

# "a, b and c", or "a, b, c and 7 more".
listing <- function(items, most = 6, last = "and") {
  if (length(items) > most + 1) {
    items <- c(items[seq_len(most)], paste(length(items) - most, "more"))
  }
  n <- length(items)
  if (n < 2) paste(items, collapse = "") else paste(toString(items[-n]), last, items[n])
}

rows_phrase <- function(rows) paste(if (length(rows) == 1) "row" else "rows", listing(rows))

describe <- function(value) {
  if (is.atomic(value) && length(value) == 1 && !is.object(value)) {
    return(if (is.character(value)) quoted(value) else format(value))
  }
  if (is.null(value)) "NULL" else paste0("a <", class(value)[1], "> of length ", length(value))
}

# "Did you mean ...?" when one of `choices` is close to `word`.
suggestion <- function(word, choices, show = ticked) {
  if (length(choices) == 0 || is.na(word) || !nzchar(word) || !all(validEnc(c(word, choices)))) {
    return(NULL)
  }
  distance <- drop(utils::adist(trimws(word), trimws(choices), ignore.case = TRUE))
  distance[startsWith(choices, word) & nchar(word) > 2] <- 1
  if (min(distance) <= max(1, nchar(word) / 3, 2 * (nchar(word) > 3))) {
    paste0("Did you mean ", show(choices[which.min(distance)]), "?")
  }
}
