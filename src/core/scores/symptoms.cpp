#include "symptoms.h"

#include <algorithm>
#include <cmath>

#include "core/algebra/normal.h"

namespace gpcv {
namespace {

constexpr int kLeastInPart = 4;

// Wilson and Hilferty's normal score for a chi-square.
double cube_root_score(double chi_square, double freedom) {
  const double spread = 2 / (9 * freedom);
  return (std::cbrt(chi_square / freedom) - 1 + spread) / std::sqrt(spread);
}

// Mean 0 and sd 1, or all 0.
Vector standardised(const Vector& values) {
  const double spread = standard_deviation(values);
  return (values.array() - values.mean()) * (spread > 0 ? 1 / spread : 0);
}

// An input, or the predictions: its parts and, unless it is a factor, its standardised ranks.
struct Axis {
  Rows part;
  Vector place;

  Axis(const Vector& values, bool factor)
      : part(parts_of(values, factor)), place(factor ? Vector() : standardised(ranks(values))) {}

  double trend(const Vector& scores) const {
    return place.size() > 0 ? scores.dot(place) / std::sqrt(length(scores)) : 0;
  }
};

// `scores` are the standardised roots of `size`.
Unevenness compare_parts(const Axis& axis, const Vector& size, const Vector& scores) {
  const Rows& part = axis.part;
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
  out.score = std::max(cube_root_score(chi_square, freedom),
                       cube_root_score(std::pow(axis.trend(scores), 2), 1));
  out.ratio = sizes[out.widest] / sizes[out.narrowest];
  return out;
}

// The sum of the two normal scores. The spread must play its part, as outliers alone give a tail.
double skew_score(double skewness, const Vector& scores, const Axis& predicted) {
  const double n = length(scores);
  const double trend = predicted.trend(scores);
  const double both = (trend + skewness * std::sqrt(n / 6)) * kRootHalf;
  return std::clamp(both, std::min(2 * trend, 0.0), std::max(2 * trend, 0.0));
}

Unevenness most_uneven(const std::vector<Axis>& inputs, const Axis& predicted, const Vector& size,
                       const Vector& scores) {
  Unevenness best;
  if (scores.isZero()) return best;
  for (int j = 0; j <= length(inputs); ++j) {
    const Unevenness found =
        compare_parts(j < length(inputs) ? inputs[j] : predicted, size, scores);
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
  std::vector<Axis> inputs;
  inputs.reserve(data.inputs());
  for (int j = 0; j < data.inputs(); ++j) inputs.emplace_back(data.x.col(j), data.factor[j]);
  std::vector<Symptoms> out(z.cols());
  parallel_for(context, length(out), [&](int c) {
    const Vector size = z.col(c).cwiseAbs();
    const Vector squares = (z.col(c).array() - z.col(c).mean()).square();
    const Vector scores = standardised(size.cwiseSqrt());
    const Axis level(predicted.col(c), false);
    const Vector held = standardised(standardised(z.col(c)).cwiseMin(3).cwiseMax(-3));
    const double skewness = held.array().cube().mean();
    out[c] = {z.col(c).mean(),
              standard_deviation(z.col(c)),
              size.norm() / std::sqrt(n),
              (squares / squares.mean()).squaredNorm() / n,
              size.maxCoeff(),
              skewness,
              skew_score(skewness, scores, level),
              most_uneven(inputs, level, size, scores),
              search.strongest(held),
              search.drift(held)};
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
