# Generated data frames and settings, as awkward as they come. tools/sanitize.R runs many more.

one_of <- function(...) {
  choices <- list(...)
  choices[[sample.int(length(choices), 1)]]
}

fuzz_numbers <- function(n) {
  values <- one_of(runif(n), rnorm(n), rexp(n)^3, sample(3, n, TRUE), seq_len(n), runif(n) > 0.9) +
    0
  values * one_of(1, 1, 1, 1e-9, 1e9, 1e-80, 1e80) + one_of(0, 0, 0, 1e6)
}

fuzz_column <- function(n) {
  switch(
    sample(10, 1, prob = c(12, 1, 2, 2, 1, 1, 1, 1, 0.3, 0.3)),
    fuzz_numbers(n),
    rep(1, n),
    sample(c("a", "b ", "<c>", "\u00e9"), n, TRUE),
    factor(sample(3, n, TRUE, c(10, 10, 1)), ordered = runif(1) < 0.5),
    runif(n) < 0.5,
    as.Date("2020-01-01") + sample(400, n, TRUE),
    as.POSIXct("2020-01-01", "UTC") + runif(n, 0, 1e5),
    as.difftime(runif(n), units = "hours"),
    as.character(runif(n)),
    I(as.list(seq_len(n)))
  )
}

fuzz_frame <- function() {
  n <- one_of(sample(0:6, 1), sample(7:30, 1), sample(7:30, 1), sample(7:30, 1))
  if (runif(1) < 0.02) {
    n <- sample(90:130, 1)
  }
  columns <- replicate(sample(5, 1), fuzz_column(n), simplify = FALSE)
  names(columns) <- sample(c("a", "b c", "{d}", "%s", "\u00b5", "e`f"), length(columns))
  data <- as.data.frame(columns, check.names = FALSE)
  data$y <- if (is.double(data[[1]]) && runif(1) < 0.5) {
    as.double(data[[1]])^one_of(1, 2) * one_of(1, 2, 2, 2)
  } else {
    fuzz_numbers(n)
  }
  data$y2 <- fuzz_numbers(n)
  if (n > 0 && runif(1) < 0.2) {
    data <- data[sample(n, n, TRUE), ]
  }
  if (n > 0 && runif(1) < 0.03) {
    data <- data[sample(n, 120, TRUE), ]
    data$y <- data$y * runif(120, 1, 1.1)
  }
  if (n > 0 && runif(1) < 0.3) {
    column <- sample(ncol(data), 1)
    data[[column]][sample(n, 1)] <- NA
  }
  if (n > 0 && runif(1) < 0.05) {
    data$y[sample(n, 1)] <- one_of(Inf, NaN, 1e300, 0)
  }
  data
}

fuzz_bounds <- function(data) {
  y <- c(data$y, data$y2)
  y <- y[is.finite(y)]
  if (length(unique(y)) > 1) one_of(NULL, range(y), c(min(y), Inf))
}

fuzz_model <- function(data, formula, noise) {
  if (runif(1) < 0.04) {
    return(saas_fit(
      formula,
      data,
      noise,
      warmup_steps = 15,
      num_samples = 8,
      thinning = 4,
      max_tree_depth = 3
    ))
  }
  if (runif(1) < 0.1) {
    bounds <- fuzz_bounds(data)
    robust <- if (runif(1) < 0.3) "robust"
    return(gp_auto(formula, data, noise_var = noise, bounds = bounds, noise_model = robust))
  }
  approximate <- runif(1) < 0.25
  mean <- one_of("constant", "constant", "zero", "linear")
  outcome <- one_of("standardize", "standardize", "warp", "log", "none")
  fit <- gp_fit(
    formula,
    data,
    noise_var = noise,
    kernel = one_of("auto", "rbf", "matern12", "rq", "anova", "product", ~ rbf(.) + matern12(.)),
    ard = runif(1) < 0.8,
    mean = mean,
    input_transform = one_of("normalize", "standardize", "warp", "none"),
    outcome_transform = outcome,
    noise_model = one_of(
      "constant",
      "constant",
      "robust",
      if (is.null(noise)) "varying" else "robust"
    ),
    prior = one_of("default", "default", "botorch", "none"),
    objective = one_of("mll", "mll", if (approximate) "mll" else "loo"),
    approximation = if (approximate) "vecchia" else "auto",
    control = gp_control(neighbours = one_of(1, 3, 8, 30)),
    bounds = if (outcome == "warp") fuzz_bounds(data),
    fixed = one_of(
      NULL,
      NULL,
      NULL,
      list(lengthscale = 10^runif(1, -12, 12)),
      if (mean != "linear" && outcome != "warp") list(mean = 0),
      if (outcome != "warp") list(outputscale = 1)
    )
  )
  if (runif(1) < 0.1) gp_ensemble(list(fit, update(fit, kernel = "matern32"))) else fit
}

