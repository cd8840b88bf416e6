# A textbook GP in base R, which shares no code with the package.

dense_kernel <- function(a, b, h, factor = logical(ncol(a))) {
  r2 <- 0
  for (j in seq_len(ncol(a))) {
    gap <- outer(a[, j], b[, j], if (factor[j]) "!=" else "-")
    r2 <- r2 + (gap / rep_len(h$lengthscale, ncol(a))[j])^2
  }
  r <- sqrt(r2)
  h$outputscale *
    switch(
      h$kernel,
      rbf = exp(-r2 / 2),
      matern12 = exp(-r),
      matern32 = (1 + sqrt(3) * r) * exp(-sqrt(3) * r),
      matern52 = (1 + sqrt(5) * r + 5 * r2 / 3) * exp(-sqrt(5) * r),
      rq = (1 + r2 / (2 * h$alpha))^-h$alpha
    )
}

# Kriging `weights`, the `mean` and the latent `variance`. `trend` gives an estimated trend's basis.
dense_predict <- function(x, y, new, h, noise = h$noise, trend = NULL, factor = logical(ncol(x))) {
  k <- dense_kernel(x, x, h, factor) + diag(noise, nrow(x))
  across <- dense_kernel(x, new, h, factor)
  weights <- solve(k, across)
  if (!is.null(trend)) {
    f <- trend(x)
    weights <- weights +
      solve(k, f) %*% solve(crossprod(f, solve(k, f)), t(trend(new)) - crossprod(f, weights))
  }
  level <- if (is.null(trend)) h$mean else 0
  list(
    weights = weights,
    mean = level + drop(crossprod(weights, y - level)),
    variance = h$outputscale - 2 * colSums(weights * across) + colSums(weights * (k %*% weights))
  )
}

central_differences <- function(f, at, step = 1e-5) {
  sapply(seq_along(at), function(j) {
    move <- replace(0 * at, j, step)
    (f(at + move) - f(at - move)) / (2 * step)
  })
}

log_posterior_of <- function(fit) {
  task <- core_component(fit, 1)
  function(theta = NULL) call_core(core_log_posterior, task, theta)
}

expect_gradient <- function(fit) {
  at <- log_posterior_of(fit)
  theta <- at()$theta + rnorm(length(at()$theta), sd = 0.3)
  expected <- central_differences(function(t) at(t)$value, theta)
  testthat::expect_lt(max(abs(at(theta)$gradient - expected) / (1 + abs(expected))), 1e-4)
}
