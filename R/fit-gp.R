#' Fit a Gaussian process
#'
#' Fits a Gaussian process regression at the posterior mode of its hyperparameters. Several
#' outputs are separate models unless they are `linked`, and so are the elements of a batch.
#' `vignette("methods")` gives the priors and formulas.
#'
#' @section Responses:
#' * **Pass or fail** may be logical, two classes of text or of a factor, or 0 and 1. The model is a
#'   probit, and predicts the chance of the second class: in a factor's order, or the alphabet's.
#'   With `family = "binary"`, two columns of numbers are `cbind(passed, failed)`, as in [glm()].
#'   The trials of a row share some noise, as a batch does, so they may vary more than a binomial.
#'   `fixed = list(noise = 0)` rules that out. They are held out together, and results have a row
#'   for each trial.
#' * **Counts** are a warped normal that is rounded, so they may vary more or less than Poisson's
#'   do. `bounds` may give them a greatest value. Give an exposure's logarithm as an input.
#' * **Censored** values are cells such as `"<0.1"` and `">80"`, or a `survival::Surv()` of type
#'   left, right or interval. Predictions are of the value itself, beyond the limit too. A
#'   concentration or a lifetime usually wants `bounds = c(0, Inf)`. Under `"log"`, an uncertain
#'   prediction has a vast sd.
#'
#' Counts take no known noise, censoring or `"log"`. Pass or fail takes none of those, nor a warp,
#' bounds, a noise model, the leave-one-out objective or BoTorch's prior. Beside outputs of other
#' kinds it leaves the warp, bounds and noise model to them. Alone, logicals or 0 and 1 are read as
#' a measurement if any of these options is given.
#'
#' @section Linked outputs:
#' With `linked = TRUE`, outputs learn from each other, as a dear simulation does from a cheap one.
#' Write `NA` where an output was not measured; the rows need not nest. The outputs form a chain:
#' those with more rows come first, and ties keep the formula's order. Each leans on the earlier
#' ones through its trend, as far as its rows bear that out, and carries their uncertainty.
#'
#' If one column holds all the responses, name the column that says whose each is, as in
#' `linked = "source"`. Its 2 to 8 levels are then the outputs.
#'
#' More than 8 linked outputs are a curve, and are modelled through their leading principal
#' components. That is quicker, and it smooths noise along the curve, but outputs that have little
#' in common are better left apart. They must be plain measurements, each in at least three quarters
#' of the rows. A curve takes no `bounds`, `fixed` values or known noise but 0, and the other
#' options apply to its components. So `"robust"` guards against a bad run, but not against a bad
#' cell: for that, use `linked = FALSE`. See [plot_curves()].
#'
#' @section Kernel formulas:
#' A formula adds and multiplies kernels, each over the inputs that it names, or `.` for all:
#' `~ rbf(t) + periodic(t, period = 1) * rbf(t) + matern12(t)`. Beside the named kernels there are
#' `linear()`, and `periodic()` of one input, whose period is learned if it is not given. Give it in
#' the input's units (days for dates, seconds for times), or as a `difftime`.
#' `matern32(sphere(lon, lat))` takes degrees on a globe. `rbf(rotate(., rank = 2))` learns two
#' directions among the numeric inputs, and `rotate()` alone has a Matérn 5/2. The formula is read
#' and never evaluated, apart from a period and a rank.
#'
#' @section Data:
#' Inputs may be numbers, logicals, dates, times, durations, text or factors. A factor has one
#' length-scale, and distance 1 between any two levels, or between neighbours if it is ordered.
#' Numbered levels that are out of turn, as the subjects of `Loblolly` are, count as unordered.
#' Stray spaces in text are ignored. Rows with missing values are dropped with a message, and one
#' output's `NA` costs the others nothing. But an input that is missing throughout some levels of a
#' factor, as a dose is for controls, does not apply there, and those rows are kept. A constant
#' column is ignored.
#'
#' The points of an `sf` table are inputs, `X` and `Y`, whether or not the formula names them; write
#' `- geometry` to leave them out. The two share a length-scale unless the data clearly show
#' otherwise, and in longitude and latitude their distances are on the globe. New points are moved
#' to the model's CRS.
#'
#' What could be read in two ways is an error that names the column and the row: inputs that are
#' numbers or dates stored as text, text that differs in every row, and levels that differ only in
#' letter case. Write `factor(x)` in the formula to insist that such text is categories.
#'
#' A row that was entered twice counts once, with a message. Equal rows are separate measurements if
#' their setting has another response too, or their response occurs at another setting. Responses
#' that tie and lie on a grid, as whole numbers do, have at least the noise of that rounding.
#'
#' A formula's constants, helpers and summaries, such as
#' `max(x)`, are kept as they were at the fit; a term that depends on the other rows in any other
#' way, such as `rank(x)`, is refused.
#'
#' @section Many rows:
#' The limits are 5,000,000 rows and 5,000 inputs. An exact model takes 20,000 rows, and its time
#' grows with their cube. Replicates cost only what their settings cost, unless the noise is robust,
#' partly known, or known under a learned warp; so at up to 2,000 settings, any number stay exact.
#'
#' Vecchia's approximation conditions each row on its nearest neighbours, in time that grows with
#' the rows. It is close to exact for rough or noisy responses, and less so for smooth ones of many
#' inputs without noise. The folds of an approximate model are approximate too, however few their
#' rows.
#'
#' From 2,000 to 20,000 distinct rows, `approximation = "auto"` fits the approximation and estimates
#' what it adds to the errors. If that is over 3%, it fits again with more neighbours, or exactly.
#' So noisy data are usually approximate, and a smooth simulator stays exact. The printout says
#' which. Given length-scales, `prior = "botorch"` and `objective = "loo"` stay exact. The 3% is for
#' a new measurement among the rows. Forecasts and the noise-free function lose more, so ask for
#' `"none"` if you need those.
#'
#' @param x A formula, with `cbind(a, b) ~ .` for several outputs. Or the inputs: a vector, matrix
#'   or data frame, or a `batch x n x d` array with any number of leading dimensions.
#' @param y With a formula, the data frame. Otherwise the responses: a vector, a matrix or data
#'   frame with a column for each output, or a `batch x n (x m)` array.
#' @param ... Must be empty.
#' @param formula,data Other names for `x` and `y`.
#' @param noise_var Known noise variances: a number, one for each row, a matrix like the responses,
#'   or an expression of the columns of `data`, which `.` then leaves out and [predict()] looks for
#'   in new rows. Columns are matched to outputs by name. `NULL` infers one noise variance, and so
#'   does `NA` for the rows that have it.
#' @param kernel `"rbf"`, `"matern52"`, `"matern32"`, `"matern12"` or `"rq"` (rational quadratic).
#'   `"auto"` fits the first three and keeps the one with the highest mode; on a map, or beyond
#'   20,000 rows, it tries the fourth too. `"product"` multiplies a Matérn 5/2 for each input, and
#'   `"anova"` lets each of those matter less, so that the response can be nearly additive.
#'   `"rotated"` is `"auto"` with a direction that is not an axis, for a ridge or for a map whose
#'   grain lies at an angle; on many inputs and few rows it can overfit, so test it with
#'   [cv_improve()]. Or a formula; see below.
#' @param ard One length-scale for each input? If `FALSE`, the transformed inputs share one.
#' @param mean `"constant"`; `"linear"` in the numeric inputs and the levels of factors; `"zero"`
#'   after the outcome transform (so the mean of the responses, unless that is `"none"`); or a
#'   formula such as `~ sqrt(dist) + soil`, whose variables need not be inputs.
#' @param input_transform `"warp"` learns a monotone map of each numeric input, from a straight line
#'   to a logarithm or its mirror image. The others are `"normalize"` (to range 1), `"standardize"`
#'   and `"none"`, which differ only for a shared length-scale and for BoTorch's priors.
#' @param outcome_transform `"standardize"`; `"warp"`, which learns a monotone map of the response,
#'   from a straight line to a root or a log, a mirrored log or one that draws in both tails;
#'   `"log"` (log, then standardize; predictions are log-normal); or `"none"`.
#' @param bounds The least and the most that the response can be, such as `c(0, 100)` or
#'   `c(0, Inf)`; for several outputs, a list of them. No prediction, interval or draw leaves them.
#'   A response on one is censored there, as by a sensor that saturates, and a prediction gives the
#'   bound a probability of its own. A few that lie just past one are put on it, with a message. The
#'   warp is then learned between a straight line and a logit.
#' @param noise_model `"constant"`; `"varying"`, whose logarithm is a smooth function of the inputs;
#'   `"robust"`, whose fit ignores gross errors and whose predictions allow for more of them; or
#'   both of the last two. Under a learned warp, as for bounds and counts, the mean includes those
#'   errors, and they may be taken for a long tail; `predict(point = "median")` resists them.
#' @param prior `"default"`, which does not depend on the data's units; `"none"`; or `"botorch"`,
#'   which with `kernel = "rbf"` is BoTorch's `SingleTaskGP`.
#' @param objective `"mll"`, the marginal likelihood, or `"loo"`, the leave-one-out log predictive
#'   density. The second takes no responses that are whole, censored or on a bound.
#' @param fixed A list of any of the values that [hyperparameters()] gives, in its units;
#'   for several outputs, a list of such lists.
#'   These values carry no uncertainty. If they were fitted to the same rows, cross-validation is
#'   optimistic, and says so where it can tell.
#' @param approximation `"none"`, `"vecchia"`, or `"auto"`. See "Many rows" below.
#' @param family `"gaussian"` for a measurement, `"binary"` or `"count"`; for several outputs, one
#'   for each, or some by name. `"auto"` finds pass or fail, and takes all else for measurements.
#' @param linked `TRUE` lets several outputs learn from each other. The name of a column does the
#'   same for its levels. See below.
#' @param control See [gp_control()].
#' @return A `gpcv_fit`, or for a curve a `gpcv_curve`: a plain list that [saveRDS()] can keep.
#' @seealso [predict.gpcv_model()], [cross_validate()], [gpcv-methods]
#' @examples
#' fit <- gp_fit(stack.loss ~ ., stackloss)
#' fit
#'
#' gp_fit(cbind(mpg, qsec) ~ wt + hp + factor(cyl), mtcars, kernel = "matern52")
#' gp_fit(count ~ spray, InsectSprays, family = "count")
#' gp_fit(cbind(ncases, ncontrols) ~ agegp + alcgp, esoph, family = "binary")
#' gp_fit(cars$speed, cars$dist, outcome_transform = "log")
#'
#' # Fuel use is known for a third of the cars, and power for all.
#' few <- transform(mtcars, mpg = replace(mpg, seq_len(32) %% 3 > 0, NA))
#' gp_fit(cbind(mpg, hp) ~ wt, few, linked = TRUE)
#' @export
gp_fit <- function(
  x,
  y = NULL,
  ...,
  formula = NULL,
  data = NULL,
  noise_var = NULL,
  kernel = "auto",
  ard = TRUE,
  mean = "constant",
  input_transform = "normalize",
  outcome_transform = "standardize",
  prior = "default",
  objective = "mll",
  fixed = NULL,
  control = gp_control(),
  bounds = NULL,
  noise_model = "constant",
  approximation = "auto",
  family = "auto",
  linked = FALSE
) {
  check_no_dots(...)
  config <- check_config(list(
    kernel = kernel,
    ard = ard,
    mean = mean,
    input_transform = input_transform,
    outcome_transform = outcome_transform,
    prior = prior,
    objective = objective,
    fixed = fixed,
    control = control,
    bounds = bounds,
    noise_model = noise_model,
    approximation = approximation,
    family = family,
    linked = check_linked(linked)
  ))
  given <- data_arguments(if (!missing(x)) x, y, formula, data)
  extra <- extra_terms(trend_formula(mean), linked)
  fit_gp(read_data(given[[1]], given[[2]], rlang::enquo(noise_var), extra), config)
}

fit_gp <- function(data, config) {
  model <- fit_model(data, config, unfitted_gp)
  if (!all(unlist(pluck((model$scores %||% model)$fits, "converged")))) {
    warn(
      "The optimiser stopped at its limit of steps. Raise it with gp_control(max_iterations = )."
    )
  }
  model
}

unfitted_gp <- function(data, config) {
  data <- with_sphere(with_chain(with_families(data, config), config), config$kernel)
  model <- list(data = data, config = config, given = given_values(config, data))
  check_responses(data, positive = config$outcome_transform == "log")
  model <- new_object(model, c("gpcv_fit", "gpcv_model"))
  specs <- lapply(seq_along(model$given), core_spec, fit = model)
  for (s in seq_along(specs)) {
    check_spec(specs[[s]], data, s)
  }
  model$data <- onto_bounds(data, pluck(pluck(specs, "warp"), "bounds"))
  with_neighbours(model, config)
}

#' @export
refit.gpcv_fit <- function(model, data, config) fit_gp(data, check_config(config))

#' @export
core_spec.gpcv_fit <- function(fit, s) {
  single_spec(fit$config, fit$given[[s]], fit$data, s, series_neighbours(fit, s))
}

#' @export
traits.gpcv_fit <- function(model) model_traits()
