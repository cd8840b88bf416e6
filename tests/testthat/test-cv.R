test_that("LOO under known hyperparameters has the known values", {
  for (cv in list(
    loo_cv(known_fit()),
    cross_validate(known_fit()),
    cross_validate(known_fit(), 12:1)
  )) {
    expect_close(c(cv$posterior$mean[1], cv$posterior$variance[1]), c(-0.14817, 0.15233), 1e-4)
    expect_close(
      sapply(c("rmse", "r2", "sd_z", "coverage95"), metric, cv = cv),
      c(0.33255, 0.78711, 1.3279, 11 / 12),
      1e-4
    )
    expect_identical(held(cv, ".row"), 1:12)
  }
  expect_identical(held(cv, ".fold"), 12:1)
  expect_named(
    as.data.frame(cv),
    c(
      ".row",
      ".output",
      ".fold",
      ".repeat",
      ".observed",
      ".pred",
      ".sd",
      ".z",
      ".pit",
      ".log_density"
    )
  )
  latent <- loo_cv(known_fit(), observation_noise = FALSE)
  expect_close(c(metric(latent, "sd_z"), metric(latent, "coverage95")), c(2.135, 7 / 12), 1e-3)
})

test_that("known noise is split with the folds", {
  fit <- known_fit(fixed = known[-3], noise_var = rep(c(0.01, 0.09), 6))
  for (cv in list(loo_cv(fit), cross_validate(fit))) {
    expect_close(
      c(cv$posterior$mean[1], cv$posterior$variance[1], metric(cv, "rmse")),
      c(0.26078, 0.16171, 0.35999),
      1e-4
    )
  }
  expect_refused(gp_fit(x12, y12, noise_var = rep(0.1, 6)), "6 values for 12 rows")
})

test_that("a refit fold equals a fit to the other rows and a prediction", {
  data <- runs()
  data$v <- rep(c(0.01, 0.03), 12)
  fitters <- list(
    function(d) gp_fit(y ~ a + b + g, d),
    function(d) gp_fit(y ~ a + b, d, outcome_transform = "log", noise_var = v),
    function(d) {
      gp_fit(y ~ a + b, d, mean = "linear", ard = FALSE, objective = "loo", kernel = "rq")
    },
    function(d) {
      gp_fit(y ~ a + b, d, prior = "botorch", kernel = "rbf", input_transform = "standardize")
    },
    function(d) gp_ensemble(list(gp_fit(y ~ a, d), gp_fit(y ~ a + b, d, kernel = "matern12"))),
    function(d) quick_saas(y ~ a + b, d)
  )
  fold <- rep(1:4, each = 6)
  for (fitter in fitters) {
    for (noisy in c(TRUE, FALSE)) {
      cv <- cross_validate(fitter(data), fold, observation_noise = noisy)
      rest <- fitter(data[fold != 3, ])
      noise <- if (noisy && !is.null(cv$observed_Yvar)) data$v[fold == 3]
      expected <- predict(rest, data[fold == 3, ], observation_noise = noisy, noise_var = noise)
      expect_equal(held(cv, ".pred")[fold == 3], expected$.pred, tolerance = 1e-12)
      expect_equal(held(cv, ".sd")[fold == 3], expected$.sd, tolerance = 1e-12)
    }
    expect_equal(hyperparameters(cv)[[3]], hyperparameters(rest))
  }
})

test_that("a held-out response cannot move its own prediction", {
  for (config in list(list(), list(outcome_transform = "log", noise_var = 0.05))) {
    for (untransform in c(TRUE, FALSE)) {
      sixth <- function(y) {
        cv <- cross_validate(do.call(gp_fit, c(list(x12, y), config)), untransform = untransform)
        c(cv$posterior$mean[6], cv$posterior$variance[6])
      }
      expect_identical(sixth(replace(y12 + 3, 6, 10)), sixth(y12 + 3))
    }
  }
})

test_that("untransform = FALSE changes the units and not z", {
  fit <- gp_fit(w ~ a + b, runs(), outcome_transform = "log", noise_var = 0.02)
  for (method in c("refit", "fixed")) {
    inner <- cross_validate(fit, hyperparameters = method, untransform = FALSE)
    expect_equal(held(inner, ".z"), held(cross_validate(fit, hyperparameters = method), ".z"))
    expect_match(printed(inner), "transformed scale")
  }
  expect_equal(c(inner$observed_Y), c(scale(log(runs()$w))))
  expect_equal(c(inner$observed_Yvar), 0.02 / runs()$w^2 / var(log(runs()$w)))
})

