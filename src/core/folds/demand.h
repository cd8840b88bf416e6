// What a target asks of folds: which rows are like it, and how far from the data its points lie.
// Inputs are scaled as in space.h. The target can lie beyond the data along the first `axes`.
#pragma once

#include "core/algebra/random.h"
#include "core/model/data.h"

namespace gpcv {

// How one point of the target lies to the data.
struct Demand {
  double distance;
  Vector beyond;  // along each input: how far above or below the data, or 1 for a new level
};

// `count` even quantiles of the target's demands, nearest first.
std::vector<Demand> demands_of(const Data& data, const Matrix& target, int axes, int count);

// Up to `most` rows that are like the target's, in random order: those with its levels, in about
// its proportions, and within its range. Inputs along which it lies beyond the data do not count.
Rows rows_like(const Data& data, const Matrix& target, int axes, int most, Random& random);

}  // namespace gpcv
