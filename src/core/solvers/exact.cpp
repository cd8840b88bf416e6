#include "exact.h"

#include <cmath>

namespace gpcv {

Exact::Exact(const Context& context, const Data& data, const Trend& trend)
    : context_(context),
      given_(data),
      data_(data),
      basis_(trend, data, trend.integrated),
      gram_(context),
      cholesky_(context),
      precision_{Panels(context), {}, {}, {}} {}

bool Exact::factorise(bool derivatives) {
  gram_.set(model_->covariance, theta_, data_, derivatives);
  noise_share_ = model_->noise.by_row(theta_, data_);
  noise_share_ *= 1 / scale();
  nugget_ = noise_share_.cwiseMax(kNoiseFloor);
  noise_share_ = (noise_share_.array() < kNoiseFloor).select(0, noise_share_);
  return cholesky_.factor(nugget_, [&](const View& value, Tile tile) { gram_.fill(value, tile); });
}

bool Exact::try_condition(const Model& model, const Vector& theta, bool derivatives) {
  model_ = &model;
  theta_ = theta;
  conditioned_ = weighted_ = inverted_ = false;
  if (!factorise(derivatives)) return false;
  const int p = basis_.size();
  Matrix columns(data_.rows(), p + 1);
  columns.leftCols(p) = basis_.training();
  columns.col(p) = (data_.y - basis_.mean_at(theta, data_.x)) * (1 / std::sqrt(scale()));
  columns = cholesky_.solve(columns);
  white_ = columns.col(p);
  directions_ = columns.leftCols(p);
  trend_map_ = orthonormalise(directions_, 0);
  if (directions_.cols() < p) return false;
  trend_fit_ = cross(directions_, white_);
  white_ -= directions_.lazyProduct(trend_fit_);
  conditioned_ = std::isfinite(white_.squaredNorm());
  return conditioned_;
}

bool Exact::is_at(const Model& model, const Vector& theta) const {
  return conditioned_ && &model == model_ &&
         (theta.array() == theta_.array() ||
          (theta - theta_).array().abs() <= 1e-13 * theta.array().abs())
             .all();
}

void Exact::rescale(double factor) {
  model_->covariance.scale.of(theta_) *= factor;
  model_->noise.variance.of(theta_) *= factor;
  const double shrink = 1 / std::sqrt(factor);
  white_ *= shrink;
  trend_fit_ *= shrink;
  weighted_ = inverted_ = false;
}

Vector Exact::fitted_theta() const {
  Vector out = theta_;
  if (basis_.size() == 0) return out;
  model_->trend.mean.of(out) +=
      basis_.coefficients(product(trend_map_, trend_fit_)) * std::sqrt(scale());
  return out;
}

Matrix Exact::whiten(const Matrix& columns) {
  return remove_trend(cholesky_.solve(columns)) / std::sqrt(scale());
}

Loo Exact::loo() {
  const Precision& q = precision();
  return {
      (q.diagonal.array() > 0).select(q.weights.cwiseQuotient(q.diagonal) * std::sqrt(scale()), 0),
      scale() * q.diagonal.cwiseInverse()};
}

void Exact::respond(const Vector& y, const Vector& slope) {
  data_.y = y;
  data_.noise = given_.noise;
  data_.extra = given_.extra;
  data_.scale_noise(slope);
  conditioned_ = false;
}

Matrix Exact::remove_trend(const Matrix& whitened) const {
  if (basis_.size() == 0) return whitened;
  return whitened - product(directions_, cross(directions_, whitened));
}

Matrix Exact::times_precision(const Matrix& columns) {
  return product(context_, precision().root, remove_trend(cholesky_.solve(columns)));
}

const Vector& Exact::weights() {
  if (weighted_) return precision_.weights;
  precision_.weights = cholesky_.solve_transposed(white_);
  weighted_ = true;
  return precision_.weights;
}

const Precision& Exact::precision() {
  Precision& q = precision_;
  if (inverted_) return q;
  cholesky_.inverse_root(q.root);
  const int p = basis_.size();
  Matrix columns(data_.rows(), p + 1);
  columns.leftCols(p) = directions_;
  columns.col(p) = white_;
  columns = product(context_, q.root, columns);
  q.trend = columns.leftCols(p);
  q.weights = columns.col(p);
  const Vector whole = row_squares(context_, q.root);
  q.diagonal = whole;
  for (int j = 0; j < p; ++j) q.diagonal -= columns.col(j).cwiseAbs2();
  q.diagonal = (q.diagonal.array() < 1e-10 * whole.array()).select(0, q.diagonal);
  weighted_ = inverted_ = true;
  return q;
}

}  // namespace gpcv
