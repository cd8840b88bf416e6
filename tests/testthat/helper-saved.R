# An object of every class and model option, and what each function answers for it. A release saves
# both as a fixture (see fixtures/README.md), so only functions that release 0.1.0 has are called.

saved_runs <- function(n = 18, seed = 1) {
  data <- runs(n, seed)
  data$v <- rep_len(c(0.01, 0.03), n)
  data$day <- as.Date("2024-01-01") + round(300 * data$a)
  data
}

saved_batch <- function() {
  x <- withr::with_seed(1, array(runif(2 * 9 * 2), c(2, 9, 2)))
  list(x = x, y = sin(4 * x[, , 1]) + x[, , 2] + 0.1 * sin(1:18))
}

saved_models <- function() {
  data <- saved_runs()
  fit <- function(...) gp_fit(y ~ a + b + g, data, ...)
  gap <- data
  gap$w[3] <- gap$a[7] <- NA
  batch <- saved_batch()
  shift <- 2 # nolint: object_usage_linter. A formula uses it.
  list(
    default = fit(),
    rbf = fit(kernel = "rbf", ard = FALSE, input_transform = "standardize"),
    matern52 = fit(kernel = "matern52", mean = "zero", outcome_transform = "none"),
    matern32 = fit(kernel = "matern32", prior = "none", input_transform = "none", ard = FALSE),
    matern12 = fit(kernel = "matern12", objective = "loo", control = gp_control(tolerance = 1e-6)),
    rq = fit(kernel = "rq", mean = "linear"),
    botorch = fit(kernel = "rbf", prior = "botorch", mean = "linear"),
    log = fit(outcome_transform = "log"),
    known = gp_fit(y ~ a + b, data, noise_var = data$v),
    known_log = gp_fit(y ~ a + b, data, noise_var = 0.02, outcome_transform = "log"),
    exact = gp_fit(sin(3 * a) + b / 40 ~ a + b, data, noise_var = 0, kernel = "matern32"),
    fixed = fit(
      fixed = list(
        lengthscale = c(0.3, 30, 2),
        outputscale = 1,
        noise = 0.02,
        kernel = "rq",
        alpha = 2,
        mean = c(3, 0.1, 0.01)
      )
    ),
    part_fixed = fit(fixed = list(noise = 0.02, mean = 3)),
    two = suppressMessages(gp_fit(cbind(y, w) ~ a + b + g, gap)),
    terms = gp_fit(y ~ log(a + shift) + poly(b, 2) + factor(g) + day, data),
    xy = gp_fit(data[c("a", "b")], data$y),
    batch = gp_fit(batch$x, batch$y),
    saas = quick_saas(y ~ a + b, data, chains = 2, thinning = 12),
    saas_known = quick_saas(y ~ a + g, data, noise_var = 0.01),
    ensemble = gp_ensemble(list(fit(kernel = "rbf"), fit(kernel = "rq", mean = "linear"))),
    log_ensemble = gp_ensemble(lapply(c("rbf", "matern12"), function(kernel) {
      fit(kernel = kernel, outcome_transform = "log")
    }))
  )
}

# Its functions have no environment of their own to save.
saved_learner <- function() {
  line <- function(train) stats::lm(y ~ a + b, train)
  guess <- function(model, test) list(mean = stats::predict(model, test), sd = 0.5)
  environment(line) <- environment(guess) <- baseenv()
  cv_learner(y ~ a + b, saved_runs(), line, guess)
}

saved_results <- function(models) {
  data <- saved_runs()
  refit <- function(name, ...) cross_validate(models[[name]], 3, seed = 1, ...)
  own <- function(x, y) gpcv::gp_fit(x, y, kernel = "rbf", outcome_transform = "log")
  environment(own) <- baseenv()
  c(
    lapply(setNames(nm = names(models)), refit),
    list(
      closed = loo_cv(models$rq),
      closed_folds = refit("two", hyperparameters = "fixed"),
      closed_mixture = loo_cv(models$saas),
      psis = ensemble_loo_cv(models$saas, weights = "psis"),
      latent = refit("default", observation_noise = FALSE),
      inner = refit("known_log", untransform = FALSE),
      repeats = refit("rbf", repeats = 2),
      groups = cross_validate(models$rbf, groups = rep(1:6, 3)),
      past = cross_validate(models$rbf, rsample::rolling_origin(data, 9, 3, skip = 2)),
      failed = suppressWarnings(cross_validate(models$rbf, rep(1:2, c(17, 1)))),
      rms = cv_calibrate(refit("two"), "rms"),
      sd = cv_calibrate(refit("ensemble"), "sd"),
      conformal = cv_calibrate(refit("default"), "conformal"),
      given = as_cv_results(data$y, data$y + 0.1 * sin(1:18), 0.1),
      learner = cross_validate(saved_learner(), 3, seed = 1),
      own = batch_cross_validation(gen_kfold_cv_folds(data[1:2], data$y, k = 3, seed = 1), own),
      km = cross_validate(
        DiceKriging::km(~1, data[1:2], data$y, nugget = 0.1, coef.cov = c(0.3, 30), coef.var = 1),
        3,
        seed = 1
      ),
      hetgp = cross_validate(hetGP::mleHomGP(as.matrix(data[1]), data$y), 3, seed = 1)
    )
  )
}

