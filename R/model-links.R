# The `linked` argument. A linked model's `data$chain` has its outputs in order, and
# each leans on those before it (src/core/links/chain.h). That order is settled at the fit.

check_linked <- function(linked, unset = FALSE) {
  explain_errors(linked, "Cannot evaluate `linked`", "Put a column's name in quotes.")
  if (!rlang::is_bool(linked) && !is_string(linked) && !(unset && is.null(linked))) {
    wrong_argument("linked", "TRUE, FALSE or the name of a column", linked)
  }
  linked
}

is_linked <- function(model) has_links(model$data)

# Outputs that are to come `first` do, and then those with more rows.
with_chain <- function(data, config) {
  data$chain <- data$curve <- NULL
  if (isFALSE(config$linked %||% FALSE)) {
    return(data)
  }
  if (length(data$batch) > 0) {
    fail("The models of a batch cannot be linked.", "Fit each element in turn.")
  }
  if (!is.null(data$trials)) {
    fail("Counts of trials cannot be linked.", "Give each trial a row of its own, as 1 or 0.")
  }
  if (is_string(config$linked)) {
    data <- spread_levels(data, config$linked)
  }
  if (length(data$outputs) < 2) {
    fail(
      "linked = TRUE needs several outputs.",
      "Give them as cbind(a, b) ~ ., or name a column that tells them apart: linked = \"source\"."
    )
  }
  if (identical(config$mean, "zero")) {
    fail("Links are part of the trend, which mean = \"zero\" rules out.", "Leave `mean` out.")
  }
  data$chain <- order(!data$outputs %in% config$first, -colSums(!is.na(data$y)))
  data
}

sources_of <- function(data, s) data$chain[seq_len(match(s, data$chain, 1) - 1)]

# The names of one output's link columns.
link_names <- function(data, s) {
  names <- data$outputs[sources_of(data, s)]
  c(rbind(names, sprintf("noise(%s)", names)))
}

# The coefficient of each link column in a member's trend, with 0 for those that it lacks.
member_links <- function(member, data, s) {
  names <- link_names(data, s)
  column <- member$form$trend[, 1] - length(data$types)
  linked <- which(column > 0)
  values <- replace(double(length(names)), column[linked], member$values$mean[linked + 1])
  if (length(names) > 0) setNames(values, names)
}

without_links <- function(member, data) {
  linked <- which(member$form$trend[, 1] > length(data$types))
  if (length(linked) > 0) {
    member$values$mean <- member$values$mean[-(linked + 1)]
    trend <- member$form$trend[-linked, , drop = FALSE]
    member$form$trend <- if (nrow(trend) > 0) trend
  }
  member
}

# Given links join a given trend.
with_given_links <- function(spec, data, s) {
  links <- spec$given$link
  names <- link_names(data, s)
  if (is.null(links) && (is.null(spec$given$mean) || length(names) == 0)) {
    return(spec)
  }
  if (is.null(links) || is.null(spec$given$mean)) {
    fail(
      paste("The `mean` and the `link` of", ticked(series_names(data)[s]), "make one trend."),
      "Fix both, as hyperparameters() gives them, or neither."
    )
  }
  links <- match_named(links, names, "fixed$link", "link")
  spec$trend <- rbind(spec$trend, cbind(length(data$types) + seq_along(links), 0))
  spec$given$mean <- c(spec$given$mean, links)
  spec$given$link <- NULL
  spec
}
