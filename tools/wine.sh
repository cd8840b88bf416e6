#!/usr/bin/env bash
# Builds the solvers and tools/wine.cpp for Windows and for Linux, and runs the first under Wine.
# Fails if an instruction needs more alignment than Windows gives, or if results differ between
# instruction sets, threads or platforms. Then compares the times, so keep the machine idle.
# Needs an x86-64 CPU, RcppEigen, and Debian's wine, wine64 and g++-mingw-w64-x86-64-posix.
# For the times, use RcppEigen 0.3.4 or later, as Windows does: older ones stop MinGW from inlining.
# Usage: tools/wine.sh <a folder to work in> [--no-times]. MAKEFLAGS=-j2 compiles in parallel.
set -euo pipefail
work=$(realpath -m "${1:?give a folder to work in}")
cd "$(dirname "$0")/../src"
mingw=x86_64-w64-mingw32-g++-posix
eigen=$(Rscript -e 'cat(system.file("include", package = "RcppEigen", mustWork = TRUE))')

# The package's flags and objects come from Makevars, and the other flags are R's own on Windows.
build() {
  make -s -f Makevars -f - out="$work/$1" eigen="$eigen" CXX="$2" flags="$3" "$work/$1/wine.exe" <<'MAKE'
used = $(filter core/algebra/% core/model/% core/solvers/% simd/%,$(OBJECTS))
objects = $(addprefix $(out)/,$(used) wine.o)
vpath wine.cpp ../tools
$(out)/wine.exe: $(objects)
	$(CXX) -static -o $@ $^ $(PKG_LIBS)
$(out)/%.o: %.cpp
	mkdir -p $(@D)
	$(CXX) -std=gnu++17 -DNDEBUG $(PKG_CPPFLAGS) -isystem $(eigen) $(PKG_CXXFLAGS) -O2 -Wall \
	  $(flags) -MMD -MP -c $< -o $@
-include $(objects:.o=.d)
MAKE
}
build windows $mingw "-mfpmath=sse -msse2 -mstackrealign"
build linux g++ ""

# Debian patches its MinGW to write few aligned moves, so a probe has every kind that GCC writes.
$mingw -std=c++17 -I. -x c++ -c -o "$work/probe.o" - <<'PROBE'
#include "simd/unaligned.h"
GPCV_UNALIGNED_MOVES(probe)
asm("spills: vmovapd %ymm0, 32(%rsp); vmovaps (%rax,%rcx,8), %ymm1; vmovdqa %ymm2, (%rsp);"
    "vmovdqa32 %zmm16, 64(%rsp); vmovdqa64 (%rsp), %zmm31{%k1}{z}");
PROBE

# Of the instructions that take wide registers, only these fault on an unaligned address.
x86_64-w64-mingw32-objdump -d --no-show-raw-insn "$work"/{probe.o,windows/wine.exe} >"$work/code.txt"
if grep -E -m 10 'vmov(ap[sd]|dqa|nt).*%[yz]mm' "$work/code.txt"; then
  echo "FAILED: aligned moves of wide registers are left"
  exit 1
fi
for register in ymm zmm; do
  grep -q "vfmadd.*%$register" "$work/code.txt" || { echo "FAILED: no $register loops" && exit 1; }
done
echo "No instruction needs 32- or 64-byte alignment."

# Without its debugger, Wine exits on a crash rather than wait.
export WINEPREFIX=$work/prefix WINEDEBUG=-all WINEDLLOVERRIDES='winedbg.exe,mscoree,mshtml='
cd "$work"
linux() { linux/wine.exe "$@"; }
windows() { wine windows/wine.exe "$@" | tr -d '\r'; }

echo "Linux:" && linux write results.bin | tee linux.txt
echo "Windows:" && windows read results.bin | tee windows.txt
if ! diff <(cut -d ' ' -f 1 linux.txt) <(cut -d ' ' -f 1 windows.txt); then
  echo "FAILED: the platforms ran different instruction sets"
  exit 1
fi
for target in avx2 avx512; do
  grep -q "^$target " windows.txt || echo "NOT RUN: $target, which this CPU lacks"
done

[ "${2:-}" != --no-times ] || exit 0
linux time >linux-times.txt
windows time >windows-times.txt
echo "Seconds, and Windows over Linux: for the whole job, and inside the loops alone."
paste linux-times.txt windows-times.txt | awk '
  BEGIN { print "target    job               threads   Linux  Windows  whole  loops" }
  { printf "%-9s %-17s %7d %7.3f %8.3f %6.2f %6.2f\n", $1, $2, $3, $4, $9, $9 / $4, $10 / $5 }'
