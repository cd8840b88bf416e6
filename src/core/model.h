// What a Gaussian process is made of: one output's data, and one set of hyperparameters.
#pragma once

#include <stdexcept>

#include "../simd/ops.h"
#include "matrix.h"

namespace gpcv {

// A fit that cannot be made from these rows. Cross-validation names the fold and goes on.
struct FitError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The least noise variance, as a share of the output scale. It keeps the covariance factorable.
constexpr double kNoiseFloor = 1e-10;

struct Data {
  Matrix x;                  // n x d; a factor is held as whole-number codes
  std::vector<bool> factor;  // d
  Vector y;                  // n; NaN where this output was not measured
  Vector noise;              // n known variances, or empty when the noise is inferred

  int rows() const { return length(y); }
  int inputs() const { return length(factor); }
  bool known_noise() const { return noise.size() > 0; }

  Data subset(const Rows& rows) const {
    if (rows.empty()) throw FitError("there are no rows to train on");
    return {take_rows(x, rows), factor, take_rows(y, rows),
            known_noise() ? take_rows(noise, rows) : noise};
  }
};

// Derivatives are taken in this order: log length-scales, then these three logarithms.
enum Slot { kScaleSlot, kNoiseSlot, kAlphaSlot, kSlots };

struct Hyper {
  Kernel kernel = Kernel::rbf;
  Vector lengthscale;  // d; infinite for an input that is ignored
  double outputscale = 1;
  double noise = 0;  // 0 when the data bring their own
  double alpha = 1;
  Vector mean;                   // an intercept, and for a linear trend d slopes
  bool trend_estimated = false;  // if so, the trend is integrated out

  // The allowance for having estimated the others; see predict.h.
  Matrix covariance;  // d + kSlots square, or empty
  double inflation = 1;

  Vector mean_at(const Matrix& x) const {
    Vector out = Vector::Constant(x.rows(), mean[0]);
    for (int j = 1; j < length(mean); ++j) out += mean[j] * x.col(j - 1);
    return out;
  }
};

}  // namespace gpcv
