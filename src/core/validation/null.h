// What cross-validation gives when the model is right: responses drawn from it, and held out in
// the same way.
#pragma once

#include "folds.h"
#include "mixture.h"

namespace gpcv {

// A row for each test row, fold after fold, and a column for each data set.
struct NullDraws {
  Matrix z, predicted;  // the second on the warped scale
};

NullDraws null_draws(const Context& context, Mixture mixture, const std::vector<Fold>& folds,
                     bool refitted, int count, int seed, int stream);

}  // namespace gpcv
