// Cross-validation at fixed hyperparameters. Results have a row for each test row, fold after
// fold. They are NaN where the response is missing, and in a fold whose training rows cannot
// determine the trend.
#pragma once

#include "folds.h"
#include "mixture.h"

namespace gpcv {

// A predictive for each column of `responses`, which stand in for the data's.
// Each member is one step of the monitor.
std::vector<Predictive> closed_form(const Context& context, const Mixture& mixture,
                                    const std::vector<Fold>& folds, const Matrix& responses,
                                    bool noisy);

Matrix residual_covariance(const Context& context, const Component& component,
                           const std::vector<Fold>& folds);

}  // namespace gpcv
