// Windows aligns a stack frame to 16 bytes, yet GCC may spill or pass wider registers with moves
// that fault unless they are aligned to their size. These assembler macros turn each such move into
// its unaligned twin, which is as fast. The assembler's -muse-unaligned-vector-move does the same,
// but R CMD check notes that flag as not portable. tools/wine.sh checks that no such move is left.
//
// A wide target's file has GPCV_UNALIGNED_MOVES(flag) before its code. Link-time optimisation
// gathers all files' top-level assembly in one place, away from their code. The macros then exist
// already for the second target, whose `flag` becomes false, and no wide loop may run.
#pragma once

#include "ops.h"

#if defined(_WIN32) && defined(GPCV_WIDE_TARGETS)
// clang-format off
#define GPCV_RENAME(from, to) ".macro " #from " operands:vararg\n" #to " \\operands\n.endm\n"
#define GPCV_UNALIGNED_MOVES(flag)        \
  asm(".text\n"                           \
      ".globl " #flag "\n" #flag ":\n"    \
      ".ifdef gpcv_renamed\n"             \
      ".long 0\n"                         \
      ".else\n"                           \
      ".long 1\n"                         \
      ".set gpcv_renamed, 1\n"            \
      GPCV_RENAME(vmovapd, vmovupd)       \
      GPCV_RENAME(vmovaps, vmovups)       \
      GPCV_RENAME(vmovdqa, vmovdqu)       \
      GPCV_RENAME(vmovdqa32, vmovdqu32)   \
      GPCV_RENAME(vmovdqa64, vmovdqu64)   \
      ".endif\n");
// clang-format on

extern "C" const int gpcv_avx2_unaligned, gpcv_avx512_unaligned;
#define GPCV_WIDE_IS_SAFE (gpcv_avx2_unaligned && gpcv_avx512_unaligned)
#else
#define GPCV_UNALIGNED_MOVES(flag)
#define GPCV_WIDE_IS_SAFE true
#endif
