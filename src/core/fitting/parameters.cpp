#include "parameters.h"

#include <cmath>

namespace gpcv {

Parameters::Parameters(const Scaling& scaling, const Spec& spec, int kernel, Sharing sharing)
    : kernel_(kernel),
      sharing_(sharing),
      model_(spec.model(kernel, scaling.data())),
      basis_(model_->trend, scaling.data(), spec.estimates_mean() && !model_->trend.integrated),
      base_(scaling.given_in_fit_units(*model_)),
      place_(model_->trend.mean.start, -1),
      learns_warp_(spec.warp.is_unlearned()) {
  std::vector<Belief> beliefs;
  for (const Unknown& unknown :
       model_->unknowns(scaling.data(), spec.prior, sharing, spec.warp, base_)) {
    if (!std::isnan(base_[unknown.slot])) continue;
    if (unknown.leader < 0) beliefs.push_back(unknown.belief);
    place_[unknown.slot] = unknown.leader < 0 ? length(beliefs) - 1 : place_[unknown.leader];
    if (unknown.slot >= model_->covariance.lengthscale.size) continue;
    ++varying_;
    lengthscales_ = length(beliefs);
  }
  beliefs.insert(beliefs.end(), basis_.size(), {0, kInfinity, 0, kInfinity, 1});
  set_beliefs(beliefs, spec.prior);
  if (!spec.start.theta.empty()) {
    const Vector given = free(model_->flatten(spec.start.theta));
    start = given.array().isFinite().select(given, start);
  }
  base_ = base_.array().isNaN().select(model_->defaults(scaling.data()), base_);
}

void Parameters::set_beliefs(const std::vector<Belief>& beliefs, Prior prior) {
  const int p = length(beliefs);
  lower = upper = start = centre = Vector(p);
  precision = {Vector::Zero(p), Matrix(p, 0), Matrix(p, 0)};
  Vector common(p);
  coordinates_.reserve(p);
  for (int j = 0; j < p; ++j) {
    const Belief& belief = beliefs[j];
    coordinates_.push_back(belief.coordinate);
    lower[j] = working(belief.coordinate, belief.lower);
    upper[j] = working(belief.coordinate, belief.upper);
    start[j] = working(belief.coordinate, belief.start);
    centre[j] = belief.centre;
    if (prior != Prior::none) precision.diagonal[j] = 1 / (belief.sd * belief.sd);
    common[j] = belief.common;
  }
  // The inverse of diag(sd^2) + common common', by Sherman and Morrison.
  if (common.isZero()) return;
  precision.left = precision.diagonal.cwiseProduct(common);
  precision.right = precision.left / -(1 + common.dot(precision.left.col(0)));
}

int Parameters::noise_at() const {
  const Block& noise = model_->noise.variance;
  return noise.size > 0 ? place_[noise.start] : -1;
}

Vector Parameters::wiggly_start(int rows) const {
  Vector free = start;
  const double spacing = std::log(1.5) - std::log(rows) / varying_;
  free.head(lengthscales_) = (start.head(lengthscales_).array() - std::log(2)).min(spacing);
  if (noise_at() >= 0) free[noise_at()] = -7;
  return free.cwiseMax(lower);
}

Vector Parameters::theta(const Vector& free) const {
  Vector out = base_;
  for (int slot = 0; slot < length(place_); ++slot) {
    const int j = place_[slot];
    if (j >= 0) out[slot] = natural(coordinates_[j], free[j]);
  }
  // Adding the floor, with room for rounding, keeps the objective smooth down to it.
  if (noise_at() >= 0) {
    out[model_->noise.variance.start] += kNoiseFloor * (1 + 1e-9) * model_->scale(out);
  }
  if (basis_.size() > 0) model_->trend.mean.of(out) = basis_.coefficients(free.tail(basis_.size()));
  return out;
}

Vector Parameters::free(const Vector& theta) const {
  Vector out(size());
  for (int slot = 0; slot < length(place_); ++slot) {
    const int j = place_[slot];
    if (j >= 0) out[j] = working(coordinates_[j], theta[slot]);
  }
  if (basis_.size() == 0) return out;
  out.tail(basis_.size()) = basis_.weights(model_->trend.mean.of(theta));
  return out;
}

// The share of an estimated noise that is the floor, and so moves with the output scale.
double Parameters::floor_share(const Vector& theta) const {
  return kNoiseFloor * model_->scale(theta) / model_->noise.inferred(theta);
}

Matrix Parameters::to_free(const MatrixRef& m, const Vector& theta) const {
  Matrix out = Matrix::Zero(size(), m.cols());
  for (int slot = 0; slot < m.rows(); ++slot) {
    if (place_[slot] >= 0) out.row(place_[slot]) += m.row(slot);
  }
  if (noise_at() < 0) return out;
  if (scale_at() >= 0) out.row(scale_at()) += floor_share(theta) * out.row(noise_at());
  out.row(noise_at()) *= 1 - floor_share(theta);
  return out;
}

Matrix Parameters::to_model(const MatrixRef& m, const Vector& theta) const {
  Matrix out = Matrix::Zero(model_->spread(), m.cols());
  for (int slot = 0; slot < out.rows(); ++slot) {
    if (place_[slot] >= 0) out.row(slot) = m.row(place_[slot]);
  }
  if (noise_at() < 0) return out;
  auto noise = out.row(model_->noise.variance.start);
  noise += floor_share(theta) * (out.row(model_->covariance.scale.start) - noise);
  return out;
}

Vector Parameters::prior_gradient(const Vector& free) const {
  return precision.times(centre - free);
}

double Parameters::log_prior(const Vector& free) const {
  return (free - centre).dot(prior_gradient(free)) / 2;
}

}  // namespace gpcv
