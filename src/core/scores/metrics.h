// Scores pooled over held-out values, with standard errors.
#pragma once

#include <string>

#include "core/algebra/matrix.h"

namespace gpcv {

struct Estimate {
  double value, std_error;
};

// A mean. Values of one `unit` (numbered from 0) count as one observation in its standard error.
Estimate pooled_mean(const Vector& values, const Rows& unit);

struct Pointwise {
  Vector observed, predicted, error, z, log_density, baseline_log_density, crps;
  Rows unit;
  bool binary;
};

// Standard errors come from each metric's influence function. NaN where a metric is undefined.
std::vector<std::pair<std::string, Estimate>> metrics(const Pointwise& points);

// The share of values inside each central interval.
Vector coverage(const Vector& z, const Vector& levels);

}  // namespace gpcv
