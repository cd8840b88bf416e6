// Simple rivals on the same folds. Results have a row for each test row, fold after fold.
#pragma once

#include "core/algebra/parallel.h"
#include "core/folds/folds.h"

namespace gpcv {

// Two columns: the mean and the standard deviation of the fold's training responses.
Matrix training_moments(const Vector& y, const std::vector<Fold>& folds);

// Least squares on the numeric inputs and the factors' levels. NaN in a fold that has no more
// rows than terms.
Vector linear_baseline(const Context& context, const Data& data, const std::vector<Fold>& folds);

}  // namespace gpcv
