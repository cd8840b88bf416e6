#include "exact.h"

#include <cmath>

namespace gpcv {

Exact::Exact(const Context& context, const Data& data, const Trend& trend)
    : Whitening(context, data, trend),
      gram_(context),
      cholesky_(context),
      precision_{Panels(context), {}, {}, {}} {}

bool Exact::factorise(bool derivatives) {
  gram_.set(model_->covariance, theta_, data_, derivatives);
  return cholesky_.factor(nugget_, [&](const View& value, Tile tile) { gram_.fill(value, tile); });
}

Loo Exact::loo() {
  const Precision& q = precision();
  return {
      (q.diagonal.array() > 0).select(q.weights.cwiseQuotient(q.diagonal) * std::sqrt(scale()), 0),
      scale() * q.diagonal.cwiseInverse()};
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
