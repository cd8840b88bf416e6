#' Cross-validate a model
#'
#' Predicts each row from a model that has not seen it.
#'
#' With `hyperparameters = "refit"`, a fold's prediction equals fitting the model to the other rows
#' and calling [predict()]: transforms, kernel choice and starting values included. With `"fixed"`,
#' the hyperparameters stay and one factorisation gives every fold. That is quicker, but optimistic
#' when they were fitted to the same rows.
#'
#' A fold that cannot be fitted is named in a warning, and the others are kept. Under a
#' non-sequential `future::plan()`, refit folds run on its workers. An interrupt stops those that
#' share this machine's temporary folder.
#'
#' @section Kinds of model:
#' | Model | What each fold fits again |
#' |---|---|
#' | [gp_fit()] | The transforms, the choice of kernel and the hyperparameters |
#' | [gp_auto()] | The members and their weights |
#' | [saas_fit()] | The draws, by sampling again |
#' | [gp_ensemble()] | Each of its fits; their weights stay equal |
#' | Linked outputs | Each output and its links, in the same order |
#' | A curve | The principal components and their models |
#' | An approximate model | An approximate model, however few the fold's rows |
#' | A parsnip fit or workflow | Its model, and any recipe or post-processor |
#' | [cv_learner()], `km`, `homGP`, `hetGP` | The model, by its own fitting function |
#'
#' The models in the last row, and workflows with recipe steps or a post-processor, are plugged in.
#' They refuse `hyperparameters = "fixed"`, and `FALSE` for `observation_noise` or `untransform`.
#' A curve refuses `untransform = FALSE` too, and so does a model that learns a warp of its
#' response, as a model with `bounds` does, and `gp_auto()` by default.
#'
#' @section Kinds of response:
#' * **Pass or fail** is scored by its chances, and [cv_metrics()] adds `brier` and `auc`. The
#'   trials of a row are held out together, and the result has a row for each trial.
#' * **Counts** are scored by the probability of the count. They, and pass or fail, refuse `FALSE`
#'   for `observation_noise` or `untransform`.
#' * **A censored value** is scored by the probability of its interval, and its error is the gap to
#'   that interval. The result adds `.observed_lower` and `.observed_upper`.
#' * **A value on a bound** is scored by the probability of the bound.
#'
#' For all of these, z is drawn from the range that the observation allows: see [cv_results].
#' [saas_fit()] takes censored values, but reads counts, logicals, and 0 and 1 as measurements.
#'
#' @param model A model from [gp_auto()], [gp_fit()], [saas_fit()], [gp_ensemble()] or
#'   [cv_learner()], a DiceKriging `km`, a hetGP `homGP` or `hetGP`, or a parsnip fit or workflow of
#'   [gp_reg()].
#' @param folds One of:
#'   * `NULL`: leave-one-out up to 250 distinct input rows; 10 folds beyond that, for SAAS models,
#'     and with `strata` or `repeats`;
#'   * a number of shuffled folds;
#'   * `"loo"`: one row at a time, even among replicates;
#'   * a fold label for each row, or a list of held-out row numbers;
#'   * `list(train = , test = )`, each a list of row numbers. Either alone leaves the other to be
#'     the rest, so caret's folds are `list(train = folds)`;
#'   * a [cv_folds][gen_loo_cv_folds] object, or an rsample or spatialsample split or `rset` (but
#'     not `permutations()` or `apparent()`, which hold nothing out), made
#'     from the same rows.
#'
#'   With `NULL` or a number, rows with the same or nearly the same inputs are held out together, so
#'   the result is about a new setting. A design with fewer than 10 settings is split by row, so the
#'   result is about a repeat run; if an input is numeric, the verdict answers for a new setting
#'   too. The printout says which. Each output gets the folds that it would have alone,
#'   unless the outputs are linked.
#' @param ... Must be empty.
#' @param hyperparameters `"refit"` or `"fixed"`.
#' @param groups A label for each row, or a column in the model's formula, bare or quoted. Rows
#'   that share a label are held out together. If they are the levels of an ordered input, the model
#'   is fitted without that order, as a new group has no rank.
#' @param strata Likewise, a label or number to spread evenly over shuffled folds.
#' @param repeats How many times to shuffle the folds.
#' @param observation_noise Include the noise in the variance? Without it, z compares measurements
#'   with the noise-free function, and a right model looks over-confident.
#' @param untransform Report in the response's units (`TRUE`), or after the outcome transform? In a
#'   refit, each fold has its own transform.
#' @param target A data frame of the places where you will predict, such as a map's grid or future
#'   dates. Or a terra or stars raster, whose cells are read as in [predict.gpcv_model()]. See
#'   below.
#' @param data For a hetGP model with replicates, the inputs that it was fitted to. hetGP regroups
#'   its rows, so without them `.row` is in its order, and labels for your rows are refused.
#' @param given For a model with `linked` outputs, the names of those that will be known where you
#'   predict, such as a cheap simulation. A held-out row hides all the others. A given output is
#'   itself predicted without its own value, as in [predict()].
#' @inheritParams saas_fit
#' @section Folds that match a target:
#' Only rows like the target's are held out: those with its levels, in about its proportions, and
#' within its range, or else the 20 nearest. Each is paired with a point of `target`, and kept about
#' as far from its training rows as that point is from the data.
#'
#' Where the point lies beyond the data along an input, the
#' fold trains on one side only; where it has a new level, on the other levels. Distances divide
#' each input by its range. The coordinates of `sf` points or of `sphere()` share one.
#'
#' Up to 250 rows, each has a fold to itself. Beyond that, rows share at most 50 folds, or `folds`.
#' Not every row need be held out. Without a `seed`, models of the same inputs get the same folds.
#'
#' Of a raster with more than a million cells, a million stand for the rest, evenly spread.
#'
#' Without a target, where the rows lie in tight clusters, the verdict also gives the error to
#' expect between them.
#' @return A [cv_results] object. Print it for a verdict.
#' @seealso [cv_metrics()], [cv_diagnose()], [cv_calibrate()], [autoplot.gpcv_cv_results()],
#'   [cv_report()]
#' @examples
#' fit <- gp_fit(stack.loss ~ ., stackloss)
#' cross_validate(fit)
#'
#' trees <- gp_fit(circumference ~ age, Orange)
#' cv_metrics(cross_validate(trees, groups = Orange$Tree))
#' @export
cross_validate <- function(
  model,
  folds = NULL,
  ...,
  hyperparameters = "refit",
  groups = NULL,
  strata = NULL,
  repeats = 1,
  seed = NULL,
  observation_noise = TRUE,
  untransform = TRUE,
  target = NULL,
  data = NULL,
  given = NULL
) {
  check_no_dots(...)
  outer <- model
  model <- model_with_data(model, data)
  method <- check_choice(hyperparameters, c("refit", "fixed"))
  options <- cv_options(observation_noise, untransform, given = check_given(given, model))
  folds <- label_argument(rlang::enquo(folds), model$data, "folds")
  groups <- label_argument(rlang::enquo(groups), model$data, "groups")
  strata <- label_argument(rlang::enquo(strata), model$data, "strata")
  most <- if (traits(model)$sampled) 0 else most_loo_rows
  plans <- if (is.null(target)) {
    fold_plans(model$data, folds, groups, strata, repeats, seed, most)
  } else {
    check_target_folds(folds, strata, repeats)
    target <- read_target(model, outer, target, parent.frame())
    target_plans(model$data, target, folds, groups, seed, most)
  }
  plans <- lapply(plans, replace, "seed", list(seed))
  is_unsplit <- function(name) !splits(plans[[1]], as_ids(model$data$x[[1]][, name]))
  chosen <- (!is.null(groups) || !is_automatic(folds)) && is.null(plans[[1]]$time)
  ranked <- if (chosen) Filter(is_unsplit, ranked_labels(model))
  if (length(ranked) > 0) {
    noted <- function(plan) replace(plan, "about", list(c(plan$about, rank_note(ranked))))
    plans <- lapply(plans, noted)
    model <- without_order(model, ranked)
  }
  run_cv(model, plans, method, options)
}