saved_others <- function(results) {
  data <- saved_runs()
  list(
    loo_folds = gen_loo_cv_folds(data[1:3], data$y, data$v),
    k_folds = gen_kfold_cv_folds(data[1:3], data$y, k = 4, seed = 1),
    batch_folds = gen_loo_cv_folds(saved_batch()$x, saved_batch()$y),
    control = gp_control(50, 1e-4),
    diagnosis = cv_diagnose(as_cv_results(1:18 + sin(1:18), 1:18, 0.1)),
    suspects = cv_suspects(as_cv_results(1:18 + 9 * (1:18 == 4) + sin(1:18), 1:18, 1)),
    comparison = cv_compare(results[c("default", "rbf")]),
    curve = learning_curve(results$rbf$model, sizes = c(9, 18)),
    model_summary = summary(results$rq$model),
    result_summary = summary(results$rq)
  )
}

# A function that refuses an object answers "refused".
answers_to <- function(questions) {
  lapply(questions, function(question) {
    tryCatch(
      suppressWarnings(question()),
      gpcv_error = function(e) "refused",
      packageNotFoundError = function(e) "not installed"
    )
  })
}

saved_new <- function(model) {
  if (length(model$data$batch) > 0) saved_batch()$x[, 1:3, ] / 2 else saved_runs(3, 2)
}

# None of these fits anything again.
model_answers <- function(model) {
  new <- saved_new(model)
  answers_to(list(
    measured = function() predict(model, new, level = 0.8, noise_var = 0.05),
    predict = function() predict(model, new),
    latent = function() predict(model, new, observation_noise = FALSE),
    hyperparameters = function() hyperparameters(model),
    coef = function() coef(model),
    tidy = function() tidy(model),
    glance = function() glance(model),
    augment = function() augment(model, observation_noise = FALSE),
    log_likelihood = function() logLik(model),
    nobs = function() nobs(model),
    residuals = function() residuals(model),
    simulate = function() simulate(model, 4, seed = 1),
    loo = function() loo_cv(model)$posterior,
    draws = function() if (inherits(model, "gpcv_saas")) unclass(posterior::as_draws(model))
  ))
}

result_answers <- function(cv) {
  answers_to(list(
    table = function() as.data.frame(cv),
    metrics = function() cv_metrics(cv),
    glance = function() glance(cv)[!grepl("^(verdict|p_value)", names(glance(cv)))],
    augment = function() augment(cv),
    curve = function() calibration_curve(cv),
    residuals = function() residuals(cv),
    hyperparameters = function() hyperparameters(cv),
    covariance = function() cv_covariance(cv),
    fields = function() cv[c("posterior", "observed_Y", "observed_Yvar", "fold_fits")],
    factor = function() cv_calibrate(cv, "rms")$calibration$factor,
    calibrated = function() predict(cv$model, saved_runs(3, 2), level = 0.8, calibration = cv),
    parity = function() plot_parity(cv, 0.8)$data[c(".row", "predicted", "lower", "upper")],
    kfold = function() loo::kfold(cv)$pointwise
  )[c(rep(TRUE, 10), !is.null(cv$calibration), TRUE, TRUE)])
}

saved_everything <- function() {
  models <- saved_models()
  results <- saved_results(models)
  others <- saved_others(results)
  list(
    models = models,
    results = results,
    others = others,
    answers = list(
      models = lapply(models, model_answers),
      results = lapply(results, result_answers),
      folds = lapply(others[endsWith(names(others), "folds")], as.list)
    )
  )
}

# The same for what release 0.2.0 added, with its functions.
saved_additions <- function() {
  data <- saved_runs()
  fit <- function(...) gp_fit(y ~ a + b + g, data, ...)
  models <- list(
    auto = gp_auto(y ~ a + b, data, bounds = c(0, Inf)),
    warped = fit(kernel = "anova", input_transform = "warp", outcome_transform = "warp"),
    formula = fit(kernel = ~ rbf(a, g) * periodic(b, period = 30) + linear(a), mean = ~ sqrt(b)),
    noise = fit(kernel = "product", noise_model = c("varying", "robust")),
    vecchia = fit(approximation = "vecchia", control = gp_control(neighbours = 20))
  )
  results <- c(
    lapply(models, cross_validate, 3, seed = 1),
    list(
      holdout = cv_holdout(models$warped, saved_runs(8, 2)),
      target = cross_validate(models$formula, 3, target = saved_runs(8, 2))
    )
  )
  list(
    models = models,
    results = results,
    others = list(importance = cv_importance(results$warped), ranking = cv_ranking(results$auto)),
    answers = list(
      models = lapply(models, model_answers),
      results = lapply(results, result_answers)
    )
  )
}

