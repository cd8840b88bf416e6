#' Diagnose a cross-validation
#'
#' Tests the held-out errors for six faults, and says whether the model has any skill. It is one
#' test over all the faults and outputs, and the same one that `print(cv)` and `glance(cv)` report.
#' A fault is a finding if its p-value is at most 0.05, so a right model gets any with about that
#' chance. One that is too small to matter has a p-value of 1.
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
#' For pass or fail, the test reads the outcomes rather than z. In place of sd(z) it takes their log
#' loss over what the chances expect, so `over_confident` means chances that are too bold. It does
#' not look for `heavy_tails` or `uneven_spread`.
#'
#' Held-out errors are correlated, most of all within a block or a forecast window. So the test
#' compares them with responses that are drawn from the fitted model and held out in the same folds.
#' For other packages' models, and beyond some 5,000 rows, each block or group counts as one
#' observation instead, unless the errors' covariance is given. Where so few errors are independent
#' that the test has little power, a note says so. It reads one value for each measurement:
#' its first, where it is held out again or has copies. Rows that are sorted by a response have no
#' run order.
#'
#' `vignette("methods")` states the test. It costs one closed form for each output, of at most about
#' five seconds. It makes 99 to 999 draws, the fewer for more rows, and so p is never under 0.001.
#'
#' A model without noise is not cleared if its full fit is much surer of itself than the folds were,
#' as is common with few runs. A note then advises [cv_holdout()].
#'
#' Nor is a model cleared if many rows tie at one end of a response that it takes for exact, as they
#' do at a detection limit.
#'
#' A refit on few rows is somewhat over-confident even when the model is right. That is not a
#' finding: the verdict is "unsure", and [cv_calibrate()] corrects it.
#'
#' @inheritParams cv_metrics
#' @param nsim The least number of draws, for finer p-values.
#' @param seed For other draws than those of `print(cv)`.
#' @return A data frame with `output`, `finding`, `evidence`, `cause`, `action` and `p_value`, and
#'   no rows when all is well. The attribute `reference` says what each output was tested against.
#' @examples
#' set.seed(1)
#' x <- runif(40)
#' y <- sin(6 * x) + rnorm(40, sd = 0.3)
#' cv_diagnose(cross_validate(gp_fit(x, y, kernel = "rbf"), 5))
#'
#' # The noise variance is entered too small.
#' cv_diagnose(loo_cv(gp_fit(x, y, noise_var = 0.01, fixed = list(lengthscale = 0.3))))
#' @export
cv_diagnose <- function(cv, nsim = NULL, seed = NULL) {
  cv <- current_results(cv)
  diagnoses <- diagnose(cv, if (!is.null(nsim)) check_nsim(nsim), take_seed(seed %||% 1))
  explain <- function(s) explain_findings(cv, s, diagnoses[[s]])
  table <- for_outputs(cv, explain, class = "gpcv_diagnosis")
  attr(table, "reference") <- gather(diagnoses, "reference", NA_character_)
  attr(table, "notes") <- diagnosis_notes(cv, diagnoses)
  table
}

diagnosis_notes <- function(cv, diagnoses) {
  references <- c(
    simulated = "Tested against data simulated from the fit and held out in the same folds.",
    covariance = "Tested against errors with the covariance that came with the predictions.",
    blocks = "Tested with each block or group as one observation.",
    independent = "Tested against independent z."
  )
  diagnoses <- diagnoses[tested_series(cv)]
  bars <- lapply(diagnoses, judge_bars, cv = cv)
  unsure <- gather(bars, "verdict", "") == "unsure"
  reasons <- gather(bars, "reason", "")[unsure]
  names <- ticked(series_names(cv$data)[tested_series(cv)])[unsure]
  whose <- vapply(split(names, factor(reasons, unique(reasons))), listing, "")
  whose <- if (length(cv$series) > 1) paste(" of", whose) else ""
  doubts <- sprintf("Do the error bars%s hold? Unsure. %s", whose, unique(reasons))
  c(
    unname(references[unique(gather(diagnoses, "reference", ""))]),
    if (any_series(cv, "optimistic")) "These results are optimistic.",
    utils::head(doubts, most_printed)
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
    say(x$evidence[i], p_phrase(x$p_value[i]), indent = 2)
    say("Likely cause: ", x$cause[i], indent = 2, exdent = 4)
    say("What to do: ", x$action[i], indent = 2, exdent = 4)
  }
  say_each(attr(x, "notes"))
  invisible(x)
}
