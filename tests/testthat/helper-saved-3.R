# The objects that format 3 added, and what each function answers for them.

saved_responses <- function(n = 30, seed = 1) {
  data <- kinds(n, seed)
  data$g <- factor(rep_len(c("v", "u"), n), c("v", "u"))
  data$passed <- pmin(data$count, 6)
  data$share <- pmin(pmax(data$value, 0), 1)
  data$dear <- replace(2 * data$value + data$a, seq_len(n) > 14, NA)
  data$source <- rep_len(c("low", "low", "high"), n)
  data$curve <- outer(data$value, 1:10 / 10) +
    outer(data$a, sin(1:10)) +
    sin(seq_len(10 * n)^2) / 20
  data[c("X", "Y")] <- list(5e5 + 900 * data$a, 52e5 + 900 * data$b)
  data
}

saved_new_models <- function() {
  data <- saved_responses()
  fit <- function(response, ..., with = gp_fit) {
    quietly(with(reformulate(c("a", "b"), response), data, ...))
  }
  list(
    binary = fit("pass"),
    trials = fit("cbind(passed, 6 - passed)", family = "binary"),
    count = fit("count", family = "count"),
    censored = fit("cell"),
    bounded = fit("share", bounds = c(0, 1)),
    power = fit("value^6", outcome_transform = "warp"),
    kinds = fit("cbind(pass, count, cell)", with = gp_auto),
    chain = fit("cbind(dear, value)", linked = TRUE),
    auto_chain = fit("cbind(dear, value)", linked = TRUE, with = gp_auto),
    long = fit("value", linked = "source"),
    curve = fit("curve", linked = TRUE),
    rotated = fit("value", kernel = "rotated"),
    directions = fit("value", kernel = ~ rq(rotate(., rank = 1))),
    trend = fit("value", mean = ~g, with = gp_auto),
    noise_term = gp_fit(value ~ a + b, data, noise_var = ifelse(data$g == "u", 0.01, 0.1)),
    near = fit("pass", approximation = "vecchia", control = gp_control(neighbours = 10)),
    place = gp_fit(value ~ ., sf::st_as_sf(data[c("X", "Y", "value")], coords = 1:2, crs = 32632))
  )
}

saved_new_results <- function(models) {
  new <- saved_responses(8, 2)
  c(
    lapply(models, cross_validate, 3, seed = 1),
    list(
      given = cross_validate(models$chain, 3, seed = 1, given = "value"),
      closed_curve = loo_cv(models$curve),
      calibrated = cv_calibrate(cross_validate(models$binary, 3, seed = 1)),
      target = cross_validate(models$long, 3, target = new),
      new_counts = cv_holdout(models$count, new),
      one_output = cv_holdout(models$chain, replace(new, "value", NA))
    )
  )
}

new_model_answers <- function(model) {
  new <- saved_responses(3, 2)
  answers_to(list(
    predict = function() predict(model, new),
    latent = function() predict(model, new, observation_noise = FALSE),
    hyperparameters = function() hyperparameters(model),
    log_likelihood = function() logLik(model),
    residuals = function() residuals(model),
    loo = function() loo_cv(model)$posterior
  ))
}

new_result_answers <- function(cv) {
  answers_to(list(
    table = function() as.data.frame(cv),
    metrics = function() cv_metrics(cv),
    hyperparameters = function() hyperparameters(cv),
    fields = function() cv[c("posterior", "observed_Y", "fold_fits")]
  ))
}

saved_format_3 <- function() {
  models <- saved_new_models()
  results <- saved_new_results(models)
  list(
    models = models,
    results = results,
    others = list(
      picks = gp_suggest(models$chain, saved_responses(8, 2), 2, c(dear = "max", value = "min")),
      remedies = cv_improve(results$trend)
    ),
    answers = list(
      models = lapply(models, new_model_answers),
      results = lapply(results, new_result_answers)
    )
  )
}
