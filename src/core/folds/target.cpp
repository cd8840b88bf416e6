#include "target.h"

#include <algorithm>
#include <cmath>

#include "demand.h"
#include "space.h"

namespace gpcv {
namespace {

constexpr int kMostRows = 1000;     // that are held out
constexpr int kMostPoints = 20000;  // of the target that are read
constexpr int kTries = 100;         // rows that are tried for one point of the target
// Of those that will do, the closest of this many is taken, or the first within this share.
constexpr int kChoices = 10;
constexpr double kCloseEnough = 0.02;
constexpr double kGolden = 0.6180339887498949;

// A row that is so many times nearer than is wanted is a repeat, and never trains.
constexpr double kRepeat = 10;

// The shares of the rows that a fold should train on, and must.
constexpr double kAmple = 0.5;
constexpr double kLeast = 0.25;

// The share of the rows that a fold may lose by holding out more than one.
constexpr double kSharedLoss = 0.1;

using Mask = Eigen::Array<bool, Eigen::Dynamic, 1>;

// Held-out rows, the rows that may train them, and the nearest of those to each.
struct Split {
  Rows test, anchors;
  Mask train;
  Eigen::Index fewest = 0;  // training rows, among the splits that were joined
  double distance = 0;      // from the first held-out row to its anchor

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

// Gives each demand a row of its own.
class Matcher {
 public:
  Matcher(const Context& context, const Data& data, const Rows& group, Rows rows)
      : context_(context), data_(data), group_(group), unused_(std::move(rows)) {}

  // For a point beyond the data, few rows leave enough behind them to train on. Takes the best of
  // the first few that do, or returns -1.
  int take_row(const Demand& demand) {
    Split best;
    int ample = 0;
    const auto miss = [&](const Split& split) {
      return std::abs(split.distance - demand.distance);
    };
    for (int i = 0; i < std::min(kTries, length(unused_)) && ample < kChoices; ++i) {
      context_.monitor->check();
      Split one = around(unused_[i], demand);
      ample += has(one, kAmple) ? 1 : 0;
      const bool both = has(one, kAmple) && has(best, kAmple);
      if (both ? miss(one) < miss(best) : one.fewest > best.fewest) best = std::move(one);
      if (has(best, kAmple) && miss(best) < kCloseEnough * demand.distance) break;
    }
    if (!has(best, kLeast)) return -1;
    // Those that were passed over wait their turn again.
    std::rotate(unused_.begin(), std::find(unused_.begin(), unused_.end(), best.test[0]) + 1,
                unused_.end());
    unused_.pop_back();
    return best.test[0];
  }

  // A row for each of these distances, which ascend. A row can be taken further from its
  // neighbours but never nearer, so the most isolated start with the furthest. Then pairs swap for
  // as long as that brings them closer.
  Rows assign(const Vector& distances) const {
    const int count = length(distances);
    Matrix miss(count, count);
    Vector isolation(count);
    parallel_for(context_, count, [&](int i) {
      const std::vector<double> steps = ladder(unused_[i], distances[count - 1]);
      isolation[i] = steps[0];
      for (int k = 0; k < count; ++k) {
        const auto above = std::lower_bound(steps.begin(), steps.end() - 1, distances[k]);
        const double below = above == steps.begin() ? kInfinity : distances[k] - *(above - 1);
        miss(k, i) = std::min(std::abs(*above - distances[k]), below);
      }
    });
    Rows out = sorted_order(isolation);
    for (bool swapped = true; std::exchange(swapped, false);) {
      context_.monitor->check();
      for (int a = 0; a < count; ++a) {
        for (int b = 0; b < a; ++b) {
          const double now = miss(a, out[a]) + miss(b, out[b]);
          if (!(miss(a, out[b]) + miss(b, out[a]) < now - 1e-9)) continue;
          std::swap(out[a], out[b]);
          swapped = true;
        }
      }
    }
    for (int& row : out) row = unused_[row];
    return out;
  }

  Split around(int row, const Demand& demand) const {
    const Vector gaps = distances_to(data_, data_.x.row(row));
    Mask train = gaps.array() >= demand.distance / kRepeat;
    for (int i = 0; i < data_.rows(); ++i) train[i] = train[i] && group_[i] != group_[row];
    for (int j = 0; j < data_.inputs(); ++j) {
      const double beyond = demand.beyond[j];
      if (beyond == 0) continue;
      const Eigen::ArrayXd behind = data_.x(row, j) - data_.x.col(j).array();
      train = train && (data_.factor[j] ? Mask(behind != 0) : Mask(behind / beyond >= 1 - 1e-6));
    }
    // Neighbours go only while that brings the nearest closer to the distance that is wanted.
    const Mask within = train && gaps.array() <= demand.distance;
    const double below = within.select(gaps.array(), -kInfinity).maxCoeff();
    const double above = (train && !within).select(gaps.array(), kInfinity).minCoeff();
    const double edge = demand.distance - below <= above - demand.distance ? below : above;
    train = train && gaps.array() >= edge * (1 - 1e-9);
    int anchor = 0;
    const double distance = train.select(gaps.array(), kInfinity).minCoeff(&anchor);
    const auto count = train.count();
    return {{row}, {anchor}, std::move(train), count, distance};
  }

