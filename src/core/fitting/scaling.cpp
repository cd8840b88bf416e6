#include "scaling.h"

#include <cmath>

namespace gpcv {

Scaling::Scaling(const Data& data, const Spec& spec) : spec_(spec), scaled_(data) {
  learn_inputs(data);
  learn_response(data);
  for (int j = 0; j < data.inputs(); ++j) {
    scaled_.x.col(j) = (data.x.col(j).array() - units_.origin[j]) / units_.unit[j];
    if (!data.varies(j)) scaled_.x.col(j).setConstant(scaled_.x(0, j));
  }
  for (Vector* values : {&scaled_.y, &scaled_.low, &scaled_.high}) {
    *values = (values->array() - units_.centre) / units_.scale;
  }
  scaled_.noise /= units_.scale * units_.scale;
  // A warp that is being learned gives the responses a spread of 1.
  const double spread = spec.warp.is_unlearned() ? standard_deviation(data.y) : 0;
  scaled_.extra /= std::pow(spread > 0 ? spread : units_.scale, 2);
  scaled_.rounding = std::min(1.0, data.rounding / (units_.scale * units_.scale));
}

// BoTorch's priors apply to the transformed inputs as they are. The others always see inputs of
// range 1, or under a shared length-scale the transformed inputs at a typical range of 1.
void Scaling::learn_inputs(const Data& data) {
  units_.origin = data.x.colwise().minCoeff().transpose();
  const Vector range = data.x.colwise().maxCoeff().transpose() - units_.origin;
  const bool as_transformed = spec_.prior == Prior::botorch;
  units_.unit = Vector::Ones(data.inputs());
  Rows numeric;
  for (int j = 0; j < data.inputs(); ++j) {
    const bool as_given = data.factor[j] || spec_.kernels.at(0)->is_on_sphere(j);
    if (as_given) units_.origin[j] = 0;
    if (as_given || !data.varies(j)) continue;
    numeric.push_back(j);
    if (spec_.input == InputTransform::normalize || (!spec_.sharing.all && !as_transformed)) {
      units_.unit[j] = range[j];
    } else if (spec_.input == InputTransform::standardize) {
      units_.unit[j] = standard_deviation(data.x.col(j));
    }
  }
  if (!as_transformed && !numeric.empty()) {
    const double typical = take_rows(Vector(range.cwiseQuotient(units_.unit)), numeric).mean();
    for (const int j : numeric) units_.unit[j] *= typical;
  }
  const Place& place = spec_.kernels.at(0)->place;
  if (place.east < 0) return;
  const int longer = range[place.east] > range[place.north] ? place.east : place.north;
  units_.unit[place.east] = units_.unit[place.north] = units_.unit[longer];
}

void Scaling::learn_response(const Data& data) {
  const Vector& y = data.y;
  if (spec_.warp.link == Link::sign || (!spec_.standardize && spec_.prior == Prior::botorch))
    return;
  if (spec_.standardize || !spec_.zero_mean) {
    units_.scale = standard_deviation(y);
    units_.centre = units_.scale > 0 ? y.mean() : y[0];
  } else {
    units_.scale = y.norm() / std::sqrt(length(y));
  }
  const bool free_asinh = spec_.warp.link == Link::asinh && spec_.warp.is_unlearned();
  if (free_asinh && needs_logarithm(data)) units_.centre = 0;
  if (units_.scale == 0) units_.scale = y[0] == 0 ? 1 : std::abs(y[0]);  // constant within a fold
}

Vector Scaling::given_in_fit_units(const Model& model) const {
  const Units inverse = units_.inverse();
  return model.convert(model.flatten(spec_.given), inverse, inverse);
}

Vector Scaling::to_data_units(const Model& model, const Vector& theta, const Warped* warped) const {
  const Vector given = model.flatten(spec_.given);
  const Units inner =
      warped ? Units{units_.origin, units_.unit, warped->centre, warped->scale} : units_;
  return given.array().isNaN().select(model.convert(theta, units_, inner), given);
}

Fit Scaling::empty_fit() const {
  Fit fit;
  if (spec_.standardize) {
    fit.centre = units_.centre;
    fit.scale = units_.scale;
  }
  return fit;
}

}  // namespace gpcv
