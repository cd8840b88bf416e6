#include "recipe.h"

#include <algorithm>
#include <cmath>

#include "directions.h"
#include "tails.h"

namespace gpcv {
namespace {

// No member is the truth, so their log posteriors are divided by this.
constexpr double kTemperature = 5;
// Members keep some weight, so that every fold has the same ones.
constexpr double kLeastWeight = 1e-40;
// A wide lognormal decides the variance however light it is, so one under this weight gets the
// least.
constexpr double kLeastLognormalWeight = 0.02;
// A noise within this many times the variance that counts as none is too small to vary.
constexpr double kLittleNoise = 10;

bool is_worse(const Fit& a, const Fit& b) { return a.log_posterior < b.log_posterior; }

// What a mode gains by chance: Akaike's allowance, as corrected for few rows.
double optimism(const Fit& fit, int rows) {
  return fit.determined * rows / std::max(rows - fit.determined, 1.0);
}

// Where there is no noise, a noise that varies only writes off the rows that are hard to fit.
void discount_varying_noise(const Data& data, std::vector<Fit>& fits) {
  const auto varies = [](const Fit& fit) {
    return !fit.members.empty() && fit.members[0].model->noise.shape.size > 0;
  };
  const Fit* best = nullptr;
  for (const Fit& fit : fits) {
    if (!fit.members.empty() && !varies(fit) && (!best || is_worse(*best, fit))) best = &fit;
  }
  if (!best) return;
  const Member& member = best->members[0];
  const double noise = member.model->noise.inferred(member.theta);
  if (!is_no_noise(noise / kLittleNoise, member.warp().apply(data).y)) return;
  for (Fit& fit : fits) {
    if (varies(fit)) fit.log_posterior = -kInfinity;
  }
}

using Fitter = std::function<Fit(const Context&, const Spec&)>;

Fit fit_member(const Context& context, const Data& data, const Spec& spec, const Fitter& fit) {
  Fit out = fit(context, spec);
  Member& member = out.members.at(0);
  out.log_posterior -= optimism(out, data.rows());
  if (has_directions(spec)) out.log_posterior -= directions_cost(member);
  if (spec.tails && !spec.robust) fit_tails(context, data, member);
  // Members that disagree stand for the rest of the allowance for their parameters.
  member.uncertainty.covariance.diagonal /= kSensitivityWeight;
  member.uncertainty.covariance.left /= kSensitivityWeight;
  return out;
}

// The best member that has one distance gains a direction, if that pays for itself.
void try_direction(const Context& context, const Data& data, const std::vector<Spec>& recipe,
                   const Fitter& fit, std::vector<Fit>& fits) {
  int best = -1;
  for (int k = 0; k < length(recipe); ++k) {
    const bool fitted = std::isfinite(fits[k].log_posterior) && can_rotate(data, recipe[k]);
    if (fitted && (best < 0 || is_worse(fits[best], fits[k]))) best = k;
  }
  if (best < 0) return;
  try {
    Fit turned =
        fit_member(context, data, challenger(context, data, recipe[best], fits[best]), fit);
    turned.evaluations += fits[best].evaluations;
    if (is_worse(fits[best], turned)) fits[best] = std::move(turned);
  } catch (const FitError&) {
    return;
  }
}

}  // namespace

Fit fit_recipe(const Context& context, const Data& data, const std::vector<Spec>& recipe,
               const Fitter& fit) {
  std::vector<Fit> fits(recipe.size());
  std::vector<std::string> failures(recipe.size());
  for_each_model(context, length(recipe), data.rows(), [&](int k, const Context& inner) {
    try {
      fits[k] = fit_member(inner, data, recipe[k], fit);
    } catch (const FitError& error) {
      failures[k] = error.what();
      fits[k].log_posterior = -kInfinity;
    }
  });
  discount_varying_noise(data, fits);
  try_direction(context, data, recipe, fit, fits);
  const Fit& best = *std::max_element(fits.begin(), fits.end(), is_worse);
  if (best.members.empty()) throw FitError(failures[0]);
  Fit out = best;
  out.members.clear();
  out.evaluations = 0;
  for (const Fit& own : fits) {
    // The best stands in for one that failed.
    out.members.push_back((own.members.empty() ? best : own).members[0]);
    const double weight = std::exp((own.log_posterior - best.log_posterior) / kTemperature);
    const double least = recipe[0].warp.link == Link::log ? kLeastLognormalWeight : kLeastWeight;
    out.members.back().weight = weight > least ? weight : kLeastWeight;
    out.evaluations += own.evaluations;
  }
  return out;
}

}  // namespace gpcv
