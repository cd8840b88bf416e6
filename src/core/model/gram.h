// A covariance, over its output scale, between two sets of rows, and its derivatives.
#pragma once

#include "core/algebra/dense.h"
#include "factors.h"
#include "features.h"

namespace gpcv {

class Gram {
 public:
  explicit Gram(const Context& context);
  ~Gram();
  Gram(const Gram&) = delete;
  Gram& operator=(const Gram&) = delete;

  // Among the rows of `data`, as a lower triangle. `data` and `theta` must outlive the use of this.
  void set(const Covariance& covariance, const Vector& theta, const Data& data, bool derivatives);

  // From the rows of x to those of `training`.
  void set(const Gram& training, const MatrixRef& x, bool derivatives);

  // Writes one tile. The derivatives below are ready once every tile has been written.
  void fill(const View& value, Tile tile) const;

  Vector own_variance() const;  // of each row with itself

  // tr(T dK) / 2 for each of the covariance's parameters but the scale, where `weights` writes the
  // symmetric T one tile at a time.
  Vector contract(const TileFill& weights);

  // dK a for each of those parameters: rows x parameters.
  Matrix slopes_times(const Vector& a) const;

  void release_slopes();  // to save memory, once only other rows are set against these

 private:
  struct Piece;
  class Sums;
  void place(const MatrixRef& x, int columns, Shape shape, bool derivatives);
  simd::Pairs pairs(int f, bool derivatives) const;

  Context context_;
  const Covariance* covariance_ = nullptr;
  const Vector* theta_ = nullptr;
  const Data* data_ = nullptr;
  const Gram* training_ = this;
  std::vector<std::unique_ptr<Piece>> pieces_;  // one for each factor
  Factors factors_;
  Panels scratch_;
};

}  // namespace gpcv
