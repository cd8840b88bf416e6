# The verdicts of many outputs at a glance.

# A row for each of the `diagnoses`, worst first: by their findings, and then by how far z is from
# right.
tally <- function(cv, diagnoses) {
  series <- tested_series(cv)
  diagnoses <- diagnoses[series]
  each <- function(f) vapply(diagnoses, f, 1)
  table <- new_table(list(
    series = series,
    output = series_names(cv$data)[series],
    verdict = gather(lapply(diagnoses, judge_bars, cv = cv), "verdict", ""),
    findings = vapply(diagnoses, function(diagnosis) toString(diagnosis$found), ""),
    r2 = each(function(diagnosis) r_squared(diagnosis$points)),
    sd_z = each(function(diagnosis) diagnosis$symptoms$sd),
    coverage95 = each(function(diagnosis) mean(abs(diagnosis$points$z) <= level_z(0.95)))
  ))
  found <- pluck(diagnoses, "found")
  grave <- lengths(lapply(found, setdiff, "under_confident"))
  rms <- gather(pluck(diagnoses, "symptoms"), "rms", NA)
  table[order(-grave, -lengths(found), table$verdict == "holds", -abs(log(rms))), ]
}

r_squared <- function(p) {
  spread <- sum((p$observed - mean(p$observed))^2)
  if (spread > 0) 1 - sum(held_errors(p)^2) / spread else NA_real_
}

tally_sentence <- function(tally, diagnoses) {
  counts <- sort(table(unlist(pluck(diagnoses, "found"))), decreasing = TRUE)
  faulty <- sum(nzchar(tally$findings))
  unsure <- sum(tally$verdict == "unsure")
  paste0(
    paste0("Of ", count_of(nrow(tally), "output"), ", ", if (faulty == 0) "none" else faulty),
    if (faulty > 1) " have a finding" else " has a finding",
    if (faulty > 0) paste0(": ", listing(paste(names(counts), "in", counts), 8)),
    if (unsure > 0) paste(". The test is unsure of the error bars of", unsure),
    "."
  )
}

most_tallied <- 10

say_tally <- function(table, diagnoses) {
  writeLines("")
  say(tally_sentence(table, diagnoses), " The worst error bars come first:")
  shown <- utils::head(table, most_tallied)
  columns <- list(output = plain(shown$output), round(shown[c("r2", "sd_z", "coverage95")], 2))
  print(data.frame(columns, shown[c("verdict", "findings")]), row.names = FALSE, right = FALSE)
  if (nrow(table) > most_tallied) {
    say("... and ", nrow(table) - most_tallied, " more.")
  }
}
