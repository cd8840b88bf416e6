// How well a fit at the posterior mode knows its own parameters. Throughout, `member` is the result
// of fitting `spec` to `data`, and its warp and gross errors count as known.
#pragma once

#include "spec.h"

namespace gpcv {

// The intercept and coefficients, in the data's units on the warped scale. Each is Student's t.
struct TrendPosterior {
  Vector centre;
  Matrix covariance;  // 0 if they were given; NaN for one that the rows cannot tell from the others
  Vector freedom;
};

// It fits the hyperparameters again, several times.
TrendPosterior trend_posterior(const Context& context, const Data& data, const Spec& spec,
                               const Member& member);

// Laplace's approximation over Model::spread(), on each parameter's working scale.
struct SpreadPosterior {
  Matrix covariance;  // NaN if the curvature has no inverse
  std::vector<Coordinate> coordinates;
};

// It reads `data` only if the member has no Uncertainty.
SpreadPosterior spread_posterior(const Context& context, const Data& data, const Spec& spec,
                                 const Member& member);

}  // namespace gpcv
