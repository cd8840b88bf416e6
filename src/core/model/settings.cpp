#include "settings.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/algebra/tree.h"

namespace gpcv {
namespace {

constexpr double kRounding = 1e-13;  // of the range

// Rows of one setting are linked by steps of at most kStep, and lie within kExtent of each other.
constexpr double kStep = 0.02;
constexpr double kExtent = 0.05;
constexpr int kMostToLink = 20000;  // the search is quadratic

// Near copies lie within kNear, and within kOfSpacing of the design's spacing.
constexpr double kNear = 0.05;
constexpr double kOfSpacing = 0.1;
constexpr double kTie = 1e-3;  // of the responses' sd

// One row for each of fewer settings cannot tell noise from signal.
constexpr int kLeastSettings = 10;

double rounding(const Eigen::Ref<const Vector>& values) {
  return std::max(kRounding * (values.maxCoeff() - values.minCoeff()),
                  kLastBits * values.cwiseAbs().maxCoeff());
}

// A column for each row, in which the largest gap is their distance.
Matrix coordinates(const Matrix& x, const std::vector<bool>& factor) {
  Matrix out(x.rows(), 0);
  const auto add = [&](const Vector& v) { append_columns(out, v / (v.maxCoeff() - v.minCoeff())); };
  for (int j = 0; j < x.cols(); ++j) {
    const Vector v = x.col(j);
    if (!varies(v)) continue;
    if (factor[j]) {
      append_columns(out, v);
      continue;
    }
    add(v.array() - v.minCoeff());
    // The low steps of a dose ladder are close on that scale, and are not one setting.
    const double least = (v.array() > 0).select(v, kInfinity).minCoeff();
    if (v.minCoeff() >= 0 && median(v) < v.maxCoeff() / 20) add((v.array() + least).log());
  }
  return out.transpose();
}

double distance(const Matrix& points, int a, int b) {
  return std::min(1.0, (points.col(a) - points.col(b)).cwiseAbs().maxCoeff());
}

// Each is small, and a few far rows have not just made all the others look close.
bool are_settings(const Matrix& points, const Rows& cluster) {
  const int count = *std::max_element(cluster.begin(), cluster.end()) + 1;
  Matrix low = Matrix::Constant(points.rows(), count, kInfinity);
  Matrix high = -low;
  Vector size = Vector::Zero(count);
  for (int i = 0; i < length(cluster); ++i) {
    low.col(cluster[i]) = low.col(cluster[i]).cwiseMin(points.col(i));
    high.col(cluster[i]) = high.col(cluster[i]).cwiseMax(points.col(i));
    size[cluster[i]] += 1;
  }
  return count >= 3 && 2 * size.maxCoeff() <= size.sum() && (high - low).maxCoeff() <= kExtent;
}

// The k shortest links are within settings if few links are up to `gap` times as long: along one
// input, k links of a random design are all that short with a chance of gap^-k.
Rows clusters_of(const Matrix& points) {
  const int n = static_cast<int>(points.cols());
  const Tree tree(points);
  const Vector links = take_rows(tree.link, sorted_order(tree.link));
  double refused = kInfinity;
  for (int k = n - 2; k > 0; --k) {
    const double step = links[k - 1];
    const double gap = links[k + std::min(k / 4, (n - k) / 2 - 1)] / step;
    if (step > kStep || step > refused / 1.2 || gap < 4 || k * std::log(gap) < 11) continue;
    Rows cluster = tree.clusters(step * (1 + 1e-6));
    if (are_settings(points, cluster)) return cluster;
    refused = step;
  }
  return first_rows(n);
}

// How many rows have each label.
Rows sizes(const Rows& labels) {
  Rows out(*std::max_element(labels.begin(), labels.end()) + 1);
  for (const int label : labels) ++out[label];
  return out;
}

// Whether each setting has three rows or more, and they are so few or so discrete that new rows
// will have them too. Repeats that agree are then the evidence about those new rows.
bool is_replicated_design(const Data& data, const Rows& setting) {
  const Rows counts = sizes(setting);
  const bool levels = std::find(data.factor.begin(), data.factor.end(), false) == data.factor.end();
  return (levels || length(counts) < kLeastSettings) &&
         *std::min_element(counts.begin(), counts.end()) > 2;
}

// For each row, the first of which it is a copy, or itself.
Rows originals(const Data& data) {
  const int n = data.rows();
  Rows original = first_rows(n);
  const Rows value = same_inputs(data.y);
  if (value.back() == n - 1 || data.whole) return original;

  Matrix whole = data.x;
  append_columns(whole, data.y);
  if (data.known_noise())
    append_columns(whole, data.noise.array().isNaN().select(0, data.noise).matrix());
  const Rows setting = same_inputs(data.x);
  if (is_replicated_design(data, setting)) return original;
  const Rows measurement = same_inputs(whole);
  const Rows at_setting = sizes(setting);
  const Rows with_value = sizes(value);
  const Rows alike = sizes(measurement);
  const bool replicated = alike.size() > at_setting.size();
  Rows first(alike.size(), -1);
  for (int i = 0; i < n; ++i) {
    const int count = alike[measurement[i]];
    if (count < at_setting[setting[i]] || count < with_value[value[i]]) continue;
    if ((replicated && count > 2) || data.is_interval(i)) continue;
    if (first[measurement[i]] < 0) first[measurement[i]] = i;
    original[i] = first[measurement[i]];
  }
  return original;
}

// The fifth largest distance from a row to its nearest, which a crowd does not change.
double spacing(const Matrix& points) {
  const int n = static_cast<int>(points.cols());
  Vector nearest = Vector::Ones(n);
  for (int a = 0; a < n; ++a) {
    for (int b = 0; b < a; ++b) {
      const double gap = distance(points, a, b);
      if (gap <= kRounding) continue;
      nearest[a] = std::min(nearest[a], gap);
      nearest[b] = std::min(nearest[b], gap);
    }
  }
  return nearest[sorted_order(nearest)[std::max(0, n - 5)]];
}

}  // namespace

// Equal rows are neighbours along any one direction, so one sort finds them.
Rows same_inputs(const Matrix& x) {
  const int n = static_cast<int>(x.rows());
  Vector tolerance(x.cols());
  Vector along = Vector::Zero(n);
  double reach = 0;
  for (int j = 0; j < x.cols(); ++j) {
    tolerance[j] = rounding(x.col(j));
    if (!varies(x.col(j))) continue;
    const double weight = std::sqrt(j + kRootPi) / (x.col(j).maxCoeff() - x.col(j).minCoeff());
    along.array() += (x.col(j).array() - x(0, j)) * weight;
    reach += 2 * tolerance[j] * weight;
  }
  Rows label(n);
  Rows firsts;
  for (const int i : sorted_order(along)) {
    label[i] = i;
    for (int k = length(firsts) - 1; k >= 0 && along[i] - along[firsts[k]] <= reach; --k) {
      if (((x.row(i) - x.row(firsts[k])).transpose().array().abs() <= tolerance.array()).all()) {
        label[i] = firsts[k];
      }
    }
    if (label[i] == i) firsts.push_back(i);
  }
  return renumbered(label);
}

Rows settings(const Matrix& x, const std::vector<bool>& factor) {
  Rows same = same_inputs(x);
  Rows firsts;
  for (int i = 0; i < length(same); ++i) {
    if (same[i] == length(firsts)) firsts.push_back(i);
  }
  if (length(firsts) < 4 || length(firsts) > kMostToLink) return same;
  const Rows cluster = clusters_of(coordinates(take_rows(x, firsts), factor));
  for (int& id : same) id = cluster[id];
  return same;
}

Counted counted(const Data& data) {
  const Rows rows = measured_rows(data.y);
  const Rows original =
      length(rows) == data.rows() ? originals(data) : originals(data.subset(rows));
  Counted out{{}, Rows(data.rows(), -1)};
  out.rows.reserve(rows.size());
  for (int i = 0; i < length(rows); ++i) {
    out.place[rows[i]] = original[i] == i ? length(out.rows) : out.place[rows[original[i]]];
    if (original[i] == i) out.rows.push_back(rows[i]);
  }
  return out;
}

Matrix Counted::spread(const Matrix& values) const {
  return Matrix::NullaryExpr(length(place), values.cols(), [&](Eigen::Index i, Eigen::Index j) {
    return place[i] < 0 ? kNaN : values(place[i], j);
  });
}

Data counted_data(const Data& data) { return data.subset(counted(data).rows); }

// Euclid's algorithm on the gaps. A step under a thousandth of the range would not matter.
double rounding_step(const Vector& values) {
  const Vector distinct = distinct_values(values);
  if (distinct.size() == values.size()) return 0;
  const double least = 1e-3 * (distinct[distinct.size() - 1] - distinct[0]);
  double step = 0;
  for (int i = 1; i < length(distinct); ++i) {
    for (double rest = distinct[i] - distinct[i - 1]; rest > least / 100;) {
      rest = std::abs(std::remainder(std::exchange(step, rest), rest));
    }
    if (step < least) return 0;
  }
  return step;
}

Rows without_repeats(const Data& data) {
  const Rows setting = same_inputs(data.x);
  if (is_replicated_design(data, setting)) return {};
  Rows firsts;
  for (int i = 0; i < data.rows(); ++i) {
    if (setting[i] == length(firsts)) firsts.push_back(i);
    if (data.y[i] != data.y[firsts[setting[i]]]) return {};
  }
  return length(firsts) < data.rows() && length(firsts) >= data.varying_inputs() + 4 ? firsts
                                                                                     : Rows();
}

// Rows are taken by response, so that their order does not matter.
Rows thinned(const Data& data) {
  if (data.rows() > kMostToLink || is_replicated_design(data, same_inputs(data.x))) return {};
  const Matrix points = coordinates(data.x, data.factor);
  if (points.rows() == 0) return {};
  const double radius = std::min(kNear, kOfSpacing * spacing(points));
  const double tie = kTie * standard_deviation(data.y);
  Rows kept;
  bool tied = false;
  for (const int i : sorted_order(data.y)) {
    const auto stands_in = [&](int k) {
      const double gap = distance(points, i, k);
      const bool ties = gap <= radius && data.y[i] - data.y[k] <= tie;
      tied = tied || ties;
      return ties || (gap <= radius && gap > kRounding);
    };
    if (std::none_of(kept.rbegin(), kept.rend(), stands_in)) kept.push_back(i);
  }
  const bool matters = tied || 5 * length(kept) <= 4 * data.rows();
  return matters && length(kept) >= data.varying_inputs() + 4 ? kept : Rows();
}

}  // namespace gpcv
