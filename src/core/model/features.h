// A factor's view of some rows: points whose distances, or dot products, give its values.
#pragma once

#include "covariance.h"

namespace gpcv {

// A parameter's derivative is the factor's slope times a sum of squared gaps along columns.
struct Contribution {
  int slot, column;
  double times;
};

struct Features {
  Matrix points;  // `depth` columns that give the values, and then any that only derivatives need
  int depth = 0;
  Vector cap;  // for each column; see simd::Pairs
  std::vector<Contribution> contributions;

  // A dot product's derivatives pair each point with these, where others pair it with its like.
  Matrix partners;

  bool is_linear() const { return partners.size() > 0; }

  // Adds a slope's `sums` to the columns of their parameters: the one to its `slot`, or without a
  // slot, that along each of the points' columns as the contributions say.
  template <class Sums>
  void add_sums(Matrix& out, const Sums& sums, int slot) const {
    if (slot >= 0) {
      out.col(slot) += sums.col(0);
      return;
    }
    for (const Contribution& c : contributions) out.col(c.slot) += c.times * sums.col(c.column);
  }
};

// Gaps are taken from the first row of `training`, so that a large origin costs no digits.
void map_rows(Features& out, const Covariance& covariance, const Placed& placed,
              const Vector& theta, const Data& training, const MatrixRef& x, bool derivatives);

}  // namespace gpcv
