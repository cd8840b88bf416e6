#include "closed_form.h"

#include <algorithm>

namespace gpcv {
namespace {

// The folds in terms of the rows that count.
std::vector<Held> held_rows(const Counted& kept, const std::vector<Fold>& folds) {
  Rows copies(kept.rows.size());
  for (const int row : kept.place) {
    if (row >= 0) ++copies[row];
  }
  std::vector<Held> out(folds.size());
  Rows held(copies.size());  // how many of a row's copies the fold has, and then its place there
  int first = 0;
  for (int f = 0; f < length(folds); first += length(folds[f++].test)) {
    Rows& rows = out[f].rows;
    for (const int row : folds[f].test) {
      if (kept.place[row] >= 0 && held[kept.place[row]]++ == 0) rows.push_back(kept.place[row]);
    }
    const auto leaves = [&](int row) { return held[row] >= copies[row]; };
    out[f].staying =
        static_cast<int>(rows.end() - std::partition(rows.begin(), rows.end(), leaves));
    for (int i = 0; i < length(rows); ++i) held[rows[i]] = i;
    for (int t = 0; t < length(folds[f].test); ++t) {
      const int row = kept.place[folds[f].test[t]];
      if (row >= 0) out[f].places.push_back({held[row], first + t});
    }
    for (const int row : rows) held[row] = 0;
  }
  return out;
}

void add_noise(Vector& variance, const std::vector<Held>& held, const Member& member,
               const Data& training) {
  const Model& model = *member.model;
  Vector noise = model.noise.by_row(member.theta, training);
  for (int i = 0; i < length(training.noise); ++i) {
    if (!std::isnan(training.noise[i])) noise[i] = model.warp().held_back(noise[i]);
  }
  noise = noise.cwiseMax(kNoiseFloor * model.scale(member.theta));
  for (const Held& fold : held) {
    for (const auto [i, place] : fold.places) variance[place] += noise[fold.rows[i]];
  }
}

}  // namespace

std::vector<Predictive> closed_form(const Context& context, const Mixture& mixture,
                                    const std::vector<Fold>& folds, const Matrix& responses,
                                    bool noisy) {
  const int places = fold_offsets(folds).back();
  std::vector<Predictive> out(responses.cols(), Predictive::missing(places, member_count(mixture)));
  int first = 0;
  for (const Component& component : mixture) {
    const Counted kept = counted(component.data);
    const Data training = component.spec.warp.apply(component.data.subset(kept.rows));
    const std::vector<Held> held = held_rows(kept, folds);
    const Matrix y = take_rows(responses, kept.rows);
    const int count = length(component.members);
    for_each_model(context, count, training.rows(), [&](int k, const Context& inner) {
      const Member& member = component.members[k];
      Moments moments = conditioned(inner, training, member)->held_out(held, places, y);
      if (noisy) add_noise(moments.variance, held, member, training);
      for (int c = 0; c < length(out); ++c) {
        out[c].location.col(first + k) = moments.mean.col(c);
        out[c].scale.col(first + k) = moments.variance.cwiseSqrt();
        out[c].weight.col(first + k).setConstant(member.weight);
      }
      context.monitor->step();
    });
    first += count;
  }
  for (Predictive& predictive : out) {
    predictive.warp = mixture.at(0).spec.warp;
    predictive.normalise();
  }
  return out;
}

Matrix residual_covariance(const Context& context, const Component& component,
                           const std::vector<Fold>& folds) {
  const Data& data = component.data;
  const Data training = training_data(data, component.spec.warp);
  return conditioned(context, training, component.members.at(0))
      ->residual_covariance(held_rows(counted(data), folds), fold_offsets(folds).back());
}

}  // namespace gpcv
