#!/usr/bin/env bash
# Compiles the C++ for Windows with MinGW, and with clang and libc++ as macOS does. Warnings are
# errors. Needs Debian's g++-mingw-w64-x86-64-posix, clang, libc++-dev and libc++abi-dev.
set -euo pipefail
cd "$(dirname "$0")/../src"

headers=$(Rscript -e 'cat(paste("-isystem", c(R.home("include"),
  system.file("include", package = "Rcpp"), system.file("include", package = "RcppEigen"))))')
for compiler in x86_64-w64-mingw32-g++-posix "clang++ -stdlib=libc++"; do
  # shellcheck disable=SC2086
  find . -name '*.cpp' -print0 | xargs -0 -P2 -n1 \
    $compiler -std=c++17 -O1 -DNDEBUG -I. $headers -Wall -Wpedantic -Werror -c -o /dev/null
  echo "$compiler: no errors or warnings"
done
