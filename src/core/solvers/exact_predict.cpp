// Predictions and draws from the exact solver.
#include <cmath>

#include "exact.h"

namespace gpcv {

// Predicts one block of rows at a time, so that memory does not grow with their number.
class Exact::Kriging final : public Predictor {
 public:
  Kriging(Exact& gp, const Uncertainty& uncertainty)
      : gp_(gp), covariance_(uncertainty.covariance), targets_(gp.context_) {
    const Matrix v = is_uncertain() ? gp.white_sensitivities() : Matrix(gp.data_.rows(), 0);
    if (is_uncertain()) weights_ = gp.weights();
    trend_sensitivity_ = cross(gp.directions_, v);
    Matrix targets(gp.data_.rows(), 1 + gp.basis_.size() + v.cols());
    targets.col(0) = gp.white_;
    targets.middleCols(1, gp.basis_.size()) = gp.directions_;
    targets.rightCols(v.cols()) = gp.remove_trend(v);
    targets_.assign_transposed(targets);
    gp.gram_.release_slopes();
  }

  Moments predict(const MatrixRef& x, bool report) const override {
    constexpr int kBlock = 96;
    const int rows = static_cast<int>(x.rows());
    Moments out{Matrix(rows, 1), Vector(rows), Vector(rows)};
    parallel_for(gp_.context_, (rows + kBlock - 1) / kBlock, [&](int index) {
      const int first = index * kBlock;
      const int count = std::min(kBlock, rows - first);
      const Moments moments = block(rows > kBlock ? gp_.context_.with_threads(1) : gp_.context_,
                                    x.middleRows(first, count));
      out.mean.middleRows(first, count) = moments.mean;
      out.variance.segment(first, count) = moments.variance;
      out.allowance.segment(first, count) = moments.allowance;
      if (report) gp_.context_.monitor->step(count);
    });
    return out;
  }

  Matrix covariance(const MatrixRef& x) const override {
    const Context& context = gp_.context_;
    const Terms terms(*this, context, x);
    const Data rows{x, gp_.data_.factor, Vector::Zero(x.rows()), {}};
    Gram own(context);
    Gram among(context);
    own.set(gp_.model_->covariance, gp_.theta_, rows, false);
    among.set(own, x, false);
    Panels out(context);
    out.resize(rows.rows(), rows.rows());
    for_tiles(context, out.view(), [&](Tile tile) { among.fill(out.view(), tile); });
    multiply(context, out, terms.u, terms.u, Update::subtract);
    Matrix whole = out.matrix() + product(terms.trend, terms.trend.transpose());
    if (is_uncertain())
      whole += product(terms.jacobian, covariance_.times(terms.jacobian.transpose()));
    return whole * gp_.scale();
  }

 private:
  // Of some rows, in signal units.
  struct Terms {
    Gram gram;
    Panels u;         // the correlations with the training rows, times L^-T
    Vector mean;      // less the prior's
    Matrix trend;     // a root of what estimating the trend adds to the covariance
    Matrix jacobian;  // of the mean, if the parameters are uncertain

    Terms(const Kriging& predictor, const Context& context, const MatrixRef& x)
        : gram(context), u(context) {
      Exact& gp = predictor.gp_;
      gram.set(gp.gram_, x, predictor.is_uncertain());
      u.resize(static_cast<int>(x.rows()), gp.data_.rows());
      for_tiles(context, u.view(), [&](Tile tile) { gram.fill(u.view(), tile); });
      gp.cholesky_.solve_rows(context, u);
      Panels sums(context);
      sums.resize(u.rows(), predictor.targets_.rows());
      multiply(context, sums, u, predictor.targets_);
      const Matrix along = sums.matrix();
      const Matrix basis = product(gp.basis_.at(x), gp.trend_map_);
      mean = along.col(0) + product(basis, gp.trend_fit_);
      trend = basis - along.middleCols(1, basis.cols());
      if (!predictor.is_uncertain()) return;
      const Covariance& covariance = gp.model_->covariance;
      jacobian = -along.rightCols(predictor.covariance_.size()) -
                 product(basis, predictor.trend_sensitivity_);
      jacobian.leftCols(covariance.size()) += gram.slopes_times(predictor.weights_);
      jacobian.col(covariance.scale.start) += along.col(0);
    }
  };

  Moments block(const Context& context, const MatrixRef& x) const {
    const Terms terms(*this, context, x);
    Vector variance = terms.gram.own_variance() - row_squares(context, terms.u) +
                      terms.trend.rowwise().squaredNorm();
    variance = variance.cwiseMax(kVarianceFloor);
    Vector allowance = Vector::Zero(x.rows());
    if (is_uncertain()) allowance = covariance_.quadratic(terms.jacobian).cwiseMax(0);
    return {gp_.basis_.mean_at(gp_.theta_, x) + terms.mean * std::sqrt(gp_.scale()),
            variance * gp_.scale(), allowance * gp_.scale()};
  }

  bool is_uncertain() const { return covariance_.size() > 0; }

  Exact& gp_;
  const LowRank& covariance_;
  Panels targets_;  // rows: the white residual, the trend's directions, the sensitivities
  Vector weights_;
  Matrix trend_sensitivity_;
};

std::unique_ptr<Predictor> Exact::predictor(const Uncertainty& uncertainty) {
  return std::make_unique<Kriging>(*this, uncertainty);
}

Matrix Exact::simulate(const Matrix& normals) {
  return (cholesky_.times(normals) * std::sqrt(scale())).colwise() +
         basis_.mean_at(theta_, data_.x);
}

// With N the nugget, a repeat has mean y - N a and covariance 2 N - N Q N.
Matrix Exact::simulate_repeats(const Matrix& normals) {
  const Precision& q = precision();
  Panels trend(context_);
  trend.assign(q.trend);
  // It is N (2 / N - Q) N, and the middle is as well conditioned as N.
  Cholesky middle(context_);
  middle.factor(2 * nugget_.cwiseInverse(), [&](const View& out, Tile tile) {
    square_less(context_, out, tile, trend, q.root, q.root);
  });
  const Matrix out = (middle.times(normals).colwise() - q.weights) * std::sqrt(scale());
  return (nugget_.asDiagonal() * out).colwise() + data_.y;
}

}  // namespace gpcv
