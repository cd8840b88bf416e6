# Changes to one option of gp_fit() or gp_auto() that may repair a model.

remedy_labels <- c(
  count = "a model of counts",
  bounds = "bounds on the response",
  log = "the response's logarithm",
  warp = "a warp of the response",
  inputs = "warps of the inputs",
  varying = "noise that varies",
  robust = "noise with gross errors",
  inferred = "noise that is inferred",
  rougher = "a rougher kernel",
  anova = "effects that may add",
  rotated = "a direction that is not an axis",
  trend = "a linear trend",
  linked = "links between the outputs"
)

# Each that applies, as arguments of update(). `form` is that of the fitted member.
remedies_for <- function(model, s, form, simulator) UseMethod("remedies_for")

#' @export
remedies_for.default <- function(model, s, form, simulator) NULL

# Its members have tried the others.
#' @export
remedies_for.gpcv_auto <- function(model, s, form, simulator) {
  y <- model$data$y[measured_rows(model$data, s), s]
  free <- is.null(model$config$bounds) && !is_logged(model) && length(model$data$x) == 1
  bounds <- if (free && form$warp$link == "asinh" && min(y) >= 0) piled_bounds(y) %||% c(0, Inf)
  noisy <- !simulator && !is_pass_fail(model$data, s)
  out <- list(
    bounds = bounds_remedy(bounds, model$data, s),
    robust = if (noisy && is.null(model$config$noise_model)) list(noise_model = "robust"),
    trend = trend_remedy(form, model$data),
    linked = if (can_link(model)) list(linked = TRUE)
  )
  out[lengths(out) > 0]
}

#' @export
remedies_for.gpcv_fit <- function(model, s, form, simulator) {
  config <- model$config
  fixed <- unlist(lapply(model$given, names))
  # Given values are on the scale of the response and of the kernel as they are.
  free <- is.null(fixed)
  any_kernel <- is.null(form$terms) &&
    all(fixed %in% c("lengthscale", "outputscale", "noise", "mean"))
  noisy <- !simulator && !"noise" %in% fixed && !is_pass_fail(model$data, s)
  numeric <- !all(is_factor(model$data))
  out <- c(
    if (free && !is_whole(model$data, s)) response_remedies(config, model$data, s),
    list(
      inputs = if (free && numeric && config$input_transform != "warp" && is.null(form$terms)) {
        list(input_transform = "warp")
      }
    ),
    if (noisy) noise_remedies(config, form, model$data),
    list(
      inferred = inferring_noise(model$data, fixed),
      trend = if (!"mean" %in% fixed) trend_remedy(form, model$data)
    ),
    if (any_kernel) kernel_remedies(form$kernel, length(model$data$types)),
    if (free) structure_remedies(model, form)
  )
  out[lengths(out) > 0]
}

trend_remedy <- function(form, data) {
  if (!all(is_factor(data)) && !any(form$trend[, 1] <= length(data$types))) list(mean = "linear")
}

bounds_remedy <- function(bounds, data, s) {
  if (!is.null(bounds)) {
    list(bounds = if (length(data$outputs) > 1) setNames(list(bounds), data$outputs[s]) else bounds)
  }
}

structure_remedies <- function(model, form) {
  list(
    rotated = if (can_rotate(form, model$data)) list(kernel = "rotated"),
    linked = if (can_link(model)) list(linked = TRUE)
  )
}

can_rotate <- function(form, data) {
  numeric <- sum(!is_factor(data)[seq_along(kernel_inputs(data))])
  form$kernel %in% kernels()$name && is.null(form$rank) && numeric %in% 2:most_rotated
}

# Directions among more inputs take more rows than a fold can quickly fit.
most_rotated <- 30

can_link <- function(model) {
  several <- length(model$data$outputs) > 1 && length(model$data$batch) == 0
  several && !is_linked(model) && !identical(model$config$mean, "zero")
}

noise_remedies <- function(config, form, data) {
  adding <- function(kind) list(noise_model = union(setdiff(config$noise_model, "constant"), kind))
  list(
    varying = if (is.null(c(form$noise_terms, data$noise))) adding("varying"),
    robust = if (!isTRUE(form$tails)) adding("robust")
  )
}

inferring_noise <- function(data, fixed) {
  if (!is.null(data$noise)) {
    list(noise_var = NULL)
  } else if (identical(unique(fixed), "noise")) {
    list(fixed = NULL)
  }
}

response_remedies <- function(config, data, s) {
  if (!is.null(config$bounds)) {
    return(NULL)
  }
  transform <- config$outcome_transform
  bounds <- if (transform != "log" && length(data$x) == 1) piled_bounds(data$y[, s])
  positive <- all(data$y > 0, na.rm = TRUE) && !is_logarithm(data, s)
  counted <- transform != "log" && length(data$x) == 1 && are_counts(plain_values(data, s))
  family <- if (length(data$outputs) == 1) {
    "count"
  } else {
    replace(output_families(config$family, data$outputs), s, "count")
  }
  list(
    count = if (counted) list(family = family),
    bounds = bounds_remedy(bounds, data, s),
    log = if (positive && !transform %in% c("log", "warp")) list(outcome_transform = "log"),
    warp = if (transform != "warp") list(outcome_transform = "warp")
  )
}

