// Cross-validation at fixed hyperparameters, from the exact solver's one factorisation.
//
// Fold I has residuals Q[I, I]^-1 a[I] and covariance Q[I, I]^-1. Between folds I and J the
// covariance is Q[I, I]^-1 Q[I, J] Q[J, J]^-1.
#include <cmath>

#include "exact.h"

namespace gpcv {
namespace {

// The rows U[I, ] and B[I, ] of the precision's two roots.
struct Roots {
  Panels u, b;

  Roots(const Context& context, const Precision& q, const Rows& rows) : u(context), b(context) {
    u.assign_rows(q.root, rows);
    b.assign(take_rows(q.trend, rows));
  }
};

// Q[I, I]^-1 for one fold, as R R'.
class FoldCovariance {
 public:
  FoldCovariance(const Context& context, const Precision& q, const Rows& rows)
      : context_(context), cholesky_(context), root_(context) {
    const Vector precision = take_rows(q.diagonal, rows);
    if (rows.empty() || precision.minCoeff() <= 0) return;
    if (rows.size() == 1) {
      diagonal_ = precision.cwiseInverse();
      return;
    }
    const Roots roots(context, q, rows);
    const auto fill = [&](const View& block, Tile tile) {
      square_less(context, block, tile, roots.u, roots.b, roots.b);
    };
    if (!cholesky_.factor(Vector::Zero(length(rows)), fill)) return;
    cholesky_.inverse_root(root_);
    diagonal_ = row_squares(context, root_);
    if (diagonal_.cwiseProduct(precision).maxCoeff() > 1e13) diagonal_.resize(0);  // singular
  }

  bool exists() const { return diagonal_.size() > 0; }
  const Vector& diagonal() const { return diagonal_; }

  Matrix times(const Matrix& columns) {
    if (diagonal_.size() == 1) return diagonal_[0] * columns;
    return product(context_, root_, cholesky_.solve(columns));
  }

 private:
  Context context_;
  Cholesky cholesky_;
  Panels root_;
  Vector diagonal_;
};

// Calls task(fold, its covariance) for each fold that has one.
template <class Task>
void for_folds(const Context& context, const Precision& q, const std::vector<Held>& folds,
               Task task) {
  const Context sized = q.root.rows() < 300 ? context.with_threads(1) : context;
  for_each_model(sized, length(folds), 0, [&](int f, const Context& inner) {
    FoldCovariance covariance(inner, q, folds[f].rows);
    if (covariance.exists()) task(folds[f], covariance);
  });
}

}  // namespace

Moments Exact::held_out(const std::vector<Held>& folds, int places, const Matrix& responses) {
  Moments out{Matrix::Constant(places, responses.cols(), kNaN), Vector::Constant(places, kNaN)};
  const Matrix a = times_precision(responses.colwise() - model_->trend.at(theta_, data_.x));
  for_folds(context_, precision(), folds, [&](const Held& fold, FoldCovariance& covariance) {
    const Matrix residuals = covariance.times(take_rows(a, fold.rows));
    for (int i = 0; i < length(fold.rows); ++i) {
      const int row = fold.rows[i];
      const double latent = std::max(covariance.diagonal()[i] - nugget_[row], kVarianceFloor);
      out.mean.row(fold.places[i]) = responses.row(row) - residuals.row(i);
      out.variance[fold.places[i]] = latent * scale();
    }
  });
  return out;
}

Matrix Exact::residual_covariance(const std::vector<Held>& folds, int places) {
  // The residuals are `map` times independent standard normals.
  Panels map(context_);
  map.resize(places, data_.rows());
  map.set_zero();
  Vector present = Vector::Constant(places, kNaN);
  const Precision& q = precision();
  for_folds(context_, q, folds, [&](const Held& fold, FoldCovariance& covariance) {
    const Roots roots(context_, q, fold.rows);
    const Matrix rows = covariance.times(remove_trend(roots.u.transposed()).transpose());
    for (int i = 0; i < length(fold.rows); ++i) {
      for (int j = 0; j < data_.rows(); ++j) map(fold.places[i], j) = rows(i, j);
      present[fold.places[i]] = std::sqrt(scale());
    }
  });
  Panels square(context_);
  square.resize(places, places);
  multiply(context_, square, map, map);
  Matrix out = square.matrix();
  for (int j = 0; j < places; ++j) out.col(j).array() *= present.array() * present[j];
  return out;
}

}  // namespace gpcv
