#' Glossary
#'
#' The words that gpcv uses in its printouts, columns and help pages. `vignette("methods")` has the
#' formulas and the references.
#'
#' @section Data:
#' * **Input, output**: An input is a column to predict from. An output, or response, is a column to
#'   predict.
#' * **Setting**: One combination of the inputs' values.
#' * **Replicates**: Separate measurements at one setting. Their differences show the noise.
#' * **Copy**: A row that repeats another exactly, response included, and seems to have been entered
#'   twice. It counts once.
#' * **Censored**: Known only to lie beyond a limit or within a range, as `"<0.1"` is.
#' * **Bound**: The least or the most that a response can be. No prediction passes it.
#' * **Blend**: Inputs that are never negative and keep a fixed sum, as the parts of a recipe do.
#' * **Place**: Two inputs that are the coordinates of a map.
#' * **Site**: A station, plot or subject that was measured repeatedly.
#' * **Batch**: Several data sets in one array, each with its own model. In [gp_suggest()], the runs
#'   that are picked together.
#'
#' @section Models:
#' * **Trend**: The part of the response that is a constant or a linear model, set by `mean`.
#' * **Kernel**: The function that says how alike the responses at two settings are. RBF is the
#'   smoothest, and Matérn 5/2, 3/2 and 1/2 are each rougher than the last.
#' * **Length-scale**: Roughly how far an input must move for the response to change much, in that
#'   input's units. One far longer than the input's range means a slight or nearly straight effect.
#' * **Output scale**: The variance of the noise-free function about the trend. Its square root is
#'   printed as the signal sd.
#' * **Noise**: What would differ between two measurements at one setting. `noise` and `noise_var`
#'   are variances.
#' * **Latent**: Without the noise. The latent function is also called the noise-free function.
#' * **Hyperparameters**: The length-scales, output scale, noise and other values that a fit
#'   estimates. See [hyperparameters()].
#' * **Warp**: A learned map of an input or of the response that keeps its order, such as one
#'   between a straight line and a logarithm.
#' * **Direction**: A weighted sum of inputs along which the response changes, as across a ridge.
#' * **Gross error**: A value much further off than the usual noise allows. A robust model all but
#'   ignores such rows.
#' * **Member**: One set of hyperparameters, with its weight in a mixture. [gp_auto()],
#'   [gp_ensemble()] and [saas_fit()] give mixtures.
#' * **Linked outputs**: Outputs that learn from each other. Up to eight form a chain, in which each
#'   may use those before it.
#' * **Source**: An earlier output of a chain, which helps to predict a later one.
#' * **Curve**: More than eight linked outputs, modelled through their principal components.
#' * **Exact, approximate**: An exact model conditions on all the rows at once. An approximate one
#'   uses each row's nearest neighbours (Vecchia's approximation), which is quicker on many rows.
#' * **SAAS**: The sparse axis-aligned subspace prior of [saas_fit()], for many inputs of which few
#'   matter.
#'
#' @section Cross-validation:
#' * **Fold**: Rows that are held out together, and predicted by a model that is trained without
#'   them. In leave-one-out, each fold is one row or one setting.
#' * **Refit**: Cross-validation in which each fold estimates the hyperparameters afresh. It is the
#'   default of [cross_validate()].
#' * **Closed form**: Cross-validation that keeps the full fit's hyperparameters, so that one
#'   calculation gives every fold. [loo_cv()] uses it.
#' * **Optimistic**: Said of a result whose held-out rows helped to choose the hyperparameters that
#'   predict them. Its errors tend to be smaller than those at new rows.
#' * **Block**: Held-out rows that are close in space or time. Their errors are alike, so they count
#'   as one observation in a standard error.
#' * **Forecast**: A prediction of later times from earlier ones.
#' * **Target**: The points where you will predict. Folds can be made to match it.
#' * **PSIS, Pareto k**: Pareto smoothed importance sampling reweights a mixture's members as if a
#'   row had not been seen. A large Pareto k says that a row's weights are unreliable.
#'
#' @section Scores:
#' * **Error bars**: The predictive sd, `.sd`, and the intervals that go with it. They are for a new
#'   measurement, so by default they include the noise.
#' * **PIT** (`.pit`): The predicted chance of a value at or below the one observed. It is uniform
#'   under a right model.
#' * **z** (`.z`): The normal quantile of the PIT. For a normal prediction, that is the observed
#'   value less the predicted one, over the sd. A right model's z have mean 0 and sd 1.
#' * **Coverage**: The share of held-out values that lie inside their intervals.
#' * **RMSE, MAE**: The root mean squared error and the mean absolute error. They ignore the error
#'   bars.
#' * **CRPS**: The continuous ranked probability score, which judges a prediction and its error bar
#'   together. It is in the response's units, and lower is better.
#' * **nlpd**: The mean negative log predictive density. Lower is better, and it punishes a
#'   confident miss much more than CRPS does.
#' * **msll**: nlpd less that of a normal fitted to the training responses. Below 0, the model does
#'   better than that normal.
#' * **Brier score, AUC**: For pass or fail, the mean squared gap between chance and outcome, and
#'   how often a pass gets a higher chance than a failure.
#'
#' @section Verdicts:
#' * **Verdict**: Whether the error bars can be trusted. It is `"fails"` if the test finds a fault,
#'   `"unsure"` if it finds none but there is a stated reason for doubt, and otherwise `"holds"`.
#' * **Finding**: A fault that [cv_diagnose()] reports, with its evidence, likely cause and remedy.
#' * **p-value**: The chance that a right model would show a fault at least as strongly. It allows
#'   for all the faults and outputs that were tested.
#' * **Over-confident, under-confident**: Error bars that are too narrow, and too wide.
#' * **Skill**: Predicting better than the average response does, or in a forecast the last value.
#' * **Suspect**: A row that fits the others too badly for chance. See [cv_suspects()].
#' * **Calibration**: Widening or narrowing the error bars by what the held-out z show. Conformal
#'   calibration takes the intervals from the ranks of those z. See [cv_calibrate()].
#' * **Remedy**: A change to the model that [cv_improve()] tries.
#'
#' @section Decisions:
#' * **Candidate**: A run that could be made next.
#' * **Goal, limits**: A goal is what to maximise, minimise or hit. Limits are ranges that outputs
#'   must keep to.
#' * **Gain** (`.gain`): What a run is expected to add to the runs and picks before it.
#' * **Hypervolume**: For several goals, the size of the region of outcomes that some run matches or
#'   beats in every goal.
#' * **Pending**: Said of a run that has been started, and whose response is still `NA`.
#'
#' @return This page defines terms, and describes no function.
#' @name gpcv-glossary
NULL
