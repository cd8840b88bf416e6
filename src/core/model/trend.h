// The trend: an intercept and, when linear, a slope for each numeric input.
#pragma once

#include "layout.h"

namespace gpcv {

struct Trend {
  Rows inputs;  // those with a slope
  Block mean;
  bool integrated;  // out of the likelihood, rather than held at its values in theta

  Trend(bool linear, bool integrate, const std::vector<bool>& factor, Layout& layout);

  Vector at(const Vector& theta, const MatrixRef& x) const;
  void convert(Vector& theta, const Units& units) const;
};

// A basis for a trend, orthogonal on the training rows. An input that is constant, or follows
// from those before it, adds no column.
class Basis {
 public:
  Basis(const Trend& trend, const Data& data, bool used);  // no columns unless `used`

  int size() const { return static_cast<int>(map_.cols()); }
  const Matrix& training() const { return training_; }  // n x size, columns of mean square 1
  Matrix at(const MatrixRef& x) const;

  // The intercept and slopes that these weights of the columns amount to.
  Vector coefficients(const Vector& weights) const;
  Vector weights(Vector coefficients) const;  // and back

 private:
  Matrix centred(const MatrixRef& x) const;

  Rows inputs_;
  Vector centre_;
  Matrix map_;  // basis = centred(x) * map
  Matrix training_;
};

}  // namespace gpcv
