#' Hyperparameters in the data's units
#'
#' A length-scale is in its input's units (days for dates, seconds for times), and infinite for a
#' constant input. `outputscale` and `noise` are variances. They and `mean` are on the response's
#' scale, or its log under `outcome_transform = "log"`. A linear trend's `mean` is an intercept and
#' a slope for each numeric input. There is no `noise` when it was known.
#'
#' @param fit A model, or the result of a refit cross-validation.
#' @return A list that [gp_fit()] takes as `fixed`: `lengthscale`, `outputscale`, `noise`, `mean`,
#'   `alpha` for the rational quadratic kernel, and `kernel`. Several outputs give a list of those,
#'   and so do the members of a mixture and the folds of a refit, in that order from the inside.
#' @examples
#' fit <- gp_fit(stack.loss ~ ., stackloss)
#' hyperparameters(fit)
#'
#' # How much does the noise move from fold to fold?
#' sapply(hyperparameters(cross_validate(fit, 5, seed = 1)), function(h) h$noise)
#' @export
hyperparameters <- function(fit) {
  if (inherits(fit, "gpcv_cv_results")) {
    return(fold_hyperparameters(check_results(fit)))
  }
  check_model(fit)
  by_member(fit, function(member, i) {
    hyper_lists(lapply(seq_along(member$hyper), member_table, model = member), member)
  })
}

by_member <- function(model, f) {
  each <- Map(f, members(model), seq_along(members(model)))
  if (inherits(model, "gpcv_ensemble")) each else each[[1]]
}

# `tables` has one table for each series.
hyper_lists <- function(tables, model) {
  one_draw <- function(k) {
    lists <- lapply(tables, hyper_list, k, model$data, named = !isFALSE(model$data$named))
    if (length(lists) == 1) lists[[1]] else setNames(lists, series_names(model$data))
  }
  if (!inherits(model, "gpcv_saas")) {
    return(one_draw(1))
  }
  lapply(seq_len(max(lengths(lapply(tables, `[[`, "kernel")))), one_draw)
}

hyper_list <- function(table, k, data, named = TRUE) {
  if (k > length(table$kernel)) {
    return(NULL)
  }
  mean <- table$mean[k, ]
  if (length(mean) > 1) {
    mean <- setNames(mean[c(TRUE, !is_factor(data))], if (named) mean_names(data))
  }
  Filter(
    Negate(is.null),
    list(
      lengthscale = setNames(table$lengthscale[k, ], if (named) names(data$types)),
      outputscale = table$outputscale[k],
      noise = if (is.null(data$noise)) table$noise[k],
      mean = mean,
      alpha = if (table$kernel[k] == "rq") table$alpha[k],
      kernel = table$kernel[k]
    )
  )
}

# The numbers of a table as a matrix, with a row for each member and a named column for each.
hyper_columns <- function(table, data) {
  rows <- lapply(seq_along(table$kernel), function(k) {
    values <- hyper_list(table, k, data)
    unlist(lapply(setdiff(names(values), "kernel"), function(name) {
      parts <- names(values[[name]])
      setNames(values[[name]], if (is.null(parts)) name else paste0(name, "[", parts, "]"))
    }))
  })
  do.call(rbind, rows)
}

table_rows <- function(table, rows) {
  for (name in c("kernel", "outputscale", "noise", "alpha")) {
    table[[name]] <- table[[name]][rows]
  }
  for (name in c("lengthscale", "mean")) {
    table[[name]] <- table[[name]][rows, , drop = FALSE]
  }
  table
}

fold_hyperparameters <- function(cv) {
  if (is.null(cv$refits) || inherits(cv$model, "gpcv_learner")) {
    fail(
      "Only a refit of a gpcv model has hyperparameters for each fold.",
      "Call hyperparameters() on the model instead."
    )
  }
  lapply(seq_along(cv$plan$test), function(fold) {
    by_member(cv$model, function(member, i) {
      tables <- lapply(cv$refits[[i]], function(r) table_rows(r$hyper, r$hyper_fold == fold))
      hyper_lists(tables, member)
    })
  })
}
