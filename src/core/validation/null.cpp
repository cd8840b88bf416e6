#include "null.h"

#include "closed_form.h"
#include "refit.h"

namespace gpcv {
namespace {

void record(NullDraws& out, int first, int column, const Predictive& predictive, const Vector& y) {
  Distribution one;
  for (int i = 0; i < predictive.rows(); ++i) {
    one.read(predictive, i);
    if (one.is_missing() || std::isnan(y[i])) continue;
    out.z(first + i, column) = one.z(y[i]);
    out.predicted(first + i, column) = one.point();
  }
}

}  // namespace

// The draws have the known noise that the rows have on the warped scale, so they stay on it.
NullDraws null_draws(const Context& context, Mixture mixture, const std::vector<Fold>& folds,
                     bool refitted, int count, int seed, int stream) {
  for (Component& component : mixture) component = unwarped(std::move(component));
  const Matrix responses = simulate(context, mixture, count, seed, stream, false);
  const Rows offsets = fold_offsets(folds);
  const Matrix missing = Matrix::Constant(offsets.back(), count, kNaN);
  NullDraws out{missing, missing};
  if (!refitted) {
    const Matrix observed = take_rows(responses, test_rows(folds));
    const std::vector<Predictive> each = closed_form(context, mixture, folds, responses, true);
    parallel_for(context, count, [&](int c) { record(out, 0, c, each[c], observed.col(c)); });
    return out;
  }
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
