# A few of the objects and answers need a package from Suggests. The others are tested without it.
needs <- c(
  draws = "posterior",
  kfold = "loo",
  km = "DiceKriging",
  new_km = "DiceKriging",
  hetgp = "hetGP",
  plane = "sf",
  sphere = "sf",
  parsnip = "parsnip",
  workflow = "workflows",
  workflow = "recipes"
)
lacking <- names(needs)[!vapply(needs, rlang::is_installed, NA)]
runnable <- function(x) x[!names(x) %in% lacking]

saved <- readRDS(test_path("fixtures", "format-1-all.rds"))

# The point of a log model is now its median, and known noise that varies is no longer averaged.
without_changes <- function(answers, name) {
  answers <- runnable(answers)
  if (grepl("log|^own", name)) {
    of_point <- c(".pred", ".resid", "predicted", "rmse", "mae", "r2", "mape", "spearman")
    drop <- function(table) table[!names(table) %in% of_point]
    tables <- vapply(answers, is.data.frame, NA)
    answers[tables] <- lapply(answers[tables], drop)
    answers[c("metrics", "residuals")] <- NULL
  }
  if (name == "known") {
    answers$predict <- answers$predict$.pred
  }
  if (name %in% c("groups", "rolling")) {
    answers$curve[c("lower", "upper")] <- NULL
  }
  if (name == "conformal") {
    answers$calibrated$.sd <- NULL
  }
  answers
}

# Earlier releases drew each output from normals of its own. With those, the draws are as they were.
local_separate_draws <- function(frame = parent.frame()) {
  shared <- shared_normals
  utils::assignInNamespace("shared_normals", function(...) function(s) NULL, "gpcv")
  withr::defer(utils::assignInNamespace("shared_normals", shared, "gpcv"), frame)
}

# A single model's table has gained standard errors.
without_new_errors <- function(actual, expected) {
  if (is.data.frame(expected$tidy) && !"std.error" %in% names(expected$tidy)) {
    actual$tidy[["std.error"]] <- NULL
  }
  actual
}

expect_answers <- function(actual, expected, name) {
  actual <- without_changes(without_new_errors(actual, expected), name)
  testthat::expect_equal(actual, without_changes(expected, name), tolerance = 1e-6, label = name)
}

test_that("every model of format 1 answers as it did", {
  local_separate_draws()
  for (name in names(saved$models)) {
    expect_identical(saved$models[[name]]$format_version, 1L)
    expected <- saved$answers$models[[name]]
    expect_answers(model_answers(saved$models[[name]]), expected, name)
    model <- saved$models[[name]]
    as_before <- predict(model, saved_new(model), FALSE, point = "mean")
    expect_equal(as_before, expected$latent, tolerance = 1e-6, label = name)
  }
})

test_that("every result of format 1 answers as it did", {
  for (name in names(runnable(saved$results))) {
    expected <- saved$answers$results[[name]]
    expect_answers(result_answers(saved$results[[name]]), expected, name)
  }
})

test_that("a model of format 1 is fitted again as a new one would be", {
  fresh <- saved_models()
  for (name in names(fresh)) {
    refits <- function(model) {
      answers_to(list(
        function() as.data.frame(cross_validate(model, 3, seed = 1)),
        function() coef(update(model)),
        function() learning_curve(model, sizes = 8, folds = 2, seed = 1)$estimate
      ))
    }
    expect_equal(refits(saved$models[[name]]), refits(fresh[[name]]), label = name)
  }
  both <- gp_ensemble(saved$models[c("rbf", "rq")])
  each <- sapply(saved$answers$models[c("rbf", "rq")], function(answers) answers$predict$.pred)
  expect_equal(predict(both, saved_runs(3, 2))$.pred, rowMeans(each))
  for (cv in runnable(saved$results[c("learner", "own", "km", "hetgp")])) {
    again <- cross_validate(cv$model, held(cv, ".fold"), seed = 1)
    if (!identical(cv, saved$results$own)) {
      expect_equal(held(again, ".z"), held(cv, ".z"))
    }
    expect_identical(held(again, ".observed"), held(cv, ".observed"))
  }
})

test_that("a result of format 1 gets the verdict on its own values", {
  for (name in names(runnable(saved$results))) {
    cv <- saved$results[[name]]
    metrics <- cv_metrics(cv)
    rmse <- metrics$estimate[metrics$metric == "rmse"]
    expect_match(printed(cv), paste0("RMSE ", number(rmse[1]), ","), fixed = TRUE)
    expect_in <- function(found) expect_true(all(found %in% metrics$output))
    expect_in(cv_diagnose(cv, 19, seed = 1)$output)
    expect_in(cv_suspects(cv, 19, seed = 1)$.output)
    expect_in(plot_residuals(cv)$data$output)
    expect_true(all(plot_qq(cv)$data$z %in% held(cv, ".z")))
    compared <- cv_compare(a = cv, b = cv)
    expect_equal(compared$estimate[compared$metric == "rmse" & compared$model == "a"], rmse)
  }
  file <- cv_report(saved$results$two, withr::local_tempfile(fileext = ".html"), nsim = 19)
  expect_match(readLines(file), number(metric(saved$results$two, "crps")[2], 4), all = FALSE)
})