test_that("the closed form equals deleting the rows, residual covariance included", {
  data <- runs(23)
  data$y[5] <- 10
  x <- cbind(data$a, data$b)
  noise <- rep_len(c(0.01, 0.05), 23)
  trends <- list(zero = NULL, constant = function(x) matrix(1, nrow(x)), linear = function(x) {
    cbind(1, x)
  })
  for (mean in c("zero", "constant", "linear")) {
    fit <- gp_fit(x, data$y, noise_var = noise, mean = mean)
    h <- hyperparameters(fit)
    for (fold in list(1:23, rep_len(1:4, 23), c(1, rep(2:3, c(15, 7))))) {
      cv <- cross_validate(fit, fold, hyperparameters = "fixed")
      map <- diag(23)
      expected <- matrix(0, 23, 2)
      for (f in unique(fold)) {
        out <- fold == f
        rest <- dense_predict(
          x[!out, ],
          data$y[!out],
          x[out, , drop = FALSE],
          h,
          noise[!out],
          trends[[mean]]
        )
        expected[out, ] <- cbind(rest$mean, rest$variance + noise[out])
        map[out, !out] <- -t(rest$weights)
      }
      expect_equal(cbind(c(cv$posterior$mean), c(cv$posterior$variance)), expected)
      expect_equal(cv_covariance(cv), map %*% (dense_kernel(x, x, h) + diag(noise)) %*% t(map))
    }
  }
  expect_refused(cv_covariance(cross_validate(fit)), "closed form")
})

test_that("large folds in closed form equal a refit with nothing to estimate", {
  fit <- gp_fit(
    y ~ a + b,
    runs(420),
    fixed = list(lengthscale = c(0.3, 30), outputscale = 1, noise = 0.01, kernel = "rbf")
  )
  both <- lapply(c("fixed", "refit"), function(method) {
    as.data.frame(cross_validate(fit, 2, hyperparameters = method, seed = 1))
  })
  expect_equal(both[[1]], both[[2]])
})

test_that("what is constant only within a fold gives finite predictions", {
  data <- data.frame(x = x12, spike = c(5, numeric(11)), y = y12)
  expect_equal(
    held(cross_validate(gp_fit(y ~ ., data)), ".z")[1],
    held(cross_validate(gp_fit(y ~ x, data)), ".z")[1]
  )
  expect_true(all(is.finite(held(cross_validate(gp_fit(x12, c(1, numeric(11)))), ".z"))))
  data$once <- c("p", rep_len(c("q", "r"), 11))
  sd <- held(cross_validate(gp_fit(I(y + 3 * (once == "r")) ~ x + once, data)), ".sd")
  expect_gt(sd[1], 2 * median(sd))
})

test_that("a fold that fails is named, and the others are kept", {
  expect_warning(
    cv <- cross_validate(gp_fit(x12, y12), rep(c("a", "b"), c(11, 1))),
    "Fold a \\(rows 1, 2"
  )
  expect_identical(held(cv, ".row"), 12L)
  expect_identical(is.na(c(cv$posterior$mean)), 1:12 < 12)
  expect_identical(cv$fold_fits$converged, c(NA, TRUE))
  expect_match(printed(cv), "Failed folds leave out rows 1, 2")
  spiked <- gp_fit(cbind(x12, c(1, numeric(11))), y12, mean = "linear")
  expect_warning(loo_cv(spiked), "Fold 1 \\(row 1\\).*trend")
  expect_warning(cross_validate(spiked, rep(1:4, 3), hyperparameters = "fixed"), "Fold 1 .*trend")
})

test_that("batch_cross_validation() is the same engine", {
  data <- runs(15)
  x <- data[1:3]
  folds <- gen_kfold_cv_folds(x, data$y, 0.02, k = 3, seed = 1)
  expected <- cross_validate(gp_fit(x, data$y, noise_var = 0.02, kernel = "rbf"), folds)$posterior
  expect_identical(batch_cross_validation(folds, kernel = "rbf")$posterior, expected)
  own <- function(x, y, ...) gp_fit(x, y, ...)
  expect_equal(batch_cross_validation(folds, own, kernel = "rbf")$posterior, expected)
  latent <- function(model) {
    batch_cross_validation(
      folds,
      model,
      outcome_transform = "log",
      observation_noise = FALSE
    )$posterior
  }
  expect_equal(latent(own), latent(gp_fit))
  sampled <- batch_cross_validation(folds, saas_fit, warmup_steps = 20, num_samples = 32, seed = 1)
  expect_identical(dim(sampled$posterior$mean), c(15L, 2L, 1L, 1L))
  expect_refused(batch_cross_validation(folds, kernal = "rbf"), "Did you mean `kernel`")
  expect_refused(batch_cross_validation(folds, known_fit()), "cross_validate")
  expect_refused(batch_cross_validation(data), "gen_loo_cv_folds")
})

