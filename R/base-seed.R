# A given seed leaves R's stream alone; NULL takes one number from it.
take_seed <- function(seed) {
  if (is.null(seed)) {
    return(sample.int(.Machine$integer.max, 1))
  }
  check_count(seed, -.Machine$integer.max, .Machine$integer.max, "seed")
}

# The same numbers whichever generator the session or a worker has chosen.
with_own_seed <- function(seed, code) {
  withr::with_seed(seed, code, "Mersenne-Twister", "Inversion", "Rejection")
}
