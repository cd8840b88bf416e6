// Five-point Gauss-Legendre quadrature.
#pragma once

namespace gpcv {

template <class F>
auto integral(F f, double from, double to) -> decltype(f(from)) {
  const double middle = (from + to) / 2;
  const double half = (to - from) / 2;
  const auto pair = [&](double node) -> decltype(f(from)) {
    return f(middle - half * node) + f(middle + half * node);
  };
  return half * (0.5688888888888889 * f(middle) + 0.4786286704993665 * pair(0.5384693101056831) +
                 0.2369268850561891 * pair(0.9061798459386640));
}

// The sum of f at the middle of each unit step between two whole numbers. Many steps are as good as
// an integral.
template <class F>
double over_steps(F f, double from, double to) {
  constexpr int kMostSteps = 16;
  if (to - from > kMostSteps) return integral(f, from, to);
  double sum = 0;
  for (int k = 0; k < to - from; ++k) sum += f(from + k + 0.5);
  return sum;
}

}  // namespace gpcv
