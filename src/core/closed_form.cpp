#include "closed_form.h"

#include <cmath>

#include "gp.h"

namespace gpcv {
namespace {

// A fold's measured rows: their numbers among the measured, and their places in the result.
struct Held {
  Rows rows, places;
};

std::vector<Held> held_rows(const Rows& kept, int n, const std::vector<Fold>& folds) {
  Rows position(n, -1);
  for (int i = 0; i < length(kept); ++i) position[kept[i]] = i;
  std::vector<Held> out(folds.size());
  int place = 0;
  for (int f = 0; f < length(folds); ++f) {
    for (const int row : folds[f].test) {
      if (position[row] >= 0) {
        out[f].rows.push_back(position[row]);
        out[f].places.push_back(place);
      }
      ++place;
    }
  }
  return out;
}

// The rows U[I, ] and B[I, ] of the precision's two roots.
struct Roots {
  Panels u, b;

  Roots(const Context& context, const Gp::Inverse& q, const Rows& rows) : u(context), b(context) {
    u.assign_rows(q.root, rows);
    b.assign(take_rows(q.trend, rows));
  }
};

// Q[I, I]^-1 for one fold, as R R'.
class FoldCovariance {
 public:
  FoldCovariance(const Context& context, const Gp::Inverse& q, const Rows& rows)
      : context_(context), cholesky_(context), root_(context) {
    const Vector precision = take_rows(q.diagonal, rows);
    if (rows.empty() || precision.minCoeff() <= 0) return;
    if (rows.size() == 1) {
      diagonal_ = precision.cwiseInverse();
      return;
    }
    const Roots roots(context, q, rows);
    const auto fill = [&](const simd::View& block, simd::Tile tile) {
      const simd::View& u = roots.u.view();
      const simd::View& b = roots.b.view();
      context.ops->multiply(block, u, u, tile, u.cols, simd::Update::assign);
      context.ops->multiply(block, b, b, tile, b.cols, simd::Update::subtract);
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
void for_folds(Gp& gp, const std::vector<Held>& folds, Task task) {
  const Gp::Inverse& q = gp.inverse();
  const Context context = gp.data().rows() < 300 ? gp.context().with_threads(1) : gp.context();
  for_each_model(context, length(folds), 0, [&](int f, const Context& inner) {
    FoldCovariance covariance(inner, q, folds[f].rows);
    if (covariance.exists()) task(folds[f], covariance);
  });
}

}  // namespace

Moments closed_form(const Context& context, const Data& data, const std::vector<Hyper>& members,
                    const std::vector<Fold>& folds, const Matrix& responses) {
  const Rows kept = measured_rows(data.y);
  const Data used = data.subset(kept);
  const Matrix y = take_rows(responses, kept);
  const std::vector<Held> held = held_rows(kept, data.rows(), folds);
  const int total = fold_offsets(folds).back();
  Moments out{Matrix::Constant(total, y.cols() * length(members), kNaN),
              Matrix::Constant(total, length(members), kNaN)};
  for_each_model(context, length(members), used.rows(), [&](int k, const Context& inner) {
    const Hyper& hyper = members[k];
    Gp gp(inner, used, hyper);
    gp.condition(hyper, false);
    const Matrix a = gp.times_precision(y.colwise() - hyper.mean_at(used.x));
    for_folds(gp, held, [&](const Held& fold, FoldCovariance& covariance) {
      const Matrix residuals = covariance.times(take_rows(a, fold.rows));
      for (int i = 0; i < length(fold.rows); ++i) {
        const int row = fold.rows[i];
        const double latent = std::max(covariance.diagonal()[i] - gp.nugget()[row], kVarianceFloor);
        out.mean.row(fold.places[i]).segment(k * y.cols(), y.cols()) =
            y.row(row) - residuals.row(i);
        out.variance(fold.places[i], k) = latent * hyper.outputscale;
      }
    });
    context.monitor->step();
  });
  return out;
}

Matrix residual_covariance(const Context& context, const Data& data, const Hyper& hyper,
                           const std::vector<Fold>& folds) {
  const Rows kept = measured_rows(data.y);
  const Data used = data.subset(kept);
  const int total = fold_offsets(folds).back();
  // The residuals are `map` times independent standard normals.
  Panels map(context);
  map.resize(total, used.rows());
  map.set_zero();
  Vector present = Vector::Constant(total, kNaN);
  {
    Gp gp(context, used, hyper);
    gp.condition(hyper, false);
    for_folds(gp, held_rows(kept, data.rows(), folds), [&](const Held& fold, auto& covariance) {
      const Roots roots(context, gp.inverse(), fold.rows);
      const Matrix rows = covariance.times(gp.remove_trend(roots.u.transposed()).transpose());
      for (int i = 0; i < length(fold.rows); ++i) {
        for (int j = 0; j < used.rows(); ++j) map(fold.places[i], j) = rows(i, j);
        present[fold.places[i]] = std::sqrt(hyper.outputscale);
      }
    });
  }
  Panels square(context);
  square.resize(total, total);
  multiply(context, square, map, map);
  Matrix out = square.matrix();
  for (int j = 0; j < total; ++j) out.col(j).array() *= present.array() * present[j];
  return out;
}

}  // namespace gpcv
