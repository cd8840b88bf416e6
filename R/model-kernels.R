# The core's table of kernel profiles: their `name`, `label`, `shape` parameter, `roughness`, and
# `turn` under "auto".
kernels <- function() core_profiles()

kernel_fact <- function(names, fact) {
  table <- kernels()
  table[[fact]][match(names, table$name)]
}

# These leave the profile to the fit.
chosen_kernels <- c("auto", "rotated")

# The kernels that a fit tries, in order.
candidate_kernels <- function(kernel) {
  if (!kernel %in% chosen_kernels) {
    return(kernel)
  }
  table <- kernels()
  table$name[match(seq_len(max(table$turn)), table$turn)]
}

kernel_names <- function() c(kernels()$name, "product", "anova")

sloping_kernel <- "~matern32(.) + linear(.)"

kernel_label <- function(kernel) {
  labels <- c(setNames(kernels()$label, kernels()$name), product = "product", anova = "ANOVA")
  unname(ifelse(kernel %in% names(labels), labels[kernel], kernel))
}

# The names of the inputs that the kernel may use. Any others are the trend's alone.
kernel_inputs <- function(data) {
  names(data$types)[seq_len(length(data$types) - length(data$trend_only))]
}

# The positions of those that vary in some batch. The others must not move a fit.
live_inputs <- function(data) {
  varying <- Reduce(`|`, lapply(data$x, is_varying))
  which(varying[seq_along(kernel_inputs(data))])
}

# Under "anova", a place has one share.
parameter_inputs <- function(name, data) {
  setdiff(kernel_inputs(data), if (name == "share") data$place$columns[2])
}

# For each length-scale, its input; named as users see it. `terms` is NULL for a named kernel.
lengthscale_inputs <- function(terms, data) {
  known <- kernel_inputs(data)
  if (is.null(terms)) {
    return(setNames(seq_along(known), known))
  }
  inputs <- unlist(lapply(unlist(terms, recursive = FALSE), function(factor) {
    kind <- switch(factor$map, circle = "periodic", linear = "linear", factor$profile)
    names <- known[factor$inputs]
    if (factor$map == "sphere") {
      names <- paste0("sphere(", toString(names), ")")
    }
    setNames(factor$inputs[seq_along(names)], paste0(kind, "(", names, ")"))
  }))
  setNames(inputs, make.unique(names(inputs)))
}
