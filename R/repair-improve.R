#' Try the remedies, and see which work
#'
#' Changes one option of the model at a time, cross-validates each on the same folds, and does the
#' same for [gp_auto()]. Only the remedies that apply to these data are tried. For a model from
#' `gp_auto()`, those are bounds, robust noise, a linear trend and links. A curve, a SAAS model or
#' an ensemble is set against `gp_auto()` alone.
#'
#' The best of several remedies looks better than it is. So printing calls one a gain only if it
#' saves at least 2% and passes a 5% test that allows for how many were tried. If the model
#' has a finding, it also names the best remedy that leaves none and costs nothing.
#'
#' Beyond four outputs, printing shows the four with the largest gains.
#'
#' From 1,000 held-out rows on, the remedies first run on enough folds to hold out 200. One stops
#' there if, by two standard errors, it saves under 2%, or is 2% behind the best. Its gain is then
#' from those folds, and its `findings` are `NA`.
#'
#' @param cv A refit [cross_validate()] result of one of gpcv's own models.
#' @return A data frame, best first within each `output`: the `remedy`; the `call`, which is R code
#'   that makes the model; the `gain`, which is the share of CRPS that it saves; its `std_error`;
#'   and the `findings` that the quick checks still make. Where some inputs together mark repeated
#'   sites, `site_gain` and `site_std_error` are the same with whole sites held out, and printing
#'   recommends nothing that is worse there.
#' @examples
#' cv <- cross_validate(gp_fit(Volume ~ ., trees), 5, seed = 1)
#' remedies <- cv_improve(cv)
#' remedies
#' eval(str2lang(remedies$call[1]))
#' @export
cv_improve <- function(cv) {
  name <- result_name(cv, substitute(cv), sys.parent())
  cv <- current_results(cv, "cv")
  check_improvable(cv)
  plans <- pluck(cv$series, "plan")
  options <- cv_options(given = cv$options$given)
  if (!is.null(cv$calibration) || !identical(cv$options, options)) {
    cv <- run_cv(cv$model, plans, "refit", options)
  }
  offers <- lapply(seq_along(plans), function(s) {
    if (!is_untested(cv$series[[s]])) offers_for(cv, s, name)
  })
  all <- unlist(offers, recursive = FALSE)
  all <- all[!duplicated(gather(all, "call", ""))]
  models <- with_progress(all, "Fitting remedies", function(offer) tried(offer$make()))
  names(models) <- gather(all, "call", "")
  models <- Filter(length, models)
  calls <- lapply(offers, function(own) intersect(gather(own, "call", ""), names(models)))
  faulty <- lengths(pluck(diagnose(cv), "found")) > 0
  losers <- lapply(seq_along(plans), function(s) {
    heat_losers(cv, s, models[calls[[s]]], options, faulty[s])
  })
  finalists <- unique(unlist(Map(setdiff, calls, lapply(losers, names))))
  results <- with_progress(models[finalists], "Trying remedies", function(model) {
    result <- tried(run_cv(model, plans, "refit", options))
    if (!is.null(result)) c(result, list(found = pluck(diagnose(result), "found")))
  })
  sited <- any(gather(pluck(pluck(cv$series, "facts"), "transfer"), "where", "") == "site")
  table <- for_outputs(cv, class = "gpcv_remedies", function(s) {
    site_gain <- if (sited) site_scorer(cv, s)
    rows <- lapply(offers[[s]], function(offer) {
      row <- score_offer(offer, results[[offer$call]], losers[[s]][[offer$call]], cv, s)
      finalist <- if (offer$call %in% finalists) models[[offer$call]]
      c(row, if (sited && !is.null(row)) site_gain(finalist))
    })
    table <- stack_tables(c(list(c(no_remedies, if (sited) no_site_gains)), rows))
    lapply(table, `[`, order(-table$gain))
  })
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
  if (!traits(cv$model)$native) {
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
  auto <- list(remedy = "gp_auto()", call = call, make = function() gp_auto(cv$model))
  c(single, if (!inherits(score_model(cv$model), "gpcv_auto")) list(auto))
}

# NULL if it failed on rows that the model predicts.
score_offer <- function(offer, result, heat, cv, s) {
  gain <- crps_gain(cv, result, s) %||% heat
  findings <- if (is.null(result)) NA_character_ else toString(result$found[[s]])
  if (!is.null(gain)) {
    c(offer[c("remedy", "call")], gain, findings = findings)
  }
}

no_site_gains <- list(site_gain = double(), site_std_error = double())

# A function that gives a model's gain when whole sites are held out.
site_scorer <- function(cv, s) {
  plan <- site_plan(cv$data, s, cv$series[[s]]$plan)
  at_sites <- function(model) bare_result(model, s, plan, "refit", cv_options())
  before <- if (!is.null(plan)) at_sites(cv$model)
  function(model) {
    gain <- if (!is.null(plan) && !is.null(model)) crps_gain(before, at_sites(model), s)
    setNames(gain %||% list(NA_real_, NA_real_), names(no_site_gains))
  }
}

# What the user can call the result. Where lapply() or the like has passed it on, that is an element
# of the list that they gave to it. `frame` is the caller's.
result_name <- function(cv, given, frame) {
  if (!is.language(given) || identical(given, quote(.))) {
    return("cv")
  }
  outer <- frame
  while (outer > 0 && isNamespace(environment(sys.function(outer)) %||% emptyenv())) {
    frame <- outer
    outer <- sys.parents()[outer]
  }
  for (list in if (outer != frame) as.list(sys.call(frame))[-1]) {
    plain <- is.name(list) || rlang::is_call(list, c("$", "[[", "["))
    items <- if (plain) tryCatch(eval(list, sys.frame(outer)), error = function(e) NULL)
    at <- if (rlang::is_bare_list(items)) Position(function(item) identical(item, cv), items)
    if (isTRUE(at > 0)) {
      return(paste0(deparse1(list), "[[", at, "]]"))
    }
  }
  if (outer != frame && rlang::is_call(given, "[[")) "cv" else deparse1(given)
}

#' @export
print.gpcv_remedies <- function(x, ...) {
  if (!all(c("output", names(no_remedies)) %in% names(x))) {
    return(NextMethod())
  }
  writeLines(cli::style_bold("Remedies: the share of CRPS that each saves on the same folds"))
  if (nrow(x) == 0) {
    say("No remedy is left to try. More runs or another input may help: see learning_curve().")
  }
  outputs <- unique(x$output)
  if (length(outputs) > most_printed) {
    outputs <- unique(x$output[order(-x$gain)])
  }
  show <- function(rows) say_remedies(rows, rows$output[1] %in% attr(x, "faulty"))
  print_outputs(x, show, outputs)
}

say_remedies <- function(rows, faulty) {
  gains <- function(gain, error) {
    points <- function(share) number(round(100 * share))
    format(paste0(points(gain), "% (se ", points(error), ")"), justify = "right")
  }
  is_clear <- function(gain, error) gain > pmax(least_gain, error * qnorm(1 - 0.025 / nrow(rows)))
  sited <- !all(is.na(rows$site_gain))
  at_sites <- if (sited) {
    ifelse(
      is.na(rows$site_gain),
      "",
      paste("  at a new site", gains(rows$site_gain, rows$site_std_error))
    )
  }
  left <- ifelse(nzchar(rows$findings), paste("  still", rows$findings), "")
  stopped <- is.na(rows$findings)
  left[stopped] <- "  stopped after the first folds"
  here <- gains(rows$gain, rows$std_error)
  writeLines(paste0("  ", format(rows$remedy), "  ", here, at_sites, left))
  harmless <- if (sited) rows$site_gain > -least_gain else TRUE
  clear <- which(is_clear(rows$gain, rows$std_error) & harmless & !stopped)
  free <- rows$gain > -pmin(rows$std_error, least_gain)
  sound <- which(faulty & !nzchar(rows$findings) & free & harmless)
  offer <- function(words, row) {
    say(words, indent = 2)
    writeLines(paste0("    ", plain(rows$call[row])))
  }
  no_worse <- if (sited) ", and no worse at a new site"
  if (length(clear) > 0) {
    offer(paste0("The best clear gain", no_worse, if (sited) ",", " is from:"), clear[1])
  } else {
    than <- if (faulty) " in CRPS" else " than the model as it is"
    say("No remedy is clearly better", than, no_worse, ", given how many were tried.", indent = 2)
  }
  if (length(sound) > 0 && !sound[1] %in% clear[1]) {
    offer("The best that leaves no finding is:", sound[1])
  }
  best <- which.max(rows$site_gain)
  if (sited && is_clear(rows$site_gain, rows$site_std_error)[best] && !best %in% clear[1]) {
    offer("For new sites alone, the best clear gain is from:", best)
  }
}
