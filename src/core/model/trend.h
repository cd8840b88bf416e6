// The trend: an intercept, and a coefficient for each of some columns.
#pragma once

#include "layout.h"

namespace gpcv {

// A numeric input, or the indicator of one level of a factor.
struct Column {
  int input;
  int level;  // 0 for a numeric input
};

struct Trend {
  std::vector<Column> columns;
  Block mean;
  bool integrated;  // out of the likelihood, rather than held at its values in theta

  Trend(std::vector<Column> choice, bool integrate, Layout& layout)
      : columns(std::move(choice)),
        mean(layout.add("mean", 1 + length(columns))),
        integrated(integrate) {}

  void convert(Vector& theta, const Units& units) const;
};

// A trend on some training rows, and a basis for it that is orthogonal on them. A column that is
// constant, or follows from those before it, adds nothing to the basis. A level that the rows lack
// counts as the mean of those that they have.
class Basis {
 public:
  Basis(const Trend& trend, const Data& data, bool used);  // no basis unless `used`

  Vector mean_at(const Vector& theta, const MatrixRef& x) const;

  int size() const { return static_cast<int>(map_.cols()); }
  const Matrix& training() const { return training_; }  // n x size, columns of mean square 1
  Matrix at(const MatrixRef& x) const;

  // The intercept and coefficients that these weights of the basis amount to.
  Vector coefficients(const Vector& weights) const;
  Vector weights(Vector coefficients) const;  // and back

 private:
  Vector column(int k, const MatrixRef& x) const;
  Matrix centred(const MatrixRef& x) const;

  Trend trend_;
  std::vector<Vector> seen_;  // for each input, its levels if a column needs them
  Vector centre_;
  Matrix map_;  // basis = centred(x) * map
  Matrix training_;
};

}  // namespace gpcv
