#include "null.h"

#include "closed_form.h"
#include "draws.h"
#include "refit.h"

namespace gpcv {
namespace {

void record(NullDraws& out, int first, int column, const Predictive& predictive, const Vector& y) {
  Distribution one;
  for (int i = 0; i < predictive.rows(); ++i) {
    one.read(predictive, i);
    if (one.is_missing() || std::isnan(y[i])) continue;
    out.z(first + i, column) = one.z(y[i]);
    out.predicted(first + i, column) = one.centre();
  }
}

}  // namespace

// A right model's z are standard normal whatever its warp, tails or members. Those matter little to
// how z are correlated, so one normal member stands in for them all.
NullDraws fixed_draws(const Context& context, const Component& component,
                      const std::vector<Fold>& folds, int count, int seed, int stream) {
  const Component plain = plainest(component);
  const Matrix responses = simulate(context, {plain}, count, seed, stream, false);
  HeldOut held = hold_out(context, plain.data, plain.members[0], folds, responses);
  Matrix z = take_rows(responses, test_rows(folds)) - held.latent.mean;
  z.array().colwise() /= (held.latent.variance + held.noise).array().sqrt();
  return {std::move(z), std::move(held.latent.mean)};
}

// The draws have the known noise that the rows have on the warped scale, so they stay on it.
NullDraws refitted_draws(const Context& context, Mixture mixture, const std::vector<Fold>& folds,
                         int count, int seed, int stream) {
  for (Component& component : mixture) component = unwarped(std::move(component));
  const Matrix responses = simulate(context, mixture, count, seed, stream, false);
  const Rows offsets = fold_offsets(folds);
  const Matrix missing = Matrix::Constant(offsets.back(), count, kNaN);
  NullDraws out{missing, missing};
  std::vector<Mixture> stand_ins(count, mixture);
  for (int c = 0; c < count; ++c) {
    for (Component& component : stand_ins[c]) component.data.y = responses.col(c);
  }
  const auto fits = refit(context, stand_ins, folds, true);
  for (int c = 0; c < count; ++c) {
    for (int f = 0; f < length(folds); ++f) {
      const Vector observed = take_rows(stand_ins[c][0].data.y, folds[f].test);
      record(out, offsets[f], c, fits[c][f].predictive, observed);
    }
  }
  return out;
}

}  // namespace gpcv
