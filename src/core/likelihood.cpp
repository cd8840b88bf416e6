#include "likelihood.h"

#include <cmath>

namespace gpcv {
namespace {

using simd::Tile;
using simd::Update;
using simd::View;

// Both gradients are -tr(T dK) / 2 for a symmetric T = M M' - left right'.
struct Weights {
  const Panels& m;
  Matrix left, right;
  Vector diagonal;  // of T
  double total;     // -tr(T K) / 2
};

// Row sums against the slopes, for the length-scales and for alpha.
class Sums {
 public:
  Sums(const Context& context, const simd::Pairs& pairs, Kernel kernel)
      : inputs_(context), alpha_(context), pairs_(pairs), has_alpha_(kernel == Kernel::rq) {
    inputs_.resize(pairs.left.rows, pairs.inputs + 1);
    inputs_.set_zero();
    if (!has_alpha_) return;
    alpha_.resize(pairs.left.rows, 1);
    alpha_.set_zero();
  }

  template <class Contract, class Weight>
  void add(Contract contract, const Panels& slope, const Panels& alpha_slope, const Weight& weights,
           Tile tile) {
    contract(inputs_.view(), slope.view(), weights, pairs_, tile);
    if (!has_alpha_) return;
    contract(alpha_.view(), alpha_slope.view(), weights, {pairs_.left, pairs_.right, 0, nullptr},
             tile);
  }

  Matrix by_slot() const {
    const int d = pairs_.inputs;
    Matrix out = inputs_.matrix();
    out.conservativeResize(Eigen::NoChange, d + kSlots);
    out.rightCols(kSlots).setZero();
    if (has_alpha_) out.col(d + kAlphaSlot) = alpha_.matrix();
    return out;
  }

 private:
  Panels inputs_, alpha_;
  simd::Pairs pairs_;
  bool has_alpha_;
};

// T is made one tile at a time and never stored.
Vector weighted_gradient(Gp& gp, const Weights& weights) {
  const Context& context = gp.context();
  Panels left(context);
  Panels right(context);
  left.assign(weights.left);
  right.assign(weights.right);
  Sums sums(context, gp.pairs(), gp.hyper().kernel);
  for_tiles(context, gp.slope().view(), [&](Tile tile) {
    alignas(64) double buffer[simd::kTileRows * simd::kTileRows];
    const View t = gp.slope().view().tile_in(buffer, tile);
    const View& m = weights.m.view();
    context.ops->multiply(t, m, m, tile, m.cols, Update::assign);
    context.ops->multiply(t, left.view(), right.view(), tile, left.cols(), Update::subtract);
    sums.add(context.ops->contract_matrix, gp.slope(), gp.alpha_slope(), t, tile);
  });
  Vector gradient = -sums.by_slot().colwise().sum().transpose();
  const int d = gp.data().inputs();
  gradient[d + kNoiseSlot] = -weights.diagonal.dot(gp.noise_share()) / 2;
  gradient[d + kScaleSlot] = weights.total - gradient[d + kNoiseSlot];
  return gradient;
}

// T = Q - a a'.
Gradient marginal_gradient(Gp& gp) {
  const Gp::Inverse& q = gp.inverse();
  Matrix low_rank(q.trend.rows(), q.trend.cols() + 1);
  low_rank << q.trend, q.weights;
  const double total = (gp.white_residual().squaredNorm() - gp.freedom()) / 2;
  return {weighted_gradient(
              gp, {q.root, low_rank, low_rank, q.diagonal - q.weights.cwiseAbs2(), total}),
          q.weights};
}

// Q diag(scale), in full.
Panels scaled_precision(Gp& gp, const Vector& scale) {
  const Gp::Inverse& q = gp.inverse();
  Panels trend(gp.context());
  Panels out(gp.context());
  trend.assign(q.trend);
  out.resize(length(scale), length(scale));
  multiply(gp.context(), out, q.root, q.root);
  multiply(gp.context(), out, trend, trend, Update::subtract);
  out.scale_columns(scale);
  return out;
}

// T = Q C Q - u a' - a u', with e = a / diag(Q), u = Q e and C = (1 + a e) / diag(Q).
Gradient loo_gradient(Gp& gp) {
  const Gp::Inverse& q = gp.inverse();
  const Vector& a = q.weights;
  const Vector e = a.cwiseQuotient(q.diagonal);
  const Vector u = gp.times_precision(e);
  const Panels m = scaled_precision(gp, ((1 + a.array() * e.array()) / q.diagonal.array()).sqrt());
  Matrix left(length(a), 2);
  left << u, a;
  const Vector diagonal = row_squares(gp.context(), m) - 2 * u.cwiseProduct(a);
  return {weighted_gradient(
              gp, {m, left, left.rowwise().reverse(), diagonal, (a.dot(e) - length(a)) / 2}),
          u};
}

}  // namespace

double log_objective(Gp& gp, Objective objective) {
  const double per_row = kLogTwoPi + std::log(gp.hyper().outputscale);
  if (objective == Objective::leave_one_out) {
    const Gp::Inverse& q = gp.inverse();
    const auto precision = q.diagonal.array();
    return (precision.log() - q.weights.array().square() / precision - per_row).sum() / 2;
  }
  // log |F' K^-1 F| - log |F' F|, which does not depend on the choice of basis.
  const double trend =
      -2 * (gp.trend_map().diagonal().array() * std::sqrt(gp.data().rows())).log().sum();
  return -(gp.white_residual().squaredNorm() + gp.cholesky().log_determinant() + trend +
           gp.freedom() * per_row) /
         2;
}

Gradient objective_gradient(Gp& gp, Objective objective) {
  Gradient out = objective == Objective::marginal ? marginal_gradient(gp) : loo_gradient(gp);
  out.mean *= 1 / std::sqrt(gp.hyper().outputscale);
  return out;
}

Matrix slopes_times_weights(Gp& gp, const Context& context, const simd::Pairs& pairs,
                            const Panels& slope, const Panels& alpha_slope) {
  Vector a = Vector::Zero(slope.view().stride);
  a.head(gp.data().rows()) = gp.weights();
  View whole = slope.view();
  whole.shape = Shape::full;
  Sums sums(context, pairs, gp.hyper().kernel);
  for_tiles(context, whole, [&](Tile tile) {
    sums.add(context.ops->contract_vector, slope, alpha_slope, a.data(), tile);
  });
  return sums.by_slot();
}

Matrix white_sensitivities(Gp& gp) {
  const int d = gp.data().inputs();
  Matrix v = slopes_times_weights(gp, gp.context(), gp.pairs(), gp.slope(), gp.alpha_slope());
  v.col(d + kNoiseSlot) = gp.noise_share().cwiseProduct(gp.weights());
  v.col(d + kScaleSlot) = gp.residual() - v.col(d + kNoiseSlot);
  return gp.cholesky().solve(v);
}

Matrix information(Gp& gp) {
  Panels v(gp.context());
  Panels out(gp.context());
  v.assign_transposed(gp.remove_trend(white_sensitivities(gp)));
  out.resize(v.rows(), v.rows());
  multiply(gp.context(), out, v, v);
  return out.matrix() / 2;
}

}  // namespace gpcv
