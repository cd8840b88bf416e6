test_that("the ways of giving the data agree", {
  data <- runs()[1:4]
  expected <- predict(gp_fit(y ~ ., data), data)
  expect_identical(predict(gp_fit(data[1:3], data$y), data), expected)
  expect_identical(predict(gp_fit(formula = y ~ ., data = data), data), expected)
  expect_identical(predict(data |> gp_fit(y ~ a * b + g), data), expected)
  expect_identical(predict(with(data, gp_fit(y ~ a + b + g)), data), expected)
  expect_identical(predict(gp_fit(y ~ ., as.list(data)), as.list(data)), expected)
  expect_refused(gp_fit(), "formula and a data frame")
  expect_refused(gp_fit(data), "`y` is missing")
  expect_refused(gp_fit("y ~ .", data), "Remove the quotes")
  expect_refused(gp_fit(sum, 1), "formula, matrix or data frame")
  expect_refused(gp_fit(1:3, list(1)), "`y` must be")
  expect_refused(gp_fit(1:3, 1:4), "4 values for 3 rows")
})

test_that("hyperparameters are in the data's units, and can be fixed again", {
  data <- runs()
  for (config in list(
    list(),
    list(kernel = "rq", mean = "linear"),
    list(outcome_transform = "log")
  )) {
    fit <- do.call(gp_fit, c(list(cbind(y, w) ~ ., data), config))
    h <- hyperparameters(fit)
    expect_named(h, c("y", "w"))
    again <- update(fit, fixed = rev(h))
    expect_equal(hyperparameters(again), h)
    expect_equal(
      predict(again, observation_noise = FALSE, level = 1e-9)[c(3, 7)],
      predict(fit, level = 1e-9)[c(3, 7)]
    )
  }
  expect_identical(hyperparameters(known_fit()), c(known, kernel = "rbf"))
  small <- hyperparameters(gp_fit(x12, y12))
  large <- hyperparameters(gp_fit(1000 * x12, 10 * y12 + 5))
  expect_equal(large$lengthscale, 1000 * small$lengthscale)
  expect_equal(c(large$outputscale, large$noise), 100 * c(small$outputscale, small$noise))
  expect_equal(large$mean, 10 * small$mean + 5)
})

test_that("'auto' keeps the kernel with the highest mode", {
  modes <- sapply(candidate_kernels("auto"), function(k) {
    gp_fit(mpg ~ wt + hp, mtcars, kernel = k)$fits[[1]]$log_posterior
  })
  expect_identical(hyperparameters(gp_fit(mpg ~ wt + hp, mtcars))$kernel, names(which.max(modes)))
})

test_that("a shared length-scale is shared after the input transform", {
  data <- runs()
  scales <- function(transform) {
    unname(
      hyperparameters(gp_fit(y ~ a + b, data, ard = FALSE, input_transform = transform))$lengthscale
    )
  }
  ratio <- function(pair) pair[1] / pair[2]
  expect_equal(ratio(scales("normalize")), diff(range(data$a)) / diff(range(data$b)))
  expect_equal(ratio(scales("standardize")), sd(data$a) / sd(data$b))
  expect_equal(ratio(scales("none")), 1)
})

test_that("a zero mean is zero after the outcome transform", {
  level <- function(...) hyperparameters(gp_fit(x12, y12 + 3, mean = "zero", ...))$mean
  expect_equal(level(), mean(y12 + 3))
  expect_identical(level(outcome_transform = "none"), 0)
})

