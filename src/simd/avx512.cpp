#include "ops.h"

#ifdef GPCV_WIDE_TARGETS
#include <immintrin.h>

#include <algorithm>
#include <cstdint>

#include "unaligned.h"

GPCV_UNALIGNED_MOVES(gpcv_avx512_unaligned)

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq,avx512vl,avx2,fma"))), \
                             apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx512f,avx512dq,avx512vl,avx2,fma")
#endif

namespace gpcv::simd {
namespace {
constexpr int kWidth = 8;
constexpr int kPanels = 3;
using Vec = double __attribute__((vector_size(64)));
inline Vec root(Vec v) { return _mm512_maskz_sqrt_pd(0xFF, v); }
#include "loops.h"
}  // namespace
}  // namespace gpcv::simd

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

const gpcv::simd::Ops& gpcv::simd::avx512_ops() {
  static constexpr Ops ops = named_ops("avx512");
  return ops;
}
#endif
