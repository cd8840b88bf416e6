#include "curve.h"

#include <algorithm>
#include <cmath>

#include "core/algebra/axes.h"
#include "core/fitting/fit.h"

namespace gpcv {
namespace {

// Components are fitted so many at a time, whatever the threads.
constexpr int kBatch = 2;
constexpr int kMostComponents = 40;
// They stop once the rest is under a share of the squared errors so far, or once a whole batch
// predicts less than a share of its own variance.
constexpr double kSlightRest = 0.1;
constexpr double kSlightSkill = 0.1;
constexpr double kLeastWeight = 0.2;

// Fills the gaps of standardised outputs from their leading components, again and again.
void fill_gaps(Matrix& z) {
  const auto gap = z.array().isNaN().eval();
  z = gap.select(0, z);
  const int most = static_cast<int>(std::min(z.rows(), z.cols()) / 3);
  for (int round = 0; gap.any() && round < 3 * std::min(most, 12); ++round) {
    const Eigen::RowVectorXd mean = z.colwise().mean();
    const Axes axes = principal_axes(z.rowwise() - mean);
    const int rank = std::min(1 + round / 3, length(axes.squares) - 1);
    if (rank < 1) return;
    const Matrix leading = axes.directions.leftCols(rank);
    const Vector kept = 1 - axes.squares[rank] / axes.squares.head(rank).array();
    const Matrix scores = product(z.rowwise() - mean, leading) * kept.asDiagonal();
    z = gap.select(product(scores, leading.transpose()).rowwise() + mean, z);
  }
}

// Each row's error when it is left out, at the fitted parameters of the heaviest member.
Vector score_errors(const Context& context, const Data& score, const Fit& fit) {
  const Member& member = fit.members[heaviest(fit.members)];
  const Warp warp = member.warp();
  const Data training = warp.apply(score);
  const Vector held = training.y - conditioned(context, training, member)->loo().residual;
  return score.y - held.unaryExpr([&](double v) { return warp.inverse(v); });
}

// Fits the leading `scores`, and returns their errors.
Matrix fit_scores(const Context& context, const Data& rows, const Matrix& scores, const Spec& spec,
                  std::vector<Fit>& fits) {
  const int most =
      std::clamp(rows.rows() - 2, 1, std::min(kMostComponents, static_cast<int>(scores.cols())));
  Matrix errors(rows.rows(), most);
  for (int first = 0; first < most; first += kBatch) {
    const int count = std::min(kBatch, most - first);
    fits.resize(first + count);
    for_each_model(context, count, rows.rows(), [&](int k, const Context& inner) {
      Data own = rows;
      own.y = scores.col(first + k);
      fits[first + k] = fit_model(inner, own, spec);
      errors.col(first + k) = score_errors(inner, own, fits[first + k]);
    });
    const double rest = scores.rightCols(scores.cols() - length(fits)).squaredNorm();
    const Vector missed =
        errors.middleCols(first, count)
            .colwise()
            .squaredNorm()
            .cwiseQuotient(scores.middleCols(first, count).colwise().squaredNorm());
    if (rest < kSlightRest * errors.leftCols(length(fits)).squaredNorm()) break;
    if (missed.minCoeff() > 1 - kSlightSkill) break;
  }
  return errors.leftCols(length(fits));
}

Vector mean_squares(const Matrix& columns) { return columns.cwiseAbs2().colwise().mean(); }

// A ridge regression of each output's errors on the known ones', whose penalty is chosen by leaving
// rows out.
void condition(Marginals& out, const Matrix& errors, const Known& known) {
  const Vector spread = take_rows(mean_squares(errors), known.outputs).cwiseSqrt().cwiseMax(1e-300);
  const auto standardised = [&](const Matrix& all) {
    return Matrix(take_columns(all, known.outputs) * spread.cwiseInverse().asDiagonal());
  };
  const Axes axes = principal_axes(standardised(errors));
  if (axes.squares.size() == 0) return;
  const Matrix scores = product(standardised(errors), axes.directions);
  const Matrix gaps = known.values * spread.cwiseInverse().asDiagonal() - standardised(out.mean);
  const Matrix along = product(gaps, axes.directions);
  const Vector before = mean_squares(errors);
  Vector best = before;
  for (const int j : known.outputs) best[j] = 0;
  const Marginals alone = out;
  for (int power = 0; power > -10; --power) {
    const Vector inverse = 1 / (axes.squares.array() + axes.squares[0] * std::pow(10, power));
    const Matrix slopes = inverse.asDiagonal() * cross(scores, errors);
    const Vector left_out = 1 / (1 - product(scores.cwiseAbs2(), inverse).array());
    const Vector after = mean_squares(left_out.asDiagonal() * (errors - product(scores, slopes)));
    for (int j = 0; j < length(best); ++j) {
      if (!(after[j] < best[j])) continue;
      best[j] = after[j];
      const Vector shift = product(along, slopes.col(j));
      const auto missing = shift.array().isNaN();
      out.mean.col(j) = alone.mean.col(j) + Vector(missing.select(0, shift));
      out.variance.col(j) =
          missing.select(alone.variance.col(j), alone.variance.col(j) * (after[j] / before[j]));
    }
  }
}

}  // namespace

CurveFit fit_curve(const Context& context, const Data& rows, const Matrix& responses,
                   const Spec& spec) {
  const int n = rows.rows();
  const auto outputs = responses.cols();
  Vector centre(outputs);
  Vector scale(outputs);
  for (Eigen::Index j = 0; j < outputs; ++j) {
    const Vector seen = take_rows(Vector(responses.col(j)), measured_rows(responses.col(j)));
    if (seen.size() < 3) throw FitError("a curve needs three rows of each output");
    centre[j] = seen.mean();
    scale[j] = std::max(standard_deviation(seen), 1e-100);
  }
  // A part of the curve that hardly varies counts for less, but never for so little that an output
  // in other units would be lost.
  scale = (scale * scale.maxCoeff()).cwiseSqrt().cwiseMin(scale / kLeastWeight);
  Matrix z = (responses.rowwise() - centre.transpose()) * scale.cwiseInverse().asDiagonal();
  fill_gaps(z);
  const Vector shift = z.colwise().mean();
  z.rowwise() -= shift.transpose();
  const Axes axes = principal_axes(z);
  if (axes.squares.size() == 0) throw FitError("no output varies");

  CurveFit out;
  out.scores = product(z, axes.directions);
  const Matrix missed = fit_scores(context, rows, out.scores, spec, out.fits);
  const int count = length(out.fits);
  out.scores.conservativeResize(Eigen::NoChange, count);
  Curve& curve = out.curve;
  curve.centre = centre + shift.cwiseProduct(scale);
  curve.loadings = scale.asDiagonal() * axes.directions.leftCols(count);
  // A row has helped to choose the components, by as much as its leverage among the scores.
  const Vector leverage = product(out.scores.cwiseAbs2(), axes.squares.head(count).cwiseInverse());
  const Vector left_out = 1 / (1 - 1.0 / n - leverage.array()).max(1.0 / n);
  const Matrix rest = left_out.asDiagonal() *
                      (z * scale.asDiagonal() - product(out.scores, curve.loadings.transpose()));
  curve.rest = mean_squares(rest) + kNoiseFloor * kNoiseFloor * scale.cwiseAbs2();
  curve.errors = product(missed, curve.loadings.transpose()) + rest;
  const Vector apart = product(curve.loadings.cwiseAbs2(), mean_squares(missed)) + curve.rest;
  curve.factor = mean_squares(curve.errors).cwiseQuotient(apart).cwiseMax(kNoiseFloor);
  return out;
}

Marginals read_out(const Curve& curve, const Marginals& scores, bool noisy, const Known& known) {
  Marginals out{
      product(scores.mean, curve.loadings.transpose()).rowwise() + curve.centre.transpose(),
      product(scores.variance, curve.loadings.cwiseAbs2().transpose())};
  if (noisy) out.variance.rowwise() += curve.rest.transpose();
  out.variance *= curve.factor.asDiagonal();
  if (!known.outputs.empty()) condition(out, curve.errors, known);
  return out;
}

}  // namespace gpcv
