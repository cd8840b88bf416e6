# The sizes that gpcv takes.

max_rows <- 5e6

check_row_limit <- function(n) {
  if (n > max_rows) {
    fail(
      paste0("A model takes at most 5,000,000 rows, and these data have ", count_of(n, "row"), "."),
      "Fit a random sample of the rows."
    )
  }
}

check_exact_limit <- function(n, fix) {
  if (n > core_most_exact_rows()) {
    gigabytes <- number(1.5 * 8 * as.double(n)^2 / 1e9, 2)
    fail(
      paste0(
        "An exact Gaussian process takes at most 20,000 rows, and these data have ",
        count_of(n, "row"),
        ", which would need about ",
        gigabytes,
        " GB of memory."
      ),
      fix
    )
  }
}

# Squares of numbers beyond these would overflow or vanish.
largest_value <- 1e100
smallest_spread <- 1e-100

max_inputs <- 5000

check_input_limit <- function(d) {
  if (d > max_inputs) {
    fail(
      paste0("A model takes at most 5,000 inputs, and these data have ", count_of(d, "input"), "."),
      "Choose the inputs that may matter, or use their principal components."
    )
  }
}

max_draws <- 5e7

check_draw_limit <- function(nsim, rows) {
  if (as.double(nsim) * rows > max_draws) {
    fail(
      paste0("simulate() makes at most 50 million values at a time, and ", rows, " for each draw."),
      paste0("Ask for at most ", count_of(max_draws %/% rows, "draw"), ".")
    )
  }
}

max_joint_rows <- 5000

check_joint_limit <- function(rows) {
  if (rows > max_joint_rows) {
    fail(
      paste0("Joint draws take at most 5,000 rows, and there are ", count_of(rows, "row"), "."),
      "Use fewer, or predict() for each row's own distribution."
    )
  }
}
