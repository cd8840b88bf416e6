// The one predictive distribution: a mixture of normals, or of log-normals. A plain normal is a
// mixture of one. Every diagnostic is written against this.
#pragma once

#include "matrix.h"

namespace gpcv {

class Predictive {
 public:
  // Under `log`, the locations and scales are those of the logarithm. Weights sum to 1.
  Predictive(const Vector& location, const Vector& scale, const Vector& weight, bool log)
      : location_(location), scale_(scale), weight_(weight), log_(log) {}

  double mean() const;
  double variance() const;
  double z(double y) const;         // the normal quantile of the CDF at y
  double quantile(double z) const;  // its inverse
  double log_density(double y) const;
  double crps(double y) const;

 private:
  double member_mean(int k) const;
  double inner_z(double v) const;

  const Vector& location_;
  const Vector& scale_;
  const Vector& weight_;
  bool log_;
};

double normal_quantile(double p);

}  // namespace gpcv
