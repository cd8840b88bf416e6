// Cross-validation at fixed hyperparameters, from one factorisation.
//
// With Q the precision and a = Q (y - mean), fold I has residuals Q[I, I]^-1 a[I] and covariance
// Q[I, I]^-1. Results have a row for each test row, fold after fold. They are NaN where the
// response is missing, and in a fold whose training rows cannot determine the trend.
#pragma once

#include "folds.h"
#include "predict.h"

namespace gpcv {

// `responses` (n x c) stand in for data.y. The means have c columns for each member in turn,
// and the latent variances one.
Moments closed_form(const Context& context, const Data& data, const std::vector<Hyper>& members,
                    const std::vector<Fold>& folds, const Matrix& responses);

// Between folds I and J this is Q[I, I]^-1 Q[I, J] Q[J, J]^-1.
Matrix residual_covariance(const Context& context, const Data& data, const Hyper& hyper,
                           const std::vector<Fold>& folds);

}  // namespace gpcv
