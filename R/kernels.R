# The core's table of kernel profiles: their `name`, `label`, `shape` parameter, `roughness`, and
# `turn` under "auto".
kernels <- function() core_profiles()

kernel_fact <- function(names, fact) {
  table <- kernels()
  table[[fact]][match(names, table$name)]
}

# The kernels that a fit tries, in order.
candidate_kernels <- function(kernel) {
  if (kernel != "auto") {
    return(kernel)
  }
  table <- kernels()
  table$name[match(seq_len(max(table$turn)), table$turn)]
}
