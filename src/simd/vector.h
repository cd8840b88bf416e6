// Arithmetic on one vector register. Included by loops.h.
#pragma once

#define GPCV_INLINE inline __attribute__((always_inline))
#ifdef __clang__
#define GPCV_UNROLL _Pragma("unroll")
#else
#define GPCV_UNROLL _Pragma("GCC unroll 16")
#endif

using Bits = std::uint64_t __attribute__((vector_size(sizeof(Vec))));

GPCV_INLINE Vec load(const double* from) {
  Vec v;
  __builtin_memcpy(&v, from, sizeof v);
  return v;
}

GPCV_INLINE void store(double* to, Vec v) { __builtin_memcpy(to, &v, sizeof v); }

GPCV_INLINE Vec splat(double value) { return value - Vec{}; }

GPCV_INLINE Vec at_most(Vec v, double limit) { return v < splat(limit) ? v : splat(limit); }

constexpr double kLog2High = 0.693147180369123816490;
constexpr double kLog2Low = 1.90821492927058770002e-10;
constexpr double kShift = 0x1.8p52;  // adding it leaves the nearest integer in the low bits
constexpr double kMaxDecay = 700;

// exp(-x) for 0 <= x <= kMaxDecay, as 2^k times a Taylor series on |r| <= log(2) / 2.
GPCV_INLINE Vec decay(Vec x) {
  const Vec shifted = kShift - x * 1.4426950408889634;
  const Vec k = shifted - kShift;
  const Vec r = (k * -kLog2High - x) - k * kLog2Low;
  const Vec r2 = r * r;
  Vec even = r2 * (1 / 479001600.0) + 1 / 3628800.0;
  Vec odd = r2 * (1 / 39916800.0) + 1 / 362880.0;
  even = (((even * r2 + 1 / 40320.0) * r2 + 1 / 720.0) * r2 + 1 / 24.0) * r2 + 0.5;
  odd = (((odd * r2 + 1 / 5040.0) * r2 + 1 / 120.0) * r2 + 1 / 6.0) * r2 + 1.0;
  const Vec series = (even * r + odd) * r + 1.0;
  return reinterpret_cast<Vec>(reinterpret_cast<Bits>(series) +
                               (reinterpret_cast<Bits>(shifted) << 52));
}

// log(1 + u) for finite u >= 0, as k log(2) + 2 atanh(s) with |s| < 0.172.
GPCV_INLINE Vec log_one_plus(Vec u) {
  constexpr std::uint64_t kRootHalf = 0x3fe6a09e667f3bcd;
  const Vec x = u + 1.0;
  const Bits exponent = (reinterpret_cast<Bits>(x) - kRootHalf) >> 52;
  const Vec k = reinterpret_cast<Vec>(exponent + reinterpret_cast<Bits>(splat(kShift))) - kShift;
  const Vec mantissa = reinterpret_cast<Vec>(reinterpret_cast<Bits>(x) - (exponent << 52));
  const Vec f = k < splat(0.5) ? u : mantissa - 1.0;
  const Vec s = f / (f + 2.0);
  const Vec s2 = s * s;
  Vec series = splat(2 / 19.0);
  GPCV_UNROLL
  for (int power = 17; power > 0; power -= 2) series = series * s2 + 2.0 / power;
  return k * kLog2High + (series * s + k * kLog2Low);
}

GPCV_INLINE Vec total(const Vec (&parts)[kWidth]) {
  Vec sum = parts[0];
  GPCV_UNROLL
  for (int c = 1; c < kWidth; ++c) sum += parts[c];
  return sum;
}

// One row of a square block.
GPCV_INLINE Vec load_across(const double* from) {
  Vec v{};
  GPCV_UNROLL
  for (int r = 0; r < kWidth; ++r) v[r] = from[std::ptrdiff_t{r} * kWidth];
  return v;
}
