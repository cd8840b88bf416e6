#include "demand.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/algebra/neighbours.h"

namespace gpcv {
namespace {

// A small target is stood for by at least this many rows, the nearest to it.
constexpr int kFewestAlike = 20;

// A point may pass the rows by chance, unless most of the target does.
Vector overshoots(const Data& data, int input, const Vector& values) {
  const auto seen = data.x.col(input).array();
  if (data.factor[input]) {
    return values.unaryExpr([&](double level) { return (seen == level).any() ? 0.0 : 1.0; });
  }
  const Eigen::ArrayXd out =
      values.array() - values.array().max(seen.minCoeff()).min(seen.maxCoeff());
  const double range = seen.maxCoeff() - seen.minCoeff();
  if (range == 0) return Vector::Zero(values.size());
  if (2 * (out != 0).count() > out.size()) return out;
  return (out.abs() > 2 * range / data.rows()).select(out, 0);
}

// How much the target wants of each row's level, from 0 to 1. Differences of under twofold in a
// level's share do not count.
Vector level_shares(const Vector& own, const Vector& wanted) {
  std::map<double, std::pair<double, double>> counts;
  for (int i = 0; i < length(own); ++i) ++counts[own[i]].first;
  for (int t = 0; t < length(wanted); ++t) {
    const auto found = counts.find(wanted[t]);
    if (found == counts.end())
      return Vector::Ones(own.size());  // any level can stand for a new one
    ++found->second.second;
  }
  const Vector ratios =
      own.unaryExpr([&](double level) { return counts[level].second / counts[level].first; });
  return (ratios * (2 / ratios.maxCoeff())).cwiseMin(1);
}

}  // namespace

std::vector<Demand> demands_of(const Data& data, const Matrix& target, int axes, int count) {
  Matrix beyond = Matrix::Zero(target.rows(), target.cols());
  Matrix points = target;
  for (int j = 0; j < data.inputs(); ++j) {
    if (!data.varies(j)) points.col(j).setConstant(data.x(0, j));
    if (data.varies(j) && j < axes) beyond.col(j) = overshoots(data, j, target.col(j));
  }
  const Neighbours tree(data.x, data.caps(), data.y);
  Neighbours::Search search(tree);
  Vector distances(target.rows());
  for (int t = 0; t < target.rows(); ++t) {
    Rows nearest;
    distances[t] = std::sqrt(search.find(points.row(t), {1}, nearest));
  }
  const Rows order = sorted_order(distances);
  std::vector<Demand> out;
  out.reserve(count);
  for (int i = 0; i < count; ++i) {
    const int t = order[static_cast<int>((i + 0.5) / count * length(order))];
    out.push_back({distances[t], beyond.row(t)});
  }
  return out;
}

Rows rows_like(const Data& data, const Matrix& target, int axes, int most, Random& random) {
  Vector share = Vector::Ones(data.rows());
  Vector outside = Vector::Zero(data.rows());
  for (int j = 0; j < axes; ++j) {
    const auto x = data.x.col(j).array();
    const double low = target.col(j).minCoeff();
    const double high = target.col(j).maxCoeff();
    if (data.is_discrete(j)) {
      share.array() *= level_shares(x, target.col(j)).array();
    } else if (2 * (overshoots(data, j, target.col(j)).array() != 0).count() <= target.rows()) {
      // The range of a few points falls short of that which they came from.
      const double margin = 3 * (high - low) / length(distinct_values(target.col(j)));
      outside.array() += (low - margin - x).max(x - high - margin).max(0).square();
    }
  }
  Rows rows = first_rows(data.rows());
  random.shuffle(rows);
  std::stable_sort(rows.begin(), rows.end(), [&](int a, int b) {
    return std::pair(share[a] == 0, outside[a]) < std::pair(share[b] == 0, outside[b]);
  });
  Rows out;
  for (const int row : rows) {
    const bool wanted = outside[row] == 0 || length(out) < kFewestAlike;
    if (wanted && random.uniform() < share[row] && length(out) < most) out.push_back(row);
  }
  return out.empty() ? evenly(rows, most) : out;
}

}  // namespace gpcv
