# Text columns: which of them are really factors, and what their levels are.

plain_number <- "^[-+\u2212]?[0-9.,' ]*[0-9][.]?([eE][-+]?[0-9]+)?$"
leading_number <- "^[<>~=$\u00a3\u20ac(]* ?[-+\u2212]?[0-9.,']*[0-9]([eE][-+]?[0-9]+)?"
date_like <- "^[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}([ T].*)?$"
missing_markers <- c("n/a", "n.a.", "#n/a", "nan", "null", "?", "#value!", "#div/0!")

# Trims outer spaces and makes inner ones plain; blank cells become NA.
tidy_text <- function(values, name) {
  raw <- as.character(values)
  row <- which(!validEnc(raw))[1]
  if (!is.na(row)) {
    cell_error(
      name,
      row,
      "text",
      " that is not valid in this encoding",
      "Read the file with its own `fileEncoding`, such as \"latin1\"."
    )
  }
  distinct <- unique(raw)
  text <- trimws(gsub("(*UCP)\\s+", " ", enc2utf8(distinct), perl = TRUE))
  text[text == "" | (text == "NA" & distinct != "NA")] <- NA
  text[match(raw, distinct)]
}

# Numbers, perhaps with a unit: one set off by a space, or one that all of them share.
looks_numeric <- function(text) {
  starts <- grepl(leading_number, text)
  unit <- sub(leading_number, "", text)
  shared <- length(unique(unit[starts & nzchar(unit)])) == 1 && !any(startsWith(unit[starts], "-"))
  grepl(plain_number, text) | (starts & (shared | grepl("^($|[ %\u00b0)])", unit)))
}

refuse_text <- function(values, name, otherwise = NULL, if_worded = NULL) {
  text <- tidy_text(values, name)
  unreadable <- which(!is.na(text) & is.na(suppressWarnings(as.numeric(text))))
  row <- c(unreadable, which(!is.na(text)), 1)[1]
  fix <- if (grepl("^-?[0-9.,]*,[0-9.]+$", text[row])) {
    comma_hints(text[unreadable])
  } else if (grepl("^[<>] ?[0-9]*,[0-9]+$", text[row])) {
    "Change its decimal comma to a point."
  } else {
    (if (length(unreadable) > 0) if_worded) %||% number_hint(text)
  }
  cell_error(
    name,
    row,
    paste("the text", quoted(text[row])),
    " where a number belongs",
    c(fix, otherwise)
  )
}

# as.numeric() alone would give a factor's codes.
number_hint <- function(text) {
  text <- text[!is.na(text)]
  if (length(text) > 0 && !anyNA(as.logical(text))) {
    return("Convert the column with as.logical().")
  }
  worded <- anyNA(suppressWarnings(as.numeric(text)))
  first <- if (worded) "Keep only the number in each cell, or NA, and convert" else "Convert"
  paste(first, "the column with as.numeric(as.character()).")
}

comma_hints <- function(text) {
  text <- grep(",", text, value = TRUE)
  thousands <- all(grepl("^-?[0-9]{1,3}(,[0-9]{3})+([.][0-9]*)?$", text))
  c(
    if (!thousands || !any(grepl(",.*[,.]", text))) {
      "If the file has decimal commas, read it with read.csv2() or `dec = \",\"`."
    },
    if (thousands) {
      "If its commas mark thousands, convert the column with as.numeric(gsub(\",\", \"\", ...))."
    }
  )
}

# A factor is a factor, unless it is a column of measurements that one bad cell turned into text:
# then nearly every row has a number of its own, with decimals or beside a mark for "missing".
chosen_categories <- function(values, levels) {
  if (!is.factor(values)) {
    return(FALSE)
  }
  numbers <- grep(plain_number, levels, value = TRUE)
  many <- length(numbers) > max(10, length(values) / 2)
  measured <- any(grepl("[.,]", numbers), tolower(levels) %in% missing_markers)
  is.ordered(values) || !many || !measured || !anyNA(suppressWarnings(as.numeric(levels)))
}

check_not_numbers <- function(text, levels, name) {
  keep <- paste0("If these are categories, write factor(", ticked(name), ") in a formula.")
  counts <- tabulate(match(text, levels), length(levels))
  dates <- grepl(date_like, levels)
  if (sum(counts[dates]) > sum(counts) / 2) {
    row <- match(levels[dates][1], text)
    fix <- c("Convert the column with as.Date() or as.POSIXct().", keep)
    cell_error(name, row, paste("the text", quoted(text[row])), ", which looks like a date", fix)
  }
  numeric <- looks_numeric(levels)
  if (sum(counts[numeric]) >= sum(counts) / 2 || mean(numeric) > 0.5) {
    refuse_text(text, name, keep)
  }
  check_no_marker(text, levels, name, keep)
}

