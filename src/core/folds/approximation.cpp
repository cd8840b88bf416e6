#include "approximation.h"

#include <algorithm>
#include <cmath>

#include "core/solvers/vecchia.h"

namespace gpcv {
namespace {

constexpr int kProbes = 32;
constexpr int kTerms = 8;  // of the likelihood, which these variances do not need
constexpr int kMoreNeighbours = 4;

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

}  // namespace

// The latent variance falls as a power of the number of neighbours: hardly at all for a rough
// process, whose nearest rows screen the others, and steeply for a smooth one. Two sizes give that
// power, which is then followed to all the rows.
Vector vecchia_losses(const Context& context, const Component& component, const Vector& times) {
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
  const Eigen::ArrayXd latent = variances(form.neighbours);
  const Eigen::ArrayXd fall = (variances(kMoreNeighbours * form.neighbours) / latent).min(1);
  // The noise of a simulator is only jitter, and hides no error.
  Eigen::ArrayXd noise = take_rows(model.noise.by_row(theta, rows), probes);
  if (is_no_noise(noise.mean(), rows.y)) noise.setZero();
  const auto sd = [&](double more) {
    return (latent * fall.pow(std::log(more) / std::log(kMoreNeighbours)) + noise).sqrt().sum();
  };
  const double all = std::max(1.0, 1.0 * rows.rows() / predictor_count(form.neighbours));
  return times.unaryExpr([&](double more) { return sd(std::min(more, all)) / sd(all) - 1; });
}

}  // namespace gpcv
