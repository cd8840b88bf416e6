#include "ops.h"

#ifdef GPCV_WIDE_TARGETS
#include <immintrin.h>

#include <algorithm>
#include <cstdint>

#include "unaligned.h"

GPCV_UNALIGNED_MOVES(gpcv_avx2_unaligned)

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,fma")
#endif

namespace gpcv::simd {
namespace {
constexpr int kWidth = 4;
constexpr int kPanels = 3;
using Vec = double __attribute__((vector_size(32)));
inline Vec root(Vec v) { return _mm256_sqrt_pd(v); }
#include "loops.h"
}  // namespace
}  // namespace gpcv::simd

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

const gpcv::simd::Ops& gpcv::simd::avx2_ops() {
  static constexpr Ops ops = named_ops("avx2");
  return ops;
}
#endif
