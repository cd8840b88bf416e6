#include "period.h"

#include <algorithm>
#include <cmath>

namespace gpcv {

double likely_period(const Vector& x, const Vector& y, const std::vector<double>& known) {
  constexpr double kStep = 0.05;  // cycles over the range
  constexpr double kFewest = 1.5;
  constexpr double kMost = 2000;
  constexpr int kHarmonics = 3;
  const double range = x.maxCoeff() - x.minCoeff();
  const Eigen::ArrayXd u = (x.array() - x.minCoeff()) / range;
  Matrix trend(x.size(), 4);
  for (int power = 0; power < 4; ++power) trend.col(power) = (u - 0.5).pow(power);
  for (const double period : known) {
    for (int harmonic = 1; harmonic <= kHarmonics; ++harmonic) {
      const Eigen::ArrayXd angle = u * (kTurn * harmonic * range / period);
      append_columns(trend, angle.cos().matrix());
      append_columns(trend, angle.sin().matrix());
    }
  }
  orthonormalise(trend, 1e-7);
  const Eigen::ArrayXd rest = y - product(trend, cross(trend, y));

  // Each row's term turns by its own angle from one frequency to the next.
  Eigen::ArrayXd real = rest * (kTurn * kFewest * u).cos();
  Eigen::ArrayXd imaginary = rest * (kTurn * kFewest * u).sin();
  const Eigen::ArrayXd cos = (kTurn * kStep * u).cos();
  const Eigen::ArrayXd sin = (kTurn * kStep * u).sin();
  const double most = std::min(kMost, (length(distinct_values(x)) - 1) / 2.0);
  double best = kFewest;
  double peak = 0;
  for (int k = 0; kFewest + k * kStep < most; ++k) {
    const double power = std::hypot(real.sum(), imaginary.sum());
    if (power > peak) {
      peak = power;
      best = kFewest + k * kStep;
    }
    const Eigen::ArrayXd turned = real * cos - imaginary * sin;
    imaginary = real * sin + imaginary * cos;
    real = turned;
  }
  return range / best;
}

}  // namespace gpcv
