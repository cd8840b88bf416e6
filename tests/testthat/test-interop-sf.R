skip_if_not_installed("sf")

places <- with(noisy(60), data.frame(X = 5e5 + 900 * a, Y = 52e5 + 900 * b, z = y))
points <- sf::st_as_sf(places, coords = c("X", "Y"), crs = 32632)

test_that("points are their coordinates, however the formula names them", {
  expected <- predict(gp_fit(z ~ X + Y, places), places)
  kept <- sf::st_as_sf(setNames(places, c("e", "n", "z")), coords = 1:2, remove = FALSE)
  for (fit in list(gp_fit(z ~ ., points), gp_fit(z ~ geometry, points), gp_fit(z ~ ., kept))) {
    expect_equal(predict(fit, points), expected)
  }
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
