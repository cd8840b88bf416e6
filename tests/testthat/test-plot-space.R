# Predictions with a known z, at the stations `at` of a line.
station_results <- function(at, z) {
  as_cv_results(z, numeric(length(z)), sd = rep(1, length(z)), inputs = data.frame(x = at, y = -at))
}

drawn_places <- function(plot) plot$data[order(plot$data$x), ]

test_that("a station is one point, with its mean z, and a triangle only for many misses", {
  calm <- seq(-1, 1, length.out = 19)
  z <- list(c(calm, 4), c(calm, 0) + 0.9, c(calm[-(9:11)], -3, -2.5, 2.5, 3), 2.5, 0.3)
  plot <- plot_map(station_results(rep(1:5, lengths(z)), unlist(z)))
  places <- drawn_places(plot)
  expect_equal(places$z, c(0.2, 0.9, 0, 2.5, 0.3))
  expect_equal(places$rows, c(20, 20, 20, 1, 1))
  expect_equal(places$misses, c(1, 0, 4, 1, 0))
  expect_equal(places$miss, c(FALSE, FALSE, TRUE, TRUE, FALSE))
  expect_match(gsub("\n", " ", plot$labels$caption), "each place, of 1 to 20 rows.*mean z")
  drawn <- ggplot2::layer_data(plot)
  expect_equal(rank(drawn$size[order(drawn$x)]), c(4, 4, 4, 1.5, 1.5))
})

test_that("a map without repeats has each row's own z", {
  z <- c(-2.5, 0.1, 1, 2, -0.4)
  plot <- plot_map(station_results(1:5, z))
  expect_equal(drawn_places(plot)$z, z)
  expect_equal(drawn_places(plot)$miss, abs(z) > 1.96)
  expect_match(plot$labels$caption, "^Colour: z, .*Triangles: misses")
})

test_that("each output has its own stations", {
  withr::local_seed(1)
  rows <- data.frame(x = runif(8), y = runif(8))[rep(1:8, 3), ]
  rows <- transform(rows, a = x + rnorm(24, sd = 0.1), b = y + rnorm(24, sd = 0.1))
  cv <- loo_cv(gp_fit(cbind(a, b) ~ x + y, rows))
  places <- drawn_places(plot_map(cv))
  held <- as.data.frame(cv)
  for (name in c("a", "b")) {
    own <- held[held$.output == name, ]
    expect_equal(places$z[places$output == name], unname(c(tapply(own$.z, rows$x[own$.row], mean))))
  }
})

test_that("rows that are all equally far are plotted without a message", {
  d <- expand.grid(a = 1:8, b = 1:8)
  d$y <- sin(d$a) + cos(d$b) + cos(50 * seq_len(64)) / 10
  cv <- cv_holdout(gp_fit(y ~ ., d[d$a %% 2 == 1, ]), d[d$a %% 2 == 0, ])
  withr::local_pdf(NULL)
  expect_silent(print(plot_distance(cv)))
})