test_that("outputs and batch elements are independent models", {
  withr::local_seed(1)
  x <- array(runif(2 * 3 * 10 * 2), c(2, 3, 10, 2))
  y <- array(rnorm(2 * 3 * 10 * 2), c(2, 3, 10, 2)) + 4 * c(x[, , , 1])
  noise <- array(runif(length(y), 0.1, 0.5), dim(y))
  fit <- gp_fit(x, y, noise_var = noise)
  one <- gp_fit(x[2, 3, , ], y[2, 3, , 2], noise_var = noise[2, 3, , 2])
  expect_equal(hyperparameters(fit)[["y2[2,3]"]], hyperparameters(one))
  expect_equal(predict(fit, x)[[".sd_y2[2,3]"]], predict(one)$.sd)
  expect_equal(
    predict(fit, x, noise_var = 2 * noise)[[".sd_y2[2,3]"]],
    predict(one, noise_var = 2 * noise[2, 3, , 2])$.sd
  )
  expect_equal(predict(fit, x[1, 1, , ])[[".pred_y2[2,3]"]], predict(one, x[1, 1, , ])$.pred)
  for (run in list(loo_cv, cross_validate)) {
    cv <- run(fit)
    expect_identical(dim(cv$posterior$mean), c(2L, 3L, 10L, 1L, 2L))
    expect_equal(cv$posterior$variance[2, 3, , 1, 2], c(run(one)$posterior$variance))
    expect_equal(cv$observed_Y[, , , 1, ], y)
    expect_equal(cv$observed_Yvar[, , , 1, ], noise)
  }
  expect_match(printed(cv), "batch of 2 x 3.*Of 12 outputs")
  pair <- list(list(noise = 0.1), list(noise = 0.2))
  expect_equal(hyperparameters(gp_fit(x, y, fixed = pair))[["y2[1,2]"]]$noise, 0.2)
  expect_refused(gp_fit(x, y[, , -1, ]), "2 x 3 x 10")
  expect_refused(predict(fit, x[1, , , ]), "2 x 3 x rows x 2")
})

test_that("smooth noise-free data fit, and the jitter is bounded and reported", {
  x <- seq(0, 1, length.out = 20)
  for (noise in list(NULL, 0)) {
    fit <- gp_fit(x, x^2, noise_var = noise)
    latent <- predict(fit, c(x, 0.51), observation_noise = FALSE)
    expect_lt(max(abs(latent$.pred - c(x, 0.51)^2)), 1e-3)
    expect_true(all(latent$.sd > 0 & latent$.sd < 1e-3))
    expect_true(all(held(cross_validate(fit), ".sd") > 0))
    expect_match(printed(fit), "Jitter")
  }
})

test_that("a fast signal on many rows is not taken for noise", {
  withr::local_seed(1)
  x <- cbind(runif(600), runif(600))
  y <- sin(150 * x[, 1]) + rnorm(600, sd = 0.05)
  expect_lt(metric(cross_validate(gp_fit(x[, 1], y), 5), "rmse"), 0.065)
  expect_lt(metric(loo_cv(gp_fit(x, y + x[, 2], kernel = "rbf")), "rmse"), 0.065)
  expect_lt(
    metric(loo_cv(gp_fit(x, sin(25 * x[, 1]) * sin(25 * x[, 2]), kernel = "rbf")), "rmse"),
    0.05
  )
})

test_that("tiny and wide data give a result or a clear error", {
  expect_refused(gp_fit(y ~ a, runs()[0, ]), "no rows")
  expect_refused(gp_fit(y ~ a, runs()[1, ]), "at least two")
  expect_refused(cross_validate(gp_fit(y ~ a, runs(2))), "Every fold failed.*one row is too few")
  expect_match(printed(cross_validate(gp_fit(y ~ a, runs(3)))), "too few rows to tell")
  wide <- withr::with_seed(1, matrix(runif(6 * 20), 6))
  expect_true(all(is.finite(held(cross_validate(gp_fit(wide, 1:6)), ".z"))))
  expect_refused(gp_fit(wide, 1:6, mean = "linear"), "as many terms as there are rows")
  expect_refused(gp_fit(1:20001, 1:20001, approximation = "none"), "at most 20,000 rows.*4.8 GB")
})

test_that("a misspelt argument or value gets a suggestion", {
  expect_refused(gp_fit(x12, y12, kernal = "rbf"), "Did you mean `kernel`")
  expect_refused(gp_fit(x12, y12, kernel = "Matern52"), "Did you mean \"matern52\"")
  expect_refused(gp_fit(x12, y12, input_transform = "normalise"), "\"normalize\"\\?")
  expect_refused(gp_fit(x12, y12, fixed = list(lenghtscale = 1)), "Did you mean `lengthscale`")
  expect_refused(gp_fit(x12, y12, 3), "unnamed argument")
  expect_refused(predict(known_fit(), new_data = 1), "Did you mean `newdata`")
  expect_refused(cross_validate(known_fit(), hyperparameters = "fix"), "\"fixed\"\\?")
  expect_refused(cross_validate(known_fit(), k = 3), "no argument `k`")
  expect_refused(gp_control(tol = 0), "above 0")
  withr::with_options(list(gpcv.threads = 0), expect_refused(known_fit(), "gpcv.threads"))
  withr::with_options(list(gpcv.simd = "avx"), expect_refused(known_fit(), "gpcv.simd"))
})

