// Folds in which each held-out row is about as far from its training rows as a target is from the
// data. Inputs are scaled as in space.h.
#pragma once

#include "core/algebra/parallel.h"
#include "folds.h"

namespace gpcv {

struct Matched {
  std::vector<Fold> folds;
  double out_of_reach = 0;         // the share of held-out rows that are nearer than their target
  double wanted = 0, reached = 0;  // the sums of the distances
};

// Rows of one group are never split. With fewer folds than rows, held-out rows share a fold where
// that changes the distance of none. Not every row need be held out, and none is twice. The target
// can lie beyond the data along the first so many `axes`.
Matched matched_folds(const Context& context, const Data& data, const Matrix& target, int axes,
                      const Rows& group, int most_folds, int seed);

}  // namespace gpcv
