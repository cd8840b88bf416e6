#' Choose the next runs from a table of candidates
#'
#' Picks one row at a time, and each pick allows for those before it, so that a batch is not spent
#' on one spot. It searches only `candidates`, not the space between them.
#'
#' @section Goals:
#' * `"explore"` picks the run that most reduces the variance of the predictions, summed over the
#'   candidates. Several outputs count equally, each relative to its own variance. With `limits`,
#'   each candidate counts by its chance of keeping to them. So narrow limits around a threshold map
#'   the boundary at which it is crossed.
#' * `"max"`, `"min"` or a value to hit picks the run that adds most to the expected improvement of
#'   the batch on the best run so far. That is taken from 1,000 joint draws of the noise-free
#'   function, so a lucky measurement does not set the bar, and a setting that was run already adds
#'   nothing. For pass or fail, the goal is about the chance: 0.5 looks for the boundary.
#' * Several goals, as in `c(yield = "max", cost = "min")`, pick the run that adds most to the
#'   hypervolume: the region of outcomes that some run matches or beats in every goal. It starts a
#'   tenth of each output's range beyond its worst measurement.
#'
#' A run gains only within the `limits`. They apply to the noise-free function too, except for
#' counts and for pass or fail. Under `"log"`, a draw counts for at most a quarter more than its own
#' median or the highest measurement, so that a long upper tail does not decide the picks.
#'
#' @section Runs without a response:
#' Add a run to the model's data when you start it, with `NA` for its response, and fit again. The
#' fit drops the row but remembers its setting, which is never suggested again. If it is
#' `"pending"`, the batch allows for what it may show. If it `"failed"`, a pass or fail model learns
#' where runs fail, and the picks keep to where a response is at least half as likely as at the
#' safest candidate. If you have runs of both kinds, record the outcome in a column, with `NA` while
#' pending; model it as an output, and give it the limit `TRUE`.
#'
#' Beside a `linked` output that was measured, `NA` is not pending: a run at a low fidelity can be
#' suggested for a high one. Name the low fidelity as `given` to use its value there. Under
#' `linked = "source"`, candidates that have that column are picked only for their own source.
#'
#' @section Candidates:
#' Of more than 1,500, a shortlist is compared jointly: the most promising, and a random sample of
#' the rest. The result is the same each time. Candidates with a missing input are passed over.
#' Where some inputs add up to the same total in all the model's rows, as the parts of a blend do,
#' so are candidates with another total or a negative part, with a message.
#'
#' @param model A model from [gp_fit()], [gp_auto()], [saas_fit()] or [gp_ensemble()].
#' @param candidates A data frame of the runs that could be made.
#' @param n How many to pick, up to 500.
#' @param goal `"explore"`, `"max"`, `"min"` or a value to hit. With several outputs, name those to
#'   pursue: `c(yield = "max", pH = 7)`.
#' @param limits A named list of ranges for outputs, such as `list(cost = c(-Inf, 5))`. For pass or
#'   fail, give `TRUE`, `FALSE` or the class. Goals and limits may name 20 outputs in all. For a
#'   positive output with cells such as "<0.1", a lower end of 0 is open.
#' @param unmeasured Whether the model's rows with no response are `"pending"` or have `"failed"`.
#' @param output The outputs to explore, or the one that a goal without a name is for.
#' @param given For a model with `linked` outputs, the names of those that `candidates` has, as in
#'   [predict.gpcv_model()]. They take no goal or limit.
#' @return The picked rows of `candidates`, best first, with these columns added.
#'   * `.row`: the position in `candidates`.
#'   * `.pred` and `.sd`: those of a measurement, for each output.
#'   * `.gain`: what the run is expected to add to the picks above it. For one goal, that is in the
#'     output's units. For several, it is hypervolume, with each output's measured range as 1. When
#'     exploring, it is the share of the variance that the run removes.
#'   * `.chance`: that the run gives a response, keeps to the limits, and measures better than every
#'     run so far that kept to them. With several goals, better in any one goal will do. When
#'     exploring, only the first two count.
#'
#'   Printing says how much is left to gain. All of this trusts the model, so cross-validate it.
#' @seealso [gp_best()] for the best predicted rows, and [cv_ranking()] for whether they are the
#'   best.
#' @examples
#' fit <- gp_fit(stack.loss ~ Air.Flow + Water.Temp, stackloss)
#' plan <- expand.grid(Air.Flow = seq(50, 80, 5), Water.Temp = 17:27)
#' gp_suggest(fit, plan, n = 3)
#' gp_suggest(fit, plan, n = 3, goal = "min")
#'
#' both <- gp_fit(cbind(mpg, qsec) ~ wt + hp, mtcars)
#' plan <- expand.grid(wt = seq(1.5, 4, 0.25), hp = seq(60, 260, 20))
#' gp_suggest(both, plan, n = 3, goal = c(mpg = "max", qsec = "min"))
#' gp_suggest(both, plan, n = 3, goal = c(mpg = "max"), limits = list(qsec = c(-Inf, 16)))
#' @export
gp_suggest <- function(
  model,
  candidates,
  n = 1,
  goal = "explore",
  limits = NULL,
  unmeasured = "pending",
  output = NULL,
  given = NULL
) {
  model <- current_model(model)
  model <- knowing(model, check_given(given, model))
  data <- model$data
  n <- check_count(n, most = 500)
  failed <- check_choice(unmeasured, c("pending", "failed")) == "failed"
  if (failed && length(data$batch) > 0) {
    fail("In a batch, NA pads the shorter elements.", "For failed runs, fit each element in turn.")
  }
  if (!is.null(output) && !is.null(names(goal))) {
    fail("`goal` names its outputs already.", "Leave `output` out.")
  }
  series <- chosen_series(data, output, "output")
  aim <- read_aim(data, if (!identical(goal, "explore")) joint_goals(goal, data, series), limits)
  check_not_given(aim, model)
  series <- gather(aim$goals, "series", 0L) %||% series
  env <- parent.frame()
  pool <- read_candidates(model, if (!missing(candidates)) candidates, env)
  series <- offered_sources(data, pool, series)
  runs <- runs_for(model, series, failed, env)
  pool <- open_candidates(of_sources(data, pool, series), runs, n)
  chance <- completion_chances(data, runs, pool$x, failed)
  lost <- runs$unmeasured & (failed | is_ruled_out(runs, aim$limits))
  priority <- caution(model, aim, pool$new, chance)
  picks <- if (is.null(aim$goals)) {
    chance <- chance * chance_within(model, aim$limits, pool$new)
    explore(model, series, pool, some_runs(runs, !lost), chance, priority, n)
  } else {
    pursue(model, aim, pool, some_runs(runs, !lost), chance, priority, n)
  }
  notes <- c(
    gain_notes(aim, data, picks),
    unused_outputs_note(model, pool, series),
    unmeasured_note(data, runs$rows[runs$unmeasured & (failed | !lost)], failed)
  )
  choice_table(model, pool, picks$rows, list(.gain = picks$gain, .chance = picks$chance), notes)
}