is_logarithm <- function(data, s) {
  rlang::is_call(response_term(data, s), c("log", "log10", "log2", "log1p"))
}

kernel_remedies <- function(kernel, inputs) {
  table <- kernels()
  rougher <- table$name[which(table$roughness == max(kernel_fact(kernel, "roughness") + 1, 2))]
  list(
    rougher = if (length(rougher) > 0) list(kernel = rougher[1]),
    anova = if (kernel != "anova" && inputs > 1 && inputs <= most_factors) list(kernel = "anova")
  )
}

# 0, and 1 or 100, if the responses stay between them and crowd against one.
piled_bounds <- function(y) {
  y <- y[!is.na(y)]
  top <- max(y)
  if (min(y) < 0) {
    return(NULL)
  }
  upper <- c(1, 100, Inf)[top <= c(1, 100, Inf) & top >= c(0.9, 90, 0)][1]
  near <- pile_up$width * (top - min(y))
  crowd <- max(sum(y <= near), sum(y >= upper - near))
  if (crowd >= max(pile_up$rows, pile_up$share * length(y))) c(0, upper)
}

remedy_call <- function(changes, cv = "cv") {
  paste0("update(", cv, "$model, ", names(changes), " = ", deparse1(changes[[1]]), ")")
}

# Nothing has been tried yet, so advice is the call that will try it.
remedy_question <- function(changes) {
  paste0("cv_improve() tests whether ", names(changes), " = ", deparse1(changes[[1]]), " helps.")
}

# A sentence for each remedy that the data call for, whatever the held-out errors show.
remedy_hints <- function(remedies, data, s) {
  wide <- if (!is.null(remedies$inputs)) wide_inputs(data, s)
  chained <- !is.null(remedies$linked) && length(data$outputs) <= most_chained
  partners <- if (chained) link_partners(data, s)
  c(
    if (length(partners) > 0) {
      paste0(
        paste("This output follows", listing(ticked(data$outputs[partners]))),
        paste(", which more rows have.", remedy_question(remedies$linked)),
        " If it will be known where you predict, link them and name it as `given`."
      )
    },
    if (length(wide) > 0) {
      paste0(
        paste(listing(ticked(readable(wide))), "may act on a log scale, over several decades. "),
        remedy_question(remedies$inputs)
      )
    },
    if (!is.null(remedies$count)) {
      paste("The response may be a count.", remedy_question(remedies$count))
    } else if (!is.null(remedies$bounds) && !is.null(piled_bounds(data$y[, s]))) {
      paste("Many responses lie close to a limit.", remedy_question(remedies$bounds))
    }
  )
}

rotation_hint <- function(model, s, remedies) {
  component <- core_component(model, s)
  component$spec$kernels <- list(component$members[[1]]$form$kernel)
  if (call_core(core_direction_gain, component) > plain_direction_gain) {
    paste(
      "The response changes along a direction that is not an axis.",
      remedy_question(remedies$rotated)
    )
  }
}

# In log units, once the direction has paid for itself: odds of 150 to 1.
plain_direction_gain <- 5

# Those whose lower half of the distinct values is lost in a corner of their range.
wide_inputs <- function(data, s) {
  x <- series_inputs(data, s)
  is_wide <- function(j) {
    values <- x[, j]
    if (min(values) < 0 || max(values) <= wide_ratio * min(values)) {
      return(FALSE)
    }
    values <- unique(values)
    length(values) > 3 && mean(values < max(values) / wide_ratio) >= 0.4
  }
  names(data$types)[Filter(is_wide, which(!is_factor(data)))]
}

# Responses pile up if this `share` of them, and so many `rows`, lie within `width` of their range
# from a limit. Evenly spread ones put 3% there.
pile_up <- list(share = 0.2, rows = 6, width = 0.03)

# An input is wide if two in five of its values are this many times below the largest: for values
# spread evenly in the log, from about three decades on.
wide_ratio <- 50

# The outputs that are measured where series `s` is not, and follow it where both are.
link_partners <- function(data, s) {
  rows <- measured_rows(data, s)
  is_partner <- function(other) {
    both <- rows[!is.na(data$y[rows, other])]
    denser <- sum(!is.na(data$y[, other])) >= 1.5 * length(rows)
    r <- if (denser && length(both) > 3) suppressWarnings(stats::cor(data$y[both, c(s, other)])[2])
    isTRUE(abs(r %||% 0) > 0.5 && abs(atanh(r)) * sqrt(length(both) - 3) > 2)
  }
  Filter(is_partner, seq_len(ncol(data$y)))
}
