#include "scaling.h"

#include <cmath>

namespace gpcv {

Scaling::Scaling(const Data& data, const Spec& spec)
    : standardize_(spec.standardize), given_(spec.given), scaled_(data) {
  learn_inputs(data, spec);
  learn_response(data.y, spec);
  for (int j = 0; j < data.inputs(); ++j) {
    scaled_.x.col(j) = (data.x.col(j).array() - origin_[j]) / unit_[j];
  }
  scaled_.y = (data.y.array() - centre_) / scale_;
  scaled_.noise /= scale_ * scale_;
}

// BoTorch's priors apply to the transformed inputs as they are. The others always see inputs of
// range 1, or under a shared length-scale the transformed inputs at a typical range of 1.
void Scaling::learn_inputs(const Data& data, const Spec& spec) {
  origin_ = data.x.colwise().minCoeff().transpose();
  const Vector range = data.x.colwise().maxCoeff().transpose() - origin_;
  const bool as_transformed = spec.prior == Prior::botorch;
  unit_ = Vector::Ones(data.inputs());
  Rows numeric;
  for (int j = 0; j < data.inputs(); ++j) {
    varies_.push_back(range[j] > 0);
    if (data.factor[j] || range[j] == 0) continue;
    numeric.push_back(j);
    if (spec.input == InputTransform::normalize || (spec.ard && !as_transformed)) {
      unit_[j] = range[j];
    } else if (spec.input == InputTransform::standardize) {
      unit_[j] = standard_deviation(data.x.col(j));
    }
  }
  if (as_transformed || numeric.empty()) return;
  const double typical = take_rows(Vector(range.cwiseQuotient(unit_)), numeric).mean();
  for (const int j : numeric) unit_[j] *= typical;
}

void Scaling::learn_response(const Vector& y, const Spec& spec) {
  if (!spec.standardize && spec.prior == Prior::botorch) return;
  if (spec.standardize || spec.mean != Mean::zero) {
    scale_ = standard_deviation(y);
    centre_ = scale_ > 0 ? y.mean() : y[0];
  } else {
    scale_ = y.norm() / std::sqrt(length(y));
  }
  if (scale_ == 0) scale_ = y[0] == 0 ? 1 : std::abs(y[0]);  // constant within a fold
}

Given Scaling::given_in_fit_units() const {
  Given given = given_;
  if (given.lengthscale) *given.lengthscale = given.lengthscale->cwiseQuotient(unit_);
  if (given.outputscale) *given.outputscale /= scale_ * scale_;
  if (given.noise) *given.noise /= scale_ * scale_;
  if (given.mean) {
    Vector& mean = *given.mean;
    for (int j = 1; j < length(mean); ++j) {
      mean[0] += mean[j] * origin_[j - 1];
      mean[j] *= unit_[j - 1];
    }
    mean[0] -= centre_;
    mean /= scale_;
  }
  return given;
}

Hyper Scaling::to_data_units(Hyper hyper) const {
  hyper.lengthscale = hyper.lengthscale.cwiseProduct(unit_);
  hyper.outputscale *= scale_ * scale_;
  hyper.noise *= scale_ * scale_;
  hyper.mean *= scale_;
  hyper.mean[0] += centre_;
  for (int j = 1; j < length(hyper.mean); ++j) {
    hyper.mean[j] /= unit_[j - 1];
    hyper.mean[0] -= hyper.mean[j] * origin_[j - 1];
  }
  hyper.lengthscale = given_.lengthscale.value_or(hyper.lengthscale);
  hyper.outputscale = given_.outputscale.value_or(hyper.outputscale);
  hyper.noise = given_.noise.value_or(hyper.noise);
  hyper.mean = given_.mean.value_or(hyper.mean);
  return hyper;
}

Fit Scaling::empty_fit() const {
  Fit fit;
  if (standardize_) {
    fit.centre = centre_;
    fit.scale = scale_;
  }
  return fit;
}

}  // namespace gpcv
