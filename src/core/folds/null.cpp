#include "null.h"

#include "closed_form.h"
#include "core/prediction/draws.h"

namespace gpcv {

// A right model's z are standard normal whatever its warp, tails or members. Those matter little to
// how z are correlated, so one normal member stands in for them all.
NullDraws null_draws(const Context& context, const Component& component,
                     const std::vector<Fold>& folds, int count, int seed, int stream) {
  const Component plain = plainest(component);
  const Matrix responses = simulate(context, {plain}, count, seed, stream, false);
  HeldOut held = hold_out(context, plain.data, plain.members[0], folds, responses);
  Matrix z = take_rows(responses, test_rows(folds)) - held.latent.mean;
  z.array().colwise() /= (held.latent.variance + held.noise).array().sqrt();
  return {std::move(z), std::move(held.latent.mean)};
}

}  // namespace gpcv
