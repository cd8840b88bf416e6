#' @exportS3Method posterior::as_draws
as_draws.gpcv_saas <- function(x, ...) {
  check_no_dots(...)
  x <- current_model(x)
  names <- series_names(x$data)
  draws <- lapply(seq_along(names), function(s) {
    values <- saas_draws(x, s)
    if (length(names) > 1) {
      dimnames(values)[[3]] <- paste0(names[s], ".", dimnames(values)[[3]])
    }
    posterior::as_draws_array(values)
  })
  do.call(posterior::bind_draws, draws)
}
