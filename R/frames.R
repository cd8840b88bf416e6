# Users' tables, as data frames.

as_frame <- function(data, name) {
  if (is.data.frame(data)) {
    return(data)
  }
  if (!is.list(data) && !is.matrix(data)) {
    wrong_argument(name, "a data frame", data)
  }
  explain_errors(
    as.data.frame(data, check.names = FALSE, optional = is.list(data)),
    paste0("`", name, "` cannot be made into a data frame")
  )
}

# Says why a column may be missing from a table that was read wrongly.
missing_column <- function(name, data, where) {
  top <- vapply(
    utils::head(data, 5),
    function(cells) {
      is.atomic(cells) && any(grepl(name, as.character(cells), fixed = TRUE, useBytes = TRUE))
    },
    NA
  )
  joined <- ncol(data) < 3 && any(grepl("[;\t]|[.].+[.]", names(data), useBytes = TRUE))
  hints <- c(
    suggestion(name, names(data)),
    if (any(top)) "The header may be below a title row: read the file with `skip`.",
    if (joined) "The file may use semicolons or tabs: read it with read.csv2() or read.delim().",
    paste0("Its columns are ", listing(ticked(names(data)), 10), ".")
  )
  fail(paste0("`", where, "` has no column ", ticked(name), "."), hints)
}
