#' Try the remedies, and see which work
#'
#' Changes one setting of the model at a time, cross-validates each on the same folds, and does the
#' same for [gp_auto()]. Only the remedies that apply to these data are tried. A model that is not
#' from [gp_fit()] is set against `gp_auto()` alone.
#'
#' The best of several remedies looks better than it is. So printing calls one a gain only if it
#' saves at least 2% and passes a 5% test that allows for how many were tried. If the model
#' has a finding, it also names the best remedy that leaves none and costs nothing.
#'
#' @param cv A refit [cross_validate()] result of one of gpcv's own models.
#' @return A data frame, best first within each `output`: the `remedy`; the `call`, which is R code
#'   that makes the model; the `gain`, which is the share of CRPS that it saves; its `std_error`;
#'   and the `findings` that the quick checks still make.
#' @examples
#' cv <- cross_validate(gp_fit(Volume ~ ., trees), 5, seed = 1)
#' remedies <- cv_improve(cv)
#' remedies
#' eval(str2lang(remedies$call[1]))
#' @export
cv_improve <- function(cv) {
  given <- substitute(cv)
  name <- if (is.language(given) && !identical(given, quote(.))) deparse1(given) else "cv"
  cv <- current_results(cv, "cv")
  check_improvable(cv)
  plans <- pluck(cv$series, "plan")
  if (!is.null(cv$calibration) || !identical(cv$options, cv_options())) {
    cv <- run_cv(cv$model, plans, "refit")
  }
  offers <- lapply(seq_along(plans), function(s) offers_for(cv, s, name))
  all <- unlist(offers, recursive = FALSE)
  all <- all[!duplicated(gather(all, "call", ""))]
  results <- setNames(lapply(all, try_offer, plans), gather(all, "call", ""))
  table <- for_outputs(cv, class = "gpcv_remedies", function(s) {
    rows <- lapply(offers[[s]], function(offer) score_offer(offer, results[[offer$call]], cv, s))
    table <- stack_tables(c(list(no_remedies), rows))
    lapply(table, `[`, order(-table$gain))
  })
  faulty <- lengths(pluck(examine_all(cv, NULL, NULL), "found")) > 0
  structure(table, faulty = series_names(cv$data)[faulty])
}

no_remedies <- list(
  remedy = character(),
  call = character(),
  gain = double(),
  std_error = double(),
  findings = character()
)

check_improvable <- function(cv) {
  if (!facts_of(cv, 1)$own) {
    fail(
      "Only gpcv's own models have remedies.",
      "Fit gp_auto() to the same data, and give both results to cv_compare()."
    )
  }
  if (cv$method == "holdout") {
    fail(
      "A remedy that is chosen on the new rows could no longer be tested on them.",
      "Choose it with cv_improve(cross_validate(cv$model))."
    )
  }
  if (cv$method != "refit" || any_series(cv, "optimistic")) {
    fail(
      "Hyperparameters that have seen the held-out rows would favour the most flexible remedy.",
      "Use cross_validate(fit), on a model without fitted values in `fixed`."
    )
  }
}

offers_for <- function(cv, s, name) {
  remedies <- facts_of(cv, s)$remedies
  single <- Map(
    function(changes, label) {
      make <- function() rlang::inject(stats::update(cv$model, !!!changes))
      list(remedy = label, call = remedy_call(changes, name), make = make)
    },
    unname(remedies),
    remedy_labels[names(remedies)]
  )
  call <- paste0("gp_auto(", name, "$model)")
  c(single, list(list(remedy = "gp_auto()", call = call, make = function() gp_auto(cv$model))))
}

# NULL if these data refuse it.
try_offer <- function(offer, plans) {
  tryCatch(quietly(run_cv(offer$make(), plans, "refit")), gpcv_error = function(e) NULL)
}

# NULL if it failed on rows that the model predicts.
score_offer <- function(offer, result, cv, s) {
  before <- row_losses(cv, s)
  after <- if (!is.null(result)) row_losses(result, s)$loss
  if (!all(rownames(before$loss) %in% rownames(after))) {
    return(NULL)
  }
  old <- before$loss[, "crps"]
  new <- after[rownames(before$loss), "crps"]
  ratio <- mean(new) / mean(old)
  list(
    remedy = offer$remedy,
    call = offer$call,
    gain = 1 - ratio,
    std_error = ask_core(core_pooled_mean, old - new, before$unit)[2] / mean(old),
    findings = toString(examine(result, s)$found)
  )
}

#' @export
print.gpcv_remedies <- function(x, ...) {
  if (!all(c("output", names(no_remedies)) %in% names(x))) {
    return(NextMethod())
  }
  writeLines(cli::style_bold("Remedies: the share of CRPS that each saves on the same folds"))
  print_outputs(x, function(rows) say_remedies(rows, rows$output[1] %in% attr(x, "faulty")))
}

say_remedies <- function(rows, faulty) {
  shown <- paste0(round(100 * rows$gain), "% (se ", round(100 * rows$std_error), ")")
  left <- ifelse(nzchar(rows$findings), paste("  still", rows$findings), "")
  writeLines(paste0("  ", format(rows$remedy), "  ", format(shown, justify = "right"), left))
  clear <- which(rows$gain > pmax(least_gain, rows$std_error * qnorm(1 - 0.025 / nrow(rows))))
  sound <- which(faulty & !nzchar(rows$findings) & rows$gain > -pmin(rows$std_error, least_gain))
  offer <- function(words, row) {
    say(words, indent = 2)
    writeLines(paste0("    ", plain(rows$call[row])))
  }
  if (length(clear) > 0) {
    offer("The best clear gain is from:", clear[1])
  } else {
    say(
      "No remedy is clearly better",
      if (faulty) " in CRPS." else " than the model as it is.",
      indent = 2
    )
  }
  if (length(sound) > 0 && !sound[1] %in% clear[1]) {
    offer("The best that leaves no finding is:", sound[1])
  }
}
