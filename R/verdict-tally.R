# The verdicts of many outputs at a glance.

# A row for each of the `diagnoses`, worst first: by their findings, and then by how far z is from
# right.
tally <- function(cv, diagnoses) {
  each <- function(f) vapply(diagnoses, f, 1)
  table <- new_table(list(
    series = seq_along(diagnoses),
    output = series_names(cv$data),
    findings = vapply(diagnoses, function(diagnosis) toString(diagnosis$found), ""),
    r2 = each(function(diagnosis) r_squared(diagnosis$points)),
    sd_z = each(function(diagnosis) diagnosis$symptoms$sd),
    coverage95 = each(function(diagnosis) mean(abs(diagnosis$points$z) <= level_z(0.95)))
  ))
  found <- pluck(diagnoses, "found")
  grave <- lengths(lapply(found, setdiff, "under_confident"))
  rms <- gather(pluck(diagnoses, "symptoms"), "rms", NA)
  table[order(-grave, -lengths(found), -abs(log(rms))), ]
}

r_squared <- function(p) {
  spread <- sum((p$observed - mean(p$observed))^2)
  if (spread > 0) 1 - sum((p$observed - p$predicted)^2) / spread else NA_real_
}

tally_sentence <- function(diagnoses) {
  found <- pluck(diagnoses, "found")
  counts <- sort(table(unlist(found)), decreasing = TRUE)
  faulty <- sum(lengths(found) > 0)
  rms <- gather(pluck(diagnoses, "symptoms"), "rms", 0)
  narrow <- sum(lengths(found) == 0 & rms > least_sizes$spread)
  paste0(
    paste0("Of ", count_of(length(diagnoses), "output"), ", ", if (faulty == 0) "none" else faulty),
    if (faulty > 1) " have a finding" else " has a finding",
    if (faulty > 0) paste0(": ", listing(paste(names(counts), "in", counts), 8)),
    ".",
    # The test shares its level among the outputs, so a fault in a few of many can pass it.
    if (narrow > 0) {
      paste0(
        paste0(" In ", narrow, if (faulty > 0) " more"),
        " the error bars look too narrow, which may be chance: cv_calibrate() widens them."
      )
    }
  )
}

most_tallied <- 10

say_tally <- function(table, diagnoses) {
  writeLines("")
  say(tally_sentence(diagnoses), " The worst come first:")
  shown <- utils::head(table, most_tallied)
  columns <- list(output = plain(shown$output), round(shown[c("r2", "sd_z", "coverage95")], 2))
  print(data.frame(columns, findings = shown$findings), row.names = FALSE, right = FALSE)
}
