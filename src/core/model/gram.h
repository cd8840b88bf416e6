// A covariance, over its output scale, between two sets of rows, and its derivatives.
#pragma once

#include "core/algebra/dense.h"
#include "covariance.h"

namespace gpcv {

class Gram {
 public:
  explicit Gram(const Context& context);

  // Among the rows of `data`, as a lower triangle. `data` must outlive this.
  void set(const Covariance& covariance, const Vector& theta, const Data& data, bool derivatives);

  // From the rows of x to those of `training`.
  void set(const Gram& training, const MatrixRef& x, bool derivatives);

  // Writes one tile. The derivatives below are ready once every tile has been written.
  void fill(const View& value, Tile tile) const;

  // tr(T dK) / 2 for each of the covariance's parameters but the scale, where `weights` writes the
  // symmetric T one tile at a time.
  Vector contract(const TileFill& weights);

  // dK a for each of those parameters: rows x parameters.
  Matrix slopes_times(const Vector& a) const;

 private:
  class Sums;
  void place(const MatrixRef& x, int columns, Shape shape, bool derivatives);
  simd::Pairs pairs() const;

  Context context_;
  const Covariance* covariance_ = nullptr;
  const Data* data_ = nullptr;
  const Gram* training_ = this;
  Vector lengthscale_, cap_;
  double shape_ = 0;
  Panels points_, slope_, shape_slope_, scratch_;
};

}  // namespace gpcv
