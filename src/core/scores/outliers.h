// The evidence that a row is wrong.
#pragma once

#include "core/prediction/mixture.h"

namespace gpcv {

struct Outlier {
  int row = -1;         // -1 if nothing could be fitted
  double score = kNaN;  // equals the row's |z| when no hyperparameter is estimated
  Member without;       // fitted to the other rows
};

// Refits without each of the `candidates` rows of largest closed-form |z|, and returns the row
// whose removal raises the posterior mode most.
Outlier find_outlier(const Context& context, const Data& data, Spec spec, int candidates);

// The rows that a robust `spec` takes for gross errors, worst first.
Rows gross_rows(const Context& context, const Data& data, const Spec& spec);

// Its scores in `count` data sets that are drawn from the component.
Vector null_outlier_scores(const Context& context, const Component& component, int candidates,
                           int count, int seed, int stream);

// The least or the greatest of some values, how many rows have it, and its gap to the rest as a
// multiple of their range. That is NaN unless there are three others, and they differ.
struct Extreme {
  double value;
  int count;
  double leap;
};

// `sign` is 1 for the greatest, and -1 for the least. NaN are left out.
Extreme extreme(const Vector& values, int sign);

}  // namespace gpcv
