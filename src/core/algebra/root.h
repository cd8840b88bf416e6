// The root of an increasing function, by false position with the Illinois rule.
#pragma once

#include <cmath>

namespace gpcv {

// Between a and b, or else the nearer of them.
template <class F>
double root(F f, double a, double b) {
  double at_a = a < b ? f(a) : 0;
  double at_b = a < b ? f(b) : 0;
  if (at_a > 0) return a;
  for (int iteration = 0; at_a * at_b < 0 && iteration < 200 && std::abs(at_b) > 1e-11;
       ++iteration) {
    const double next = b - at_b * (b - a) / (at_b - at_a);
    if (next == b || !std::isfinite(next)) break;
    const double at_next = f(next);
    if (at_next * at_b < 0) {
      a = b;
      at_a = at_b;
    } else {
      at_a /= 2;
    }
    b = next;
    at_b = at_next;
  }
  return b;
}

}  // namespace gpcv
