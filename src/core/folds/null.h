// What cross-validation gives when the model is right: responses drawn from it, and held out in
// the same way.
#pragma once

#include "core/prediction/mixture.h"
#include "folds.h"

namespace gpcv {

// A row for each test row, fold after fold, and a column for each data set.
struct NullDraws {
  Matrix z, predicted;  // the second on the warped scale
};

// The hyperparameters stay as they are.
NullDraws null_draws(const Context& context, const Component& component,
                     const std::vector<Fold>& folds, int count, int seed, int stream);

}  // namespace gpcv
