#include "null.h"

#include "closed_form.h"
#include "core/algebra/random.h"
#include "core/prediction/draws.h"

namespace gpcv {

// An outcome has at most 2 / pi of the information of the value behind it, and so trains a model as
// that value would with this much more noise.
constexpr double kLostToSign = kTurn / 4 - 1;

// A right model's z are standard normal whatever its warp, tails or members. Those matter little to
// how z are correlated, so one normal member stands in for them all.
NullDraws null_draws(const Context& context, const Component& component,
                     const std::vector<Fold>& folds, int count, int seed, int stream) {
  Component plain = plainest(component);
  const Matrix responses = simulate(context, {plain}, count, seed, stream, false);
  Matrix seen = responses;
  const double lost = component.members.at(0).model->form.link == Link::sign ? kLostToSign : 0;
  if (lost > 0) {
    Random random(seed, -1 - stream);
    seen = seen.unaryExpr([&](double y) { return y + std::sqrt(lost) * random.normal(); });
    plain.data.noise.array() += lost;
  }
  HeldOut held = hold_out(context, plain.data, plain.members[0], folds, seen);
  held.noise.array() -= lost;
  Matrix z = take_rows(responses, test_rows(folds)) - held.latent.mean;
  z.array().colwise() /= (held.latent.variance + held.noise).array().sqrt();
  return {std::move(z), std::move(held.latent.mean)};
}

}  // namespace gpcv
