#include "covariance.h"

#include <cmath>

namespace gpcv {
namespace {

// How far the log length-scales of factors, and of few-valued numbers, differ when they are drawn
// together. They are the widest that kept 95% coverage on small samples of a reaction screen.
constexpr double kFactorSd = 0.25;
constexpr double kFewValuedSd = 0.4;

// A log-normal density on the natural scale peaks where a normal one with mean mu - sd^2 does.
Belief lengthscale_belief(Prior prior, int inputs, int rows) {
  const double typical = std::sqrt(2) + std::log(inputs) / 2;
  if (prior == Prior::botorch) {
    return {typical - 3, std::sqrt(3), 0.025, 1e100, std::exp(typical - 3)};
  }
  return {typical, std::sqrt(3), std::min(0.025, 0.5 / rows), 1e4, std::sqrt(inputs) * 0.25};
}

}  // namespace

Covariance::Covariance(Profile kind, int inputs, Layout& layout)
    : profile(kind),
      lengthscale(layout.add("lengthscale", inputs)),
      scale(layout.add("outputscale", 1)),
      shape(layout.add(facts(kind).shape, facts(kind).shape ? 1 : 0)) {}

void Covariance::set_defaults(Vector& theta) const {
  lengthscale.of(theta).setConstant(kInfinity);
  scale.of(theta).setOnes();
}

void Covariance::add_unknowns(Unknowns& unknowns, const Data& data, Prior prior,
                              Sharing sharing) const {
  Rows varying;
  for (int j = 0; j < data.inputs(); ++j) {
    if (data.varies(j)) varying.push_back(j);
  }
  for (const int j : varying) {
    Belief belief = lengthscale_belief(prior, length(varying), data.rows());
    if (sharing == Sharing::discrete && data.is_discrete(j)) {
      const double sd = data.factor[j] ? kFactorSd : kFewValuedSd;
      belief.common = std::sqrt(belief.sd * belief.sd - sd * sd);
      belief.sd = sd;
    }
    unknowns.push_back({lengthscale.start + j, belief, sharing == Sharing::all && j != varying[0]});
  }
  if (prior != Prior::botorch) unknowns.push_back({scale.start, {2, 3, 1e-4, 1e6, 1}});
  if (shape.size > 0) unknowns.push_back({shape.start, {0.5, 1.5, 0.01, 1e4, 2}});
}

void Covariance::convert(Vector& theta, const Units& units) const {
  lengthscale.of(theta).array() *= units.unit.array();
  scale.of(theta) *= units.scale * units.scale;
}

}  // namespace gpcv