test_that("folds, controls and tables of format 1 are what they were", {
  others <- saved$others
  expect_identical(lapply(others[names(saved$answers$folds)], as.list), saved$answers$folds)
  data <- saved_runs()
  expect_equal(
    batch_cross_validation(others$loo_folds)$posterior,
    batch_cross_validation(gen_loo_cv_folds(data[1:3], data$y, data$v))$posterior
  )
  expect_identical(
    coef(gp_fit(x12, y12, control = others$control)),
    coef(
      gp_fit(x12, y12, control = gp_control(50, 1e-4))
    )
  )
  expect_match(printed(others$diagnosis), others$diagnosis$evidence, fixed = TRUE)
  expect_match(printed(others$suspects), "measuring again.* 4 y")
  expect_match(printed(others$comparison), format(others$comparison$estimate[1], digits = 3))
  expect_equal(autoplot(others$comparison)$data$difference, others$comparison$difference)
  expect_identical(unique(plot_learning_curve(others$curve)$data$n), c(9L, 18L))
  expect_match(printed(others$model_summary), "rational quadratic.*alpha")
  expect_match(printed(others$result_summary), number(metric(saved$results$rq, "crps")))
})

test_that("the first fixture of format 1 predicts and scores as it did", {
  first <- readRDS(test_path("fixtures", "format-1.rds"))
  predictions <- lapply(first$models, predict, runs(3), point = "mean")
  expect_equal(predictions, first$predictions, tolerance = 1e-8)
  expect_equal(lapply(first$results, cv_metrics), first$metrics, tolerance = 1e-8)
  expect_equal(
    predict(first$models$fit, runs(3), calibration = first$results$calibrated)$.sd_y,
    first$predictions$fit$.sd_y * first$results$calibrated$calibration$factor[["y"]]
  )
})

test_that("an object from a later version is refused", {
  fit <- known_fit()
  fit$format_version <- format_version + 1L
  expect_refused(predict(fit), "later version")
})

# The point of a mixture or a warp is now its mean, or under "log" its true median. A learned warp
# and a varying noise each have a value more.
without_points <- function(answers, moved) {
  answers <- runnable(answers)
  of_point <- "^([.]pred|[.]resid|rmse|mae|r2|mape|spearman)(_[yw])?$|^predicted$"
  drop <- function(x) {
    if (is.data.frame(x) && "metric" %in% names(x)) {
      return(x[!grepl(of_point, x$metric), ])
    }
    if (is.data.frame(x)) {
      return(x[!grepl(of_point, names(x))])
    }
    if (rlang::is_bare_list(x)) {
      x <- lapply(x[!rlang::names2(x) %in% c("warp_range", "warp_power", "least_noise")], drop)
    }
    x
  }
  if (moved) drop(answers[names(answers) != "residuals"]) else answers
}

expect_model <- function(actual, expected, name) {
  moved <- grepl("auto|warp|lower|between|calib|holdout|log_ens|noise|vary", name)
  actual <- without_points(without_new_errors(actual, expected), moved)
  # One new row lies just beyond the others, where an input's warp now goes on as a logarithm.
  slack <- if (grepl("auto|inputs", name)) 2e-4 else 1e-5
  testthat::expect_equal(actual, without_points(expected, moved), tolerance = slack, label = name)
}

# Release 0.2.0 set a holdout's predictions beside the model's own rows, and not the new ones.
expect_result <- function(cv, expected, name) {
  actual <- result_answers(cv)
  if (cv$method == "holdout") {
    columns <- c("a", "b", "y")
    testthat::expect_equal(actual$augment[columns], saved_runs(8, 2)[columns])
    actual$augment <- expected$augment <- NULL
  }
  # In blocks, the limits of coverage come from the test's draws.
  if (has_blocks(current_results(cv), 1, judged_points(current_results(cv), 1))) {
    actual$curve[c("lower", "upper")] <- expected$curve[c("lower", "upper")] <- NULL
  }
  expect_model(actual, expected, name)
}

test_that("every object that format 2 added answers as it did", {
  added <- readRDS(test_path("fixtures", "format-2.rds"))
  Map(expect_model, lapply(added$models, model_answers), added$answers$models, names(added$models))
  Map(expect_result, added$results, added$answers$results, names(added$results))
  expect_match(printed(added$others$importance), "Growth in held-out")
  expect_match(printed(added$others$ranking), "beat chance")
})

test_that("every option and kind of data that release 0.2.0 saved answers as it did", {
  local_separate_draws()
  release <- lapply(readRDS(test_path("fixtures", "format-2-all.rds")), function(part) {
    kinds <- c("models", "results")
    part[kinds] <- lapply(part[kinds], runnable)
    part$answers[kinds] <- lapply(part$answers[kinds], runnable)
    part
  })
  expect_saved <- function(part, answer) {
    Map(expect_model, lapply(part$models, answer), part$answers$models, names(part$models))
  }
  expect_saved(release$options, model_answers)
  expect_saved(release$kinds, kind_answers)
  for (part in release) {
    Map(expect_result, part$results, part$answers$results, names(part$results))
    for (cv in part$results) {
      expect_match(printed(cv), paste0("RMSE ", number(metric(cv, "rmse")[1]), ","), fixed = TRUE)
    }
  }
  folds <- release$options$answers$folds
  expect_identical(lapply(release$options$others[names(folds)], as.list), folds)
  expect_match(printed(release$kinds$others$remedies), "gp_auto")
})

test_that("every object that format 3 added answers as it did", {
  release <- readRDS(test_path("fixtures", "format-3.rds"))
  expect_same <- function(objects, answer, expected) {
    for (name in names(objects)) {
      expect_equal(answer(objects[[name]]), expected[[name]], tolerance = 1e-4, label = name)
    }
  }
  expect_same(release$models, new_model_answers, release$answers$models)
  expect_same(release$results, new_result_answers, release$answers$results)
  for (cv in release$results) {
    expect_match(printed(cv), "Are the predictions useful")
  }
  expect_match(printed(release$others$picks), "Picked for the highest `dear`")
  expect_match(printed(release$others$remedies), "Remedies")
})
