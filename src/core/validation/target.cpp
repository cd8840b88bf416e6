#include "target.h"

#include <algorithm>
#include <cmath>

#include "core/algebra/random.h"
#include "space.h"

namespace gpcv {
namespace {

constexpr int kMostRows = 1000;  // of the target that are read, and of the data that are held out
constexpr int kTries = 100;      // rows that are tried for one point of the target
constexpr double kGolden = 0.6180339887498949;

// The nearest training row lies somewhat beyond the edge of a buffer.
constexpr double kBuffer = 0.7;

// The shares of the rows that a fold should train on, and must.
constexpr double kAmple = 0.5;
constexpr double kLeast = 0.25;

// The share of the rows that a fold may lose by holding out more than one.
constexpr double kSharedLoss = 0.1;

using Mask = Eigen::Array<bool, Eigen::Dynamic, 1>;

// How one point of the target lies to the data.
struct Demand {
  double distance;
  Vector beyond;  // along each input: how far above or below the data, or 1 for a new level
};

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

// Nearest first.
std::vector<Demand> demands_of(const Data& data, const Matrix& target) {
  Matrix beyond(target.rows(), target.cols());
  for (int j = 0; j < data.inputs(); ++j) beyond.col(j) = overshoots(data, j, target.col(j));
  std::vector<Demand> out;
  for (int t = 0; t < target.rows(); ++t) {
    Vector point = target.row(t);
    for (int j = 0; j < data.inputs(); ++j) {
      if (!data.varies(j)) point[j] = data.x(0, j), beyond(t, j) = 0;
    }
    out.push_back({distances_to(data, point).minCoeff(), beyond.row(t)});
  }
  std::stable_sort(out.begin(), out.end(),
                   [](const Demand& a, const Demand& b) { return a.distance < b.distance; });
  return out;
}

// Held-out rows, the rows that may train them, and the nearest of those to each.
struct Split {
  Rows test, anchors;
  Mask train;
  Eigen::Index fewest = 0;  // training rows, among the splits that were joined

  bool take(const Split& more) {
    const auto trains = [](const Split& a, const Split& b) {
      return std::all_of(b.anchors.begin(), b.anchors.end(), [&](int row) { return a.train[row]; });
    };
    if (!trains(*this, more) || !trains(more, *this)) return false;
    const auto least = std::min(fewest, more.fewest);
    const auto lost = static_cast<double>(least - (train && more.train).count());
    if (lost > kSharedLoss * static_cast<double>(train.size())) return false;
    test.push_back(more.test[0]);
    anchors.push_back(more.anchors[0]);
    train = train && more.train;
    fewest = least;
    return true;
  }
};

class Matcher {
 public:
  Matcher(const Data& data, const Rows& group, Random& random)
      : data_(data), group_(group), unused_(first_rows(data.rows())) {
    random.shuffle(unused_);
  }

  // One with no rows if no unused row leaves enough to train on.
  Split split_for(const Demand& demand) {
    Split best;
    for (int i = 0; i < std::min(kTries, length(unused_)) && !has(best, kAmple); ++i) {
      Split one = around(unused_[i], demand);
      if (one.fewest > best.fewest) best = std::move(one);
    }
    if (!has(best, kLeast)) return {};
    const auto used = std::find(unused_.begin(), unused_.end(), best.test[0]);
    // Those that were passed over wait their turn again.
    std::rotate(unused_.begin(), used + 1, unused_.end());
    unused_.pop_back();
    return best;
  }

 private:
  bool has(const Split& split, double share) const {
    return static_cast<double>(split.fewest) >= std::max(2.0, share * (data_.rows() - 1));
  }

  Split around(int row, const Demand& demand) const {
    const Vector gaps = distances_to(data_, data_.x.row(row));
    Mask train = gaps.array() >= kBuffer * demand.distance;
    for (int i = 0; i < data_.rows(); ++i) train[i] = train[i] && group_[i] != group_[row];
    for (int j = 0; j < data_.inputs(); ++j) {
      const double beyond = demand.beyond[j];
      if (beyond == 0) continue;
      const Eigen::ArrayXd behind = data_.x(row, j) - data_.x.col(j).array();
      train = train && (data_.factor[j] ? Mask(behind != 0) : Mask(behind / beyond >= 1 - 1e-6));
    }
    int anchor = 0;
    train.select(gaps.array(), kInfinity).minCoeff(&anchor);
    const auto count = train.count();
    return {{row}, {anchor}, std::move(train), count};
  }

  const Data& data_;
  const Rows& group_;
  Rows unused_;
};

Fold to_fold(const Split& split) {
  Fold fold{split.test, Rows()};
  for (int i = 0; i < length(split.train); ++i) {
    if (split.train[i]) fold.train->push_back(i);
  }
  return fold;
}

}  // namespace

// Demands come in an order whose every start is spread evenly over them. So stopping at the first
// that cannot be met favours neither the near nor the far.
Matched matched_folds(const Context& context, const Data& data, const Matrix& target,
                      const Rows& group, int most_folds, int seed) {
  Random random(seed, 0);
  Rows sample = first_rows(static_cast<int>(target.rows()));
  random.shuffle(sample);
  sample.resize(std::min(kMostRows, length(sample)));
  const std::vector<Demand> demands = demands_of(data, take_rows(target, sample));
  Matcher matcher(data, group, random);
  std::vector<Split> splits;
  double eased = 0;
  int count = 0;
  for (; count < std::min(kMostRows, data.rows()); ++count) {
    context.monitor->check();
    Demand demand =
        demands[static_cast<int>(std::fmod(0.5 + count * kGolden, 1) * length(demands))];
    Split split = matcher.split_for(demand);
    const bool far = split.test.empty() && 4 * count < data.rows();
    for (int tries = 0; far && split.test.empty() && tries < 60; ++tries) {
      const double shrink = demand.distance > 2 ? 2 / demand.distance : 1;
      demand = {0.8 * shrink * demand.distance, 0.8 * shrink * demand.beyond};
      split = matcher.split_for(demand);
    }
    if (split.test.empty()) break;
    const auto takes = [&](Split& other) { return other.take(split); };
    if (most_folds >= data.rows() || std::none_of(splits.begin(), splits.end(), takes)) {
      if (length(splits) == most_folds) break;
      splits.push_back(std::move(split));
    }
    eased += far ? 1 : 0;
  }
  Matched out{{}, eased / std::max(count, 1)};
  for (const Split& split : splits) out.folds.push_back(to_fold(split));
  return out;
}

}  // namespace gpcv
