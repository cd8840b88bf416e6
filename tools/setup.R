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

install_missing <- function(fields) {
  use_own_library()
  if ("@CRAN@" %in% getOption("repos")) {
    utils::chooseCRANmirror(ind = 1, local.only = TRUE)
  }
  Sys.setenv(USE_BUNDLED_LIBUV = "1") # testthat needs fs, which would look for a system library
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
