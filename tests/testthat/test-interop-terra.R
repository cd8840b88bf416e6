skip_if_not_installed("terra")

cells <- field_cells()

test_that("the result has the raster's grid, and none of its categories or times", {
  fit <- gp_fit(z ~ x + y + soil + height, field())
  raster <- field_raster(layers = c("soil", "height"))
  terra::time(raster) <- as.Date("2020-01-01") + 0:1
  out <- predict(fit, raster)
  expect_s4_class(out, "SpatRaster")
  expect_true(terra::compareGeom(out, raster))
  expect_false(any(terra::is.factor(out)))
  expect_true(all(is.na(terra::time(out))))
  expect_layers(out, predict(fit, cells))
})

test_that("categories are read by label, from a file too", {
  fit <- gp_fit(z ~ soil + `soil depth`, cbind(field(), `soil depth` = field()$height))
  new <- cbind(cells[-3], `soil depth` = replace(cells$height, 2, NA))
  new$soil[5] <- NA
  soil <- terra::setValues(field_raster(layers = NULL), c(20, 10)[new$soil])
  levels(soil) <- data.frame(id = c(10, 20, 30), soil = c("clay", "sand", "unused"))
  file <- file.path(withr::local_tempdir(), "soil.tif")
  raster <- c(terra::writeRaster(soil, file), field_raster(new, "soil depth"))
  expect_layers(expect_silent(predict(fit, raster)), predict(fit, new))
})

test_that("a result that goes to disk keeps its precision", {
  fit <- gp_fit(z + 1e6 ~ x + y, field())
  terra::terraOptions(todisk = TRUE)
  withr::defer(terra::terraOptions(todisk = FALSE))
  out <- predict(fit, field_raster(layers = NULL))
  expect_false(terra::inMemory(out))
  expect_identical(unname(terra::values(out)[, ".pred"]), predict(fit, cells)$.pred)
})

test_that("two layers of one name are refused", {
  fit <- gp_fit(z ~ height, field())
  expect_refused(predict(fit, field_raster(layers = c("height", "height"))), "`height`")
})
