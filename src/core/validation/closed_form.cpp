#include "closed_form.h"

#include <algorithm>

#include "core/fitting/tails.h"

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

// Each held-out row's noise, as a new measurement there would have it.
Vector held_noise(const std::vector<Held>& held, int places, const Member& member, Data training) {
  const Model& model = *member.model;
  training.extra = {};
  Vector noise = model.noise.by_row(member.theta, training);
  for (int i = 0; i < length(training.noise); ++i) {
    if (!std::isnan(training.noise[i])) noise[i] = member.warp().held_back(noise[i]);
  }
  Vector out = Vector::Zero(places);
  for (const Held& fold : held) {
    for (const auto [i, place] : fold.places) out[place] = noise[fold.rows[i]];
  }
  return out.cwiseMax(kNoiseFloor * model.scale(member.theta));
}

}  // namespace

std::vector<Predictive> closed_form(const Context& context, const Mixture& mixture,
                                    const std::vector<Fold>& folds, const Matrix& responses,
                                    bool noisy) {
  const int places = fold_offsets(folds).back();
  std::vector<std::vector<Predictive>> members(responses.cols());
  for (const Component& component : mixture) {
    const Counted kept = counted(component.data);
    const Data rows = component.data.subset(kept.rows);
    const std::vector<Held> held = held_rows(kept, folds);
    const int first = length(members.at(0));
    const int count = length(component.members);
    for (auto& each : members) each.resize(first + count);
    for_each_model(context, count, rows.rows(), [&](int k, const Context& inner) {
      const Member& member = component.members[k];
      const Warp warp = member.warp();
      const Data training = conditioning_data(inner, rows, member);
      const Matrix y =
          take_rows(responses, kept.rows).unaryExpr([&](double v) { return warp.forward(v); });
      const Moments moments = conditioned(inner, training, member)->held_out(held, places, y);
      const Vector noise = noisy ? held_noise(held, places, member, training) : Vector();
      for (int c = 0; c < length(members); ++c) {
        members[c][first + k] =
            finish(member, training, moments.mean.col(c), moments.variance, noise);
      }
      context.monitor->step();
    });
  }
  std::vector<Predictive> out;
  out.reserve(members.size());
  for (auto& each : members) out.emplace_back(joined(std::move(each))).normalise();
  return out;
}

Matrix residual_covariance(const Context& context, const Component& component,
                           const std::vector<Fold>& folds) {
  const Member& member = component.members.at(0);
  const Counted kept = counted(component.data);
  const Data training = conditioning_data(context, component.data.subset(kept.rows), member);
  return conditioned(context, training, member)
      ->residual_covariance(held_rows(kept, folds), fold_offsets(folds).back());
}

}  // namespace gpcv
