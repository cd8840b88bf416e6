#' Diagnose any model's held-out predictions
#'
#' Wraps normal predictions that were made elsewhere. Nothing is known of how they depend on each
#' other, so verdicts treat their z as independent, and baselines leave one row out.
#'
#' @param observed The measured values: a vector, or a column for each output.
#' @param mean,sd The predictive means and standard deviations, shaped like `observed`. `sd` should
#'   include the noise, and may be one number.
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
as_cv_results <- function(observed, mean, sd) {
  y <- numeric_table(observed, "observed")
  if (nrow(y) < 2) {
    fail("`observed` needs at least two values.")
  }
  if (is_number(sd)) {
    sd <- array(sd, dim(y))
  }
  mean <- numeric_table(mean, "mean", y)
  sd <- numeric_table(sd, "sd", y)
  wrong <- which(sd < smallest_spread, arr.ind = TRUE)
  if (nrow(wrong) > 0) {
    cell_error("sd", wrong[1, 1], format(sd[wrong][1]), "", "Give positive standard deviations.")
  }
  outputs <- sub("^observed(?=[0-9]*$)", "y", colnames(y), perl = TRUE)
  y[is.na(mean + sd)] <- NA
  data <- new_data(list(matrix(0, nrow(y), 0)), y, NULL, list(), outputs)
  plan <- loo_plan(length(data$rows))
  plan$about <- "The predictions were made elsewhere, so their z are treated as independent."
  series <- lapply(seq_along(outputs), function(s) {
    predictive <- normal_predictive(mean[data$rows, s], sd[data$rows, s])
    outcome <- list(predictive = predictive, failure = character(length(data$rows)))
    one <- new_series(outcome, s, data, plan, cv_options())
    c(one, list(facts = result_facts(NULL, data, s, one, "given", cv_options())))
  })
  new_cv_results(NULL, data, series, "given", cv_options())
}

numeric_table <- function(x, name, like = NULL) {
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
  table <- bind_columns(Map(numeric_column, columns, names(columns)))
  if (is.null(like)) {
    return(table)
  }
  if (!identical(dim(table), dim(like))) {
    fail(paste0(
      "`",
      name,
      "` is ",
      shape_text(dim(table)),
      ", and `observed` is ",
      shape_text(dim(like)),
      "."
    ))
  }
  if (setequal(colnames(table), colnames(like))) table[, colnames(like), drop = FALSE] else table
}
