// The likelihood-ratio evidence that one row is wrong.
#pragma once

#include "spec.h"

namespace gpcv {

struct Outlier {
  int row = -1;         // -1 if nothing could be fitted
  double score = kNaN;  // equals the row's |z| when no hyperparameter is estimated
  Hyper without;        // fitted to the other rows
};

// For each task, refits without each of the `candidates` rows of largest closed-form |z|, and
// returns the row whose removal raises the posterior mode most.
std::vector<Outlier> find_outliers(const Context& context, const std::vector<Task>& tasks,
                                   int candidates);

}  // namespace gpcv
