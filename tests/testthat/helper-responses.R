# Two inputs, the latent `f`, and a response of each kind.
kinds <- function(n = 80, seed = 1) {
  withr::local_seed(seed)
  d <- data.frame(a = runif(n), b = runif(n))
  d$f <- 1.5 * sin(5 * d$a) + d$b - 0.5
  d$pass <- d$f + rnorm(n) > 0
  d$count <- rpois(n, exp(d$f + 0.5))
  d$value <- d$f + rnorm(n, sd = 0.3)
  d$cell <- ifelse(d$value < -0.75, "<-0.75", sprintf("%.17g", d$value))
  d
}

quiet_fit <- function(...) suppressMessages(gp_fit(...))
quiet_auto <- function(...) suppressMessages(gp_auto(...))

doses <- data.frame(dose = 0:7, dead = c(0, 1, 4, 9, 13, 18, 20, 19), alive = 0)
doses$alive <- 20 - doses$dead
