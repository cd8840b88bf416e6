#include "baselines.h"

#include <cmath>

#include "core/model/trend.h"

namespace gpcv {
namespace {

constexpr int kMostTerms = 300;

// The numeric inputs, and the levels of the factors.
std::vector<Column> linear_columns(const Data& data) {
  std::vector<Column> out;
  for (int j = 0; j < data.inputs(); ++j) {
    if (!data.factor[j]) out.push_back({j, 0});
    const Vector levels = data.factor[j] ? distinct_values(data.x.col(j)) : Vector();
    for (int k = 1; k < length(levels); ++k) out.push_back({j, static_cast<int>(levels[k])});
  }
  return out;
}

// Least squares on some rows. As in a model's trend, a level that they lack is the mean of theirs.
struct Line {
  Basis basis;
  double centre;
  Vector weights;

  Line(const Trend& trend, const Data& rows)
      : basis(trend, rows, true),
        centre(rows.y.mean()),
        weights(cross(basis.training(), Vector(rows.y.array() - centre)) / rows.rows()) {}
  Vector at(const Matrix& x) const { return product(basis.at(x), weights).array() + centre; }
};

// What taking the `held` rows out of a fit to n does to their own fitted values, by the smaller of
// two systems. NaN if only they could determine some term.
Vector change_without(Matrix held, const Vector& residual, int n) {
  held /= std::sqrt(n);
  const bool by_terms = held.rows() > held.cols();
  const Matrix hat = by_terms ? cross(held, held) : product(held, held.transpose());
  const Matrix rest = Matrix::Identity(hat.rows(), hat.rows()) - hat;
  if (!(lower_root(rest).diagonal().array() > 1e-5).all()) return residual * kNaN;
  return by_terms ? -product(held, solve_positive(rest, cross(held, residual)))
                  : -product(hat, solve_positive(rest, residual));
}

}  // namespace

Matrix training_moments(const Vector& y, const std::vector<Fold>& folds) {
  const Rows offsets = fold_offsets(folds);
  const Vector all = take_rows(y, measured_rows(y));
  require(all.size() > 0);
  const double centre = all.mean();
  const double squares = (all.array() - centre).square().sum();
  Matrix out(offsets.back(), 2);
  for (int f = 0; f < length(folds); ++f) {
    // Subtracting the held-out rows is quick, and exact enough unless they hold most of the spread.
    const Vector held = take_rows(y, measured(y, folds[f].test)).array() - centre;
    const double rest = length(all) - length(held);
    const double left = squares - held.squaredNorm() - held.sum() * held.sum() / rest;
    double mean = centre - held.sum() / rest;
    double sd = std::sqrt(left / (rest - 1));
    if (folds[f].train || !(left > squares / 100)) {
      const Vector train = take_rows(y, measured(y, folds[f].training_rows(length(y))));
      mean = train.sum() / length(train);
      sd = standard_deviation(train);
    }
    out.col(0).segment(offsets[f], length(folds[f].test)).setConstant(mean);
    out.col(1).segment(offsets[f], length(folds[f].test)).setConstant(sd);
  }
  return out;
}

Vector linear_baseline(const Context& context, const Data& data, const std::vector<Fold>& folds) {
  const Rows offsets = fold_offsets(folds);
  Vector out = Vector::Constant(offsets.back(), kNaN);
  Layout layout;
  const Trend trend(linear_columns(data), true, layout);
  if (length(trend.columns) >= kMostTerms) return out;
  const Rows all = measured_rows(data.y);
  const Line whole(trend, data.subset(all));

  parallel_for(context.with_threads(1), length(folds), [&](int f) {
    const Fold& fold = folds[f];
    const Rows held = measured(data.y, fold.test);
    const int training =
        fold.train ? length(measured(data.y, *fold.train)) : length(all) - length(held);
    if (held.empty() || training <= whole.basis.size()) return;
    const Matrix x = take_rows(data.x, held);
    Vector points = whole.at(x);
    if (!fold.train) {
      points += change_without(whole.basis.at(x), take_rows(data.y, held) - points, length(all));
    }
    if (fold.train || points.hasNaN()) {
      points = Line(trend, data.subset(measured(data.y, fold.training_rows(data.rows())))).at(x);
    }
    for (int i = 0, k = 0; i < length(fold.test); ++i) {
      if (!std::isnan(data.y[fold.test[i]])) out[offsets[f] + i] = points[k++];
    }
  });
  return out;
}

}  // namespace gpcv