test_that("the wrong kind of model is pointed to the right function", {
  expect_refused(ensemble_loo_cv(known_fit()), "efficient_loo_cv")
  expect_refused(efficient_loo_cv(gp_ensemble(list(known_fit()))), "ensemble_loo_cv")
  expect_refused(loo_cv(mtcars), "rsample::loo_cv")
  expect_refused(cross_validate(lm(mpg ~ wt, mtcars)), "cv_learner")
  expect_refused(cv_metrics(known_fit()), "cross_validate")
  expect_refused(hyperparameters(loo_cv(known_fit())), "on the model")
  expect_identical(efficient_loo_cv(known_fit()), loo_cv(known_fit()))
})

test_that("the closed form takes folds that name their training rows", {
  skip_if_not_installed("rsample")
  data <- data.frame(x = x12, y = y12)
  fit <- gp_fit(y ~ x, data, kernel = "rbf", fixed = known[1:3])
  origins <- rsample::rolling_origin(data, 6, 3)
  for (folds in list(origins, withr::with_seed(1, rsample::bootstraps(data, 4)))) {
    closed <- cross_validate(fit, folds, hyperparameters = "fixed")
    expect_equal(closed$posterior, cross_validate(fit, folds)$posterior, tolerance = 1e-7)
  }
  h <- c(known, kernel = "rbf")
  x <- matrix(x12)
  map <- do.call(
    rbind,
    lapply(6:9, function(n) {
      flat <- function(x) matrix(1, nrow(x))
      weights <- dense_predict(
        x[1:n, , drop = FALSE],
        y12[1:n],
        matrix(x12[n + 1:3]),
        h,
        0.04,
        flat
      )
      diag(12)[n + 1:3, ] - cbind(t(weights$weights), matrix(0, 3, 12 - n))
    })
  )
  expect_equal(
    cv_covariance(cross_validate(fit, origins, hyperparameters = "fixed")),
    map %*% (dense_kernel(x, x, h) + diag(0.04, 12)) %*% t(map)
  )
})

test_that("subjects that are ordered by their response leak nothing into group folds", {
  cases <- list(
    list(height ~ age + Seed, Loblolly, "Seed"),
    list(uptake ~ conc + Plant, CO2, "Plant"),
    list(circumference ~ age + Tree, Orange, "Tree")
  )
  for (case in cases) {
    data <- data.frame(case[[2]])
    subject <- data[[case[[3]]]]
    z_of <- function(column) {
      data[[case[[3]]]] <- column
      held(cross_validate(suppressMessages(gp_fit(case[[1]], data)), groups = subject), ".z")
    }
    expected <- z_of(factor(subject, ordered = FALSE))
    expect_equal(z_of(subject), expected)
    lettered <- ordered(subject, labels = rev(letters)[seq_len(nlevels(subject))])
    expect_equal(z_of(lettered), expected, tolerance = 1e-5)
  }
  pines <- transform(data.frame(Loblolly), Seed = ordered(Seed, labels = letters[14:1]))
  new <- as.integer(pines$Seed) %% 3 == 0
  z_on_new <- function(data) {
    fit <- gp_fit(height ~ age + Seed, data[!new, ])
    held(suppressMessages(suppressWarnings(cv_holdout(fit, data[new, ], groups = Seed))), ".pred")
  }
  unordered <- transform(pines, Seed = factor(Seed, ordered = FALSE))
  expect_equal(z_on_new(pines), z_on_new(unordered), tolerance = 1e-5)
  by_dose <- function(formula) {
    held(cross_validate(gp_fit(formula, ToothGrowth), groups = ToothGrowth$dose), ".z")
  }
  expect_equal(by_dose(len ~ ordered(dose) + supp), by_dose(len ~ log2(dose) + supp))
  expect_message(fit <- gp_fit(height ~ age + Seed, Loblolly), "order is not used")
  expect_warning(new <- predict(fit, data.frame(age = 25, Seed = "new")), "unlike all the others")
  expect_close(new$.pred, mean(Loblolly$height[Loblolly$age == 25]), 0.03)
})
