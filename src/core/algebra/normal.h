// The standard normal distribution, far into its tails.
#pragma once

#include <cmath>

#include "matrix.h"

namespace gpcv {

constexpr double kRootHalf = 0.7071067811865476;

inline double log_normal_density(double z) { return -(z * z + kLogTwoPi) / 2; }
inline double normal_cdf(double z) { return std::erfc(-z * kRootHalf) / 2; }
double log_normal_cdf(double z);
double log_normal_mass(double from, double to);  // between two points, which may be infinite

// The standard normal between two points, and its density at each over its mass.
struct Truncated {
  double log_mass, at_from, at_to, mean, variance;
  Truncated(double from, double to);
};

double normal_quantile(double p);
double quantile_of_log(double log_p);  // for p <= 1/2

}  // namespace gpcv