test_that("fixed values that nothing would use, or that cannot be, are refused", {
  refused <- function(fixed, pattern, ...) {
    expect_refused(gp_fit(y ~ a + b, runs(), fixed = fixed, ...), pattern)
  }
  refused(list(alpha = 1), "rational quadratic")
  refused(list(noise = 1), "Both `noise_var`", noise_var = 1)
  refused(list(kernel = "rq"), "different kernels", kernel = "rbf")
  refused(list(lengthscale = 1:3), "3 elements for 2 inputs")
  refused(list(lengthscale = c(a = 1, c = 2)), "no input `c`")
  refused(list(lengthscale = -1), "positive")
  refused(list(outputscale = 0), "positive")
  refused(list(mean = NA), "finite")
  refused(c(noise = 1), "a list")
  refused(list(noise = 1, noise = 2), "given twice")
  refused(NULL, "must be variances", noise_var = TRUE)
})

test_that("an optimiser that runs out of steps says so", {
  expect_warning(fit <- gp_fit(y ~ a + b, runs(), control = gp_control(1)), "limit of steps")
  expect_match(printed(cross_validate(fit, 3, seed = 1)), "limit of steps in 3 fits")
})

# Factors that interact, two numeric inputs with three values, and yields that pile up at 0.
reaction_screen <- function() {
  withr::local_seed(7)
  grid <- expand.grid(base = 1:4, ligand = 1:12, solvent = 1:4, conc = 1:3, temp = 1:3)
  effect <- function(sd, ...) {
    cell <- as.integer(interaction(...))
    rnorm(max(cell), sd = sd)[cell]
  }
  logit <- effect(1.5, grid$ligand) +
    effect(0.5, grid$base) +
    effect(0.8, grid$base, grid$solvent) +
    effect(0.8, grid$ligand, grid$solvent) +
    0.4 * grid$temp +
    rnorm(nrow(grid), sd = 0.5)
  grid[1:3] <- lapply(grid[1:3], function(code) letters[code])
  cbind(grid, yield = pmax(0, 110 * plogis(logit - 2.5) - 10))
}

test_that("a few runs of a screen do not make a discrete input look inert", {
  screen <- reaction_screen()
  scores <- sapply(1:20, function(seed) {
    some <- withr::with_seed(seed, sample(nrow(screen), 48))
    y <- screen$yield[-some]
    unlist(lapply(c(own = TRUE, shared = FALSE), function(ard) {
      new <- suppressWarnings(predict(
        gp_fit(yield ~ ., screen[some, ], ard = ard),
        screen[-some, ]
      ))
      c(rmse = sqrt(mean((y - new$.pred)^2)), inside = mean(abs(y - new$.pred) < 1.96 * new$.sd))
    }))
  })
  means <- rowMeans(scores)
  expect_lt(means[["own.rmse"]], means[["shared.rmse"]])
  expect_gt(means[["own.inside"]], means[["shared.inside"]] - 0.005)
})

test_that("discrete inputs get length-scales of their own where the data ask for them", {
  grid <- expand.grid(a = 0:2, b = 0:2, c = 0:2)
  scales <- hyperparameters(gp_fit(grid, exp(grid$a) + grid$b / 100 + sin(1:27) / 1000))
  expect_gt(scales$lengthscale[["c"]], 30 * scales$lengthscale[["a"]])
})

test_that("thousands of inputs fit, and more are refused at once", {
  withr::local_seed(1)
  x <- matrix(runif(30 * 2000), 30)
  fit <- gp_fit(x, 3 * x[, 7] + rnorm(30, sd = 0.1))
  expect_true(all(is.finite(as.matrix(predict(fit, x[1:2, ] / 2)))))
  expect_lt(as.double(object.size(fit)), 5e6)
  expect_refused(gp_fit(matrix(0, 3, 5001), 1:3), "at most 5,000 inputs")
})
