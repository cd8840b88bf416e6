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

# For each of a member's directions, its weights, named by input.
member_directions <- function(member, data) {
  form <- member$form
  names <- kernel_inputs(data)
  factors <- unlist(form$terms, FALSE) %||% list(list(inputs = seq_along(names), rank = form$rank))
  inputs <- rep(pluck(factors, "inputs"), gather(factors, "rank", 0))
  if (length(inputs) > 0) {
    weights <- setNames(member$values$direction, names[unlist(inputs)])
    unname(split(weights, rep(seq_along(inputs), lengths(inputs))))
  }
}

direction_notes <- function(members, data) {
  share <- proportions(gather(members, "weight", 0))
  directions <- unlist(lapply(members[share >= 0.01], member_directions, data), FALSE)
  member <- Find(function(member) !is.null(member$values$direction), members[share >= 0.01])
  vapply(Filter(function(w) any(w != 0), directions), direction_sentence, "", member, data)
}

# In the inputs' own units, unless they are warped.
direction_sentence <- function(weights, member, data) {
  ends <- matrix(member$values$input_range, ncol = 2, dimnames = list(kernel_inputs(data)))
  shown <- weights[abs(weights) >= 0.05 * max(abs(weights))]
  warped <- !is.null(member$values$input_warp)
  if (!warped) {
    shown <- shown / (ends[names(shown), 2] - ends[names(shown), 1])
  }
  shown <- shown * sign(shown[[1]]) / sqrt(sum(shown^2))
  terms <- paste(ifelse(shown < 0, "-", "+"), number(abs(shown), 2), ticked(readable(names(shown))))
  paste0(
    "A direction that matters: ",
    substring(paste(terms, collapse = " "), 3),
    if (warped) ", with each input warped to a range of 1",
    "."
  )
}