  bool has(const Split& split, double share) const {
    return static_cast<double>(split.fewest) >= std::max(2.0, share * (data_.rows() - 1));
  }

 private:
  // The distances that taking away its nearest neighbours can give a row, to the first past `most`.
  std::vector<double> ladder(int row, double most) const {
    const Vector gaps = distances_to(data_, data_.x.row(row));
    std::vector<double> steps{kInfinity};
    for (int i = 0; i < data_.rows(); ++i) {
      if (group_[i] == group_[row]) continue;
      if (gaps[i] <= most) steps.push_back(gaps[i]);
      if (gaps[i] > most) steps[0] = std::min(steps[0], gaps[i]);
    }
    std::sort(steps.begin(), steps.end());
    steps.resize(std::min<std::size_t>(steps.size(), 1 + data_.rows() / 2));
    return steps;
  }

  Context context_;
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

struct Pair {
  Demand demand;
  double wanted;  // the distance, before any easing
  int row = -1;
  bool eased = false;
};

// Takes rows for the demands that few can meet. It stops at the first that none can, unless that is
// among the first quarter, which are eased instead.
void pair_hard_demands(Matcher& matcher, std::vector<Pair>& pairs, double reach) {
  for (int i = 0; i < length(pairs); ++i) {
    Pair& pair = pairs[i];
    Demand& demand = pair.demand;
    if (demand.beyond.isZero() && demand.distance <= reach) continue;
    pair.row = matcher.take_row(demand);
    pair.eased = pair.row < 0 && 4 * i < length(pairs);
    for (int tries = 0; pair.eased && pair.row < 0 && tries < 60; ++tries) {
      const double shrink = demand.distance > 2 ? 2 / demand.distance : 1;
      demand = {0.8 * shrink * demand.distance, 0.8 * shrink * demand.beyond};
      pair.row = matcher.take_row(demand);
    }
    if (pair.row < 0) pairs.resize(i);
  }
}

void pair_other_demands(const Matcher& matcher, std::vector<Pair>& pairs) {
  std::vector<Pair*> open;
  for (Pair& pair : pairs) {
    if (pair.row < 0) open.push_back(&pair);
  }
  if (open.empty()) return;
  std::stable_sort(open.begin(), open.end(),
                   [](Pair* a, Pair* b) { return a->wanted < b->wanted; });
  const Rows rows = matcher.assign(
      Vector::NullaryExpr(length(open), [&](Eigen::Index i) { return open[i]->wanted; }));
  for (int i = 0; i < length(open); ++i) open[i]->row = rows[i];
}

}  // namespace

// Demands come in an order whose every start is spread evenly over them. So stopping at the first
// that cannot be met favours neither the near nor the far.
Matched matched_folds(const Context& context, const Data& data, const Matrix& target, int axes,
                      const Rows& group, int most_folds, int seed) {
  Random random(seed, 0);
  Rows sample = first_rows(static_cast<int>(target.rows()));
  random.shuffle(sample);
  const Matrix points = take_rows(target, evenly(sample, kMostPoints));
  const Rows rows = rows_like(data, points, axes, kMostRows, random);
  const std::vector<Demand> demands = demands_of(data, points, axes, length(rows));
  const Vector turn = Vector::NullaryExpr(length(rows), [&](Eigen::Index rank) {
    return std::fmod(static_cast<double>(rank) * kGolden, 1);
  });
  std::vector<Pair> pairs;
  for (const int rank : sorted_order(turn))
    pairs.push_back({demands[rank], demands[rank].distance});

  Matcher matcher(context, data, group, rows);
  pair_hard_demands(matcher, pairs, median(distances_to(data, data.x.row(rows[0]))));
  pair_other_demands(matcher, pairs);

  std::vector<Split> splits;
  Matched out;
  int count = 0;
  for (const Pair& pair : pairs) {
    context.monitor->check();
    Split split = matcher.around(pair.row, pair.demand);
    if (!matcher.has(split, kLeast)) continue;
    const double distance = split.distance;
    const auto takes = [&](Split& other) { return other.take(split); };
    if (most_folds >= length(rows) || std::none_of(splits.begin(), splits.end(), takes)) {
      if (length(splits) == most_folds) break;
      splits.push_back(std::move(split));
    }
    ++count;
    out.out_of_reach += pair.eased ? 1 : 0;
    out.wanted += pair.wanted;
    out.reached += distance;
  }
  out.out_of_reach /= std::max(count, 1);
  for (const Split& split : splits) out.folds.push_back(to_fold(split));
  return out;
}

}  // namespace gpcv
