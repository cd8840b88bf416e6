# The sizes that gpcv takes.

check_limit <- function(n, most, noun, taker, fix) {
  if (n > most) {
    fail(paste0(taker, " takes at most ", count_of(most, noun), ", not ", thousands(n), "."), fix)
  }
}

most_rows <- 5e6

check_row_limit <- function(n) {
  check_limit(n, most_rows, "row", "A model", "Fit a random sample of the rows.")
}

check_exact_limit <- function(n, fix) {
  memory <- paste("These would need about", number(1.5 * 8 * n^2 / 1e9, 2), "GB of memory.")
  check_limit(n, core_most_exact_rows(), "row", "An exact Gaussian process", paste(memory, fix))
}

check_input_limit <- function(d) {
  fix <- "Choose the inputs that may matter, or use their principal components."
  check_limit(d, 5000, "input", "A model", fix)
}

check_joint_limit <- function(rows) {
  fix <- "Use fewer, or predict() for each row's own distribution."
  check_limit(rows, 5000, "row", "A joint draw", fix)
}

# Squares of numbers beyond these would overflow or vanish.
largest_value <- 1e100
smallest_spread <- 1e-100

max_draws <- 5e7

check_draw_limit <- function(nsim, rows) {
  if (as.double(nsim) * rows > max_draws) {
    fail(
      paste0("simulate() makes at most 50 million values at a time, and ", rows, " for each draw."),
      paste0("Ask for at most ", count_of(max_draws %/% rows, "draw"), ".")
    )
  }
}

# More outputs than this are a curve (fit-curve.R).
most_chained <- 8
