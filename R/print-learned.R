# What a model has learned, in words. Several members count by their weights.

# The weighted mean of f(member), which is `none` for a member that lacks the part.
member_mean <- function(members, f, none = 0) {
  weights <- gather(members, "weight", 0)
  Reduce(`+`, Map(function(member, w) w * (f(member) %||% none), members, weights)) / sum(weights)
}

# A curvature of c makes the steps at one end of the range count exp(c) times those at the other.
warp_notes <- function(members, data) {
  curvature <- member_mean(members, function(member) member$values$input_warp)
  names <- ticked(readable(kernel_inputs(data)))
  note <- function(at, one, several) {
    if (any(at)) paste(listing(names[at]), if (sum(at) == 1) one else several)
  }
  c(
    note(curvature > 4, "acts on a log scale.", "act on a log scale."),
    note(
      curvature > 1.5 & curvature <= 4,
      "matters most where it is low.",
      "matter most where they are low."
    ),
    note(curvature < -1.5, "matters most where it is high.", "matter most where they are high.")
  )
}

learned_notes <- function(members, data, s) {
  c(
    response_note(members, data, s),
    warp_notes(members, data),
    direction_notes(members, data),
    noise_notes(members, data)
  )
}

# From how much the warp's slope at the ends of the responses differs from that in their middle.
response_note <- function(members, data, s) {
  y <- stats::quantile(data$y[, s], c(0.02, 0.5, 0.98), na.rm = TRUE, names = FALSE)
  slopes <- member_mean(
    members,
    function(member) {
      if (is_learned(member$form$warp)) {
        log(ask_core(core_warp, replace(member_warp(member), "whole", FALSE), y, rep(1, 3))$noise) /
          2
      }
    },
    none = numeric(3)
  )
  tail <- (slopes[2] - slopes[c(1, 3)]) > log(1.5)
  bounds <- members[[1]]$values$bounds
  implied <- identical(bounds, c(0, Inf)) && !is.null(family_note(data, s))
  name <- ticked(series_names(data)[s])
  c(
    if (!is.null(bounds) && !implied) {
      paste0(name, " is always ", range_phrase(bounds[1], bounds[2]), ".")
    },
    if (all(tail)) {
      paste(name, "has long tails on both sides.")
    } else if (any(tail)) {
      paste(name, "is skewed, with a long", c("low", "high")[tail], "tail.")
    }
  )
}

noise_notes <- function(members, data) {
  inputs <- kernel_inputs(data)
  spread <- member_mean(members, none = numeric(length(inputs)), function(member) {
    input <- factor(member$form$noise_terms[, 1], seq_along(inputs))
    if (length(input) > 0) sqrt(vapply(split(member$values$noise_shape^2, input), sum, 1))
  })
  tails <- member_mean(members, function(member) member$values$tails, none = c(0, 1, 1, 0))
  c(
    if (any(spread > 0.7)) {
      paste0("The noise changes with ", listing(ticked(readable(inputs[spread > 0.7]))), ".")
    },
    if (tails[4] > 0) paste("About", percent(tails[1]), "of runs are taken to be gross errors."),
    if (tails[3] > 7 * tails[2]) {
      "A few errors are far larger than the rest, and the intervals allow for that."
    }
  )
}

member_phrase <- function(member) {
  parts <- c(
    if (!is.null(member$values$input_warp)) "warped inputs",
    if (!is.null(member$form$rank)) "a direction",
    if (is_learned(member$form$warp)) "a warped response",
    if (!is.null(member$form$noise_terms)) "varying noise"
  )
  paste0(kernel_label(member$form$kernel), if (length(parts) > 0) paste(", with", listing(parts)))
}

link_note <- function(model, s) {
  data <- model$data
  used <- leaned_on(model, s)
  unused <- setdiff(sources_of(data, s), used)
  names <- paste0(data$long$name, if (!is.null(data$long)) " = ", series_names(data))
  words <- ticked(names[used])
  if (traits(model)$single && length(used) > 0) {
    slopes <- member_links(series_members(model, s)[[1]], data, s)[data$outputs[used]]
    words <- paste0(
      words,
      ifelse(slopes == 0, " (its noise only)", paste0(" (slope ", number(slopes), ")"))
    )
  }
  c(
    if (length(used) > 0) paste0("It leans on ", listing(words), "."),
    if (length(unused) > 0) {
      paste0(
        "Its rows do not bear out a link with ",
        listing(ticked(names[unused]), last = "or"),
        "."
      )
    }
  )
}

noise_sentence <- function(noise) {
  if (is.null(noise)) {
    return(NULL)
  }
  scale <- switch(
    noise$warp$link,
    identity = NULL,
    log = " on the log scale",
    " on the warped scale"
  )
  paste0(
    paste(
      "The",
      noise$source,
      if (isTRUE(noise$varies)) "noise varies about" else "noise has",
      "sd "
    ),
    number(noise$sd),
    scale,
    if (isTRUE(noise$partly_known)) " where it is not known",
    "."
  )
}
