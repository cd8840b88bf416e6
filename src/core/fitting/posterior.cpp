#include "posterior.h"

#include <algorithm>
#include <cmath>

namespace gpcv {

void Posterior::set_theta(const Vector& free) {
  theta_ = parameters_.theta(free);
  if (!parameters_.learns_warp()) return;
  warped_.emplace(parameters_.model().response.at(theta_), solver_.data());
  solver_.respond(
      {warped_->y.at, warped_->log_slope.at.array().exp(), warped_->low.at, warped_->high.at});
}

// A restricted likelihood is the density of fewer values than there are rows.
Vector Posterior::jacobian_shares() const {
  return objective_ == Objective::marginal ? solver_.shares() : Vector::Ones(solver_.data().rows());
}

// The warp moves the responses, the Jacobian, and whatever noise is given in the response's units.
Vector Posterior::warp_gradient(const Adjoint& adjoint) const {
  const Data& data = solver_.responded();
  Vector by_slope = jacobian_shares();
  if (data.known_noise()) {
    const Eigen::ArrayXd whole = parameters_.model().noise.by_row(theta_, data).array() + 1e-300;
    const Eigen::ArrayXd share = data.noise.array().isNaN().select(0, data.noise.array() / whole);
    by_slope.array() += 2 * share * adjoint.noise_by_row.array();
  }
  Vector out = cross(warped_->log_slope.slopes, by_slope);
  if (adjoint.low_by_row.size() == 0)
    return out + cross(warped_->y.slopes, adjoint.response_by_row);
  return out + cross(warped_->low.slopes, adjoint.low_by_row) +
         cross(warped_->high.slopes, adjoint.response_by_row - adjoint.low_by_row);
}

double Posterior::current_value() {
  const double jacobian = warped_ ? jacobian_shares().dot(warped_->log_slope.at) : 0;
  const double value = -solver_.value(objective_) - jacobian - parameters_.log_prior(free_);
  if (!std::isfinite(value)) return kInfinity;
  return value;
}

double Posterior::value_at(const Vector& free) {
  ++evaluations_;
  free_ = free;
  set_theta(free);
  const Model& model = parameters_.model();
  if (!solver_.is_at(model, theta_) && !solver_.try_condition(model, theta_, true))
    return kInfinity;
  return current_value();
}

// Scaling the output scale and the noise together needs no new factorisation, so every
// evaluation moves them to their best common size.
double Posterior::value(Vector& free) {
  const double value = value_at(free);
  const int scale = parameters_.scale_at();
  const int noise = parameters_.noise_at();
  const Data& data = solver_.data();
  const bool both = scale >= 0 && noise >= 0 &&
                    data.noise.size() + data.extra.size() + data.low.size() == 0 &&
                    parameters_.model().noise.least.of(theta_).isZero(0);
  if (!both || objective_ != Objective::marginal || !std::isfinite(value)) return value;
  const double shift = best_log_rescale();
  free[scale] += shift;
  free[noise] += shift;
  free_ = free;
  solver_.rescale(std::exp(shift));
  theta_ = parameters_.theta(free);
  return current_value();
}

// Minimises (misfit exp(-t) + freedom t) / 2 less the log prior, by Newton's method.
double Posterior::best_log_rescale() const {
  const int s = parameters_.scale_at();
  const int n = parameters_.noise_at();
  const Vector pull = parameters_.prior_gradient(free_);
  const double slope = solver_.freedom() / 2.0 - pull[s] - pull[n];
  const double curvature = parameters_.precision.diagonal[s] + parameters_.precision.diagonal[n];
  const double misfit = solver_.misfit() / 2 + 1e-100;
  double t = std::log(2 * misfit / solver_.freedom());
  for (int iteration = 0; iteration < 4; ++iteration) {
    const double term = misfit * std::exp(-t);
    t -= std::clamp((slope + curvature * t - term) / (curvature + term), -1.0, 1.0);
  }
  const Vector least = lower() - free_;
  const Vector most = upper() - free_;
  return std::min(std::max({t, least[s], least[n]}), std::min(most[s], most[n]));
}

Vector Posterior::gradient() {
  const Adjoint adjoint = solver_.gradient(objective_);
  residuals_ = solver_.residuals();
  Vector slope = spread_gradient(parameters_.model(), theta_, solver_.responded(), adjoint);
  if (warped_) {
    const Vector own = warp_gradient(adjoint);
    slope.conservativeResize(slope.size() + own.size());
    slope.tail(own.size()) = own;
  }
  Vector out = parameters_.to_free(slope, theta_);
  const Basis& basis = parameters_.basis();
  if (basis.size() > 0) out.tail(basis.size()) = -cross(basis.training(), adjoint.response_by_row);
  return -out - parameters_.prior_gradient(free_);
}

Symmetric Posterior::curvature() {
  const LowRank& prior = parameters_.precision;
  const Basis& basis = parameters_.basis();
  Matrix root = solver_.information();
  // A stretch of the responses acts as the inverse stretch of the covariance's root does.
  if (warped_) append_columns(root, -std::sqrt(2) * solver_.whiten(warped_->y.slopes));
  root = parameters_.to_free(root.transpose(), theta_);
  if (basis.size() > 0) {
    Matrix trend = Matrix::Zero(parameters_.size(), root.cols());
    trend.bottomRows(basis.size()) = solver_.whiten(basis.training()).transpose();
    append_columns(root, trend);
  }
  // Without a prior, a parameter that the data say nothing about still needs some curvature.
  LowRank out{(prior.diagonal.array() == 0).select(0.05, prior.diagonal), root, root};
  out.diagonal.tail(basis.size()).setConstant(1e-10);
  append_columns(out.left, prior.left);
  append_columns(out.right, prior.right);
  return Symmetric(std::move(out));
}

Vector Posterior::settle(const Vector& free) {
  set_theta(free);
  if (!solver_.is_at(parameters_.model(), theta_)) {
    solver_.condition(parameters_.model(), theta_, parameters_.size() > 0);
  }
  return solver_.fitted_theta();
}

Uncertainty Posterior::uncertainty() {
  if (parameters_.size() == 0) return {};
  const LowRank inverse = curvature().inverse();
  if (!inverse.left.allFinite() || !inverse.right.allFinite()) return {};
  const double determined = parameters_.size() - inverse.trace_of_product(parameters_.precision);
  return {{kSensitivityWeight * parameters_.to_model(inverse.diagonal, theta_),
           kSensitivityWeight * parameters_.to_model(inverse.left, theta_),
           parameters_.to_model(inverse.right, theta_)},
          1 + 2 * determined / solver_.freedom(),
          parameters_.model().response.shape.size > 0};
}

}  // namespace gpcv
