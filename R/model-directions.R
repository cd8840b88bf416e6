# Directions that are not axes: `kernel = "rotated"`, and rotate() in a kernel formula.

# The rank of a named kernel, or NULL. Given weights say what it is.
named_rank <- function(spec, data) {
  rank <- ceiling(length(spec$given[["direction"]]) / spec$inputs)
  if (rank > 0 || spec$kernel == "rotated") {
    check_rotation(max(rank, 1), seq_len(spec$inputs), data, spec$kernels[[1]])
  }
}

rotated_factor <- function(profile, call, data) {
  arguments <- as.list(call)[-1]
  named <- nzchar(rlang::names2(arguments))
  check_names(names(arguments)[named], "rank", "argument")
  inputs <- factor_inputs(arguments[!named], "scale", data, deparse1(call))
  rank <- check_count(arguments$rank %||% 1, most = 100, name = "rank")
  list(
    profile = profile,
    map = "scale",
    inputs = inputs,
    rank = check_rotation(rank, inputs, data, profile)
  )
}

check_rotation <- function(rank, inputs, data, profile) {
  if (!profile %in% kernels()$name) {
    fail(paste("The", quoted(profile), "kernel has no one distance to rotate."), "Use another.")
  }
  numeric <- sum(!is_factor(data)[inputs])
  if (numeric <= rank) {
    fail(
      paste0(
        paste("Learning", count_of(rank, "direction"), "takes at least", rank + 1),
        paste0(" numeric inputs, and the kernel has ", numeric, ".")
      ),
      if (numeric > 1) "Lower `rank`." else "Use a kernel that is not rotated."
    )
  }
  rank
}

# Each rotated factor of a member: its `inputs` with their `lengthscale`, and its `weights`, which
# have a column for each direction and are already over its length-scale.
rotated_factors <- function(member) {
  form <- member$form
  values <- member$values
  factors <- unlist(form$terms, FALSE) %||%
    list(list(inputs = seq_len(form$inputs %||% 0), rank = form$rank))
  counts <- lengths(pluck(factors, "inputs")) - (gather(factors, "map", "") == "sphere")
  ranks <- gather(factors, "rank", 0)
  part <- function(all, sizes, f) all[sum(sizes[seq_len(f - 1)]) + seq_len(sizes[f])]
  lapply(which(ranks > 0), function(f) {
    weights <- matrix(part(values$direction, counts * ranks, f), counts[f])
    list(
      inputs = factors[[f]]$inputs,
      lengthscale = part(values$lengthscale, counts, f),
      weights = weights / rep(part(values$direction_scale, ranks, f), each = counts[f])
    )
  })
}

# Of several directions, each weight has the number of its own.
direction_names <- function(member, data) {
  each <- lapply(rotated_factors(member), function(one) {
    rep(list(kernel_inputs(data)[one$inputs]), ncol(one$weights))
  })
  each <- unlist(each, FALSE)
  paste0(unlist(each), if (length(each) > 1) paste0(",", rep(seq_along(each), lengths(each))))
}

direction_notes <- function(members, data) {
  members <- members[proportions(gather(members, "weight", 0)) >= 0.01]
  unlist(lapply(members, function(member) {
    lapply(rotated_factors(member), direction_sentences, member, data)
  }))
}

# The principal axes of the whole distance, as the weights alone can trade with the length-scales.
# They are in the inputs' own units if those are about alike.
direction_sentences <- function(factor, member, data) {
  ends <- matrix(member$values$input_range, ncol = 2)[factor$inputs, , drop = FALSE]
  range <- ends[, 2] - ends[, 1]
  kept <- which(!is_factor(data)[factor$inputs] & range > 0)
  if (length(kept) <= ncol(factor$weights)) {
    return(NULL)
  }
  warped <- !is.null(member$values$input_warp)
  own <- !warped && max(range[kept]) < alike_ranges * min(range[kept])
  unit <- (if (own) max(range[kept]) / range else 1 + 0 * range)[kept]
  metric <- tcrossprod(factor$weights[kept, , drop = FALSE] * unit) +
    diag((unit * (range / factor$lengthscale)[kept])^2, length(kept))
  axes <- eigen(metric, symmetric = TRUE)$vectors[, seq_len(ncol(factor$weights)), drop = FALSE]
  paste0(
    c("The response changes fastest along ", rep("And next along ", ncol(axes) - 1)),
    apply(axes, 2, weighted_sum, kernel_inputs(data)[factor$inputs[kept]]),
    if (!own) paste(", with each input", if (warped) "warped" else "scaled", "to a range of 1"),
    "."
  )
}

alike_ranges <- 3

weighted_sum <- function(weights, names) {
  shown <- abs(weights) >= 0.05 * max(abs(weights))
  if (sum(shown) == 1) {
    return(ticked(readable(names[shown])))
  }
  weights <- weights[shown] * sign(weights[shown][1])
  terms <- paste(
    ifelse(weights < 0, "-", "+"),
    number(abs(weights), 2),
    ticked(readable(names[shown]))
  )
  substring(paste(terms, collapse = " "), 3)
}
