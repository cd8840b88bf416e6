// The values and slopes of a kernel's factors over some pairs of rows, and how they combine.
#pragma once

#include "core/algebra/panels.h"
#include "covariance.h"

namespace gpcv {

// A derivative of the kernel. Without a `slot`, the factor's contributions say whose (features.h).
struct Slope {
  View values;
  int factor, slot;
};

class Factors {
 public:
  explicit Factors(const Context& context) : context_(context) {}

  // Makes room. `covariance` and `theta` must outlive the use of this.
  void place(const Covariance& covariance, const Vector& theta, int rows, int columns, Shape shape,
             bool derivatives);
  void release() { pieces_.clear(); }

  // Writes one tile of the kernel, from what correlate(f, where) writes of each factor.
  void fill(const View& value, Tile tile, Callback<int, const simd::Correlation&> correlate) const;

  std::vector<Slope> slopes() const;  // once every tile has been written

 private:
  // Each slope ends up multiplied by the other factors of its term.
  struct Piece {
    Panels value;  // and in the end the slope of its share
    Panels slope, shape_slope;
    Panels weight_slope;  // of its term, if it is the first factor there

    explicit Piece(const Context& c) : value(c), slope(c), shape_slope(c), weight_slope(c) {}
  };
  bool is_fused() const;

  Context context_;
  const Covariance* covariance_ = nullptr;
  const Vector* theta_ = nullptr;
  std::vector<std::unique_ptr<Piece>> pieces_;
  std::vector<simd::Ingredient> ingredients_;
};

}  // namespace gpcv
