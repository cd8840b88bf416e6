#include "outliers.h"

#include <cmath>

#include "core/algebra/normal.h"
#include "core/fitting/fit.h"
#include "core/fitting/tails.h"
#include "core/folds/folds.h"
#include "core/prediction/draws.h"

namespace gpcv {
namespace {

// The modes differ by the row's negative log density, z^2 / 2 + log(sd sqrt(2 pi)).
Outlier weigh(const Context& context, const Data& data, const Spec& spec, const Fit& whole,
              int row) {
  const Data rest = data.subset(Fold{{row}, {}}.training_rows(data.rows()));
  const Fit fit = fit_model(context, rest, spec);
  Member member = fit.members.at(0);
  member.uncertainty = {};
  const Data own = member.warp().apply(data.subset({row}));
  const double sd =
      Emulators(context, rest, {member}, false).predict({own.x, {}}, false).scale(0, 0);
  const double variance = sd * sd + member.model->noise.by_row(member.theta, own)[0];
  // A warp that is learned has its Jacobian in both modes.
  const double slope = spec.warp.is_unlearned() ? member.warp().slope(data.y[row]) : 1;
  const double gain = fit.log_posterior - whole.log_posterior;
  if (own.is_interval(0)) return {row, gain > 1 ? -quantile_of_log(-gain) : 0, member};
  const double square = 2 * gain - std::log(variance / (slope * slope)) - kLogTwoPi;
  return {row, std::sqrt(std::max(square, 0.0)), member};
}

}  // namespace

Outlier find_outlier(const Context& context, const Data& data, Spec spec, int candidates) {
  spec.objective = Objective::marginal;
  spec.robust = false;  // or it would explain the row away
  spec.given.erase("tails");
  Outlier best;
  try {
    Rows kept = counted(data).rows;
    Fit whole = fit_model(context, data, spec);
    spec.thins = false;  // modes can be compared only on the same rows
    if (!whole.informative.empty()) {
      for (int& row : whole.informative) row = kept[row];
      kept = whole.informative;
      whole = fit_model(context, data.subset(kept), spec);
    }
    const Data used = data.subset(kept);
    const Data training = whole.members.at(0).warp().apply(used);
    const Rows order =
        sorted_order(-conditioned(context, training, whole.members.at(0))->loo().z().cwiseAbs());
    for (int c = 0; c < std::min(candidates, length(order)); ++c) {
      Outlier found = weigh(context, used, spec, whole, order[c]);
      found.row = kept[found.row];
      if (best.row < 0 || found.score > best.score) best = std::move(found);
    }
  } catch (const FitError&) {
    return best;  // too few rows are left to judge any more of them
  }
  return best;
}

Rows gross_rows(const Context& context, const Data& data, const Spec& spec) {
  const Counted kept = counted(data);
  const Member member = fit_model(context, data, spec).members.at(0);
  const Data rows = conditioning_data(context, data.subset(kept.rows), member);
  const double gross = member.model->tails.at(member.theta).extra / 100;
  if (rows.extra.size() == 0) return {};
  const Vector extra = kept.spread(rows.extra);
  Rows out;
  for (const int row : sorted_order(-extra)) {
    if (extra[row] > gross) out.push_back(row);
  }
  return out;
}

Vector null_outlier_scores(const Context& context, const Component& component, int candidates,
                           int count, int seed, int stream) {
  const Component plain = unwarped(component);
  const Matrix responses = simulate(context, {plain}, count, seed, stream, false);
  Vector scores(count);
  for_each_model(context, count, plain.data.rows(), [&](int c, const Context& inner) {
    Data data = plain.data;
    data.y = responses.col(c);
    scores[c] = find_outlier(inner, data, plain.spec, candidates).score;
  });
  return scores;
}

Extreme extreme(const Vector& values, int sign) {
  double top = -kInfinity;
  for (int i = 0; i < values.size(); ++i) top = std::fmax(top, sign * values[i]);
  double low = kInfinity;
  double next = -kInfinity;
  int count = 0;
  int others = 0;
  for (int i = 0; i < values.size(); ++i) {
    const double value = sign * values[i];
    if (value == top) ++count;
    if (!(value < top)) continue;
    ++others;
    low = std::min(low, value);
    next = std::max(next, value);
  }
  return {sign * top, count, others > 2 && next > low ? (top - next) / (next - low) : kNaN};
}

}  // namespace gpcv
