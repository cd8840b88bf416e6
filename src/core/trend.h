// A basis for a constant or linear trend, orthogonal on the training rows.
#pragma once

#include "model.h"

namespace gpcv {

class Trend {
 public:
  // `coefficients` is 0 (no basis), 1 (constant) or d + 1 (linear in the numeric inputs). An
  // input that is constant, or follows from those before it, adds no column.
  Trend(const Data& data, int coefficients);

  int size() const { return static_cast<int>(map_.cols()); }
  const Matrix& training() const { return training_; }  // n x size, columns of mean square 1
  Matrix at(const Matrix& x) const;

  // The intercept and slopes that these weights of the columns amount to.
  Vector coefficients(const Vector& weights) const;

 private:
  Matrix centred(const Matrix& x) const;

  Vector centre_;
  Matrix map_;  // basis = centred(x) * map
  Matrix training_;
};

// Makes the columns orthonormal, dropping dependent ones, and returns the map: new = old * map.
Matrix orthonormalise(Matrix& columns, double tolerance);

}  // namespace gpcv
