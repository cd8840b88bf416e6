#' Diagnose a cross-validation
#'
#' Tests the held-out errors for five faults, and says whether the model has any skill. When the
#' model is right, the chance of any of the five appearing, over all outputs, is at most about 5%.
#' A fault must also be large enough to matter.
#'
#' | Finding | Symptom | Smallest size |
#' |---|---|---|
#' | `over_confident` | The error bars are too narrow | sd(z) 1.25 |
#' | `under_confident` | They are too wide | rms(z) 0.8 |
#' | `biased` | The errors lean to one side | mean(z) 0.2 either way |
#' | `heavy_tails` | A few errors dwarf the rest | Kurtosis 4.5, and a z of 3 |
#' | `uneven_spread` | z is larger in one part of an input, or the response is skewed | 1.5 times |
#' | `no_skill` | RMSE is not 5% below that of the training mean | Not a test |
#' | `failed_folds` | Some rows have no prediction | Not a test |
#'
#' The tests draw responses from the fitted model and repeat the whole cross-validation, until the
#' answer is clear. They use independent z with widened limits instead where that could take more
#' than about half a minute, for a refit with over 20 rows for each hyperparameter, and for other
#' packages' models. For [as_cv_results()] they use independent z. They read one value for each
#' measurement: its first, where it is held out again or has copies. Whatever `print(cv)` finds is
#' found here too.
#'
#' A refit on few rows is somewhat over-confident even when the model is right. That is not a
#' finding; `print(cv)` reports it, and [cv_calibrate()] corrects it.
#'
#' @inheritParams cv_metrics
#' @param nsim The most simulations for each output.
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
  exams <- lapply(seq_along(cv$series), examine, cv = cv, nsim = nsim, seed = seed)
  explain <- function(s) explain_findings(cv, s, exams[[s]])
  table <- for_outputs(cv, explain, class = "gpcv_diagnosis")
  attr(table, "reference") <- vapply(exams, `[[`, "", "reference")
  attr(table, "notes") <- diagnosis_notes(cv, exams)
  table
}

diagnosis_notes <- function(cv, exams) {
  references <- c(
    simulated = "Tested against data simulated from the fit and cross-validated in the same way.",
    independent = "The predictions were made elsewhere, so their z were treated as independent.",
    widened = "Tested against independent z with widened limits, without simulation."
  )
  c(
    unname(references[unique(vapply(exams, `[[`, "", "reference"))]),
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
