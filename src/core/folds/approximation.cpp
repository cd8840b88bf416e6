#include "approximation.h"

#include <algorithm>
#include <cmath>

#include "core/fitting/fit.h"
#include "core/fitting/sample.h"
#include "core/prediction/emulator.h"
#include "core/solvers/vecchia.h"
#include "folds.h"

namespace gpcv {
namespace {

constexpr int kProbes = 32;
constexpr int kTerms = 8;  // of the likelihood, which these variances do not need
constexpr int kMoreNeighbours = 4;
constexpr int kSampleRows = 700;

// A fold for each probe, with the other rows of its setting.
std::vector<Held> probe_folds(const Data& rows, const Rows& probes) {
  const Rows setting = same_inputs(rows.x);
  std::vector<Held> out;
  for (const int probe : probes) {
    out.push_back({{probe}, 0, {{0, length(out)}}});
    for (int i = 0; i < rows.rows(); ++i) {
      if (i != probe && setting[i] == setting[probe]) out.back().rows.push_back(i);
    }
  }
  return out;
}

// The latent variance falls as a power of the number of neighbours: hardly at all for a rough
// process, whose nearest rows screen the others, and steeply for a smooth one. Two sizes give that
// power, which is then followed to all the rows.
Vector widenings(const Context& context, const Component& component, int neighbours,
                 const Vector& times) {
  const Component plain = plainest(component);
  const Vector& theta = plain.members.at(0).theta;
  Form form = plain.members[0].model->form;
  form.integrated_trend = false;
  const Model model(form);
  const Data rows = counted_data(plain.data);
  const Rows probes = evenly(sorted_order(rows.y), kProbes);
  const std::vector<Held> folds = probe_folds(rows, probes);
  const auto variances = [&](int neighbours) {
    const auto solver = make_solver(context, rows, model, {neighbours, kTerms});
    solver->condition(model, theta, false);
    return Eigen::ArrayXd(solver->held_out(folds, length(folds), rows.y).variance);
  };
  const Eigen::ArrayXd latent = variances(neighbours);
  const Eigen::ArrayXd fall = (variances(kMoreNeighbours * neighbours) / latent).min(1);
  // The noise of a simulator is only jitter, and hides no error.
  Eigen::ArrayXd noise = take_rows(model.noise.by_row(theta, rows), probes);
  if (is_no_noise(noise.mean(), rows.y)) noise.setZero();
  const auto sd = [&](double more) {
    return (latent * fall.pow(std::log(more) / std::log(kMoreNeighbours)) + noise).sqrt().sum();
  };
  const double all = std::max(1.0, 1.0 * rows.rows() / predictor_count(neighbours));
  return times.unaryExpr([&](double more) { return sd(std::min(more, all)) / sd(all) - 1; });
}

// Of these members at the `test` rows, given the `training` ones.
double mean_crps(const Context& context, const Data& training, const std::vector<Member>& members,
                 const Data& test) {
  Predictive predictive =
      Emulators(context, training, members, false).predict({test.x, test.noise}, true);
  predictive.normalise();
  predictive.low = test.low;
  predictive.high = test.high;
  const Question crps = [](const Distribution& one, double y) { return one.crps(y); };
  return ask(context, predictive, crps, test.y).mean();
}

}  // namespace

// An approximate fit settles on parameters under which the approximation is good, so it cannot be
// its own judge. An exact fit to a sample gives a second set of them. And as that fit has few rows,
// whatever it gains on held-out ones is the least that the approximation loses.
Vector vecchia_losses(const Context& context, const Component& component, const Vector& times) {
  const int lead = heaviest(component.members);
  const Member& member = component.members[lead];
  const int neighbours = member.model->form.neighbours;
  const Data rows = counted_data(component.data);
  if (rows.rows() < 2 * kSampleRows) {
    return Vector::Constant(times.size(), kInfinity);  // so few are quick to fit exactly
  }
  const Rows chosen = spread_rows(rows, 2 * kSampleRows);
  Rows sample;
  Fold fold;
  for (int i = 0; i < length(chosen); ++i) (i % 2 == 0 ? sample : fold.test).push_back(chosen[i]);
  Component exact{
      rows, component.spec.recipe.empty() ? component.spec : component.spec.recipe.at(lead), {}};
  exact.spec.neighbours = 0;
  try {
    exact.members = fit_model(context, rows.subset(sample), exact.spec).members;
    const Data test = rows.subset(fold.test);
    const double gap =
        mean_crps(context, rows.subset(fold.training_rows(rows.rows())), {member}, test) /
        mean_crps(context, rows.subset(sample), exact.members, test);
    const Vector own = widenings(context, component, neighbours, times);
    const Vector other = widenings(context, exact, neighbours, times);
    return own.cwiseMax(other).cwiseMax(gap - 1);
  } catch (const FitError&) {
    return Vector::Constant(times.size(), kInfinity);
  }
}

}  // namespace gpcv
