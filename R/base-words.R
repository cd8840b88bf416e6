# Pieces of sentences.

ticked <- function(names) paste0("`", names, "`")

quoted <- function(text) encodeString(as.character(text), quote = "\"")

# Not by format(), which warns of its commas under options(OutDec = ",").
thousands <- function(n) gsub("(?<=\\d)(?=(\\d{3})+$)", ",", sprintf("%.0f", n), perl = TRUE)

count_of <- function(n, noun) {
  paste0(thousands(n), " ", noun, ifelse(n == 1, "", "s"))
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

number <- function(x, digits = 3) {
  vapply(signif(x, digits), format, "", digits = digits, scientific = 1, USE.NAMES = FALSE)
}

range_phrase <- function(low, high) {
  if (low == -Inf) {
    paste("at most", number(high, 6))
  } else if (high == Inf) {
    paste("at least", number(low, 6))
  } else {
    paste("from", number(low, 6), "to", number(high, 6))
  }
}

percent <- function(x) paste0(round(100 * x), "%")

shape_text <- function(dims) paste(dims, collapse = " x ")

# Bytes that are not text in their encoding are shown as <e9>.
readable <- function(text) {
  broken <- !validEnc(text)
  text[broken] <- iconv(text[broken], "UTF-8", "UTF-8", sub = "byte")
  text
}
