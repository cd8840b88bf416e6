# Arrays with leading batch dimensions, as BoTorch has them.

# batch x n x d to a list of n x d matrices.
unstack_batches <- function(x, name) {
  if (!is.numeric(x)) {
    wrong_argument(name, "numeric when it has batch dimensions", x)
  }
  last <- utils::tail(dim(x), 2)
  flat <- matrix(as.double(x), ncol = prod(last))
  lapply(seq_len(nrow(flat)), function(b) {
    element <- matrix(flat[b, ], last[1], last[2])
    for (j in seq_len(last[2])) {
      check_finite(element[, j], paste0(name, j))
    }
    element
  })
}

# batch x n (x m) to n x series.
unstack_series <- function(y, lead, name) {
  y <- if (is.data.frame(y)) as.matrix(y) else y
  dims <- dim(y) %||% length(y)
  if (
    !(length(dims) - length(lead)) %in% 0:1 || any(dims[seq_along(lead)] != lead) || length(y) == 0
  ) {
    fail(
      paste0(ticked(name), " is ", shape_text(dims), ", which does not match the inputs."),
      paste0("Make it ", shape_text(lead), ", or ", shape_text(c(lead, "outputs")), ".")
    )
  }
  if (!is.numeric(y)) {
    wrong_argument(name, "numeric", y)
  }
  n <- lead[length(lead)]
  matrix(aperm(array(as.double(y), c(prod(lead) / n, n, length(y) / prod(lead))), c(2, 1, 3)), n)
}

last_names <- function(x, stem, count) {
  names(split_columns(matrix(0, 0, count, dimnames = list(NULL, x)), stem))
}

data_from_batches <- function(x, y, noise) {
  dims <- dim(x)
  if (any(dims == 0)) {
    fail(paste0("`x` is empty: it is ", shape_text(dims), "."))
  }
  lead <- dims[-length(dims)]
  n <- lead[length(lead)]
  responses <- unstack_series(y, lead, "y")
  apply(responses, 2, check_finite, "y")
  if (length(noise) > 1) {
    noise <- unstack_series(noise, lead, "noise_var")
  }
  if (NCOL(noise) == prod(lead) / n && length(noise) > 1) {
    noise <- matrix(noise, n, ncol(responses))
  }
  given <- dimnames(x)[[length(dims)]]
  inputs <- last_names(given, "x", dims[length(dims)])
  outputs <- last_names(
    if (length(dim(y)) == length(dims)) dimnames(y)[[length(dims)]],
    "y",
    length(y) / prod(lead)
  )
  data <- new_data(
    lapply(unstack_batches(x, "x"), `colnames<-`, inputs),
    responses,
    noise_matrix(unname(noise), n, character(ncol(responses))),
    setNames(rep(list(list(kind = "number")), length(inputs)), inputs),
    outputs,
    lead[-length(lead)]
  )
  c(data, list(named = !is.null(given)))
}

# Rows x (members x) series to [batch x] n x (members x) 1 x outputs.
botorch_array <- function(values, data, n, members = NULL) {
  if (is.null(values)) {
    return(NULL)
  }
  m <- length(data$outputs)
  if (length(data$batch) > 0) {
    values <- aperm(array(values, c(n * (members %||% 1), length(data$x), m)), c(2, 1, 3))
  }
  array(values, c(data$batch, n, members, 1, m))
}
