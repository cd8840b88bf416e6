skip_if_not_installed("terra")

cells <- field_cells()
# Two blocks for one output, and three for two.
many <- field_cells(300, 200)

count_calls <- function(name, code) {
  count <- 0
  home <- asNamespace("gpcv")
  tick <- function() count <<- count + 1
  suppressMessages(trace(name, as.call(list(tick)), where = home, print = FALSE))
  on.exit(suppressMessages(untrace(name, where = home)))
  force(code)
  count
}

test_that("every kind of model predicts a raster as it does a table", {
  rows <- transform(field(), pass = z > median(z), count = round(exp(z - min(z))))
  points <- outer(rows$z, 1:9) + outer(rows$w, sqrt(1:9))
  models <- list(
    gp_fit(cbind(z, w) ~ x + y + height + soil, rows),
    quiet_fit(pass ~ x + y, rows),
    gp_fit(count ~ x + y, rows, family = "count"),
    gp_auto(z ~ x + y + soil, rows),
    gp_fit(rows[c("x", "y")], points, linked = TRUE),
    gp_fit(z ~ x + y + soil, rows, linked = "soil"),
    gp_ensemble(list(gp_fit(z ~ x + y, rows), gp_fit(z ~ height, rows)))
  )
  gappy <- field_raster(transform(cells, land = replace(x, 7, NA)))
  for (fit in models) {
    expect_layers(predict(fit, gappy), predict(fit, cells)[replace(1:20, 7, NA), ])
  }
})

test_that("the options of predict() apply", {
  fit <- gp_fit(exp(z) ~ x + y + height, field(), outcome_transform = "log")
  calibration <- cv_calibrate(cross_validate(fit, 4, seed = 1), method = "conformal")
  options <- list(
    list(observation_noise = FALSE, level = 0.5),
    list(point = "mean"),
    list(calibration = calibration, level = 0.8),
    list(noise_var = 0.3)
  )
  for (option in options) {
    predicted <- function(new) do.call(predict, c(list(fit, new), option))
    expect_layers(predicted(field_raster()), predicted(cells))
  }
})

test_that("noise comes from layers or a vector, across blocks and masks", {
  fit <- gp_fit(z ~ x + y, transform(field(10), v = height / 10), noise_var = v, kernel = "rbf")
  new <- transform(many, v = seq_along(x) / 6e4, land = replace(x, 3, NA))
  raster <- field_raster(new, c("v", "land"))
  shown <- replace(seq_len(nrow(new)), 3, NA)
  expected <- predict(fit, new)[shown, ]
  expect_layers(predict(fit, raster), expected)
  expect_layers(predict(fit, raster, noise_var = "v"), expected)
  variances <- new$v
  expect_layers(predict(fit, raster, noise_var = variances), expected)
  scaled <- predict(fit, new, noise_var = v / mean(v))[shown, ]
  expect_layers(predict(fit, raster, noise_var = v / mean(v)), scaled)
  expect_refused(predict(fit, raster, noise_var = 1:3), "`noise_var`")
  expect_refused(predict(fit, raster, noise_var = raster[["v"]]), "as a layer")
})

test_that("what a raster cannot hold is refused", {
  long <- gp_fit(z ~ x + y + soil, field(), linked = "soil")
  expect_refused(predict(long, field_raster(), long = TRUE), "cannot be `long`")
  expect_refused(predict(long, field_raster(), given = "clay"), "further rows")
})

test_that("blocks share one refit for `given`, whose gaps are no mask", {
  fit <- gp_fit(cbind(z, w) ~ x + y, field(20), linked = TRUE, kernel = "rbf")
  new <- transform(many, w = replace(height, c(1, 55000), NA))
  expected <- predict(fit, new, given = "w")
  expect_false(anyNA(expected))
  refits <- count_calls("fit_gp", out <- predict(fit, field_raster(new, "w"), given = "w"))
  expect_equal(refits, 1)
  expect_layers(out, expected)
})

test_that("blocks share one factorisation, and a block may be all mask", {
  fit <- gp_fit(z ~ x + y, field(least_kept_rows), kernel = "rbf")
  sparse <- field_cells(300, 400)
  sparse$land <- replace(rep(NA, nrow(sparse)), c(5, 119000), 1)
  expect_equal(count_calls("core_emulators", out <- predict(fit, field_raster(sparse, "land"))), 1)
  shown <- match(seq_len(nrow(sparse)), c(5, 119000))
  expect_layers(out, lapply(predict(fit, sparse[c(5, 119000), ]), `[`, shown))
  noisy <- predict(fit, field_raster(sparse, "land"), noise_var = 2)
  expect_layers(noisy, lapply(predict(fit, sparse[c(5, 119000), ], noise_var = 2), `[`, shown))
})

test_that("a warning is given once, and names its cells", {
  fit <- gp_fit(z ~ x + y + soil, field(10), kernel = "rbf")
  warnings_at <- function(at, soils) {
    many$soil <- factor(replace(as.character(many$soil), at, soils))
    capture_warnings(predict(fit, field_raster(many, "soil")))
  }
  again <- warnings_at(c(7, 59000), "peat")
  expect_length(again, 1)
  expect_match(again, "\"peat\".*row 7\\).*Later cells")
  other <- warnings_at(c(7, 59000), c("peat", "rock"))
  expect_length(other, 2)
  expect_match(other[2], "\"rock\".*row 59000\\)")
  expect_false(any(grepl("Later", other)))
})
