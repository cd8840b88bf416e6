// A model is a covariance, a noise, a trend and a warp of the response. Each part owns its named
// parameters in one flat vector.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "core/algebra/symmetric.h"
#include "covariance.h"
#include "noise.h"
#include "trend.h"
#include "warp.h"

namespace gpcv {

// The choice of parts.
struct Form {
  std::shared_ptr<const Kernel> kernel;
  bool warped_inputs = false;
  std::vector<Column> trend;
  bool integrated_trend = false;
  bool inferred_noise = true;
  Link link = Link::identity;
  bool whole = false;
  std::vector<NoiseTerm> noise_terms;
  bool tails = false;
  int neighbours = 0;  // for Vecchia's approximation; 0 is exact
};

using Values = std::map<std::string, Vector>;  // parameters by name

struct Model {
  Form form;
  Layout layout;
  Covariance covariance;
  Noise noise;
  Response response;
  Trend trend;
  Tails tails;
  Span span;

  explicit Model(Form choice);

  double scale(const Vector& theta) const { return theta[covariance.scale.start]; }

  // How many parameters decide the covariance of the responses. They lead the layout.
  int spread() const { return response.shape.start; }

  Vector flatten(const Values& values) const;  // NaN for those that are not there
  Values by_name(const Vector& theta) const;
  Vector defaults(const Data& data) const;  // for those that are neither given nor unknown
  Unknowns unknowns(const Data& data, Prior prior, Sharing sharing, const Warp& warp,
                    const Vector& given) const;

  // `units` change the response itself, and `warped` the scale on which it is normal.
  Vector convert(Vector theta, const Units& units, const Units& warped) const;
};

// The allowance for having estimated the parameters. J' covariance J, with J the gradient of the
// predicted mean, is for the mean moving with them. `inflation` multiplies the variance of a new
// measurement, for the degrees of freedom that estimating them has used.
struct Uncertainty {
  LowRank covariance;  // over Model::spread(), or empty
  double inflation = 1;
  bool keeps_mean = false;  // the response's, as it widens the normal under a warp
};

// That covariance is this many times the posterior's. The first-order term counts once for the mean
// moving with the hyperparameters and once for the plug-in variance being biased low by as much
// (Kackar and Harville). The third is empirical.
constexpr double kSensitivityWeight = 3;

// One term of a mixture.
struct Member {
  std::shared_ptr<const Model> model;
  Vector theta;
  Uncertainty uncertainty;
  double weight = 1;  // 0 for a draw that thinning leaves out

  Warp warp() const { return model->response.at(theta); }
};

}  // namespace gpcv