# A response that is pass or fail, a count, or censored, in place of a measurement.
fuzz_kind <- function(y) {
  limit <- stats::quantile(y, one_of(0.1, 0.5, 0.9), na.rm = TRUE, names = FALSE, type = 1)
  one_of(
    y > limit,
    ifelse(y > limit, "pass", "fail"),
    replace(rpois(length(y), one_of(0.3, 3, 1e4)), is.na(y), NA),
    ifelse(y < limit, paste(one_of("<", ">"), limit), y)
  )
}

# Each refusal that these data may get, as a pattern, judged from the data alone.
fuzz_excuses <- function(data, formula, noise) {
  responses <- data[all.vars(formula[[2]])]
  inputs <- data[setdiff(names(data), c("y", "y2"))]
  has <- function(columns, f) any(vapply(columns, function(x) isTRUE(f(x)), NA))
  distinct <- function(x) length(unique(x[!is.na(x)]))
  complete <- rowSums(is.na(cbind(inputs, responses))) == 0
  settings <- do.call(paste, unname(inputs))[complete]
  few <- distinct(settings) < 2 * (ncol(inputs) + 2)
  rare <- has(inputs, function(x) !is.list(x) && max(0, table(x[complete])) > sum(complete) / 2)
  lone <- has(inputs, function(x) {
    (is.character(x) || is.factor(x)) && 1 %in% table(x[complete][!duplicated(settings)])
  })
  excuses <- c(
    "cannot be modelled" = has(inputs, is.list) || has(responses, function(y) any(abs(y) > 1e100)),
    "where a number belongs|looks like|different text" = has(inputs, Negate(is.numeric)),
    "also among the inputs" = has(inputs, function(x) {
      x <- suppressWarnings(as.double(unlist(x)))
      has(responses, function(y) all(x == y | x == y^2, na.rm = TRUE))
    }),
    "on a bound have no leave-one-out" = TRUE,
    "no logarithm" = has(responses, function(y) any(y <= 0)),
    "is constant|varies by less" = has(responses, function(y) {
      distinct(y[complete]) < 2 ||
        diff(range(y[complete])) < 1e-14 * max(abs(y[complete]), 1e-86)
    }),
    "no rows|No complete row|usable row|too few|only one|only [0-9]+ |at least three|vary" = few,
    "have the same inputs" = anyDuplicated(settings) > 0 &&
      has(responses, function(y) any(noise <= 1e-10 * var(y[complete]))),
    "trend" = few || rare || lone,
    "likelihood is not finite" = any(noise > 1e50) || any(noise > 0 & noise < 1e-50)
  )
  names(which(excuses))
}

# Whether it `worked`, and any refusal that is `unexplained`. Any other error is let through.
fuzz_case <- function(seed) {
  withr::local_seed(seed)
  withr::local_options(gpcv.simd = sample(core_instruction_sets(), 1))
  quietly <- function(code) suppressMessages(suppressWarnings(code, classes = "gpcv_warning"))
  data <- fuzz_frame()
  formula <- one_of(y ~ . - y2, y ~ . - y2, cbind(y, y2) ~ .)
  noise <- one_of(NULL, NULL, NULL, 0, abs(fuzz_numbers(nrow(data))))
  tryCatch(
    list(worked = quietly(fuzz_use(fuzz_model(data, formula, noise), data, seed))),
    gpcv_error = function(e) {
      excused <- vapply(fuzz_excuses(data, formula, noise), grepl, NA, conditionMessage(e))
      list(worked = FALSE, unexplained = if (!any(excused)) paste(seed, conditionMessage(e)))
    }
  )
}

fuzz_kind_case <- function(seed) {
  withr::local_seed(seed)
  data <- fuzz_frame()
  data$y <- fuzz_kind(data$y)
  family <- if (is.integer(data$y)) c(y = "count") else "auto"
  formula <- one_of(y ~ . - y2, y ~ . - y2, cbind(y, y2) ~ .)
  if (is.integer(data$y) && runif(1) < 0.5) {
    data$y <- data$y %% 7L
    formula <- cbind(y, pmax(0, 5 - y)) ~ . - y2
    family <- "binary"
  }
  model <- one_of(gp_fit, gp_fit, gp_auto)
  options <- list(
    mean = one_of("constant", "constant", "linear"),
    approximation = one_of("auto", "auto", "vecchia")
  )
  use <- function() {
    fuzz_use(do.call(model, c(list(formula, data, family = family), options)), data, seed)
  }
  tryCatch(
    suppressMessages(suppressWarnings(use(), classes = "gpcv_warning")),
    gpcv_error = function(e) FALSE
  )
}

