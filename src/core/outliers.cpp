#include "outliers.h"

#include <cmath>

#include "folds.h"
#include "mode.h"
#include "predict.h"

namespace gpcv {
namespace {

// Rows from the largest closed-form |z| down.
Rows by_surprise(const Context& context, const Data& data, const Hyper& hyper) {
  Gp gp(context, data, hyper);
  gp.condition(hyper, false);
  const Gp::Inverse& q = gp.inverse();
  return sorted_order(
      (q.diagonal.array() > 0).select(-q.weights.cwiseAbs2().cwiseQuotient(q.diagonal), 0));
}

// The modes differ by the row's negative log density, z^2 / 2 + log(sd sqrt(2 pi)).
Outlier weigh(const Context& context, const Data& data, const Spec& spec, const Fit& whole,
              int row) {
  const Data rest = data.subset(Fold{{row}, {}}.training_rows(data.rows()));
  const Fit fit = fit_mode(context, rest, spec);
  Hyper hyper = fit.draws[0];
  hyper.covariance = Matrix();
  hyper.inflation = 1;
  const double variance = predict(context, rest, {hyper}, data.x.row(row)).variance(0, 0) +
                          (data.known_noise() ? data.noise[row] : hyper.noise);
  const double square =
      2 * (fit.log_posterior - whole.log_posterior) - std::log(variance) - kLogTwoPi;
  return {row, std::sqrt(std::max(square, 0.0)), hyper};
}

Outlier find_outlier(const Context& context, const Task& task, int candidates) {
  const Rows kept = measured_rows(task.data.y);
  const Data data = task.data.subset(kept);
  Spec spec = task.spec;
  spec.objective = Objective::marginal;
  Outlier best;
  try {
    const Fit whole = fit_mode(context, data, spec);
    const Rows order = by_surprise(context, data, whole.draws[0]);
    for (int c = 0; c < std::min(candidates, data.rows()); ++c) {
      Outlier found = weigh(context, data, spec, whole, order[c]);
      found.row = kept[found.row];
      if (best.row < 0 || found.score > best.score) best = found;
    }
  } catch (const FitError&) {
    return best;  // too few rows are left to judge any more of them
  }
  return best;
}

}  // namespace

std::vector<Outlier> find_outliers(const Context& context, const std::vector<Task>& tasks,
                                   int candidates) {
  std::vector<Outlier> out(tasks.size());
  for_each_model(context, length(tasks), tasks[0].data.rows(), [&](int t, const Context& inner) {
    out[t] = find_outlier(inner, tasks[t], candidates);
  });
  return out;
}

}  // namespace gpcv
