// A fitted model of one output, as users hold it, and what it predicts.
#pragma once

#include "core/fitting/spec.h"
#include "core/model/predictive.h"
#include "core/model/settings.h"

namespace gpcv {

// One fit: its rows in the response's units, how it was made, and its members.
struct Component {
  Data data;
  Spec spec;
  std::vector<Member> members;  // those with weight
};

// Components have the same responses and bounds, but each has inputs of its own.
using Mixture = std::vector<Component>;

std::vector<Member> with_weight(std::vector<Member> members);

// New rows for one component.
struct Targets {
  MatrixRef x;
  Vector noise;  // known variances in the response's units: NaN, or empty, where there are none
};

// A member's solver on its training rows. Both must outlive it.
std::unique_ptr<Solver> conditioned(const Context& context, const Data& training,
                                    const Member& member, bool derivatives = false);

// One member's predictive, from the variances of its latent function and of the noise. The second
// is empty to leave the noise out. It has `seen` these warped responses.
Predictive finish(const Member& member, const Vector& seen, const Vector& mean,
                  const Vector& latent, const Vector& noise);
Predictive joined(std::vector<Predictive> members);

// Of new measurements if `noisy`, or else of the latent function. Weights are not normalised.
// With `report`, each row of each member is one step of the monitor.
Predictive predict(const Context& context, const Data& data, const std::vector<Member>& members,
                   const Targets& targets, bool noisy, bool report = false);

// One member's predictions, and the correlation of their normal scores.
struct Joint {
  Predictive marginals;
  Matrix correlation;
  Vector variance;  // that the correlation is relative to, as a share of the output scale
};

Joint predict_jointly(const Context& context, const Data& data, const Member& member,
                      const Targets& targets, bool noisy);

// Of the responses, at the member's parameters and fitted trend.
double log_likelihood(const Context& context, const Component& component);

// The same model of the warped responses, as the first of its heaviest members has them. A warp
// that was learned is learned again on top.
Component unwarped(Component component);

// That member alone, with normal tails.
Component plainest(Component component);

}  // namespace gpcv