# Outputs that are linked in any form, or a kernel that is rotated.
fuzz_link_case <- function(seed) {
  withr::local_seed(seed)
  data <- fuzz_frame()
  n <- nrow(data)
  data$y2 <- one_of(data$y2, 2 * data$y + runif(n), data$y)
  data$y <- one_of(data$y, data$y, fuzz_kind(data$y))
  form <- one_of("chain", "chain", "long", "curve", "rotated")
  data$y[runif(n) < one_of(0, 0.1, 0.6) & form != "curve"] <- NA
  if (form == "curve") {
    data$y <- outer(data$y2, 1:10) + one_of(0, runif(10 * n))
    data$y[sample(10 * n, min(n, one_of(0, 2)))] <- NA
  }
  if (form == "long") {
    data$source <- sample(c("low", "mid", "high"), n, TRUE)
  }
  options <- list(
    if (form == "chain") cbind(y, y2) ~ . else y ~ . - y2,
    data,
    linked = switch(form, long = "source", rotated = FALSE, TRUE),
    kernel = if (form == "rotated" || runif(1) < 0.1) one_of("rotated", ~ rq(rotate(., rank = 2))),
    mean = one_of("constant", "constant", "linear"),
    approximation = one_of("auto", "auto", "vecchia")
  )
  use <- function() {
    fit <- do.call(one_of(gp_fit, gp_fit, gp_auto), Filter(length, options))
    if (form != "rotated") {
      given <- sample(fit$data$outputs, 1)
      stopifnot(is.finite(as.data.frame(cross_validate(fit, 2, given = given))$.z))
      predict(fit, data, given = given)
      if (seed %% 5 == 0) fuzz_given(fit, data, given)
    }
    fuzz_use(fit, data, seed)
  }
  tryCatch(
    suppressMessages(suppressWarnings(use(), classes = "gpcv_warning")),
    gpcv_error = function(e) FALSE
  )
}

fuzz_given <- function(fit, data, given) {
  fuzz_each(expression(
    goal <- setNames("max", setdiff(fit$data$outputs, given)[1]),
    print(cross_validate(fit, 2, given = given)),
    print(cv_importance(cross_validate(fit, 2, given = given))),
    print(gp_best(fit, data, goal, given = given)),
    print(gp_suggest(fit, data, 2, one_of(goal, "explore"), given = given)),
    print(cross_validate(fit, 3, target = data, given = given)),
    print(cross_validate(fit, list(test = list(1, 2))))
  ))
}

# Each may refuse these data, but in gpcv's words.
fuzz_each <- function(uses, env = parent.frame()) {
  for (use in uses) {
    tryCatch(utils::capture.output(eval(use, env)), gpcv_error = function(e) NULL)
  }
}

fuzz_use <- function(fit, data, seed) {
  cv <- cross_validate(fit, one_of(NULL, 2, 3), hyperparameters = one_of("refit", "fixed"))
  table <- as.data.frame(cv)
  stopifnot(is.finite(table$.z), table$.sd >= 0, !is.na(table$.pred), !is.na(table$.log_density))
  # A log-normal's moments can leave the range of a double when its log does not.
  if (all(gather(pluck(pluck(cv$series, "predictive"), "warp"), "link", "") == "identity")) {
    stopifnot(table$.sd > 0, is.finite(table$.pred + table$.sd), is.finite(as.matrix(predict(fit))))
  }
  utils::capture.output(print(fit), print(cv))
  cv_metrics(cv)
  if (seed %% 10 == 0 && nrow(table) < 40) {
    cv_diagnose(cv, 19)
    cv_suspects(cv, 19)
    plot_qq(cv)
    simulate(fit)
    if (cv$method == "refit") predict(fit, calibration = cv_calibrate(cv))
  }
  if (seed %% 10 == 5) {
    fuzz_decisions(fit, cv, data)
  }
  TRUE
}

fuzz_decisions <- function(fit, cv, data) {
  new <- data
  new[[1]] <- sample(new[[1]])
  fuzz_each(expression(
    print(cv_importance(cv)),
    print(cv_ranking(cv)),
    print(tidy(fit, conf.int = TRUE)),
    ggplot2::ggplot_build(plot_effects(fit)),
    fuzz_goals(fit, new),
    simulate(fit, 3, newdata = new, observation_noise = runif(1) < 0.5),
    print(cv_holdout(fit, new)),
    print(cv_holdout(fit, replace(new, "y2", NA))),
    print(cross_validate(fit, 3, target = new))
  ))
}

fuzz_goals <- function(fit, new) {
  outputs <- utils::head(series_names(fit$data), one_of(1, 3))
  goal <- setNames(sample(list("max", "min", 0.5), length(outputs)), outputs)
  limit <- if (series_family(fit$data, 1) == "binary") TRUE else one_of(c(-Inf, 1), c(0, 0))
  limits <- one_of(NULL, setNames(list(limit), outputs[1]))
  print(gp_best(fit, one_of(NULL, new), goal, limits))
  picks <- gp_suggest(fit, new, 2, one_of("explore", goal), limits, one_of("pending", "failed"))
  stopifnot(picks$.gain >= 0, picks$.chance >= 0, picks$.chance <= 1, !anyDuplicated(picks$.row))
  print(picks)
}
