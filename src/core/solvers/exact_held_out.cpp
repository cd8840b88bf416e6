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

// Q[I, I]^-1 for one fold, as R R', and what follows from it.
class FoldCovariance {
 public:
  FoldCovariance(const Context& context, const Precision& q, const Held& fold, const Vector& nugget)
      : context_(context), cholesky_(context), root_(context) {
    if (!invert(q, fold.rows)) return;
    const Vector noise = take_rows(nugget, fold.rows);
    latent_ = diagonal_ - noise;
    if (fold.staying > 0) restore(fold.staying, noise);
  }

  bool exists() const { return latent_.size() > 0; }
  const Vector& latent() const { return latent_; }

  // From a[I] to the residuals.
  Matrix residuals(const Matrix& columns) {
    Matrix out = times(columns);
    if (gain_.size() > 0) out -= product(gain_, out.bottomRows(gain_.cols()));
    return out;
  }

 private:
  bool invert(const Precision& q, const Rows& rows) {
    const Vector precision = take_rows(q.diagonal, rows);
    if (rows.empty() || precision.minCoeff() <= 0) return false;
    diagonal_ = precision.cwiseInverse();
    if (rows.size() == 1) return true;
    const Roots roots(context_, q, rows);
    const auto fill = [&](const View& block, Tile tile) {
      square_less(context_, block, tile, roots.u, roots.b, roots.b);
    };
    if (!cholesky_.factor(Vector::Zero(length(rows)), fill)) return false;
    cholesky_.inverse_root(root_);
    diagonal_ = row_squares(context_, root_);
    return diagonal_.cwiseProduct(precision).maxCoeff() <= 1e13;  // or else singular
  }

  Matrix times(const Matrix& columns) {
    if (diagonal_.size() == 1) return diagonal_[0] * columns;
    return product(context_, root_, cholesky_.solve(columns));
  }

  // Conditions on the last `count` rows again.
  void restore(int count, const Vector& noise) {
    Matrix across = times(Matrix::Identity(noise.size(), noise.size()).rightCols(count));
    const Matrix among = across.bottomRows(count);
    across.bottomRows(count).diagonal() -= noise.tail(count);
    gain_ = solve_positive(among, across.transpose()).transpose();
    latent_ -= gain_.cwiseProduct(across).rowwise().sum();
  }

  Context context_;
  Cholesky cholesky_;
  Panels root_;
  Vector diagonal_, latent_;
  Matrix gain_;
};

// Calls task(fold, its covariance) for each fold that has one.
template <class Task>
void for_folds(const Context& context, const Precision& q, const Vector& nugget,
               const std::vector<Held>& folds, Task task) {
  const Context sized = q.root.rows() < 300 ? context.with_threads(1) : context;
  for_each_model(sized, length(folds), 0, [&](int f, const Context& inner) {
    FoldCovariance covariance(inner, q, folds[f], nugget);
    if (covariance.exists()) task(folds[f], covariance);
  });
}

}  // namespace

Moments Exact::held_out(const std::vector<Held>& folds, int places, const Matrix& responses) {
  Moments out{Matrix::Constant(places, responses.cols(), kNaN), Vector::Constant(places, kNaN)};
  const Matrix a = times_precision(responses.colwise() - basis_.mean_at(theta_, data_.x));
  for_folds(context_, precision(), nugget_, folds,
            [&](const Held& fold, FoldCovariance& covariance) {
              const Matrix residuals = covariance.residuals(take_rows(a, fold.rows));
              for (const auto [i, place] : fold.places) {
                out.mean.row(place) = responses.row(fold.rows[i]) - residuals.row(i);
                out.variance[place] = std::max(covariance.latent()[i], kVarianceFloor) * scale();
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
  for_folds(context_, q, nugget_, folds, [&](const Held& fold, FoldCovariance& covariance) {
    const Roots roots(context_, q, fold.rows);
    const Matrix rows = covariance.residuals(remove_trend(roots.u.transposed()).transpose());
    for (const auto [i, place] : fold.places) {
      for (int j = 0; j < data_.rows(); ++j) map(place, j) = rows(i, j);
      present[place] = std::sqrt(scale());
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
