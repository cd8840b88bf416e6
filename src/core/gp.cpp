#include "gp.h"

#include <cmath>

namespace gpcv {

Gp::Gp(const Context& context, const Data& data, const Hyper& like)
    : context_(context),
      data_(data),
      trend_(data, like.trend_estimated ? length(like.mean) : 0),
      cholesky_(context),
      points_(context),
      slope_(context),
      alpha_slope_(context),
      cap_(data.inputs()),
      inverse_{Panels(context), {}, {}, {}} {}

void Gp::scale_points(const Matrix& x, Panels& out) const {
  Matrix scaled(x.rows(), x.cols());
  for (int j = 0; j < data_.inputs(); ++j) {
    scaled.col(j) = (x.col(j).array() - data_.x(0, j)) * (1 / hyper_.lengthscale[j]);
  }
  out.assign(scaled);
}

simd::Pairs Gp::pairs(const Panels& left) const {
  return {left.view(), points_.view(), data_.inputs(), cap_.data()};
}

bool Gp::factorise(bool slopes) {
  const int n = data_.rows();
  scale_points(data_.x, points_);
  for (int j = 0; j < data_.inputs(); ++j) {
    cap_[j] = data_.factor[j] ? 1 / (hyper_.lengthscale[j] * hyper_.lengthscale[j]) : 0;
  }
  noise_share_ = data_.known_noise() ? data_.noise : Vector::Constant(n, hyper_.noise);
  noise_share_ *= 1 / hyper_.outputscale;
  nugget_ = noise_share_.cwiseMax(kNoiseFloor);
  noise_share_ = (noise_share_.array() < kNoiseFloor).select(0, noise_share_);

  if (slopes) slope_.resize(n, n, Shape::lower);
  if (slopes && hyper_.kernel == Kernel::rq) alpha_slope_.resize(n, n, Shape::lower);
  return cholesky_.factor(nugget_, [&](const simd::View& value, simd::Tile tile) {
    context_.ops->correlate(
        {hyper_.kernel, hyper_.alpha, value, slope_.view(), alpha_slope_.view()}, pairs(), tile);
  });
}

bool Gp::try_condition(const Hyper& hyper, bool slopes) {
  hyper_ = hyper;
  conditioned_ = weighted_ = inverted_ = false;
  if (!factorise(slopes)) return false;
  const int p = trend_.size();
  Matrix columns(data_.rows(), p + 1);
  residual_ = (data_.y - hyper_.mean_at(data_.x)) * (1 / std::sqrt(hyper_.outputscale));
  columns.leftCols(p) = trend_.training();
  columns.col(p) = residual_;
  columns = cholesky_.solve(columns);
  white_ = columns.col(p);
  directions_ = columns.leftCols(p);
  trend_map_ = orthonormalise(directions_, 0);
  if (directions_.cols() < p) return false;
  trend_fit_ = cross(directions_, white_);
  if (p > 0) {
    white_ -= product(directions_, trend_fit_);
    residual_ -= product(trend_.training(), product(trend_map_, trend_fit_));
  }
  conditioned_ = std::isfinite(white_.squaredNorm());
  return conditioned_;
}

bool Gp::is_at(const Hyper& hyper) const {
  const auto near = [](double a, double b) { return std::abs(a - b) <= 1e-13 * a; };
  return conditioned_ && hyper.kernel == hyper_.kernel && hyper.lengthscale == hyper_.lengthscale &&
         hyper.mean == hyper_.mean && hyper.alpha == hyper_.alpha &&
         near(hyper.outputscale, hyper_.outputscale) && near(hyper.noise, hyper_.noise);
}

void Gp::condition(const Hyper& hyper, bool slopes) {
  if (!try_condition(hyper, slopes)) {
    throw FitError("the covariance matrix cannot be factorised at these hyperparameters");
  }
}

void Gp::rescale(double factor) {
  hyper_.outputscale *= factor;
  hyper_.noise *= factor;
  const double shrink = 1 / std::sqrt(factor);
  residual_ *= shrink;
  white_ *= shrink;
  trend_fit_ *= shrink;
  weighted_ = inverted_ = false;
}

Vector Gp::fitted_mean() const {
  if (trend_.size() == 0) return hyper_.mean;
  return hyper_.mean +
         trend_.coefficients(product(trend_map_, trend_fit_)) * std::sqrt(hyper_.outputscale);
}

Matrix Gp::remove_trend(const Matrix& whitened) const {
  if (trend_.size() == 0) return whitened;
  return whitened - product(directions_, cross(directions_, whitened));
}

Matrix Gp::times_precision(const Matrix& columns) {
  return product(context_, inverse().root, remove_trend(cholesky_.solve(columns)));
}

const Vector& Gp::weights() {
  if (weighted_) return inverse_.weights;
  inverse_.weights = cholesky_.solve_transposed(white_);
  weighted_ = true;
  return inverse_.weights;
}

const Gp::Inverse& Gp::inverse() {
  if (inverted_) return inverse_;
  cholesky_.inverse_root(inverse_.root);
  const int p = trend_.size();
  Matrix columns(data_.rows(), p + 1);
  columns.leftCols(p) = directions_;
  columns.col(p) = white_;
  columns = product(context_, inverse_.root, columns);
  inverse_.trend = columns.leftCols(p);
  inverse_.weights = columns.col(p);
  const Vector whole = row_squares(context_, inverse_.root);
  inverse_.diagonal = whole;
  for (int j = 0; j < p; ++j) inverse_.diagonal -= columns.col(j).cwiseAbs2();
  inverse_.diagonal =
      (inverse_.diagonal.array() < 1e-10 * whole.array()).select(0, inverse_.diagonal);
  weighted_ = inverted_ = true;
  return inverse_;
}

}  // namespace gpcv
