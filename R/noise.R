# Known noise variances, for training rows and for new ones.

# `noise_var` may name columns of `data`, bare or in quotes.
find_noise <- function(quosure, data, where = "data") {
  if (rlang::quo_is_null(quosure)) {
    return(NULL)
  }
  columns <- if (is.data.frame(data)) data[!is.na(names(data)) & nzchar(names(data))]
  noise <- explain_errors(rlang::eval_tidy(quosure, columns), "Cannot evaluate `noise_var`")
  if (
    !is.character(noise) ||
      is.null(columns) ||
      length(noise) == nrow(data) && !all(noise %in% names(data))
  ) {
    return(noise)
  }
  for (name in setdiff(noise, names(data))) {
    missing_column(name, data, where)
  }
  data[noise]
}

# Which columns are the variances, or their square roots.
holds_noise <- function(data, noise) {
  if (NROW(noise) != nrow(data)) {
    return(logical(ncol(data)))
  }
  variances <- lapply(split_columns(noise, "noise_var"), as.vector)
  vapply(
    data,
    function(column) {
      is.numeric(column) &&
        any(vapply(
          variances,
          function(v) {
            is.numeric(v) &&
              (identical(as.double(column), as.double(v)) ||
                identical(as.double(column)^2, as.double(v)))
          },
          NA
        ))
    },
    NA
  )
}

# An n x m matrix.
noise_matrix <- function(noise, n, m) {
  if (is.null(noise)) {
    return(NULL)
  }
  columns <- split_columns(noise, "noise_var")
  single <- length(columns) == 1 && length(columns[[1]]) == 1
  if (!single) {
    check_column_lengths(columns, n)
  }
  if (!length(columns) %in% c(1, m)) {
    fail(
      paste0(
        "`noise_var` has ",
        count_of(length(columns), "column"),
        " for ",
        count_of(m, "output"),
        "."
      ),
      "Give one column for all outputs, or one for each."
    )
  }
  columns <- Map(check_variances, columns, names(columns))
  if (single && is.na(columns[[1]])) {
    wrong_argument("noise_var", "a variance", noise)
  }
  array(unlist(columns, use.names = FALSE), c(n, m))
}

check_variances <- function(values, name) {
  if (is.logical(values) && !all(is.na(values))) {
    wrong_argument(name, "variances", values)
  }
  values <- numeric_column(values, name)
  row <- which(values < 0)[1]
  if (!is.na(row)) {
    cell_error(
      name,
      row,
      format(values[row]),
      ", and a variance cannot be negative",
      "Give the square of the standard deviation."
    )
  }
  values
}
