#' Diagnose any model's held-out predictions
#'
#' Wraps normal predictions that were made elsewhere. Verdicts treat their z as independent, unless
#' `groups` or `covariance` say otherwise. Baselines leave out one row, or one group.
#'
#' @param observed The measured values: a vector, or a column for each output.
#' @param mean,sd The predictive means and standard deviations, shaped like `observed`. `sd` should
#'   include the noise, and may be one number. Without it, `observed` may be `TRUE` or `FALSE`, or 1
#'   or 0, and `mean` the chance of the first.
#' @param inputs A data frame or matrix with a row for each value. Verdicts and plots then look
#'   along its columns.
#' @param groups A label for each row, or a column of `inputs`: the block, window or group in which
#'   it was held out. Each counts as one observation.
#' @param covariance The errors' covariance matrix, noise included; a list of them for several
#'   outputs. It takes the place of `sd`, and adds the joint diagnostics of [cv_holdout()].
#' @return A [cv_results] object.
#' @seealso [cv_learner()], to have gpcv run the folds.
#' @examples
#' fit <- lm(dist ~ speed, cars)
#' leverage <- hatvalues(fit)
#' as_cv_results(
#'   cars$dist,
#'   mean = cars$dist - residuals(fit) / (1 - leverage),
#'   sd = lm.influence(fit)$sigma / sqrt(1 - leverage)
#' )
#' @export
as_cv_results <- function(observed, mean, sd, inputs = NULL, groups = NULL, covariance = NULL) {
  y <- numeric_table(observed, "observed")
  if (nrow(y) < 2) {
    fail("`observed` needs at least two values.")
  }
  units <- if (length(dim(observed)) < 3) lapply(split_columns(observed, "observed"), units_of)
  mean <- numeric_table(mean, "mean", y, units)
  covariance <- given_covariances(covariance, y)
  chances <- missing(sd) && is.null(covariance) && is_zero_or_one(y[!is.na(y)]) && are_chances(mean)
  sd <- given_sd(
    if (chances) {
      1
    } else if (!missing(sd)) {
      sd
    },
    covariance,
    y,
    units
  )
  outputs <- sub("^observed(?=[0-9]*$)", "y", colnames(y), perl = TRUE)
  y[is.na(mean + sd)] <- NA
  data <- given_data(inputs, y, outputs)
  groups <- row_labels(label_argument(rlang::enquo(groups), data, "groups"), data, "groups")
  plan <- if (is.null(groups)) loo_plan(length(data$rows)) else unit_plan(grouping(groups))
  plan$about <- paste(
    "The predictions were made elsewhere,",
    if (!is.null(covariance)) {
      "and came with their errors' covariance."
    } else if (!is.null(groups)) {
      paste0("so each of their ", count_of(length(plan$test), "group"), " is one observation.")
    } else {
      "so their z are treated as independent."
    }
  )
  series <- lapply(seq_along(outputs), function(s) {
    rows <- data$rows[unlist(plan$test)]
    predictive <- if (chances) {
      chance_predictive(mean[rows, s])
    } else {
      normal_predictive(mean[rows, s], sd[rows, s])
    }
    outcome <- list(predictive = predictive, failure = character(length(plan$test)))
    one <- new_series(outcome, s, data, plan, cv_options())
    if (!is.null(covariance)) {
      one$correlation <- stats::cov2cor(covariance[[s]])[data$rows, data$rows, drop = FALSE]
      at <- usable(one)
      rows <- data$rows[at]
      z <- (y[rows, s] - mean[rows, s]) / sd[rows, s]
      one$joint <- joint_errors(at, z, sd[rows, s], one$correlation[at, at, drop = FALSE])
    }
    c(one, list(facts = result_facts(NULL, data, s, one, "given", cv_options())))
  })
  new_cv_results(NULL, data, series, "given", cv_options())
}

