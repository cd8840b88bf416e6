#include "whitening.h"

#include <cmath>

namespace gpcv {

Whitening::Whitening(const Context& context, const Data& data, const Trend& trend)
    : context_(context), given_(data), data_(data), basis_(trend, data, trend.integrated) {}

bool Whitening::try_condition(const Model& model, const Vector& theta, bool derivatives) {
  model_ = &model;
  theta_ = theta;
  conditioned_ = false;
  forget();
  noise_share_ = model.noise.by_row(theta, data_);
  noise_share_ *= 1 / scale();
  nugget_ = noise_share_.cwiseMax(kNoiseFloor);
  noise_share_ = (noise_share_.array() < kNoiseFloor).select(0, noise_share_);
  if (!factorise(derivatives)) return false;
  const int p = basis_.size();
  Matrix columns(data_.rows(), p + 1);
  columns.leftCols(p) = basis_.training();
  columns.col(p) = (data_.y - basis_.mean_at(theta, data_.x)) * (1 / std::sqrt(scale()));
  columns = solve(columns);
  white_ = columns.col(p);
  directions_ = columns.leftCols(p);
  trend_map_ = orthonormalise(directions_, 0);
  if (directions_.cols() < p) return false;
  trend_fit_ = cross(directions_, white_);
  white_ -= directions_.lazyProduct(trend_fit_);
  conditioned_ = std::isfinite(white_.squaredNorm());
  return conditioned_;
}

bool Whitening::is_at(const Model& model, const Vector& theta) const {
  return conditioned_ && &model == model_ &&
         (theta.array() == theta_.array() ||
          (theta - theta_).array().abs() <= 1e-13 * theta.array().abs())
             .all();
}

void Whitening::rescale(double factor) {
  model_->covariance.scale.of(theta_) *= factor;
  model_->noise.variance.of(theta_) *= factor;
  const double shrink = 1 / std::sqrt(factor);
  white_ *= shrink;
  trend_fit_ *= shrink;
  forget();
}

Vector Whitening::fitted_theta() const {
  Vector out = theta_;
  if (basis_.size() == 0) return out;
  model_->trend.mean.of(out) +=
      basis_.coefficients(product(trend_map_, trend_fit_)) * std::sqrt(scale());
  return out;
}

Matrix Whitening::whiten(const Matrix& columns) {
  return remove_trend(solve(columns)) / std::sqrt(scale());
}

void Whitening::respond(const Responses& responses) {
  data_.take(given_, responses.y, responses.slope);
  conditioned_ = false;
}

Matrix Whitening::remove_trend(const Matrix& whitened) const {
  if (basis_.size() == 0) return whitened;
  return whitened - product(directions_, cross(directions_, whitened));
}

Vector Whitening::detrended() const {
  return (data_.y - basis_.mean_at(fitted_theta(), data_.x)) / std::sqrt(scale());
}

double Whitening::marginal_value(double log_determinant) const {
  // log |F' K^-1 F| - log |F' F|, which does not depend on the choice of basis.
  const double trend = -2 * (trend_map_.diagonal().array() * std::sqrt(data_.rows())).log().sum();
  return -(misfit() + log_determinant + trend + freedom() * (kLogTwoPi + std::log(scale()))) / 2;
}

Adjoint Whitening::completed(Adjoint adjoint, double total) const {
  adjoint.covariance[model_->covariance.scale.start] = total - adjoint.noise_by_row.sum();
  return adjoint;
}

}  // namespace gpcv
