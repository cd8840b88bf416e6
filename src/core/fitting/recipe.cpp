#include "recipe.h"

#include <algorithm>
#include <cmath>

#include "directions.h"
#include "likelihood.h"
#include "sample.h"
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

// From so many rows on, the members race on a sample.
constexpr int kRowsToRace = 750;
constexpr int kRowsPerInput = 30;
constexpr int kLeastSample = 200;
constexpr int kMostSample = 1000;
constexpr int kMostLeaders = 2;
constexpr double kClearLoss = 15;  // in log units, which leave a twentieth of the weight
constexpr double kSurprise = 4;    // times the gain that is expected from more rows

struct Members {
  std::vector<Fit> fits;
  std::string failure;  // of the first

  explicit Members(std::size_t count) : fits(count) {
    for (Fit& fit : fits) fit.log_posterior = -kInfinity;
  }
};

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

Fit fit_member(const Context& context, const Data& data, const Spec& spec, const Fitter& fit) {
  Fit out = fit(context, data, spec);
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

// Fits the recipe's members at these `places`. The others, and any that fail, have no members.
void fit_members(const Context& context, const Data& data, const std::vector<Spec>& recipe,
                 const Fitter& fit, const Rows& places, Members& out) {
  for_each_model(context, length(places), data.rows(), [&](int i, const Context& inner) {
    const int k = places[i];
    try {
      out.fits[k] = fit_member(inner, data, recipe[k], fit);
    } catch (const FitError& error) {
      if (k == places[0]) out.failure = error.what();
    }
  });
}

Members fit_all(const Context& context, const Data& data, const std::vector<Spec>& recipe,
                const Fitter& fit) {
  Members out(recipe.size());
  fit_members(context, data, recipe, fit, first_rows(length(recipe)), out);
  discount_varying_noise(data, out.fits);
  try_direction(context, data, recipe, fit, out.fits);
  return out;
}

// Of a member from a sample, on all the rows.
double score(const Context& context, const Data& data, const Fit& fit, int neighbours) {
  if (!std::isfinite(fit.log_posterior)) return -kInfinity;
  Member member = fit.members[0];
  Form form = member.model->form;
  form.neighbours = neighbours;
  member.model = std::make_shared<const Model>(form);
  try {
    return log_likelihood(context, data, member) - fit.determined;
  } catch (const FitError&) {
    return -kInfinity;
  }
}

// All members are fitted to a sample, and scored on all the rows. Only the leaders are then fitted
// to those, unless one gains far more by that than its parameters can explain: then the sample has
// missed something, such as a pattern among close rows, and the others have their turn too.
Members race(const Context& context, const Data& data, const std::vector<Spec>& recipe,
             const Fitter& fit) {
  const int rows = std::min(data.rows() / 4, std::clamp(kRowsPerInput * data.varying_inputs(),
                                                        kLeastSample, kMostSample));
  std::vector<Spec> exact = recipe;
  for (Spec& spec : exact) spec.neighbours = 0;
  const std::vector<Fit> sampled = fit_all(context, sample_of_pairs(data, rows), exact, fit).fits;
  Vector scores(recipe.size());
  for_each_model(context, length(recipe), data.rows(), [&](int k, const Context& inner) {
    scores[k] = score(inner, data, sampled[k], recipe[k].neighbours);
  });
  if (!std::isfinite(scores.maxCoeff())) return fit_all(context, data, recipe, fit);

  Rows leaders;
  Rows others;
  for (const int k : sorted_order(-scores)) {
    const bool close = scores[k] > scores.maxCoeff() - kClearLoss;
    (close && length(leaders) < kMostLeaders ? leaders : others).push_back(k);
  }
  Members out(recipe.size());
  fit_members(context, data, recipe, fit, leaders, out);
  const int lead = leaders[0];
  const double gain = score(context, data, out.fits[lead], recipe[lead].neighbours) - scores[lead];
  const double expected = sampled[lead].determined * data.rows() / (2 * rows);
  if (!std::isfinite(gain) || gain > kSurprise * expected + kClearLoss) {
    fit_members(context, data, recipe, fit, others, out);
  }
  discount_varying_noise(data, out.fits);
  try_direction(context, data, recipe, fit, out.fits);
  return out;
}

}  // namespace

Fit fit_recipe(const Context& context, const Data& data, const std::vector<Spec>& recipe,
               const Fitter& fit) {
  const bool many = data.rows() >= kRowsToRace;
  const auto [fits, failure] =
      many ? race(context, data, recipe, fit) : fit_all(context, data, recipe, fit);
  const Fit& best = *std::max_element(fits.begin(), fits.end(), is_worse);
  if (best.members.empty()) throw FitError(failure);
  Fit out = best;
  out.members.clear();
  out.evaluations = 0;
  for (const Fit& own : fits) {
    // The best stands in for one that failed, or lost.
    out.members.push_back((own.members.empty() ? best : own).members[0]);
    const double weight = std::exp((own.log_posterior - best.log_posterior) / kTemperature);
    const double least = recipe[0].warp.link == Link::log ? kLeastLognormalWeight : kLeastWeight;
    out.members.back().weight = weight > least ? weight : kLeastWeight;
    out.evaluations += own.evaluations;
  }
  return out;
}

}  // namespace gpcv
