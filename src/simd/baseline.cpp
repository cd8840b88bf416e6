// 128-bit registers, which every 64-bit CPU has (SSE2, NEON), and the choice between targets.
#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ops.h"
#include "unaligned.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace gpcv::simd {
namespace {
constexpr int kWidth = 2;
using Vec = double __attribute__((vector_size(16)));
#ifdef __SSE2__
constexpr int kPanels = 4;
inline Vec root(Vec v) { return _mm_sqrt_pd(v); }
#else
constexpr int kPanels = 8;
inline Vec root(Vec v) { return Vec{std::sqrt(v[0]), std::sqrt(v[1])}; }
#endif
#include "loops.h"
}  // namespace

const Ops& baseline_ops() {
  static constexpr Ops ops = named_ops("baseline");
  return ops;
}

std::vector<const Ops*> supported_ops() {
  std::vector<const Ops*> all{&baseline_ops()};
#ifdef GPCV_WIDE_TARGETS
  if (GPCV_WIDE_IS_SAFE && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    all.push_back(&avx2_ops());
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl")) {
      all.push_back(&avx512_ops());
    }
  }
#endif
  return all;
}

const Ops& default_ops() { return *supported_ops().back(); }

}  // namespace gpcv::simd
