// Predictions at new inputs.
#pragma once

#include "model.h"
#include "parallel.h"

namespace gpcv {

// The latent function's moments: a row for each point and a column for each member.
struct Moments {
  Matrix mean, variance;
};

// Rounding may not take a latent variance below this share of the output scale.
constexpr double kVarianceFloor = 1e-16;

// Where hyperparameters were estimated, the variance has two allowances. J' covariance J, with J
// the gradient of the mean, is for the mean moving with them. `inflation` multiplies the variance
// of a new measurement, for the degrees of freedom that estimating them has used.
// With `report`, each row of each member is one step of the monitor.
Moments predict(const Context& context, const Data& data, const std::vector<Hyper>& members,
                const MatrixRef& x, bool report = false);

// Draws of the responses from the prior with noise: n x count.
Matrix simulate(const Context& context, const Data& data, const Hyper& hyper,
                const Matrix& standard_normals);

// Draws of a second measurement at each training row, given the first.
Matrix simulate_repeats(const Context& context, const Data& data, const Hyper& hyper,
                        const Matrix& standard_normals);

}  // namespace gpcv
