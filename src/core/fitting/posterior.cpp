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
  const double value = -solver_.value(objective_) - parameters_.log_prior(free_);
  if (!std::isfinite(value)) return kInfinity;
  return value;
}

double Posterior::value_at(const Vector& free) {
  ++evaluations_;
  free_ = free;
  theta_ = parameters_.theta(free);
  if (!solver_.try_condition(parameters_.model(), theta_, true)) return kInfinity;
  return current_value();
}

// Scaling the output scale and the noise together needs no new factorisation, so every
// evaluation moves them to their best common size.
double Posterior::value(Vector& free) {
  const double value = value_at(free);
  const int scale = parameters_.scale_at();
  const int noise = parameters_.noise_at();
  const bool both = scale >= 0 && noise >= 0 && !solver_.data().known_noise();
  if (!both || objective_ != Objective::marginal || !std::isfinite(value)) return value;
  const double shift = best_log_rescale();
  free[scale] += shift;
  free[noise] += shift;
  free_ = free;
  solver_.rescale(std::exp(shift));
  return current_value();
}

// Minimises (misfit exp(-t) + freedom t) / 2 less the log prior, by Newton's method.
double Posterior::best_log_rescale() const {
  const int s = parameters_.scale_at();
  const int n = parameters_.noise_at();
  const Vector pull = parameters_.prior_gradient(free_);
  const double slope = solver_.freedom() / 2.0 - pull[s] - pull[n];
  const double bend = parameters_.precision.diagonal[s] + parameters_.precision.diagonal[n];
  const double misfit = solver_.misfit() / 2 + 1e-100;
  double t = std::log(2 * misfit / solver_.freedom());
  for (int iteration = 0; iteration < 4; ++iteration) {
    const double term = misfit * std::exp(-t);
    t -= std::clamp((slope + bend * t - term) / (bend + term), -1.0, 1.0);
  }
  const Vector least = lower() - free_;
  const Vector most = upper() - free_;
  return std::min(std::max({t, least[s], least[n]}), std::min(most[s], most[n]));
}

Vector Posterior::gradient() {
  const Adjoint adjoint = solver_.gradient(objective_);
  residuals_ = solver_.loo_z();
  const Vector slope = spread_gradient(parameters_.model(), solver_.data(), adjoint);
  Vector out = parameters_.to_free(slope, theta_);
  const Basis& basis = parameters_.basis();
  if (basis.size() > 0) out.tail(basis.size()) = -cross(basis.training(), adjoint.response_by_row);
  return -out - parameters_.prior_gradient(free_);
}

Symmetric Posterior::curvature() {
  const LowRank& prior = parameters_.precision;
  const Basis& basis = parameters_.basis();
  Matrix root = parameters_.to_free(solver_.information().transpose(), theta_);
  if (basis.size() > 0) {
    Matrix trend = Matrix::Zero(parameters_.size(), solver_.data().rows());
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
  theta_ = parameters_.theta(free);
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
          1 + 2 * determined / solver_.freedom()};
}

}  // namespace gpcv
