// Fitting, and cross-validation that fits again in every fold. Both go through one routine, so a
// fold equals a fit to its training rows followed by a prediction.
#pragma once

#include <string>

#include "folds.h"
#include "predict.h"
#include "spec.h"

namespace gpcv {

std::vector<Fit> fit_all(const Context& context, const std::vector<Task>& tasks);

struct FoldFit {
  Fit fit;              // its draws are thinned, and carry no covariance
  Moments moments;      // test rows x members
  std::string failure;  // why there is no fit; empty too if the fold has nothing to predict
};

// One entry for each task and fold.
std::vector<std::vector<FoldFit>> refit(const Context& context, const std::vector<Task>& tasks,
                                        const std::vector<Fold>& folds);

}  // namespace gpcv
