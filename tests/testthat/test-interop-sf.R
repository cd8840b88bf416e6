skip_if_not_installed("sf")

places <- with(noisy(60), data.frame(X = 5e5 + 900 * a, Y = 52e5 + 900 * b, z = y))
points <- sf::st_as_sf(places, coords = c("X", "Y"), crs = 32632)

test_that("points are their coordinates, however the formula names them", {
  fit <- gp_fit(z ~ X + Y, points)
  expected <- predict(fit, places)
  plain <- gp_fit(z ~ X + Y, places, fixed = hyperparameters(fit))
  expect_equal(expected$.pred, predict(plain)$.pred)
  kept <- setNames(places, c("e", "n", "z"))
  kept <- sf::st_as_sf(kept, coords = 1:2, remove = FALSE, crs = 32632)
  for (formula in c(z ~ ., z ~ geometry, z ~ 1, z ~ e + n)) {
    expect_equal(predict(gp_fit(formula, kept), kept), expected)
  }
  kept$w <- sin(1:60)
  expect_named(hyperparameters(gp_fit(z ~ w, kept))$lengthscale, c("w", "X", "Y"))
  expect_named(hyperparameters(gp_fit(z ~ w - geometry, kept))$lengthscale, "w")
  expect_named(hyperparameters(update(gp_fit(z ~ w, kept), . ~ . - geometry))$lengthscale, "w")
  expect_equal(predict(gp_fit(points["geometry"], points$z), sf::st_geometry(points)), expected)
})

test_that("new points are moved to the model's CRS", {
  fit <- update(gp_fit(z ~ ., points), log(z + 9) ~ .)
  degrees <- sf::st_transform(points, 4326)
  expect_equal(predict(fit, degrees), predict(fit, points), tolerance = 1e-6)
  shifted <- sf::st_as_sf(transform(places, X = X + 300), coords = 1:2, crs = 32632)
  rmse <- function(target) metric(cross_validate(fit, target = target), "rmse")
  expect_equal(rmse(sf::st_transform(shifted, 4326)), rmse(shifted))
})

test_that("other shapes, and a column that hides a coordinate, are refused", {
  expect_refused(gp_fit(z ~ ., sf::st_buffer(points, 1)), "POLYGON in row 1")
  points$X <- 1:60
  expect_refused(gp_fit(z ~ ., points), "`X` is not the points' coordinate")
})

test_that("spatialsample's folds are blocks, and keep their buffers", {
  skip_if_not_installed("spatialsample")
  withr::local_seed(1)
  folds <- spatialsample::spatial_block_cv(points, v = 4, n = 2, buffer = 100)
  cv <- cross_validate(gp_fit(z ~ ., points), folds)
  expect_gt(min(plot_distance(cv)$data$distance), 100)
  expect_identical(max(pointwise(cv, 1)$unit), 4L)
  expect_equal(plot_map(cv)$data[order(plot_map(cv)$data$.row), "x"], places$X)
})

field <- function(seed, stretch = 1, n = 120) {
  withr::local_seed(seed)
  x <- cbind(runif(n, 0, 3000), runif(n, 0, 1000))
  h <- list(lengthscale = c(300 * stretch, 300), outputscale = 1, kernel = "matern32")
  z <- drop(rnorm(n) %*% chol(dense_kernel(x, x, h) + diag(0.01, n)))
  sf::st_as_sf(data.frame(x + 5e5, z), coords = 1:2, crs = 32632)
}

test_that("coordinates share a length-scale, unless the data show otherwise", {
  ratio <- function(model) with(model, lengthscale[["X"]] / lengthscale[["Y"]])
  for (seed in 1:5) {
    for (kernel in c("auto", "anova")) {
      expect_equal(ratio(hyperparameters(gp_fit(z ~ 1, field(seed), kernel = kernel))), 1)
    }
    expect_close(ratio(hyperparameters(gp_fit(z ~ 1, field(seed, 5)))), 5, 0.6)
  }
  fit <- gp_fit(z ~ 1, field(1), kernel = "anova")
  expect_equal(predict(update(fit, fixed = hyperparameters(fit)))$.pred, predict(fit)$.pred)
})

arctic <- function(n, seed) {
  withr::local_seed(seed)
  data <- data.frame(lon = runif(n, -180, 180), lat = runif(n, 75, 90), w = runif(n))
  data$z <- sin((90 - data$lat) * cospi(data$lon / 180) / 4) + data$w + rnorm(n, sd = 0.05)
  data
}

test_that("longitude and latitude are on a globe", {
  data <- arctic(80, 1)
  globe <- sf::st_as_sf(data, coords = 1:2, crs = 4326)
  fit <- gp_fit(z ~ w, globe, kernel = "matern52")
  h <- hyperparameters(fit)
  chords <- with(data, cbind(cospi(lat / 180) * cbind(cospi(lon / 180), sinpi(lon / 180))))
  x <- cbind(data$w, cbind(chords, sinpi(data$lat / 180)) * 180 / pi)
  h$lengthscale <- h$lengthscale[c(1, 2, 2, 3)]
  dense <- dense_predict(x, data$z, x, h, trend = function(x) matrix(1, nrow(x)))
  expect_equal(predict(fit)$.pred, unname(dense$mean))
  expect_equal(predict(fit, sf::st_transform(globe, 3413)), predict(fit), tolerance = 1e-6)
  withr::local_seed(1)
  for (kernel in c("rbf", "anova")) {
    expect_gradient(gp_fit(z ~ w, globe, kernel = kernel, input_transform = "warp"))
  }
  nearest <- apply(`diag<-`(unclass(sf::st_distance(globe)), Inf), 1, min) / 1000
  distances <- plot_distance(loo_cv(gp_fit(z ~ 1, globe)))$data$distance
  expect_close(distances, nearest, 0.01)
})

test_that("points across the date line predict alike from any CRS", {
  data <- sf::st_as_sf(quakes[1:200, ], coords = c("long", "lat"), crs = 4326)
  fit <- gp_fit(depth ~ 1, data[1:150, ], mean = "linear")
  moved <- sf::st_transform(data[151:200, ], 3832)
  expect_equal(predict(fit, moved), predict(fit, data[151:200, ]), tolerance = 1e-6)
})

test_that("points need a CRS on both sides or neither, and their M is no input", {
  bare <- sf::st_set_crs(points, NA)
  expect_refused(predict(gp_fit(z ~ 1, points), bare), "these have none")
  expect_refused(predict(gp_fit(z ~ 1, bare), points), "model's data have none")
  expect_refused(cross_validate(gp_fit(z ~ X + Y, places), target = points), "have none")
  measured <- sf::st_as_sf(cbind(places, m = 1:60), coords = c(1, 2, 4), dim = "XYM", crs = 32632)
  expect_equal(coef(gp_fit(z ~ ., measured)), coef(gp_fit(z ~ ., points)))
})

test_that("folds of the same points work from another CRS", {
  skip_if_not_installed("rsample")
  fit <- gp_fit(z ~ 1, points)
  z_in <- function(crs) {
    folds <- withr::with_seed(1, rsample::vfold_cv(sf::st_transform(points, crs), 3))
    held(cross_validate(fit, folds), ".z")
  }
  expect_identical(z_in(4326), z_in(32632))
  expect_identical(z_in(3035), z_in(32632))
})
