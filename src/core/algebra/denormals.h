// Short length-scales fill the factors with denormal numbers, which x86 handles very slowly.
#pragma once

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace gpcv {

#ifdef __SSE2__
class FlushDenormals {
 public:
  FlushDenormals() { _mm_setcsr(saved_ | kFlushAndReadAsZero); }
  ~FlushDenormals() { _mm_setcsr(saved_); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
  static constexpr unsigned kFlushAndReadAsZero = 0x8040;
  unsigned saved_ = _mm_getcsr();
};
#else
struct FlushDenormals {};
#endif

}  // namespace gpcv