check_no_marker <- function(text, levels, name, keep = NULL) {
  marker <- levels[tolower(levels) %in% missing_markers][1]
  if (!is.na(marker)) {
    fix <- c("Set it to NA, for example with `na.strings` in read.csv().", keep)
    cell_error(name, match(marker, text), quoted(marker), ", which looks like a missing value", fix)
  }
}

# "Co" and "CO" may be one level or two, and only the user knows.
check_letter_case <- function(levels, text, name, known = character()) {
  all <- c(known, levels)
  folded <- tolower(all)
  twin <- which(duplicated(folded) & seq_along(all) > length(known))[1]
  if (!is.na(twin)) {
    pair <- all[c(match(folded[twin], folded), twin)]
    if (length(known) == 0) {
      pair <- pair[order(-tabulate(match(text, pair), 2))]
    }
    cell_error(
      name,
      match(pair[2], text),
      quoted(pair[2]),
      paste(", which differs from", quoted(pair[1]), "only in letter case"),
      "Spell them alike if they are one level. If they are two, write factor() in a formula."
    )
  }
}

# `trusted` levels were made by the formula, so the user means them as they are.
learn_levels <- function(values, name, trusted) {
  text <- tidy_text(values, name)
  levels <- sort(unique(text[!is.na(text)]), method = "radix")
  if (length(levels) == 0 || trusted) {
    return(levels)
  }
  if (!chosen_categories(values, levels)) {
    check_not_numbers(text, levels, name)
  }
  check_letter_case(levels, text, name)
  levels
}

# R's grouped data put their subjects in the order of their responses, which a model must not see.
# That leaves the subjects' numbers out of turn.
are_subject_ids <- function(levels, name) {
  levels <- readable(levels)
  if (!all(grepl("[0-9]$", levels))) {
    return(FALSE)
  }
  stem <- sub("[-+]?[0-9.]*[0-9]$", "", levels)
  numbers <- suppressWarnings(as.numeric(substring(levels, nchar(stem) + 1)))
  jumbled <- function(v) isTRUE(is.unsorted(v) && is.unsorted(-v))
  ids <- any(vapply(split(numbers, stem), jumbled, NA))
  if (ids) {
    inform(
      paste("The numbered levels of", ticked(name), "are out of turn, as when subjects are sorted"),
      " by their response, so their order is not used. To use it, write ordered(",
      paste0(ticked(name), ") in the formula.")
    )
  }
  ids
}

# The number that a reader would make of each label, or NA. "F" is FALSE only among `logicals`.
label_values <- function(labels, logicals) {
  numbers <- suppressWarnings(as.numeric(labels))
  truths <- as.logical(labels)
  if (logicals || !anyNA(truths)) ifelse(is.na(numbers), truths, numbers) else numbers
}

# Tidy text. A reader makes numbers or logicals of labels such as "01", "0.50" and "F", so those
# get the `known` label that has their value.
as_labels <- function(values, known, name) {
  text <- tidy_text(values, name)
  if (!is.numeric(values) && !is.logical(values)) {
    return(text)
  }
  worth <- label_values(known, is.logical(values))
  at <- match(as.double(values), worth, incomparables = NA)
  row <- which(at %in% which(duplicated(worth, fromLast = TRUE)))[1]
  if (!is.na(row)) {
    twins <- listing(quoted(known[worth %in% worth[at[row]]]), last = "or")
    fix <- "Read the column as text, for example with `colClasses` in read.csv()."
    cell_error(name, row, text[row], paste(", which could be", twins), fix)
  }
  ifelse(is.na(at), text, known[at])
}

# Each level that training never saw gets a code after the known ones.
level_codes <- function(values, levels, name) {
  text <- as_labels(values, levels, name)
  codes <- match(text, levels)
  unseen <- is.na(codes) & !is.na(text)
  if (any(unseen)) {
    # factor() writes the integer 200000 in full, and the double as "2e+05".
    whole <- grep("^[1-9][0-9]*$", levels)
    codes[unseen] <- whole[match(text[unseen], as.character(as.double(levels[whole])))]
    unseen <- is.na(codes) & unseen
    check_letter_case(unique(text[unseen]), text, name, known = levels)
    codes[unseen] <- length(levels) + as_ids(text[unseen])
  }
  as.double(codes)
}

# A level that the order lacks has no place in it.
rank_codes <- function(values, levels, name) {
  codes <- level_codes(values, levels, name)
  row <- which(codes > length(levels))[1]
  if (!is.na(row)) {
    fix <- "Add it to the training data's levels, or use factor(ordered = FALSE), and fit again."
    cell_error(name, row, quoted(values[row]), ", which is not among its ordered levels", fix)
  }
  codes
}

is_text <- function(values) is.factor(values) || is.character(values)
