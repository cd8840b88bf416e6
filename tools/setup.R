# Installs into the user's own library, so nothing here needs root.

use_own_library <- function() {
  own <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][1]
  dir.create(own, recursive = TRUE, showWarnings = FALSE)
  .libPaths(c(own, .libPaths()))
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
}

# The packages named in these fields of DESCRIPTION that are absent or too old.
missing_packages <- function(fields) {
  entries <- trimws(unlist(strsplit(read.dcf("DESCRIPTION", fields), ",")))
  names <- sub("[ (].*", "", entries)
  least <- ifelse(grepl(">=", entries), gsub(".*>= *|\\)", "", entries), "0.0")
  present <- function(name, version) {
    nzchar(system.file(package = name)) && utils::packageVersion(name) >= version
  }
  unique(names[!mapply(present, names, least)])
}

# Debugging symbols, and the warnings in Eigen's headers, take a good part of a build's time.
build_quickly <- function() {
  flags <- paste0(c("C", "CXX", "CXX11", "CXX14", "CXX17"), "FLAGS += -g0 -w")
  makevars <- tempfile()
  writeLines(c(unlist(lapply(tools::makevars_user(), readLines)), flags), makevars)
  Sys.setenv(R_MAKEVARS_USER = makevars)
}

install_missing <- function(fields) {
  use_own_library()
  build_quickly()
  if ("@CRAN@" %in% getOption("repos")) {
    utils::chooseCRANmirror(ind = 1, local.only = TRUE)
  }
  # testthat needs fs, which builds its own libuv with cmake, or else takes the system's.
  if (nzchar(Sys.which("cmake"))) {
    Sys.setenv(USE_BUNDLED_LIBUV = "1")
  }
  wanted <- missing_packages(fields)
  if (length(wanted) > 0) {
    utils::install.packages(wanted, Ncpus = 2)
  }
  left <- missing_packages(fields)
  if (length(left) > 0) stop("Could not install: ", toString(left), call. = FALSE)
}

install_gpcv <- function() {
  if (!nzchar(Sys.getenv("MAKEFLAGS"))) {
    Sys.setenv(MAKEFLAGS = "-j2")
  }
  if (tools::Rcmd(c("INSTALL", "--preclean", "--clean", ".")) != 0) {
    stop("Could not install gpcv.", call. = FALSE)
  }
}
