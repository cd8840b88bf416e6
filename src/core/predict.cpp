#include "predict.h"

#include <cmath>

#include "likelihood.h"

namespace gpcv {
namespace {

// Predicts one block of rows at a time, so that memory does not grow with their number.
class Predictor {
 public:
  Predictor(const Context& context, const Data& data, const Hyper& hyper)
      : gp_(context, data, hyper), targets_(context), uncertain_(hyper.covariance.size() > 0) {
    gp_.condition(hyper, uncertain_);
    const Matrix v = uncertain_ ? white_sensitivities(gp_) : Matrix(data.rows(), 0);
    const int p = gp_.trend().size();
    trend_sensitivity_ = cross(gp_.trend_directions(), v);
    Matrix targets(data.rows(), 1 + p + v.cols());
    targets.col(0) = gp_.white_residual();
    targets.middleCols(1, p) = gp_.trend_directions();
    targets.rightCols(v.cols()) = gp_.remove_trend(v);
    targets_.assign_transposed(targets);
  }

  // Returns the mean and the variance as two columns.
  Matrix block(const Matrix& x) {
    const Context context = gp_.context().with_threads(1);
    const Hyper& hyper = gp_.hyper();
    Panels u(context);  // the correlations with the training rows, then times L^-T
    Matrix jacobian = correlate(context, x, u);
    gp_.cholesky().solve_rows(u);
    Panels sums(context);
    sums.resize(u.rows(), targets_.rows());
    multiply(context, sums, u, targets_);
    const Matrix along = sums.matrix();
    const Matrix basis = product(gp_.trend().at(x), gp_.trend_map());

    Vector variance = (1 - row_squares(context, u).array()).matrix() +
                      (basis - along.middleCols(1, basis.cols())).rowwise().squaredNorm();
    variance = variance.cwiseMax(kVarianceFloor);
    if (uncertain_) {
      jacobian.col(x.cols() + kScaleSlot) = along.col(0);
      jacobian -= along.rightCols(jacobian.cols()) + product(basis, trend_sensitivity_);
      variance +=
          product(jacobian, hyper.covariance).cwiseProduct(jacobian).rowwise().sum().cwiseMax(0);
    }
    Matrix out(x.rows(), 2);
    out.col(0) = hyper.mean_at(x) +
                 (along.col(0) + product(basis, gp_.trend_fit())) * std::sqrt(hyper.outputscale);
    out.col(1) = variance.array() * (hyper.outputscale * hyper.inflation) +
                 hyper.noise * (hyper.inflation - 1);
    return out;
  }

 private:
  // Fills `value`, and returns the part of J that comes from these correlations changing.
  Matrix correlate(const Context& context, const Matrix& x, Panels& value) {
    const Hyper& hyper = gp_.hyper();
    Panels points(context);
    Panels slope(context);
    Panels alpha_slope(context);
    gp_.scale_points(x, points);
    value.resize(points.rows(), gp_.data().rows());
    if (uncertain_) slope.resize(value.rows(), value.cols());
    if (uncertain_ && hyper.kernel == Kernel::rq) alpha_slope.resize(value.rows(), value.cols());
    const simd::Pairs pairs = gp_.pairs(points);
    for_tiles(context, value.view(), [&](simd::Tile tile) {
      context.ops->correlate(
          {hyper.kernel, hyper.alpha, value.view(), slope.view(), alpha_slope.view()}, pairs, tile);
    });
    return uncertain_ ? slopes_times_weights(gp_, context, pairs, slope, alpha_slope) : Matrix();
  }

  Gp gp_;
  Panels targets_;  // rows: the white residual, the trend's directions, the sensitivities
  Matrix trend_sensitivity_;
  bool uncertain_;
};

// L times the normals, in the response's units.
Matrix correlated(const Gp& gp, const Cholesky& cholesky, const Matrix& standard_normals) {
  Panels normals(gp.context());
  Panels draws(gp.context());
  normals.assign_transposed(standard_normals);
  draws.resize(normals.rows(), normals.cols());
  multiply(gp.context(), draws, normals, cholesky.lower());
  return draws.transposed() * std::sqrt(gp.hyper().outputscale);
}

}  // namespace

Moments predict(const Context& context, const Data& data, const std::vector<Hyper>& members,
                const MatrixRef& x, bool report) {
  constexpr int kBlock = simd::kTileRows;
  const int rows = static_cast<int>(x.rows());
  Moments out{Matrix(rows, length(members)), Matrix(rows, length(members))};
  for_each_model(context, length(members), data.rows(), [&](int k, const Context& inner) {
    Predictor predictor(inner, data, members[k]);
    parallel_for(inner, (rows + kBlock - 1) / kBlock, [&](int index) {
      const int first = index * kBlock;
      const int count = std::min(kBlock, rows - first);
      const Matrix moments = predictor.block(x.middleRows(first, count));
      out.mean.col(k).segment(first, count) = moments.col(0);
      out.variance.col(k).segment(first, count) = moments.col(1);
      if (report) context.monitor->step(count);
    });
  });
  return out;
}

Matrix simulate(const Context& context, const Data& data, const Hyper& hyper,
                const Matrix& standard_normals) {
  Gp gp(context, data, hyper);
  gp.condition(hyper, false);
  return correlated(gp, gp.cholesky(), standard_normals).colwise() + hyper.mean_at(data.x);
}

// With N the nugget, a repeat has mean y - N a and covariance 2 N - N Q N.
Matrix simulate_repeats(const Context& context, const Data& data, const Hyper& hyper,
                        const Matrix& standard_normals) {
  Gp gp(context, data, hyper);
  gp.condition(hyper, false);
  const Gp::Inverse& q = gp.inverse();
  Panels trend(context);
  trend.assign(q.trend);
  // It is N (2 / N - Q) N, and the middle is as well conditioned as N.
  Cholesky middle(context);
  middle.factor(2 * gp.nugget().cwiseInverse(), [&](const simd::View& out, simd::Tile tile) {
    const simd::View& u = q.root.view();
    context.ops->multiply(out, trend.view(), trend.view(), tile, trend.cols(),
                          simd::Update::assign);
    context.ops->multiply(out, u, u, tile, u.cols, simd::Update::subtract);
  });
  Matrix out =
      correlated(gp, middle, standard_normals).colwise() - q.weights * std::sqrt(hyper.outputscale);
  return (out.array().colwise() * gp.nugget().array()).matrix().colwise() + data.y;
}

}  // namespace gpcv
