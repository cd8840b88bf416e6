#include "normal.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace gpcv {
namespace {

// log(CDF / density) in the lower tail, where the CDF itself would underflow.
double log_mills_ratio(double z) {
  if (z > -30) return std::log(std::erfc(-z * kRootHalf) / 2) - log_normal_density(z);
  const double u = 1 / (z * z);
  return std::log((1 - u * (1 - 3 * u * (1 - 5 * u * (1 - 7 * u)))) / -z);
}

}  // namespace

double log_normal_cdf(double z) {
  return z > -30 ? std::log(std::erfc(-z * kRootHalf) / 2)
                 : log_normal_density(z) + log_mills_ratio(z);
}

double log_normal_mass(double from, double to) {
  if (!(from < to)) return -std::numeric_limits<double>::infinity();
  if (from + to > 0) return log_normal_mass(-to, -from);
  const double below_to = log_normal_cdf(to);
  return std::isinf(from) ? below_to
                          : below_to + std::log(-std::expm1(log_normal_cdf(from) - below_to));
}

Truncated::Truncated(double from, double to)
    : log_mass(log_normal_mass(from, to)),
      at_from(std::exp(log_normal_density(from) - log_mass)),
      at_to(std::exp(log_normal_density(to) - log_mass)),
      mean(std::clamp(at_from - at_to, from, to)) {
  const auto term = [&](double end, double density) {
    return std::isinf(end) ? 0 : (end - mean) * density;
  };
  // The formula cancels where the mass is narrow: that is nearly uniform, or exponential.
  const double narrow = std::min((to - from) * (to - from) / 12, 1 / (mean * mean));
  variance = narrow < 1e-5 ? narrow : std::min(1 + term(from, at_from) - term(to, at_to), 1.0);
}

// Newton's method converges from below, as the log CDF is concave.
double quantile_of_log(double log_p) {
  double z = -std::sqrt(-2 * log_p);
  for (int iteration = 0; iteration < 50; ++iteration) {
    const double step = (log_p - log_normal_cdf(z)) * std::exp(log_mills_ratio(z));
    z += step;
    if (!(std::abs(step) > 1e-13 * (1 + std::abs(z)))) break;
  }
  return z;
}

double normal_quantile(double p) {
  return p > 0.5 ? -quantile_of_log(std::log1p(-p)) : quantile_of_log(std::log(p));
}

}  // namespace gpcv
