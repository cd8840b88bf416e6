# The parts of decisions.R that need other packages: terra, stars, mlr3 and mlr3mbo, on Linux.

# The peak of a whole new process that fits 200 points in degrees, and maps a projected raster.
raster_megabytes <- function(fitter, package) {
  callr::r(args = list(fitter, package), function(fitter, package) {
    set.seed(1)
    rows <- data.frame(
      x = 5e5 + 1e4 * runif(200),
      y = 5e6 + 1e4 * runif(200),
      height = runif(200)
    )
    rows$z <- sin(rows$x / 1500) +
      cos(rows$y / 2000) +
      rows$height +
      rnorm(200, sd = 0.1)
    points <- sf::st_transform(
      sf::st_as_sf(rows, coords = c("x", "y"), crs = 32632),
      4326
    )
    fit <- getExportedValue("gpcv", fitter)(z ~ height, points)
    box <- sf::st_bbox(
      c(xmin = 5e5, ymin = 5e6, xmax = 51e4, ymax = 501e4),
      crs = 32632
    )
    raster <- if (package == "terra") {
      extent <- terra::ext(box[c(1, 3, 2, 4)])
      terra::rast(
        extent,
        nrows = 1000,
        ncols = 1000,
        crs = "EPSG:32632",
        vals = runif(1e6)
      )
    } else {
      stars::st_as_stars(box, nx = 1000, ny = 1000, values = runif(1e6))
    }
    names(raster) <- "height"
    predict(fit, raster)
    peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
    as.double(gsub("\\D", "", peak)) * 1024 / 1e6
  })
}

parts$rasters <- function() {
  for (fitter in c("gp_fit", "gp_auto")) {
    for (package in c("terra", "stars")) {
      form <- "%s(), a million %s cells: %.0f MB at the peak\n"
      cat(sprintf(form, fitter, package, raster_megabytes(fitter, package)))
    }
  }
}

# How far above Branin's minimum the best of 30 runs is.
branin_regret <- function(optimiser) {
  branin <- function(xs) list(y = bbotk::branin(xs$x1, xs$x2))
  objective <- bbotk::ObjectiveRFun$new(
    branin,
    paradox::ps(x1 = paradox::p_dbl(-5, 10), x2 = paradox::p_dbl(0, 15))
  )
  instance <- bbotk::oi(objective, terminator = bbotk::trm("evals", n_evals = 30))
  suppressMessages(optimiser$optimize(instance))
  unname(instance$result_y) - 0.397887
}

parts$mlr3 <- function() {
  suppressMessages(library(mlr3mbo))
  lgr::get_logger("mlr3")$set_threshold("warn")

  helpers <- new.env(parent = asNamespace("mlr3"))
  for (file in dir(
    system.file("testthat", package = "mlr3"),
    "^helper",
    full.names = TRUE
  )) {
    sys.source(file, helpers)
  }
  for (auto in c(FALSE, TRUE)) {
    result <- withr::with_seed(
      1,
      suppressMessages(helpers$run_autotest(mlr3::lrn("regr.gpcv", auto = auto)))
    )
    cat(sprintf(
      "mlr3's autotest, auto = %s: %s\n",
      auto,
      if (isTRUE(result)) "passed" else result$error
    ))
  }

  regrets <- each_seed(10, function(seed) {
    search <- bbotk::opt("random_search", batch_size = 1000)
    guided <- bbotk::opt(
      "mbo",
      loop_function = mlr3mbo::bayesopt_ego,
      surrogate = mlr3mbo::srlrn(mlr3::lrn("regr.gpcv"), catch_errors = FALSE),
      acq_function = mlr3mbo::acqf("ei"),
      acq_optimizer = mlr3mbo::acqo(
        search,
        bbotk::trm("evals", n_evals = 1000),
        catch_errors = FALSE
      )
    )
    c(
      branin_regret(guided),
      branin_regret(bbotk::opt("random_search", batch_size = 30))
    )
  })
  form <- "mlr3mbo, 30 runs of Branin: median regret %.3f, at random %.3f; better in %d of %d\n"
  wins <- sum(regrets[1, ] < regrets[2, ])
  cat(sprintf(
    form,
    median(regrets[1, ]),
    median(regrets[2, ]),
    wins,
    ncol(regrets)
  ))
}
