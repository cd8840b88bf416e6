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
  std::vector<Member> members;       // those with weight
  std::vector<Component> sources{};  // the outputs before it, if it is in a chain (links/chain.h)
};

// Components have the same responses and bounds, but each has inputs of its own.
using Mixture = std::vector<Component>;

std::vector<Member> with_weight(std::vector<Member> members);

int heaviest(const std::vector<Member>& members);  // the first of them

// A member's solver on its training rows. Both must outlive it.
std::unique_ptr<Solver> conditioned(const Context& context, const Data& training,
                                    const Member& member, bool derivatives = false);

// One member's predictive, from the variances of its latent function and of the noise. Unless it is
// `noisy`, only a whole response needs the second: that predictive is then of its mean.
Predictive finish(const Member& member, const Vector& mean, const Vector& latent,
                  const Vector& noise, bool noisy);
Predictive joined(std::vector<Predictive> members);

// Of the responses, at the member's parameters and fitted trend.
double log_likelihood(const Context& context, const Component& component);

// The same model of the warped responses, as the first of its heaviest members has them. They are
// all exact, and a warp that was learned is learned again on top.
Component unwarped(Component component);

// That member alone, with normal tails.
Component plainest(Component component);

}  // namespace gpcv
