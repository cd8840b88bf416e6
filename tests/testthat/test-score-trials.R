villages <- function(n = 120, seed = 1) {
  withr::local_seed(seed)
  d <- data.frame(x = runif(n), size = sample(40:120, n, TRUE))
  d$ill <- rbinom(n, d$size, pnorm(2 * d$x - 1.5 + rnorm(n, sd = 0.4)))
  d
}
village_cv <- function(d, ...) {
  cross_validate(gp_fit(cbind(ill, size - ill) ~ x, d, family = "binary"), ...)
}

test_that("the variance of a share of passes is that of simulated rows", {
  withr::local_seed(1)
  for (chance in c(0.03, 0.5, 0.8)) {
    for (shared in c(0, 0.2, 3)) {
      predictive <- normal_predictive(qnorm(chance) * sqrt(1 + shared), sqrt(1 + shared))
      latent <- rnorm(2e5, predictive$location, sqrt(shared))
      expected <- var(rbinom(2e5, 25, pnorm(latent)) / 25)
      variance <- share_variance(list(predictive = predictive, predicted = chance), 25)
      expect_equal(variance / expected, 1, tolerance = 0.03)
    }
  }
})

test_that("the bars of a reliability plot allow for trials that share a row", {
  missed <- sapply(1:6, function(seed) {
    table <- plot_reliability(village_cv(villages(seed = seed), 5, seed = 1))$data
    mean(table$chance < table$lower | table$chance > table$upper)
  })
  expect_lt(mean(missed), 0.12)
})

test_that("rows of trials are ranked, listed and set against distance by their share of passes", {
  d <- villages()
  cv <- village_cv(d, ceiling(4 * d$x))
  chance <- c(tapply(held(cv, ".pred"), held(cv, ".row"), mean))
  share <- d$ill / d$size
  expect_equal(cv_ranking(cv)$estimate[1], cor(chance, share, method = "spearman"))
  errors <- plot_distance(cv)$data
  expect_equal(errors$error, unname(abs(share - chance)[errors$.row]))
  furthest <- furthest_values(cv, 1)
  expect_identical(anyDuplicated(furthest$.row), 0L)
  expect_equal(furthest$.observed, share[furthest$.row])
})

test_that("neither repeated trials nor a map's coordinates make a forecast", {
  d <- transform(villages(), east = rev(x)^2)
  fit <- gp_fit(cbind(ill, size - ill) ~ x + east, d[d$east < 0.6, ], family = "binary")
  expect_no_match(printed(cv_holdout(fit, d[d$east > 0.6, ])), "last value")
  skip_if_not_installed("sf")
  points <- sf::st_as_sf(expand.grid(east = 1:8, north = 1:6), coords = 1:2, remove = FALSE)
  points$z <- sin(points$east) + points$north
  fit <- gp_fit(z ~ 1, points[points$east < 7, ])
  expect_no_match(printed(cv_holdout(fit, points[points$east >= 7, ])), "last value")
})
