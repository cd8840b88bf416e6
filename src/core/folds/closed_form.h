// Cross-validation at fixed hyperparameters. Results have a row for each test row, fold after
// fold. They are NaN where the response is missing, and in a fold whose training rows cannot
// determine the trend.
#pragma once

#include "core/prediction/mixture.h"
#include "folds.h"

namespace gpcv {

struct HeldOut {
  Moments latent;
  Vector noise;  // of a new measurement
};

// For each column of `responses`, which are on the warped scale and stand in for the data's.
HeldOut hold_out(const Context& context, const Data& data, const Member& member,
                 const std::vector<Fold>& folds, const Matrix& responses);

// Each member is one step of the monitor.
Predictive closed_form(const Context& context, const Mixture& mixture,
                       const std::vector<Fold>& folds, bool noisy);

// As if every response were exact.
Matrix residual_covariance(const Context& context, Component component,
                           const std::vector<Fold>& folds);

}  // namespace gpcv
