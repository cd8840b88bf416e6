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
};

// Gaps are taken from the first row of `training`, so that a large origin costs no digits.
void map_rows(Features& out, const Covariance& covariance, const Placed& placed,
              const Vector& theta, const Data& training, const MatrixRef& x, bool derivatives);

}  // namespace gpcv
