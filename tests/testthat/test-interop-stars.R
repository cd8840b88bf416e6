skip_if_not_installed("stars")

field_stars <- function(columns = 5, lines = 4) {
  box <- sf::st_bbox(c(xmin = 5e5, ymin = 5e6, xmax = 504000, ymax = 5004000), crs = 32632)
  raster <- stars::st_as_stars(box, nx = columns, ny = lines)
  cells <- field_cells(columns, lines)
  raster$height <- cells$height
  raster$soil <- structure(cells$soil, dim = dim(raster))
  raster[c("height", "soil")]
}

fit <- gp_fit(z ~ x + y + height + soil, field(20), kernel = "rbf")

test_that("the result has the raster's dimensions, across blocks", {
  raster <- field_stars(300, 200)
  raster$land <- replace(raster$height, 55000, NA)
  out <- predict(fit, raster)
  expect_s3_class(out, "stars")
  expect_identical(stars::st_dimensions(out), stars::st_dimensions(raster))
  expect_layers(out, predict(fit, field_cells(300, 200))[replace(1:60000, 55000, NA), ])
})

test_that("cropped, transposed, rotated and curvilinear rasters have their own centres", {
  raster <- field_stars()
  rotated <- raster
  attr(attr(rotated, "dimensions"), "raster")$affine <- c(100, 50)
  curved <- sf::st_transform(raster, "+proj=utm +zone=32 +datum=WGS84 +units=m +no_defs")
  turned <- aperm(raster, 2:1)
  turned$soil <- array("sand", dim(turned)) # aperm() drops a factor's levels
  for (new in list(raster[, 2:4, 2:3], turned, rotated, curved)) {
    expect_layers(predict(fit, new), predict(fit, as.data.frame(new)))
  }
})

test_that("dimensions are inputs by name, and one without values is a bare grid", {
  days <- as.Date("2024-05-01") + c(0, 10, 30)
  rows <- transform(field(), u = x, v = y, day = rep_len(days, 40))
  timed <- gp_fit(z ~ day + v + u, rows)
  map <- stars::st_set_dimensions(field_stars()["height"], names = c("u", "v"))
  cube <- c(map, map, map, along = list(day = days))
  new <- transform(field_cells()[rep(1:20, 3), ], u = x, v = y, day = rep(days, each = 20))
  expect_layers(predict(timed, cube), predict(timed, new))
  expect_equal(predict(timed, aperm(cube, c(3, 1, 2))), aperm(predict(timed, cube), c(3, 1, 2)))
  bare <- stars::st_as_stars(list(), dimensions = stars::st_dimensions(cube))
  expect_layers(predict(timed, bare), predict(timed, new))
})

test_that("a proxy is read, and its centres are moved to the model's CRS", {
  as_points <- function(rows) sf::st_as_sf(rows, coords = c("x", "y"), crs = field_crs)
  points <- gp_fit(z ~ height, sf::st_transform(as_points(field()), 4326))
  file <- withr::local_tempfile(fileext = ".tif")
  stars::write_stars(field_stars()["height"], file, type = "Float64")
  proxy <- setNames(stars::read_stars(file, proxy = TRUE), "height")
  expect_layers(predict(points, proxy), predict(points, as_points(field_cells())))
})

test_that("a target may be a stars raster, and other stars objects are refused", {
  results <- function(target) {
    as.data.frame(cross_validate(fit, target = target, hyperparameters = "fixed"))
  }
  expect_equal(results(field_stars()), results(field_cells()))
  cube <- stars::st_as_stars(sf::st_as_sf(field(), coords = c("x", "y")))
  expect_refused(results(cube), "`target` is a <stars> object, but no raster")
})

test_that("bands are layers", {
  raster <- field_stars()["height"]
  raster$depth <- 100 + raster$height
  plain <- gp_fit(z ~ x + y + height, field(20), kernel = "rbf")
  expect_identical(predict(plain, merge(raster, name = "band"))$.pred, predict(plain, raster)$.pred)
})
