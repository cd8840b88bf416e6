#!/usr/bin/env bash
# Runs the tests in Debian's arm64 R under QEMU, on a cross-compiled gpcv. Tests that start another
# R, or need a package in Suggests, skip. Needs Debian 12's debootstrap, qemu-user and
# g++-aarch64-linux-gnu, and gpcv's Imports here too.
# Usage, as root: tools/arm64.sh <a folder to work in> [a pattern that picks test files]
set -euo pipefail
root=$(realpath -m "$1")
cd "$(dirname "$0")/.."

# The packages are only unpacked, which needs no emulation.
if [ ! -d "$root/usr/lib/R" ]; then
  debootstrap --arch=arm64 --foreign --variant=minbase \
    --include=r-base-core,libblas3,liblapack3,$(echo r-cran-{rcpp,ggplot2,htmltools,base64enc,generics,testthat,codetools,jsonlite} | tr ' ' ,) \
    bookworm "$root"
  for package in "$root"/var/cache/apt/archives/*.deb; do dpkg-deb -x "$package" "$root"; done
  find "$root" -type l -lname '/*' -execdir sh -c 'ln -sfn "$0$(readlink "$1")" "$1"' "$root" {} \;
  cp "$root/usr/lib/R/etc/Renviron.ucf" "$root/etc/R/Renviron"
fi

# R's code is the same on every CPU, so this machine's R installs it, around the other compiler.
if [ ! -d "$root/library/gpcv" ]; then
  mkdir -p "$root/library" "$root/source"
  cp -r DESCRIPTION NAMESPACE R src inst "$root/source"
  printf 'CXX17 = aarch64-linux-gnu-g++\nCXX17FLAGS = -O2 -w\nLIBR =\nLDFLAGS =\n' >"$root/Makevars"
  R_MAKEVARS_USER="$root/Makevars" R_LIBS_USER=none MAKEFLAGS=-j2 \
    R CMD INSTALL --preclean --no-test-load --no-docs -l "$root/library" "$root/source"
  Rscript -e 'file <- commandArgs(TRUE); info <- readRDS(file); info$Built$Platform <- ""' \
    -e 'saveRDS(info, file)' "$root/library/gpcv/Meta/package.rds"
fi

libraries=$root/usr/lib/aarch64-linux-gnu
export R_HOME=$root/usr/lib/R R_LIBS=$root/library:$root/usr/lib/R/site-library R_LIBS_USER=none
export R_SHARE_DIR=$root/usr/share/R/share LANG=C.UTF-8 TZ=UTC CLI_NO_THREAD=true PATTERN=${2:-.}
qemu-aarch64 -L "$root" -E "LD_LIBRARY_PATH=$R_HOME/lib:$libraries:$libraries/blas:$libraries/lapack" \
  "$R_HOME/bin/exec/R" --no-echo --no-restore -e 'print(R.version$arch)' \
  -e 'testthat::test_dir("tests/testthat",Sys.getenv("PATTERN"),"summary",package="gpcv",load_package="installed")'
