# Repeated sites: stations, plots or subjects that several inputs describe together, and that were
# measured again and again.

least_site_values <- 5
most_site_inputs <- 30

# The `ids` of each row's site and the `inputs` that mark it; or NULL.
repeated_sites <- function(data, s) {
  x <- series_inputs(data, s)
  n <- nrow(x)
  repeats <- function(j) length(unique(x[, j])) <= n / 2
  inputs <- utils::head(Filter(repeats, free_inputs(data)), most_site_inputs)
  codes <- lapply(inputs, function(j) as_ids(x[, j]))
  counts <- vapply(codes, max, 1L)
  pairs <- which(upper.tri(diag(length(inputs))), arr.ind = TRUE)
  sites <- lapply(seq_len(nrow(pairs)), function(k) {
    at <- pairs[k, ]
    if (min(counts[at]) >= least_site_values) {
      pair_sites(codes[at], setequal(inputs[at], place_inputs(data)))
    }
  })
  sites <- Filter(length, sites)
  if (length(sites) == 0) {
    return(NULL)
  }
  ids <- sites[[which.max(vapply(sites, max, 1L))]]
  constant <- vapply(codes, function(code) all(code == code[match(ids, ids)]), NA)
  list(ids = ids, inputs = inputs[constant])
}

# Two inputs mark sites if they are a place, or if they take far fewer values together than they
# would if they were crossed, as in a designed experiment.
pair_sites <- function(codes, place) {
  ids <- as_ids(codes[[1]] + as.double(max(codes[[1]])) * codes[[2]])
  crossed <- min(length(ids), as.double(max(codes[[1]])) * max(codes[[2]]))
  if (max(ids) >= least_settings && max(ids) <= (if (place) length(ids) else crossed) / 2) ids
}

# Folds that hold out whole sites, if the result's own do not; or NULL.
site_plan <- function(data, s, plan) {
  sites <- repeated_sites(data, s)
  if (!is.null(sites) && splits(plan, sites$ids) && spans_units(sites$ids, plan$unit)) {
    units <- list(ids = sites$ids, noun = "site")
    inputs <- names(data$types)[sites$inputs]
    c(shuffled_plan(units, 10, NULL, 1, 1L), list(inputs = inputs, seed = 1))
  }
}

# Whether most rows share their site with another unit. If the units are stations, a few may be
# alike by chance.
spans_units <- function(sites, units) {
  mean(sites %in% sites[units != units[match(sites, sites)]]) > 0.5
}
