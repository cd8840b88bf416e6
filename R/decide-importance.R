#' Which inputs matter?
#'
#' `importance` is the share of the response's variance by which the held-out squared error grows
#' without an input's information. For independent inputs and a good model, it is the total Sobol
#' index times the share of the variance that is not noise. Interactions count for each input in
#' them, so the shares may add up to more than 1.
#'
#' Each fold's model predicts its held-out rows again, with the input taken from other rows. A wrong
#' value costs twice as much as no value, so the growth in error is halved. The values that are put
#' in agree with the row's other inputs, as far as a regression on them can tell.
#'
#' Terms that are made from one column, such as `a`, `I(a^2)` and `a:b`, move with it. Inputs that
#' add up to the same total in every row are the parts of a blend: when one moves, the others make
#' up the total in the proportions that they had. The printout says so.
#'
#' A label that the folds hold out whole, such as the site, tells nothing about a new one, so its
#' importance is 0.
#'
#' Inputs that can stand in for each other each matter little. If others explain three quarters
#' of an input's variance, the printout and the plot also give what the set is worth together.
#'
#' An input is said to matter if its importance is beyond chance, at 5% over all the inputs. Up to
#' 2,000 held-out rows are used, and there may be 1,000 inputs. A plugged-in model is fitted again
#' in each fold.
#'
#' @inheritParams cv_metrics
#' @inheritParams plot_parity
#' @param x A result of `cv_importance()`, or a [cv_results] object.
#' @return A data frame with `output`, `input`, `importance` and `std_error`, most important first.
#'   Its attribute `together` is the same for the sets of inputs that stand in for each other.
#'   `plot_importance()` returns a ggplot.
#' @seealso [plot_effects()], for which way each input acts.
#' @examples
#' importance <- cv_importance(cross_validate(gp_fit(stack.loss ~ ., stackloss)))
#' importance
#' plot_importance(importance)
#' @export
cv_importance <- function(cv, outputs = NULL) {
  cv <- showing(current_results(cv), outputs)
  check_importance(cv)
  tick <- progress_bar("Importance", length(cv$series))
  blends <- find_blends(cv$data)
  all <- for_outputs(cv, function(s) {
    tick(s - 1)
    series_importance(cv, s, blends)
  })
  part <- function(rows) lapply(all[c("output", "input", "importance", "std_error")], `[`, rows)
  table <- new_table(part(!all$set), "gpcv_importance")
  attr(table, "together") <- new_table(part(all$set))
  attr(table, "blends") <- if (length(blends) > 0) blend_notes(blends, cv$data)
  attr(table, "given") <- cv$options$given
  attr(table, "unseen") <- readable(importance_names(cv$data)[new_labels(cv, shown_series(cv)[1])])
  attr(table, "least_z") <- max(all$critical)
  table
}

most_importance_inputs <- 1000

has_importance <- function(cv) {
  refittable <- !is.null(cv$model) && (traits(cv$model)$native || cv$method != "holdout")
  refittable && length(cv$data$types) <= most_importance_inputs
}

check_importance <- function(cv) {
  if (length(cv$data$types) > most_importance_inputs) {
    fail("cv_importance() takes at most 1,000 inputs.", "Fit a model of those that may matter.")
  }
  if (!has_importance(cv)) {
    fail(
      "Importance needs a model that can predict the held-out rows again.",
      "Use cross_validate(), with cv_learner() for another package's model."
    )
  }
}

series_importance <- function(cv, s, blends) {
  measured <- measured_rows(cv$data, s)
  known <- evenly(measured, 2000)
  folds <- importance_folds(cv, s)
  held <- unlist(pluck(folds, "test"))
  known <- sort(union(known, held))
  free <- free_inputs(cv$data)
  x <- series_inputs(cv$data, s)[known, free, drop = FALSE]
  # A label that is new in every fold tells nothing, and can stand in for nothing.
  unseen <- which(free %in% new_labels(cv, s))
  apart <- lapply(free, function(j) c(match(other_parts(blends, j), free), unseen))
  apart[unseen] <- list(seq_along(free))
  each <- dependences(x, is_factor(cv$data)[free], apart)
  sets <- c(as.list(seq_along(each)), stand_ins(each))
  count <- min(24, max(2, round(6e4 / length(held) / max(10, length(sets)))))
  swap <- function(inputs, test) {
    rows <- rep(match(test, known), count)
    u <- (rep(seq_len(count), each = length(test)) - (rows * 0.618034) %% 1) / count
    whole <- length(inputs) > 1
    donors <- if (whole) order(x[, inputs[1]])[ceiling(u * nrow(x))]
    donors <- donors %||% donor_rows(each[[inputs]], rows, u)
    list(inputs = free[setdiff(inputs, unseen)], row = known[rows], donor = known[donors])
  }
  points <- lapply(folds, function(fold) {
    as_is <- list(inputs = integer(), row = fold$test, donor = fold$test)
    swaps <- c(list(as_is), lapply(sets, swap, fold$test))
    matrix(swapped_points(pooled_model(cv), s, fold, swaps, blends), length(fold$test))
  })
  points <- do.call(rbind, points)
  unit <- as_ids(cv$series[[s]]$plan$unit[held])
  y <- cv$data$y[held, s]
  if (!is.null(cv$data$low)) {
    # A prediction that a censored row allows is as good as right.
    points <- y + points - pmin(pmax(points, cv$data$low[held, s]), cv$data$high[held, s])
  }
  spread <- (y - mean(cv$data$y[measured, s]))^2
  scores <- vapply(
    seq_along(sets),
    function(k) {
      shifts <- points[, 1] - points[, 1 + (k - 1) * count + seq_len(count), drop = FALSE]
      error_growth(y - points[, 1], shifts, spread, unit)
    },
    numeric(2)
  )
  names <- readable(importance_names(cv$data)[free])
  columns <- list(
    input = vapply(sets, function(inputs) paste(names[inputs], collapse = " + "), ""),
    importance = scores[1, ],
    std_error = scores[2, ],
    set = lengths(sets) > 1
  )
  critical <- stats::qt(1 - false_alarm_rate / max(2, length(each)), max(unit, 2) - 1)
  c(lapply(columns, `[`, order(-scores[1, ])), critical = critical)
}

