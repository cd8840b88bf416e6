#include "covariance.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "period.h"

namespace gpcv {
namespace {

// How far the log length-scales of factors, and of few-valued numbers, differ when they are drawn
// together. They are the widest that kept 95% coverage on small samples of a reaction screen.
constexpr double kFactorSd = 0.25;
constexpr double kFewValuedSd = 0.4;

template <class Count>
int count_factors(const Kernel& kernel, Count count) {
  int sum = 0;
  for (const auto& term : kernel.terms) {
    for (const Factor& factor : term) sum += static_cast<int>(count(factor));
  }
  return sum;
}

bool has_shape(const Factor& f) { return f.map != Map::linear && facts(f.profile).shape; }
bool has_period(const Factor& f) { return f.map == Map::circle; }
bool has_share(const Factor& f) { return f.optional; }
int weights(const Factor& f) { return f.rank * length(f.inputs); }

const char* shape_name(const Kernel& kernel) {
  for (const auto& term : kernel.terms) {
    for (const Factor& factor : term) {
      if (has_shape(factor)) return facts(factor.profile).shape;
    }
  }
  return "";
}

// A log-normal density on the natural scale peaks where a normal one with mean mu - sd^2 does.
Belief distance_belief(Prior prior, int inputs, int rows) {
  const double typical = std::sqrt(2) + std::log(inputs) / 2;
  if (prior == Prior::botorch) {
    return {typical - 3, std::sqrt(3), 0.025, 1e100, std::exp(typical - 3)};
  }
  return {typical, std::sqrt(3), std::min(0.025, 0.5 / rows), 1e4, std::sqrt(inputs) * 0.25};
}

Belief lengthscale_belief(const Factor& factor, Prior prior, int inputs, int rows) {
  if (factor.map == Map::circle) return {0, 1, 0.05, 100, 1};
  if (factor.map == Map::linear) return {0, 2, 0.01, 1e4, 1};
  Belief belief = distance_belief(prior, inputs, rows);
  if (factor.optional) belief = {0, 1.5, belief.lower, belief.upper, 0.5};
  return belief;
}

// The directions may leave an axis nothing to do, so its length-scale may be far longer.
Belief beside_directions(Belief belief) {
  return {belief.centre + 3, 2 * belief.sd, belief.lower, std::max(belief.upper, 1e7),
          belief.start};
}

// A fit leaves degrees as they are, so a belief about them is stretched to the rows' extent.
Belief in_degrees(Belief belief, const Data& data, const Rows& inputs) {
  double extent = 1e-9;
  for (const int j : inputs) {
    extent = std::max(extent, data.x.col(j).maxCoeff() - data.x.col(j).minCoeff());
  }
  extent = std::min(extent, 120.0);
  return {belief.centre + std::log(extent), belief.sd, belief.lower * extent, belief.upper * extent,
          belief.start * extent};
}

// An input whose values crowd at one end starts at the warp that takes their median to the middle.
Belief curvature_belief(const Vector& values) {
  const double low = values[0];
  const int n = length(values);
  const double middle = ((values[n / 2] + values[(n - 1) / 2]) / 2 - low) / (values[n - 1] - low);
  const double even =
      std::clamp(2 * std::log((1 - middle) / middle), -kMostCurvature, kMostCurvature);
  const double start = std::abs(even) > 3 ? even : 0;
  Belief belief{working(Coordinate::curvature, start) / 2, 1, -kMostCurvature, kMostCurvature,
                start};
  belief.coordinate = Coordinate::curvature;
  return belief;
}

}  // namespace

Covariance::Covariance(std::shared_ptr<const Kernel> choice, bool warped, Layout& layout)
    : kernel(std::move(choice)),
      lengthscale(layout.add(
          "lengthscale", count_factors(*kernel, [](const Factor& f) { return f.lengthscales(); }))),
      scale(layout.add("outputscale", 1)),
      shape(layout.add(shape_name(*kernel), count_factors(*kernel, has_shape))),
      period(layout.add("period", count_factors(*kernel, has_period))),
      share(layout.add("share", count_factors(*kernel, has_share))),
      weight(layout.add("weight", length(kernel->terms) - 1)),
      direction(layout.add("direction", count_factors(*kernel, weights))),
      direction_scale(layout.add("direction_scale",
                                 count_factors(*kernel, [](const Factor& f) { return f.rank; }))),
      curvature(layout.add("input_warp", warped ? kernel->inputs : 0)) {
  Placed next{nullptr,      0,           {lengthscale.start}, shape.start,
              period.start, share.start, direction.start,     direction_scale.start};
  const auto take = [](bool has, int& slot) { return has ? slot++ : -1; };
  for (int t = 0; t < length(kernel->terms); ++t) {
    for (const Factor& f : kernel->terms[t]) {
      // A named kernel's length-scales are in the order of the inputs.
      Rows slots(f.lengthscales());
      for (int k = 0; k < length(slots); ++k) {
        slots[k] = kernel->named ? lengthscale.start + f.inputs[k] : next.lengthscale[0]++;
      }
      factors.push_back({&f, t, std::move(slots), take(has_shape(f), next.shape),
                         take(has_period(f), next.period), take(has_share(f), next.share),
                         next.direction, next.direction_scale});
      next.direction_scale += f.rank;
      next.direction += weights(f);
    }
  }
}

bool Covariance::needs_span() const {
  return curvature.size + direction.size +
             count_factors(*kernel, [](const Factor& f) { return f.map == Map::linear; }) >
         0;
}

int Covariance::lengthscale_of(int input) const {
  for (const Placed& placed : factors) {
    const Rows& inputs = placed.factor->inputs;
    const auto found = std::find(inputs.begin(), inputs.end(), input);
    if (placed.factor->map != Map::scale || found == inputs.end()) continue;
    return placed.lengthscale[found - inputs.begin()];
  }
  return -1;
}

void Covariance::set_defaults(Vector& theta) const {
  theta.head(size()).setOnes();
  lengthscale.of(theta).setConstant(kInfinity);
  direction.of(theta).setZero();
  curvature.of(theta).setZero();
}

// A named kernel's length-scales are one set; in a formula, each factor's are.
void Covariance::add_lengthscales(Unknowns& unknowns, const Data& data, Prior prior,
                                  Sharing sharing) const {
  const auto varying = [&](const Rows& inputs) {
    return static_cast<int>(
        std::count_if(inputs.begin(), inputs.end(), [&](int j) { return data.varies(j); }));
  };
  const int all = kernel->named ? varying(first_rows(kernel->inputs)) : 0;
  const Place& place = kernel->place;
  int shared = -1;  // the slot that all follow, if they are to
  for (const Placed& placed : factors) {
    const Factor& factor = *placed.factor;
    const int count = kernel->named ? all : varying(factor.inputs);
    if (!kernel->named) shared = -1;
    int coordinate = -1;
    for (int k = 0; k < factor.lengthscales() && count > 0; ++k) {
      const int j = factor.inputs[k];
      const bool located = place.has(j) && place.is_in(factor);
      const Rows along = factor.map == Map::sphere ? factor.inputs
                         : located                 ? Rows{place.east, place.north}
                                                   : Rows{j};
      if (varying(along) == 0) continue;
      Unknown own{placed.lengthscale[k], lengthscale_belief(factor, prior, count, data.rows())};
      if (factor.rank > 0 && !data.factor[j] && !located)
        own.belief = beside_directions(own.belief);
      const bool degrees = factor.map != Map::circle && kernel->is_on_sphere(j);
      if (degrees) {
        own.belief = in_degrees(own.belief, data, along);
      } else if (sharing.discrete && factor.map == Map::scale && !located && data.is_discrete(j)) {
        const double sd = data.factor[j] ? kFactorSd : kFewValuedSd;
        own.belief.common = std::sqrt(own.belief.sd * own.belief.sd - sd * sd);
        own.belief.sd = sd;
      }
      const auto follow = [&](int& leader) {
        own.leader = leader;
        if (leader < 0) leader = own.slot;
      };
      if (sharing.all && !degrees) {
        follow(shared);
      } else if (located && sharing.place) {
        follow(coordinate);
      }
      unknowns.push_back(own);
    }
  }
}

void Covariance::add_unknowns(Unknowns& unknowns, const Data& data, Prior prior, Sharing sharing,
                              const Vector& given) const {
  std::map<int, std::vector<double>> periods;  // along each input, so far
  for (const Placed& placed : factors) {
    if (placed.period < 0 || std::isnan(given[placed.period])) continue;
    periods[placed.factor->inputs[0]].push_back(given[placed.period]);
  }
  add_lengthscales(unknowns, data, prior, sharing);
  if (prior != Prior::botorch) unknowns.push_back({scale.start, {2, 3, 1e-4, 1e6, 1}});
  for (const Placed& placed : factors) {
    const int j = placed.factor->inputs[0];
    if (placed.shape >= 0) unknowns.push_back({placed.shape, {0.5, 1.5, 0.01, 1e4, 2}});
    if (placed.period >= 0 && data.varies(j) && std::isnan(given[placed.period])) {
      // A period may be the whole range, or any share of it.
      const double guess = likely_period(data.x.col(j), data.y, periods[j]);
      const double range = data.x.col(j).maxCoeff() - data.x.col(j).minCoeff();
      unknowns.push_back({placed.period, {std::log(range), 10, guess / 3, 3 * range, guess}});
      periods[j].push_back(guess);
    }
    if (placed.share >= 0 && data.varies(j)) {
      unknowns.push_back({placed.share, {-1, 2.5, 1e-6, 1 - 1e-6, 0.5, 0, Coordinate::logit}});
    }
    for (int k = 0; k < weights(*placed.factor); ++k) {
      const int input = placed.factor->inputs[k % length(placed.factor->inputs)];
      if (data.factor[input] || !data.varies(input)) continue;
      unknowns.push_back(
          {placed.direction + k, {0, kDirectionSd, -1e4, 1e4, 0, 0, Coordinate::plain}});
    }
  }
  for (int r = 0; r < direction_scale.size; ++r) {
    unknowns.push_back({direction_scale.start + r, {0, kDirectionScaleSd, 1e-5, 1e4, 1}});
  }
  for (int t = 0; t < weight.size; ++t) {
    unknowns.push_back({weight.start + t, {-2, 4, 1e-10, 1e6, 0.1}});
  }
  for (int j = 0; j < curvature.size; ++j) {
    if (data.factor[j] || lengthscale_of(j) < 0 || kernel->place.has(j)) continue;
    const Vector values = distinct_values(data.x.col(j));
    if (values.size() > 2) unknowns.push_back({curvature.start + j, curvature_belief(values)});
  }
}

void Covariance::convert(Vector& theta, const Units& units) const {
  for (const Placed& placed : factors) {
    const Factor& factor = *placed.factor;
    if (factor.map == Map::circle) theta[placed.period] *= units.unit[factor.inputs[0]];
    if (factor.map == Map::circle || factor.map == Map::sphere) continue;
    for (int k = 0; k < length(factor.inputs); ++k) {
      theta[placed.lengthscale[k]] *= units.unit[factor.inputs[k]];
    }
  }
  scale.of(theta) *= units.scale * units.scale;
}

}  // namespace gpcv
