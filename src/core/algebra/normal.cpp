#include "normal.h"

#include <cmath>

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
