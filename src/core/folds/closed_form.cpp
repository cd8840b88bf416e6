#include "closed_form.h"

#include <algorithm>

#include "core/fitting/tails.h"

namespace gpcv {
namespace {

constexpr int kFewFolds = 20;
constexpr double kLittleWork = 1e9;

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
Vector held_noise(const std::vector<Held>& held, int places, const Member& member, Data rows,
                  const Data& training) {
  const Model& model = *member.model;
  rows.extra = {};
  Vector noise = model.noise.by_row(member.theta, rows).cwiseMin(model.noise.ceiling(training));
  for (int i = 0; i < length(rows.noise); ++i) {
    if (!std::isnan(rows.noise[i])) noise[i] = member.warp().held_back(noise[i]);
  }
  Vector out = Vector::Zero(places);
  for (const Held& fold : held) {
    for (const auto [i, place] : fold.places) out[place] = noise[fold.rows[i]];
  }
  return out.cwiseMax(kNoiseFloor * model.scale(member.theta));
}

HeldOut among_all(const Context& context, const Data& data, const Member& member,
                  const std::vector<Fold>& folds, const Matrix& responses) {
  const int places = fold_offsets(folds).back();
  const Counted kept = counted(data);
  const std::vector<Held> held = held_rows(kept, folds);
  const Data training = conditioning_data(context, data.subset(kept.rows), member);
  const auto solver = conditioned(context, training, member);
  return {solver->held_out(held, places, take_rows(responses, kept.rows)),
          held_noise(held, places, member, training, training)};
}

// A fold that names its training rows is solved among those and its own.
HeldOut fold_by_fold(const Context& context, const Data& data, const Member& member,
                     const std::vector<Fold>& folds, const Matrix& responses) {
  const Rows offsets = fold_offsets(folds);
  const Vector missing = Vector::Constant(offsets.back(), kNaN);
  HeldOut out{{missing.replicate(1, responses.cols()), missing}, missing};
  for_each_model(context, length(folds), data.rows(), [&](int f, const Context& inner) {
    if (measured(data.y, folds[f].test).empty()) return;
    Rows rows = folds[f].test;
    const Rows train = folds[f].training_rows(data.rows());
    const int count = length(rows);
    rows.insert(rows.end(), train.begin(), train.end());
    const HeldOut one = among_all(inner, data.subset(rows), member, {{first_rows(count), {}}},
                                  take_rows(responses, rows));
    out.latent.mean.middleRows(offsets[f], count) = one.latent.mean;
    out.latent.variance.segment(offsets[f], count) = one.latent.variance;
    out.noise.segment(offsets[f], count) = one.noise;
  });
  return out;
}

// The sites of the other rows have seen a fold. That matters little for one fold among many.
bool needs_own_sites(const Data& data, const std::vector<Fold>& folds) {
  const double work = length(folds) * std::pow(data.rows(), 3);
  return data.has_intervals() &&
         (folds[0].train || length(folds) <= kFewFolds || work < kLittleWork);
}

HeldOut by_conditioning(const Context& context, const Data& data, const Member& member,
                        const std::vector<Fold>& folds) {
  const Rows offsets = fold_offsets(folds);
  const Vector missing = Vector::Constant(offsets.back(), kNaN);
  HeldOut out{{missing, missing}, missing};
  for_each_model(context, length(folds), data.rows(), [&](int f, const Context& inner) {
    const Rows& test = folds[f].test;
    const Data rows = counted_data(data.subset(folds[f].training_rows(data.rows())));
    const Data training = conditioning_data(inner, rows, member);
    const Data held = member.warp().apply(data.subset(test));
    const Uncertainty none;
    const auto solver = conditioned(inner, training, member);
    const Moments latent = solver->predictor(none)->predict(held.x, false);
    Held all{first_rows(length(test)), 0, {}};
    for (const int i : all.rows) all.places.push_back({i, i});
    out.latent.mean.middleRows(offsets[f], length(test)) = latent.mean;
    out.latent.variance.segment(offsets[f], length(test)) = latent.variance;
    out.noise.segment(offsets[f], length(test)) =
        held_noise({all}, length(test), member, held, training);
  });
  return out;
}

}  // namespace

HeldOut hold_out(const Context& context, const Data& data, const Member& member,
                 const std::vector<Fold>& folds, const Matrix& responses) {
  if (needs_own_sites(member.warp().censor(data), folds)) {
    return by_conditioning(context, data, member, folds);
  }
  return (folds.at(0).train ? fold_by_fold : among_all)(context, data, member, folds, responses);
}

Predictive closed_form(const Context& context, const Mixture& mixture,
                       const std::vector<Fold>& folds, bool noisy) {
  std::vector<Predictive> members;
  for (const Component& component : mixture) {
    const Data& data = component.data;
    const int first = length(members);
    members.resize(first + component.members.size());
    for_each_model(context, length(component.members), data.rows(),
                   [&](int k, const Context& inner) {
                     const Member& member = component.members[k];
                     const Warp warp = member.warp();
                     const Vector y = data.y.unaryExpr([&](double v) { return warp.forward(v); });
                     const HeldOut held = hold_out(inner, data, member, folds, y);
                     members[first + k] =
                         finish(member, held.latent.mean, held.latent.variance, held.noise, noisy);
                     context.monitor->step();
                   });
  }
  Predictive out = joined(std::move(members));
  out.normalise();
  return out;
}

Matrix residual_covariance(const Context& context, Component component,
                           const std::vector<Fold>& folds) {
  component = unwarped(std::move(component));
  const Member& member = component.members.at(0);
  const Counted kept = counted(component.data);
  const Data training = conditioning_data(context, component.data.subset(kept.rows), member);
  const auto solver = conditioned(context, training, member);
  if (!folds.at(0).train) {
    return solver->residual_covariance(held_rows(kept, folds), fold_offsets(folds).back());
  }
  // Residuals are linear in the responses, so those of a root of the prior are a root of theirs.
  const Matrix root =
      kept.spread(solver->simulate(Matrix::Identity(training.rows(), training.rows())));
  const Matrix residuals = take_rows(root, test_rows(folds)) -
                           hold_out(context, component.data, member, folds, root).latent.mean;
  return product(residuals, residuals.transpose());
}

}  // namespace gpcv
