#' Diagnose a cross-validation
#'
#' Tests the held-out errors for six faults, and says whether the model has any skill. When the
#' model is right, the chance of any of the six appearing, over all outputs, is at most about 5%.
#' A fault must also be large enough to matter.
#'
#' | Finding | Symptom | Smallest size |
#' |---|---|---|
#' | `over_confident` | The error bars are too narrow | sd(z) 1.25 |
#' | `under_confident` | They are too wide | rms(z) 0.8 |
#' | `biased` | The errors lean to one side | mean(z) 0.2 either way |
#' | `heavy_tails` | A few errors dwarf the rest | Kurtosis 4.5, and a z of 3 |
#' | `uneven_spread` | z is larger in one part of an input, or the response is skewed | 1.5 times |
#' | `missed_pattern` | Errors agree along an input, in space or in run order | 10% of variance |
#' | `no_skill` | RMSE is not 5% below that of the mean, or a forecast's last value | Not a test |
#' | `failed_folds` | Some rows have no prediction | Not a test |
#'
#' Held-out errors are correlated, most of all within a block or a forecast window. So the tests
#' compare them with responses that are drawn from the fitted model and held out in the same folds.
#' For other packages' models, and beyond some 5,000 rows, each block or group counts as one
#' observation instead, unless the errors' covariance is given. Where so few errors are independent
#' that the tests have little power, a note says so. The tests read one value for each measurement:
#' its first, where it is held out again or has copies. Rows that are sorted by a response have no
#' run order.
#'
#' `print(cv)` makes the same tests, with wider limits for a refit. With under 20 rows for each
#' hyperparameter, or with blocks, `cv_diagnose()` also refits a [gp_fit()] model to the draws, if
#' that takes at most about half a minute for all outputs on two cores. That finds more. The rest
#' costs one closed form for each output, of at most about five seconds.
#'
#' A model without noise is not cleared if its full fit is much surer of itself than the folds were,
#' as is common with few runs. A note then advises [cv_holdout()].
#'
#' A refit on few rows is somewhat over-confident even when the model is right. That is not a
#' finding; `print(cv)` reports it, and [cv_calibrate()] corrects it.
#'
#' @inheritParams cv_metrics
#' @param nsim The most data sets to refit for each output.
#' @inheritParams saas_fit
#' @return A data frame with `output`, `finding`, `evidence`, `cause` and `action`, and no rows when
#'   all is well. Its attribute `reference` says what each output was tested against.
#' @examples
#' set.seed(1)
#' x <- runif(40)
#' y <- sin(6 * x) + rnorm(40, sd = 0.3)
#' cv_diagnose(cross_validate(gp_fit(x, y, kernel = "rbf"), 5))
#'
#' # The noise variance is entered too small.
#' cv_diagnose(loo_cv(gp_fit(x, y, noise_var = 0.01, fixed = list(lengthscale = 0.3))))
#' @export
cv_diagnose <- function(cv, nsim = 199, seed = NULL) {
  cv <- current_results(cv)
  nsim <- check_nsim(nsim)
  seed <- take_seed(seed)
  exams <- examine_all(cv, nsim, seed)
  explain <- function(s) explain_findings(cv, s, exams[[s]])
  table <- for_outputs(cv, explain, class = "gpcv_diagnosis")
  attr(table, "reference") <- reference_names(cv, exams)
  attr(table, "notes") <- diagnosis_notes(cv, exams)
  table
}

examine_all <- function(cv, nsim, seed) {
  tick <- progress_bar("Testing", length(cv$series))
  lapply(seq_along(cv$series), function(s) {
    tick(s - 1)
    examine(cv, s, nsim, seed)
  })
}

reference_names <- function(cv, exams) {
  kinds <- gather(exams, "reference", "")
  exact <- gather(exams, "refitted", NA) | !gather(pluck(cv$series, "facts"), "refitted", NA)
  names <- replace(kinds, kinds == "model", "simulated")
  replace(names, !exact & kinds %in% c("model", "independent"), "widened")
}

diagnosis_notes <- function(cv, exams) {
  references <- c(
    simulated = "Tested against data simulated from the fit and cross-validated in the same way.",
    widened = "Tested without refitting, and with limits that are widened to allow for that.",
    covariance = "Tested against errors with the covariance that came with the predictions.",
    blocks = "Tested with each block or group as one observation.",
    independent = "Tested against independent z."
  )
  weakest <- exams[[which.min(gather(exams, "power", 1))]]
  c(
    unname(references[unique(reference_names(cv, exams))]),
    power_sentence(weakest),
    boldness_sentence(unlist(pluck(exams, "boldness"))[1]),
    if (any(vapply(exams, `[[`, 1, "n") < least_tested_rows)) {
      "With fewer than five held-out rows, the error bars were not tested."
    },
    if (any_series(cv, "optimistic")) {
      facts <- Find(function(facts) facts$optimistic, pluck(cv$series, "facts"))
      paste("These results are optimistic. Do the error bars hold?", optimism_advice(facts))
    }
  )
}

#' @export
print.gpcv_diagnosis <- function(x, ...) {
  if (!all(c("output", "finding", "evidence", "cause", "action") %in% names(x))) {
    return(NextMethod())
  }
  if (nrow(x) == 0) {
    say("No findings.")
  }
  for (i in seq_len(nrow(x))) {
    writeLines(cli::style_bold(plain(paste0(x$output[i], ": ", x$finding[i]))))
    say(x$evidence[i], indent = 2)
    say("Likely cause: ", x$cause[i], indent = 2, exdent = 4)
    say("What to do: ", x$action[i], indent = 2, exdent = 4)
  }
  for (note in attr(x, "notes")) {
    say(note)
  }
  invisible(x)
}