# A column that several terms are made from goes by its own name.
importance_names <- function(data) {
  led <- led_columns(data)
  shared <- table(unlist(input_variables(data)))[led] > 1
  ifelse(shared %in% TRUE, led, names(data$types))
}

# Half the growth in squared error, as a share of the `spread`, and its standard error. In that, a
# row's error counts twice: once held out, and once through the folds that it trains.
error_growth <- function(error, shifts, spread, unit) {
  luck <- error * rowMeans(shifts)
  growth <- luck + rowMeans(shifts^2) / 2
  share <- sum(growth) / sum(spread)
  c(share, ask_core(core_pooled_mean, (growth + luck - share * spread) / mean(spread), unit)[2])
}

# For each fold with a share in the work: its `test` and `train` rows, and its `fits` and those of
# its `sources`. The closed form has none, and its many small folds are joined, as each would need a
# factorisation.
importance_folds <- function(cv, s) {
  series <- cv$series[[s]]
  plan <- series$plan
  p <- judged_points(cv, s)
  at <- evenly(seq_along(p$row), min(2000, 2e8 / length(cv$data$types)^2))
  joined <- cv$method == "fixed" && is.null(plan$train) && length(plan$test) > most_loo_rows
  part <- if (joined) seq_along(plan$test) %% 10 else seq_along(plan$test)
  lapply(split(at, part[p$fold[at]]), function(own) {
    f <- p$fold[own[1]]
    left_out <- unlist(plan$test[part == part[f]])
    train <- if (joined) seq_along(plan$unit)[-left_out] else training_rows(plan, f)
    sources <- cv$series[sources_of(pooled_model(cv)$data, s)]
    sources <- lapply(sources, function(source) source$fits[[f]][[1]])
    list(test = p$row[own], train = train, fits = series$fits[[f]], sources = sources)
  })
}

least_importance <- 0.001

matters <- function(rows, critical) {
  (rows$importance > pmax(least_importance, (critical %||% 2) * rows$std_error)) %in% TRUE
}

importance_sentences <- function(x, output) {
  rows <- as.data.frame(x)[x$output == output, ]
  sets <- attr(x, "together")[attr(x, "together")$output == output, ]
  unseen <- intersect(rows$input, attr(x, "unseen"))
  rows <- rows[!rows$input %in% unseen, ]
  given <- setdiff(attr(x, "given"), output)
  clear <- matters(rows, attr(x, "least_z"))
  c(
    attr(x, "blends"),
    if (length(given) > 0) {
      paste0("This is what each input adds to the given ", listing(ticked(given)), ".")
    },
    if (length(unseen) > 0) {
      paste0(
        "The folds hold out whole levels of ",
        listing(ticked(unseen)),
        ", so they cannot help."
      )
    },
    if (any(clear)) {
      paste0("Inputs that clearly matter: ", listing(ticked(rows$input[clear]), 10), ".")
    },
    if (!all(clear)) {
      paste0("Not shown to add anything to the rest: ", listing(ticked(rows$input[!clear])), ".")
    },
    if (NROW(sets) > 0) {
      paste0(
        paste(ticked(sets$input), "can stand in for each other, so each adds little alone."),
        paste(" Together they are worth", percent(sets$importance)),
        paste0(" (standard error ", percent(sets$std_error), ").")
      )
    }
  )
}

#' @export
print.gpcv_importance <- function(x, ...) {
  if (!all(c("output", "input", "importance", "std_error") %in% names(x))) {
    return(NextMethod())
  }
  say("Growth in held-out squared error without each input, as a share of the variance")
  print_outputs(x, function(rows) {
    shown <- utils::head(rows, 20)
    shown <- list(input = plain(shown$input), round(shown[c("importance", "std_error")], 3))
    print(data.frame(shown), row.names = FALSE)
    say_each(importance_sentences(x, rows$output[1]))
  })
}