given_data <- function(inputs, y, outputs) {
  if (is.null(inputs)) {
    return(new_data(list(matrix(0, nrow(y), 0)), y, NULL, list(), outputs))
  }
  inputs <- without_geometry(inputs)
  if (!is.atomic(inputs) && !is.data.frame(inputs)) {
    wrong_argument("inputs", "a vector, matrix or data frame", inputs)
  }
  columns <- split_columns(inputs, "x")
  table <- list(inputs = columns, outputs = split_columns(`colnames<-`(y, outputs), "y"))
  with_points(data_from_columns(table, NULL, printed_rows(inputs)), inputs)
}

given_sd <- function(sd, covariance, y, units) {
  implied <- if (!is.null(covariance)) sqrt(vapply(covariance, diag, y[, 1]))
  sd <- sd %||% unname(implied) %||% fail("`sd` is missing.", "Give it, or `covariance`.")
  if (is.atomic(sd) && length(sd) == 1) {
    sd <- array(numeric_column(sd, "sd", units[[1]]), dim(y))
  }
  sd <- numeric_table(sd, "sd", y, units)
  wrong <- which(sd < smallest_spread, arr.ind = TRUE)
  if (nrow(wrong) > 0) {
    cell_error("sd", wrong[1, 1], format(sd[wrong][1]), "", "Give positive standard deviations.")
  }
  wrong <- if (!is.null(implied)) which(abs(implied / sd - 1) > 1e-3, arr.ind = TRUE)
  if (length(wrong) > 0) {
    problem <- paste(", where `covariance` implies", format(implied[wrong][1]))
    cell_error("sd", wrong[1, 1], format(sd[wrong][1]), problem, "Leave `sd` out, or correct one.")
  }
  sd
}

# A list with one for each output, or NULL.
given_covariances <- function(covariance, y) {
  if (is.null(covariance)) {
    return(NULL)
  }
  if (nrow(y) > most_joint_rows) {
    fail("`covariance` is taken for at most 3,000 values.", "Give `sd` and `groups` instead.")
  }
  each <- if (is.matrix(covariance)) list(covariance) else covariance
  sound <- function(a) is.numeric(a) && identical(dim(a), dim(y)[c(1, 1)]) && all(is.finite(a))
  if (!is.list(each) || length(each) != ncol(y) || !all(vapply(each, sound, NA))) {
    wanted <- paste("a finite", shape_text(dim(y)[c(1, 1)]), "matrix for each output")
    wrong_argument("covariance", wanted, covariance)
  }
  if (!all(vapply(each, is_covariance, NA))) {
    fail("`covariance` is not symmetric and positive definite.", "Give that of the errors.")
  }
  if (setequal(names(each), colnames(y))) each[colnames(y)] else each
}

# But for rounding; a singular one will do.
is_covariance <- function(a) {
  if (any(diag(a) <= 0)) {
    return(FALSE)
  }
  a <- unname(stats::cov2cor(a))
  max(abs(a - t(a))) < 1e-6 && nrow(pivoted_root(a + diag(1e-6, nrow(a)))) == nrow(a)
}

numeric_table <- function(x, name, like = NULL, units = NULL) {
  if (length(x) == 0 || (!is.atomic(x) && !is.data.frame(x))) {
    wrong_argument(name, "a vector, matrix or data frame", x)
  }
  if (length(dim(x)) == 3 && dim(x)[2] == 1) {
    x <- matrix(x, dim(x)[1])
  }
  columns <- split_columns(x, name)
  if (is.null(like)) {
    check_distinct_names(names(columns))
  }
  units <- if (setequal(names(columns), names(units))) units[names(columns)] else units
  units <- rep_len(units %||% list(NULL), length(columns))
  table <- bind_columns(Map(numeric_column, columns, names(columns), units))
  if (is.null(like)) {
    return(table)
  }
  if (!identical(dim(table), dim(like))) {
    shapes <- c(shape_text(dim(table)), shape_text(dim(like)))
    fail(paste0(ticked(name), " is ", shapes[1], ", and `observed` is ", shapes[2], "."))
  }
  if (setequal(colnames(table), colnames(like))) table[, colnames(like), drop = FALSE] else table
}
