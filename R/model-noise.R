# The `noise_model` argument of gp_fit().

check_noise_model <- function(noise_model) {
  both <- is.character(noise_model) && length(noise_model) == 2
  if (both && setequal(noise_model, c("varying", "robust"))) {
    return(c("varying", "robust"))
  }
  check_choice(noise_model, c("constant", "varying", "robust"))
}

# A row for each term of a varying noise: its input, and the order of a cosine or a factor's level.
# Fewer inputs can each have more cosines.
noise_terms <- function(data) {
  if (!is.null(data$noise)) {
    fail(
      "noise_model = \"varying\" learns the noise, which `noise_var` gives.",
      "Keep one of them."
    )
  }
  inputs <- seq_along(kernel_inputs(data))
  most <- max(1, min(10, 12 %/% length(live_inputs(data))))
  counts <- vapply(
    data$types[inputs],
    function(type) {
      if (type$kind == "factor") length(type$levels) else most
    },
    1
  )
  cbind(rep(inputs, counts), sequence(counts)) + 0
}
