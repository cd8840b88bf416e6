#include "baselines.h"

#include <cmath>

namespace gpcv {
namespace {

constexpr int kMostTerms = 300;
constexpr double kRidge = 1e-10;  // settles a term that a fold's training rows say nothing about

// An orthonormal basis that is zero on unmeasured rows; no columns if there are too many terms.
Matrix linear_basis(const Data& data) {
  std::vector<Vector> terms{Vector::Ones(data.rows())};
  for (int j = 0; j < data.inputs() && length(terms) <= kMostTerms; ++j) {
    const auto x = data.x.col(j).array();
    if (!data.factor[j]) terms.emplace_back(x - x[0]);
    for (int level = 2; data.factor[j] && level <= x.maxCoeff() && length(terms) <= kMostTerms;
         ++level) {
      terms.emplace_back((x == level).cast<double>());
    }
  }
  Matrix basis(data.rows(), length(terms) > kMostTerms ? 0 : length(terms));
  for (int j = 0; j < basis.cols(); ++j) basis.col(j) = data.y.array().isNaN().select(0, terms[j]);
  orthonormalise(basis, 1e-7);
  return basis;
}

Matrix solve_ridged(Matrix a, const Matrix& b) {
  a.diagonal().array() += kRidge;
  return solve_positive(a, b);
}

// The whole fit with the held-out rows taken out again, by the smaller of two systems.
Vector without_rows(const Matrix& held, const Vector& y_held, const Vector& whole) {
  const Vector fitted = product(held, whole);
  const Vector residual = y_held - fitted;
  if (held.rows() > held.cols()) {
    const Matrix gram = Matrix::Identity(held.cols(), held.cols()) - cross(held, held);
    return fitted - product(held, solve_ridged(gram, cross(held, residual)));
  }
  const Matrix hat = product(held, held.transpose());
  return fitted -
         product(hat, solve_ridged(Matrix::Identity(hat.rows(), hat.rows()) - hat, residual));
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
  const Matrix basis = linear_basis(data);
  const int rows = length(measured_rows(data.y));
  const Vector zeroed = data.y.array().isNaN().select(0, data.y);
  const double centre = zeroed.sum() / rows;
  const Vector y = data.y.array().isNaN().select(0, data.y.array() - centre);
  const Vector whole = cross(basis, y);
  Vector out = Vector::Constant(offsets.back(), kNaN);
  parallel_for(context.with_threads(1), basis.cols() > 0 ? length(folds) : 0, [&](int f) {
    const Fold& fold = folds[f];
    const Matrix held = take_rows(basis, fold.test);
    auto result = out.segment(offsets[f], length(fold.test));
    if (!fold.train) {
      if (rows - length(measured(data.y, fold.test)) <= basis.cols()) return;
      result = without_rows(held, take_rows(y, fold.test), whole);
    } else if (length(measured(data.y, *fold.train)) > basis.cols()) {
      const Matrix train = take_rows(basis, *fold.train);
      result =
          product(held, solve_ridged(cross(train, train), cross(train, take_rows(y, *fold.train))));
    }
  });
  return out.array() + centre;
}

}  // namespace gpcv
