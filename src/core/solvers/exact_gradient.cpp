// The two objectives of the exact solver, and their derivatives.
#include <cmath>

#include "exact.h"

namespace gpcv {

// Both gradients are -tr(T dK) / 2 for a symmetric T = M M' - left right'.
struct Exact::Weights {
  const Panels& m;
  Matrix left, right;
  Vector diagonal;  // of T
  double total;     // -tr(T K) / 2
};

// T is made one tile at a time and never stored.
Adjoint Exact::adjoint(const Weights& weights, const Vector& mean_slope) {
  Panels left(context_);
  Panels right(context_);
  left.assign(weights.left);
  right.assign(weights.right);
  Adjoint out{-gram_.contract([&](const View& t, Tile tile) {
                square_less(context_, t, tile, weights.m, left, right);
              }),
              weights.diagonal.cwiseProduct(noise_share_) / -2, mean_slope / -std::sqrt(scale())};
  return completed(std::move(out), weights.total);
}

// T = Q - a a'.
Adjoint Exact::marginal_gradient() {
  const Precision& q = precision();
  Matrix low_rank(q.trend.rows(), q.trend.cols() + 1);
  low_rank << q.trend, q.weights;
  const double total = (misfit() - freedom()) / 2;
  return adjoint({q.root, low_rank, low_rank, q.diagonal - q.weights.cwiseAbs2(), total},
                 q.weights);
}

// T = Q C Q - u a' - a u', with e = a / diag(Q), u = Q e and C = (1 + a e) / diag(Q).
Adjoint Exact::loo_gradient() {
  const Precision& q = precision();
  const Vector& a = q.weights;
  const Vector e = a.cwiseQuotient(q.diagonal);
  const Vector u = times_precision(e);
  Panels trend(context_);
  Panels m(context_);
  trend.assign(q.trend);
  m.resize(length(a), length(a));
  multiply(context_, m, q.root, q.root);
  multiply(context_, m, trend, trend, Update::subtract);
  m.scale_columns(((1 + a.array() * e.array()) / q.diagonal.array()).sqrt());
  Matrix left(length(a), 2);
  left << u, a;
  const Vector diagonal = row_squares(context_, m) - 2 * u.cwiseProduct(a);
  return adjoint({m, left, left.rowwise().reverse(), diagonal, (a.dot(e) - length(a)) / 2}, u);
}

double Exact::value(Objective objective) {
  if (objective == Objective::marginal) return marginal_value(cholesky_.log_determinant());
  const Precision& q = precision();
  const auto diagonal = q.diagonal.array();
  const double per_row = kLogTwoPi + std::log(scale());
  return (diagonal.log() - q.weights.array().square() / diagonal - per_row).sum() / 2;
}

Adjoint Exact::gradient(Objective objective) {
  return objective == Objective::marginal ? marginal_gradient() : loo_gradient();
}

Matrix Exact::white_sensitivities() {
  Matrix v = gram_.slopes_times(weights());
  const Vector noise = noise_share_.cwiseProduct(weights());
  v.col(model_->covariance.scale.start) = detrended() - noise;
  append_columns(v, noise.asDiagonal() * model_->noise.slopes(theta_, data_));
  return cholesky_.solve(v);
}

// The average information is V' Q V / 2, which costs O(d n^2).
Matrix Exact::information() { return remove_trend(white_sensitivities()) * std::sqrt(0.5); }

}  // namespace gpcv
