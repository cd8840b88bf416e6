#include "closed_form.h"

namespace gpcv {
namespace {

// The folds in terms of the rows that are `kept` for training.
std::vector<Held> held_rows(const Rows& kept, int n, const std::vector<Fold>& folds) {
  Rows position(n, -1);
  for (int i = 0; i < length(kept); ++i) position[kept[i]] = i;
  std::vector<Held> out(folds.size());
  int place = 0;
  for (int f = 0; f < length(folds); ++f) {
    for (const int row : folds[f].test) {
      if (position[row] >= 0) {
        out[f].rows.push_back(position[row]);
        out[f].places.push_back(place);
      }
      ++place;
    }
  }
  return out;
}

void add_noise(Vector& variance, const std::vector<Held>& held, const Member& member,
               const Data& training) {
  const Model& model = *member.model;
  const Vector noise =
      model.noise.by_row(member.theta, training).cwiseMax(kNoiseFloor * model.scale(member.theta));
  for (const Held& fold : held) {
    for (int i = 0; i < length(fold.rows); ++i) variance[fold.places[i]] += noise[fold.rows[i]];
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
    const Rows kept = measured_rows(component.data.y);
    const Data training = training_data(component.data, component.spec.warp);
    const std::vector<Held> held = held_rows(kept, component.data.rows(), folds);
    const Matrix y = take_rows(responses, kept);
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
      ->residual_covariance(held_rows(measured_rows(data.y), data.rows(), folds),
                            fold_offsets(folds).back());
}

}  // namespace gpcv
