#include "symptoms.h"

#include <algorithm>
#include <cmath>

#include "core/algebra/normal.h"

namespace gpcv {
namespace {

constexpr int kLeastInPart = 4;

// `scores` are standardised normal scores of the ranks of `size`.
Unevenness compare_parts(const Rows& part, const Vector& size, const Vector& scores) {
  const int count = *std::max_element(part.begin(), part.end()) + 1;
  Vector rows = Vector::Zero(count);
  Vector sizes = Vector::Zero(count);
  Vector sums = Vector::Zero(count);
  for (int i = 0; i < length(part); ++i) {
    rows[part[i]] += 1;
    sizes[part[i]] += size[i];
    sums[part[i]] += scores[i];
  }
  sizes = sizes.cwiseQuotient(rows);
  Unevenness out;
  double chi_square = 0;
  double freedom = -1;
  for (int g = 0; g < count; ++g) {
    if (rows[g] == 0) continue;
    chi_square += sums[g] * sums[g] / rows[g];
    freedom += 1;
    if (rows[g] < kLeastInPart) continue;
    if (out.widest < 0 || sizes[g] > sizes[out.widest]) out.widest = g;
    if (out.narrowest < 0 || sizes[g] < sizes[out.narrowest]) out.narrowest = g;
  }
  if (out.widest == out.narrowest) return {};
  const double spread = 2 / (9 * freedom);  // Wilson and Hilferty's cube root
  out.score = (std::cbrt(chi_square / freedom) - 1 + spread) / std::sqrt(spread);
  out.ratio = sizes[out.widest] / sizes[out.narrowest];
  return out;
}

// Mean 0 and sd 1, or all 0.
Vector standardised(const Vector& values) {
  const double spread = standard_deviation(values);
  return (values.array() - values.mean()) * (spread > 0 ? 1 / spread : 0);
}

// The sum of the two normal scores. The spread must play its part, as outliers alone give a tail.
double skew_score(double skewness, const Vector& scores, const Vector& predicted) {
  const double n = length(scores);
  const double trend = scores.dot(standardised(ranks(predicted))) / std::sqrt(n);
  const double both = (trend + skewness * std::sqrt(n / 6)) * kRootHalf;
  return std::clamp(both, std::min(2 * trend, 0.0), std::max(2 * trend, 0.0));
}

Unevenness most_uneven(const std::vector<Rows>& inputs, const Vector& predicted, const Vector& size,
                       const Vector& scores) {
  Unevenness best;
  if (scores.isZero()) return best;
  const Rows by_prediction = parts_of(predicted, false);
  for (int j = 0; j <= length(inputs); ++j) {
    const Unevenness found =
        compare_parts(j < length(inputs) ? inputs[j] : by_prediction, size, scores);
    if (found.widest < 0 || found.score <= best.score) continue;
    best = found;
    best.input = j;
  }
  return best;
}

}  // namespace

std::vector<Symptoms> symptoms(const Context& context, const Matrix& z, const Matrix& predicted,
                               const Data& data, const Directions& directions) {
  const PatternSearch search(data, directions);
  const int n = static_cast<int>(z.rows());
  std::vector<Rows> inputs(data.inputs());
  for (int j = 0; j < data.inputs(); ++j) inputs[j] = parts_of(data.x.col(j), data.factor[j]);
  Vector score_of_rank(n);
  for (int i = 0; i < n; ++i) score_of_rank[i] = normal_quantile(0.5 + (i + 1) / (2.0 * (n + 1)));
  std::vector<Symptoms> out(z.cols());
  parallel_for(context, length(out), [&](int c) {
    const Vector size = z.col(c).cwiseAbs();
    const Vector squares = (z.col(c).array() - z.col(c).mean()).square();
    const Vector scores = standardised(
        ranks(size).unaryExpr([&](double rank) { return score_of_rank[std::lround(rank) - 1]; }));
    const Vector held = standardised(standardised(z.col(c)).cwiseMin(3).cwiseMax(-3));
    const double skewness = held.array().cube().mean();
    out[c] = {z.col(c).mean(),
              standard_deviation(z.col(c)),
              size.norm() / std::sqrt(n),
              (squares / squares.mean()).squaredNorm() / n,
              size.maxCoeff(),
              skewness,
              skew_score(skewness, scores, predicted.col(c)),
              most_uneven(inputs, predicted.col(c), size, scores),
              search.strongest(held)};
  });
  return out;
}

Matrix simultaneous_band(const Context& context, const Matrix& z, const Rows& places,
                         double level) {
  const int count = static_cast<int>(z.cols());
  Matrix sorted(length(places), count);
  parallel_for(context, count, [&](int c) {
    Vector column = z.col(c);
    std::sort(column.data(), column.data() + column.size());
    sorted.col(c) = take_rows(column, places);
  });
  const Vector centre = sorted.rowwise().mean();
  sorted.colwise() -= centre;
  // Each side has its own spread, as the extreme values are skewed.
  const Vector below = sorted.cwiseMin(0).rowwise().norm();
  const Vector above = sorted.cwiseMax(0).rowwise().norm();
  Vector reach(count);
  for (int c = 0; c < count; ++c) {
    reach[c] =
        sorted.col(c).cwiseQuotient(above).cwiseMax(-sorted.col(c).cwiseQuotient(below)).maxCoeff();
  }
  const double limit =
      reach[sorted_order(reach)[std::min(count - 1, static_cast<int>(level * count))]];
  Matrix band(length(places), 2);
  band << centre - limit * below, centre + limit * above;
  return band;
}

}  // namespace gpcv
