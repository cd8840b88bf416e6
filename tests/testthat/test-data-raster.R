skip_if_not_installed("terra")

cells <- field_cells()
bare <- field_raster(layers = NULL)

test_that("the centres are the inputs that are named as coordinates, in any order", {
  rows <- setNames(field()[c("x", "y", "z")], c("Easting", "Northing", "z"))
  new <- setNames(cells[1:2], names(rows)[1:2])
  for (fit in list(gp_fit(z ~ Northing + Easting, rows), gp_fit(rows[2:1], rows$z))) {
    expect_layers(predict(fit, bare), predict(fit, new))
  }
  logged <- gp_fit(z ~ log(x) + y, field())
  expect_layers(predict(logged, bare), predict(logged, cells))
})

test_that("coordinates that are unclear are refused, and layers settle it", {
  rows <- transform(field(), lon = height, lat = w, u = x, v = y)
  both <- gp_fit(z ~ x + y + lon + lat, rows)
  expect_refused(predict(both, bare), "could be `x` and `y`, or `lon` and `lat`.*as layers")
  new <- transform(cells, lon = height, lat = 2 * height)
  expect_layers(predict(both, field_raster(new)), predict(both, new))

  unnamed <- gp_fit(z ~ u + v, rows)
  expect_refused(predict(unnamed, bare), "no layer `u` or `v`.*terra::init")
  layers <- `names<-`(c(terra::init(bare, "x"), terra::init(bare, "y")), c("u", "v"))
  expect_layers(predict(unnamed, layers), predict(unnamed, transform(cells, u = x, v = y)))
  expect_refused(predict(gp_fit(z ~ x + height, rows), field_raster()), "no layer `x`")
  expect_refused(predict(gp_fit(z ~ x + y, transform(rows, x = soil)), bare), "no layer `x` or")
  expect_refused(predict(gp_fit(z ~ x + y + height, rows), bare), "no layer `height`")
})

test_that("a raster that is far from plain coordinates gets a warning", {
  fit <- gp_fit(z ~ x + y, field())
  degrees <- terra::rast(terra::ext(9, 9.1, 45, 45.1), nrows = 2, ncols = 2, crs = "EPSG:4326")
  expect_warning(predict(fit, degrees), "far from the model's `x` and `y`")
  expect_silent(predict(fit, terra::shift(bare, 5000)))
})

test_that("centres are moved to the CRS of sf points, and to degrees for a sphere", {
  skip_if_not_installed("sf")
  as_points <- function(rows) sf::st_as_sf(rows, coords = c("x", "y"), crs = field_crs)
  for (crs in c(field_crs, "EPSG:4326", "EPSG:3035")) {
    fit <- gp_fit(z ~ height, sf::st_transform(as_points(field()), crs))
    expect_layers(predict(fit, field_raster()), predict(fit, as_points(cells)))
  }
  unknown <- field_raster()
  terra::crs(unknown) <- ""
  expect_refused(predict(fit, unknown), "the raster has none")

  degrees <- function(rows) {
    at <- sf::st_coordinates(sf::st_transform(as_points(rows), 4326))
    cbind(rows, a = at[, 1], b = at[, 2])
  }
  globe <- gp_fit(z ~ b + a, degrees(field()), kernel = ~ matern32(sphere(a, b)))
  expect_layers(predict(globe, bare), predict(globe, degrees(cells)))
  kept <- sf::st_as_sf(degrees(field()), coords = c("a", "b"), crs = 4326, remove = FALSE)
  twins <- gp_fit(z ~ a + b, kept)
  expect_layers(predict(twins, bare), predict(twins, degrees(cells)))
})

test_that("a layer that is no input is a mask, unless it is the response or is empty", {
  fit <- gp_fit(z ~ x + y + height, field())
  new <- transform(cells, land = replace(x, 2:3, NA), z = replace(x, 5:9, NA))
  new$height[4] <- NA
  expected <- predict(fit, cells)
  expected[2:4, ] <- NA
  expect_layers(predict(fit, field_raster(new)), expected)
  expect_message(
    out <- predict(fit, field_raster(transform(cells, blank = NA_real_))),
    "only NA in `blank`"
  )
  expect_layers(out, predict(fit, cells))
})

test_that("a target is the raster's cells, less those that are masked", {
  fit <- gp_fit(z ~ x + y + soil, field(), kernel = "rbf")
  new <- transform(cells, land = ifelse(x < 502000, 1, NA))
  results <- function(target) {
    as.data.frame(cross_validate(fit, target = target, hyperparameters = "fixed"))
  }
  expect_equal(results(field_raster(new)), results(na.omit(new)))
  expect_false(identical(results(field_raster(new)), results(cells)))
  expect_refused(results(bare), "`target` has no layer `soil`")
})

test_that("a workflow's target has the layers that its recipe reads", {
  for (package in c("parsnip", "recipes", "workflows")) {
    skip_if_not_installed(package)
  }
  rows <- field(15)[c("z", "x", "y", "soil")]
  recipe <- recipes::step_dummy(recipes::recipe(z ~ ., rows), soil)
  fit <- parsnip::fit(workflows::workflow(recipe, gp_reg(kernel = "rbf")), rows)
  results <- function(target) as.data.frame(cross_validate(fit, 2, target = target))
  expect_equal(results(field_raster()), results(cells))
})

test_that("a vast target is thinned over its whole extent", {
  grid <- as_grid(field_raster(field_cells(300, 200), "height"), "target")
  rows <- spread_rows(grid_for(grid, gp_fit(z ~ x + y, field())), most = 600)
  expect_equal(nrow(rows), 600, tolerance = 0.01)
  expect_equal(quantile(rows$y - 5e6, names = FALSE), 0:4 * 1000, tolerance = 0.02)
})
