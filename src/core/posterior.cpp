#include "posterior.h"

#include <algorithm>
#include <cmath>

namespace gpcv {
namespace {

// The first-order term counts once for the mean moving with the hyperparameters and once for the
// plug-in variance being biased low by as much (Kackar and Harville). The third is empirical.
constexpr double kSensitivityWeight = 3;

}  // namespace

double Posterior::current_value() {
  const double value = -log_objective(gp_, objective_) - parameters_.log_prior(theta_);
  if (!std::isfinite(value)) return kInfinity;
  return value;
}

double Posterior::value_at(const Vector& theta) {
  ++evaluations_;
  theta_ = theta;
  if (!gp_.try_condition(parameters_.hyper(theta), true)) return kInfinity;
  return current_value();
}

// Scaling the output scale and the noise together needs no new factorisation, so every
// evaluation moves them to their best common size.
double Posterior::value(Vector& theta) {
  const double value = value_at(theta);
  const int scale = parameters_.at(kScaleSlot);
  const int noise = parameters_.at(kNoiseSlot);
  if (scale < 0 || noise < 0 || objective_ != Objective::marginal || !std::isfinite(value)) {
    return value;
  }
  const double shift = best_log_rescale();
  theta[scale] += shift;
  theta[noise] += shift;
  theta_ = theta;
  gp_.rescale(std::exp(shift));
  return current_value();
}

// Minimises (misfit exp(-t) + freedom t) / 2 less the log prior, by Newton's method.
double Posterior::best_log_rescale() const {
  const int s = parameters_.at(kScaleSlot);
  const int n = parameters_.at(kNoiseSlot);
  const Vector pull = parameters_.prior_gradient(theta_);
  const double slope = gp_.freedom() / 2.0 - pull[s] - pull[n];
  const double bend = parameters_.precision(s, s) + parameters_.precision(n, n);
  const double misfit = gp_.white_residual().squaredNorm() / 2 + 1e-100;
  double t = std::log(2 * misfit / gp_.freedom());
  for (int iteration = 0; iteration < 4; ++iteration) {
    const double term = misfit * std::exp(-t);
    t -= std::clamp((slope + bend * t - term) / (bend + term), -1.0, 1.0);
  }
  const Vector least = lower() - theta_;
  const Vector most = upper() - theta_;
  return std::min(std::max({t, least[s], least[n]}), std::min(most[s], most[n]));
}

Vector Posterior::gradient() {
  const Gradient slope = objective_gradient(gp_, objective_);
  const Gp::Inverse& q = gp_.inverse();
  residuals_ = (q.diagonal.array() > 0).select(q.weights.cwiseQuotient(q.diagonal.cwiseSqrt()), 0);
  const Trend& trend = parameters_.trend();
  Vector out = cross(parameters_.jacobian(gp_.hyper()), slope.hyper);
  if (trend.size() > 0) out.tail(trend.size()) = cross(trend.training(), slope.mean);
  return -out - parameters_.prior_gradient(theta_);
}

Matrix Posterior::curvature() {
  const Matrix jacobian = parameters_.jacobian(gp_.hyper());
  Matrix out = cross(jacobian, product(information(gp_), jacobian)) + parameters_.precision;
  const int p = parameters_.trend().size();
  if (p > 0) {
    const Matrix basis = gp_.cholesky().solve(parameters_.trend().training());
    out.bottomRightCorner(p, p) = cross(basis, basis) / gp_.hyper().outputscale;
  }
  // Without a prior, a parameter that the data say nothing about still needs some curvature.
  for (int j = 0; j < parameters_.size() - p; ++j) {
    if (parameters_.precision(j, j) == 0) out(j, j) += 0.05;
  }
  return out;
}

Hyper Posterior::result(const Vector& theta, bool allowance) {
  const int p = parameters_.size();
  Hyper hyper = parameters_.hyper(theta);
  if (!gp_.is_at(hyper)) gp_.condition(hyper, p > 0);
  hyper.mean = gp_.fitted_mean();
  if (!allowance || p == 0) return hyper;
  const Matrix covariance = solve_positive(curvature(), Matrix::Identity(p, p));
  if (!covariance.allFinite()) return hyper;
  const Matrix jacobian = parameters_.jacobian(hyper);
  const double determined = p - covariance.cwiseProduct(parameters_.precision).sum();
  hyper.covariance =
      kSensitivityWeight * product(jacobian, product(covariance, jacobian.transpose()));
  hyper.inflation = 1 + 2 * determined / gp_.freedom();
  return hyper;
}

}  // namespace gpcv