# The candidates that are neither pending nor failed. The `fresh` ones are the first at each setting
# that has not been run.
open_candidates <- function(pool, runs, n) {
  settings <- shared_settings(pool, runs$x)
  open <- which(!settings$candidates %in% settings$runs[runs$unmeasured])
  if (length(open) < n) {
    taken <- length(pool$rows) - length(open)
    rows <- count_of(length(open), "whole row")
    fail(
      paste0("`n` is ", n, ", and `candidates` has ", rows, " to pick from."),
      c(
        if (taken > 0) paste("Another", taken, "are pending or have failed."),
        "Add candidates, or lower `n`."
      )
    )
  }
  setting <- settings$candidates[open]
  fresh <- which(!duplicated(setting) & !setting %in% settings$runs)
  c(some_candidates(pool, open), list(fresh = fresh))
}

# As a share of the range of the runs' predictions, which a model that sees only noise cannot pass
# for the end of the search. When exploring, it is a share of the responses' sd.
little_gain <- 0.02

gain_notes <- function(aim, data, picks) {
  little <- isTRUE(picks$share < little_gain)
  if (is.null(aim$goals)) {
    sd <- paste0(number(100 * picks$share, 2), "% of the response's.")
    return(if (little) paste("Little is left to gain: without noise, the predictions' sd is", sd))
  }
  amount <- paste0(number(picks$left, 2), if (length(aim$goals) > 1) " in hypervolume")
  c(
    paste0("Picked for ", aim_phrase(aim, data), "."),
    if (!picks$started) {
      "No run has kept to the limits yet, so `.gain` counts from beyond the worst measurement."
    } else if (little) {
      paste0("Little is left to gain: all the candidates together would add about ", amount, ".")
    } else {
      paste0("All the candidates together would add about ", amount, ".")
    },
    if (picks$unbeatable) "The best runs are beyond a detection limit, so none can measure better.",
    if (any(picks$gain == 0)) "The picks with a `.gain` of 0 only fill the batch."
  )
}
