# Fails if the calls between R files form a cycle of more than two files. S3 dispatch is not a call.
# Usage: Rscript tools/cycles.R

files <- dir("R", "[.]R$", full.names = TRUE)
definitions <- lapply(setNames(files, basename(files)), function(file) {
  Filter(function(e) is.call(e) && identical(e[[1]], quote(`<-`)), as.list(parse(file)))
})
defined <- lapply(definitions, vapply, function(e) as.character(e[[2]]), "")
used <- lapply(definitions, function(all) {
  unlist(lapply(all, function(e) codetools::findGlobals(eval(call("function", NULL, e[[3]])))))
})

reaches <- outer(used, defined, Vectorize(function(uses, names) any(names %in% uses)))
for (via in seq_along(files)) {
  reaches <- reaches | outer(reaches[, via], reaches[via, ])
}
cycles <- unique(apply(
  reaches & t(reaches),
  1,
  function(same) names(which(same)),
  simplify = FALSE
))
long <- cycles[lengths(cycles) > 2]
if (length(long) > 0) {
  stop("These files call each other in a cycle:\n", paste(lapply(long, toString), collapse = "\n"))
}
cat("No cycle of more than two files among", length(files), "R files.\n")
