#include "space.h"

#include <algorithm>
#include <cmath>

#include "core/algebra/neighbours.h"
#include "core/algebra/random.h"
#include "core/algebra/tree.h"

namespace gpcv {
namespace {

constexpr int kSample = 400;  // rows that are enough to tell blocks or clusters by

// Clusters are joined by links this many times the median one. Such links span at least this share
// of the length, or with several inputs of the area. Along one input, a random design has a
// quarter.
constexpr double kLongLink = 4;
constexpr double kLongShare = 0.6;
constexpr int kLeastRows = 20;

// Those with something between their values, as the steps of a designed experiment have not.
Rows continuous_inputs(const Data& data) {
  Rows out;
  for (int j = 0; j < data.inputs(); ++j) {
    if (!data.factor[j] && 2 * length(distinct_values(data.x.col(j))) > data.rows())
      out.push_back(j);
  }
  return out;
}

// A cluster for each point, or none.
Rows tight_clusters(const Matrix& points) {
  const Tree tree(points);
  const Vector links = tree.link.tail(points.cols() - 1);
  const double step = kLongLink * median(links);
  const Eigen::ArrayXd spans = links.array().pow(points.rows() > 1 ? 2 : 1);
  if (!((links.array() > step).select(spans, 0).sum() > kLongShare * spans.sum())) return {};
  const Rows cluster = tree.clusters(step);
  Rows sizes(cluster.size());
  for (const int id : cluster) ++sizes[id];
  const auto crowds = std::count_if(sizes.begin(), sizes.end(), [](int size) { return size > 2; });
  return crowds > 2 && 2 * *std::max_element(sizes.begin(), sizes.end()) <= length(cluster)
             ? cluster
             : Rows();
}

}  // namespace

Vector distances_to(const Data& data, const Vector& point) {
  Eigen::ArrayXd squares =
      data.y.array().isNaN().select(kInfinity, Eigen::ArrayXd::Zero(data.rows()));
  for (int j = 0; j < data.inputs(); ++j) {
    squares += (data.x.col(j).array() - point[j]).square().min(data.factor[j] ? 1 : 1e200);
  }
  return squares.sqrt();
}

// Small folds share one tree, whose searches pass over their rows.
Vector training_distances(const Context& context, const Data& data,
                          const std::vector<Fold>& folds) {
  const auto tree_of = [&](const Rows& rows) {
    return Neighbours(take_rows(data.x, rows), data.caps(), take_rows(data.y, rows));
  };
  const Rows all = measured_rows(data.y);
  const Rows offsets = fold_offsets(folds);
  Vector out = Vector::Constant(offsets.back(), kInfinity);
  if (all.empty()) return out;
  const Neighbours shared = tree_of(all);
  for_each_model(context, length(folds), 0, [&](int f, const Context& inner) {
    const Rows& test = folds[f].test;
    std::optional<Neighbours> own;
    Rows passed;
    if (folds[f].train || length(test) > std::sqrt(data.rows())) {
      const Rows rows = measured(data.y, folds[f].training_rows(data.rows()));
      if (rows.empty()) return;
      own.emplace(tree_of(rows));
    } else {
      for (const int row : measured(data.y, test)) {
        passed.push_back(
            static_cast<int>(std::lower_bound(all.begin(), all.end(), row) - all.begin()));
      }
      std::sort(passed.begin(), passed.end());
    }
    parallel_for(inner, length(test), [&](int i) {
      Rows nearest;
      const double square =
          Neighbours::Search(own ? *own : shared)
              .find(data.x.row(test[i]), {1, INT_MAX, -1, kInfinity, &passed}, nearest);
      if (!nearest.empty()) out[offsets[f] + i] = std::sqrt(square);
    });
  });
  return out;
}

bool are_blocks(const Data& data, const std::vector<Fold>& folds) {
  const Rows offsets = fold_offsets(folds);
  const Rows places = evenly(first_rows(offsets.back()), kSample);
  double excess = 0;
  double variance = 0;
  Eigen::ArrayXd absent;
  int f = -1;
  for (const int place : places) {
    if (place >= offsets[f + 1]) {
      while (place >= offsets[f + 1]) ++f;
      absent.setOnes(data.rows());
      for (const int row : folds[f].training_rows(data.rows())) absent[row] = 0;
    }
    const int row = folds[f].test[place - offsets[f]];
    Eigen::ArrayXd gaps = distances_to(data, data.x.row(row));
    gaps[row] = kInfinity;
    const Eigen::ArrayXd nearest = (gaps <= gaps.minCoeff() * (1 + 1e-9)).cast<double>();
    const double chance = (absent.sum() - absent[row]) / (data.rows() - 1);
    excess += (nearest * absent).sum() / nearest.sum() - chance;
    variance += chance * (1 - chance);
  }
  // Nearest neighbours are often mutual, which doubles the variance.
  return excess > std::max(0.1 * length(places), 2.5 * std::sqrt(2 * variance));
}

Rows cover(const Context& context, const Data& data, const Vector& reach) {
  Rows out(data.rows(), -1);
  const Neighbours tree(data.x, data.caps(), Vector::Zero(data.rows()));
  Neighbours::Search search(tree);
  Rows near;
  int count = 0;
  for (int i = 0; i < data.rows(); ++i) {
    if (out[i] >= 0) continue;
    context.monitor->check();
    near.clear();
    search.find(data.x.row(i), {data.rows(), INT_MAX, -1, std::pow(reach[i] * (1 - 1e-9), 2)},
                near);
    out[i] = count++;
    for (const int k : near) {
      if (out[k] < 0) out[k] = out[i];
    }
  }
  return out;
}

Matrix between_clusters(const Data& data) {
  const Rows measured = measured_rows(data.y);
  if (length(measured) < kLeastRows) return {};
  Rows order = measured;
  Random random(1, 0);
  random.shuffle(order);
  const Data sample = data.subset(evenly(order, kSample));
  const Rows inputs = continuous_inputs(sample);
  if (inputs.empty()) return {};
  const Matrix points = take_rows(Matrix(sample.x.transpose()), inputs);
  const Rows cluster = tight_clusters(points);
  if (cluster.empty()) return {};
  Matrix out = sample.x;
  for (int i = 0; i < sample.rows(); ++i) {
    int other = i;
    while (cluster[other] == cluster[i]) other = static_cast<int>(random.uniform() * sample.rows());
    const double share = random.uniform();
    for (const int j : inputs) out(i, j) += share * (sample.x(other, j) - sample.x(i, j));
  }
  return out;
}

}  // namespace gpcv