# The kinds of data, and the classes, that the functions above leave out of release 0.2.0.
saved_table <- function(n = 18, seed = 1) {
  data <- saved_runs(n, seed)
  data$grade <- ordered(rep_len(c("low", "mid", "high"), n), c("low", "mid", "high"))
  data$wait <- as.difftime(data$b, units = "mins")
  data[c("X", "Y")] <- list(5e5 + 900 * data$a, 52e5 + 20 * data$b)
  data[c("lon", "lat")] <- list(170 + 20 * data$a, data$b)
  data
}

saved_kinds <- function() {
  data <- saved_table()
  fit <- function(...) gp_fit(y ~ a + b + g, data, ...)
  points <- function(coords, crs) sf::st_as_sf(data[c(coords, "y")], coords = coords, crs = crs)
  list(
    ordered = gp_fit(y ~ a + grade, data),
    durations = gp_fit(wait ~ a + day, data),
    copies = gp_fit(y ~ a + b, data[c(1:18, 1:3), ]),
    rounded = gp_fit(round(y, 1) ~ a + b + g, data),
    plane = gp_fit(y ~ ., points(c("X", "Y"), 32632)),
    sphere = gp_fit(y ~ lon + lat, data, kernel = ~ matern32(sphere(lon, lat))),
    period = gp_fit(y ~ a, data, kernel = ~ periodic(a)),
    trend = fit(mean = ~ a * b + g),
    partly_known = fit(noise_var = replace(data$v, 1:6, NA)),
    known_column = fit(noise_var = data$v),
    inputs = fit(input_transform = "warp"),
    warp = fit(outcome_transform = "warp"),
    lower = fit(bounds = c(0, Inf)),
    between = fit(bounds = c(0, 6)),
    varying = fit(noise_model = "varying"),
    robust = fit(noise_model = "robust"),
    auto = gp_auto(cbind(y, w) ~ a + b + g, data),
    auto_kernel = gp_auto(y ~ a + b, data, noise_var = 0.01, kernel = ~ rbf(a) + linear(b)),
    warped_ensemble = gp_ensemble(list(fit(outcome_transform = "warp"), gp_fit(y ~ a, data)))
  )
}

saved_kind_results <- function(models) {
  data <- saved_runs()
  data$g <- factor(data$g)
  recipe <- recipes::step_normalize(recipes::recipe(y ~ a + b, data), "a")
  flow <- parsnip::fit(workflows::workflow(recipe, gp_reg()), data)
  km <- DiceKriging::km(~1, data[1:2], data$y, nugget = 0.1, coef.cov = c(0.3, 30), coef.var = 1)
  c(
    lapply(models, cross_validate, 3, seed = 1),
    list(
      closed_auto = loo_cv(models$auto),
      calibrated = cv_calibrate(cross_validate(models$between, 3, seed = 1)),
      new_rows = cv_holdout(models$trend, saved_runs(8, 2)),
      new_km = cv_holdout(km, saved_runs(8, 2)),
      parsnip = cross_validate(parsnip::fit(gp_reg(), y ~ a + g, data), 3, seed = 1),
      workflow = cross_validate(flow, 3, seed = 1),
      joint = as_cv_results(data$y, data$y + sin(1:18), inputs = data[1:2], covariance = diag(18))
    )
  )
}

kind_answers <- function(model) {
  new <- saved_table(3, 2)
  answers_to(list(
    predict = function() predict(model, new, point = "mean"),
    latent = function() predict(model, new, observation_noise = FALSE, point = "mean"),
    hyperparameters = function() hyperparameters(model),
    log_likelihood = function() logLik(model),
    simulate = function() simulate(model, 4, seed = 1, newdata = new),
    loo = function() loo_cv(model)$posterior
  ))
}

saved_release_2 <- function() {
  models <- saved_kinds()
  results <- saved_kind_results(models)
  kinds <- list(
    models = models,
    results = results,
    others = list(remedies = cv_improve(results$warp), diagnosis = cv_diagnose(results$ordered)),
    answers = list(models = lapply(models, kind_answers), results = lapply(results, result_answers))
  )
  list(options = saved_everything(), kinds = kinds)
}
