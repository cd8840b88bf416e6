#include "neighbours.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace gpcv {
namespace {

constexpr std::int64_t kSeenPerWanted = 40;
constexpr std::int64_t kLeastSeen = 1000;

}  // namespace

Neighbours::Neighbours(const Matrix& points, const Vector& cap, const Vector& tie)
    : cap_((cap.array() > 0).select(cap, kInfinity)), place_(points.rows()) {
  const int n = length(place_);
  const auto d = points.cols();
  while (leaves_ * kLeaf < n) leaves_ *= 2;
  const Vector along =
      product(points, Vector::LinSpaced(d, 2, 2 + static_cast<double>(d)).cwiseSqrt());
  row_ = first_rows(n);
  std::sort(row_.begin(), row_.end(), [&](int a, int b) {
    return along[a] != along[b] ? along[a] < along[b] : std::pair(tie[a], a) < std::pair(tie[b], b);
  });
  boxes_.resize(2 * d, Eigen::Index{2} * leaves_);
  blocks_.setZero(kLeaf, d * leaves_);
  split(points.transpose(), 1, 0, leaves_);
  for (int place = 0; place < n; ++place) place_[row_[place]] = place;
  rank_places();
}

int Neighbours::start(int leaf) const { return static_cast<int>(leaf * row_.size() / leaves_); }

// Halves the rows along their widest coordinate. `points` has a column for each.
void Neighbours::split(const Matrix& points, int node, int first_leaf, int count) {
  const auto d = points.rows();
  const auto begin = row_.begin() + start(first_leaf);
  const auto end = row_.begin() + start(first_leaf + count);
  auto low = boxes_.col(node).head(d);
  auto high = boxes_.col(node).tail(d);
  low = high = points.col(*begin);
  for (auto row = begin; row != end; ++row) {
    low = low.cwiseMin(points.col(*row));
    high = high.cwiseMax(points.col(*row));
    if (count == 1) blocks_.row(row - begin).segment(first_leaf * d, d) = points.col(*row);
  }
  if (count == 1) return;
  int widest = 0;
  (high - low).cwiseAbs2().cwiseMin(cap_).maxCoeff(&widest);
  std::nth_element(begin, row_.begin() + start(first_leaf + count / 2), end,
                   [&](int a, int b) { return points(widest, a) < points(widest, b); });
  split(points, 2 * node, first_leaf, count / 2);
  split(points, 2 * node + 1, first_leaf + count / 2, count / 2);
}

// Counting with the bits reversed visits every node of a depth before any again. The shift keeps
// the first points off the nodes' corners.
void Neighbours::rank_places() {
  const std::uint64_t slots = std::uint64_t{kLeaf} * leaves_;
  const auto shift = static_cast<std::uint64_t>(0.618034 * static_cast<double>(slots));
  rank_.assign(row_.size(), -1);
  for (std::uint64_t slot = 0, next = 0; next < row_.size();) {
    int& rank = rank_[(slot + shift) % slots * row_.size() / slots];
    if (rank < 0) rank = static_cast<int>(next++);
    std::uint64_t bit = slots / 2;
    for (; (slot & bit) != 0; bit /= 2) slot ^= bit;
    slot |= bit;
  }
  earliest_.resize(std::size_t{2} * leaves_);
  for (std::size_t node = earliest_.size() - 1; node > 0; --node) {
    const int leaf = static_cast<int>(node) - leaves_;
    earliest_[node] =
        leaf < 0 ? std::min(earliest_[2 * node], earliest_[2 * node + 1])
                 : *std::min_element(rank_.begin() + start(leaf), rank_.begin() + start(leaf + 1));
  }
}

double Neighbours::Search::bound(int node, const Vector& point) const {
  const int d = length(point);
  const double* box = tree_.boxes_.col(node).data();
  double sum = 0;
  for (int j = 0; j < d; ++j) {
    const double gap = point[j] - std::min(std::max(point[j], box[j]), box[d + j]);
    sum += std::min(gap * gap, tree_.cap_[j]);
  }
  return sum;
}

// Returns how many of the leaf's points could have been taken.
int Neighbours::Search::scan(int leaf, const Vector& point, const Query& query) {
  using Block = Eigen::Array<double, kLeaf, 1>;
  Block squares = Block::Zero();
  for (int j = 0; j < length(point); ++j) {
    const Eigen::Map<const Block> values(tree_.blocks_.col(leaf * point.size() + j).data());
    squares += (values - point[j]).square().min(tree_.cap_[j]);
  }
  const int first = tree_.start(leaf);
  const int size = tree_.start(leaf + 1) - first;
  int seen = 0;
  for (int i = 0; i < size; ++i) {
    if (tree_.rank_[first + i] >= query.before || squares[i] <= query.beyond) continue;
    if (squares[i] < reach_) {
      const Rows* out = query.excluded;
      if (out && std::binary_search(out->begin(), out->end(), tree_.row_[first + i])) continue;
      found_.emplace_back(squares[i], first + i);
    }
    ++seen;
  }
  return seen;
}

void Neighbours::Search::keep_nearest(int count) {
  if (count == 0 || length(found_) < count) return;
  std::nth_element(found_.begin(), found_.begin() + count - 1, found_.end());
  found_.resize(count);
  reach_ = found_.back().first;
}

// The nearest node that is pending goes first, down to a leaf by its nearer children.
double Neighbours::Search::find(const Vector& point, const Query& query, Rows& out) {
  const auto further = [](const Entry& a, const Entry& b) { return a.first > b.first; };
  const auto entry = [&](int node) {
    return Entry(tree_.earliest_[node] < query.before ? bound(node, point) : kInfinity, node);
  };
  reach_ = query.within;
  found_.clear();
  pending_.assign(query.count > 0 ? 1 : 0, {0, 1});
  std::int64_t budget = std::max(kLeastSeen, kSeenPerWanted * query.count);
  while (!pending_.empty() && pending_[0].first < reach_ && budget > 0) {
    std::pop_heap(pending_.begin(), pending_.end(), further);
    Entry at = pending_.back();
    pending_.pop_back();
    while (at.first < reach_ && at.second < tree_.leaves_) {
      Entry other = entry(2 * at.second + 1);
      at = entry(2 * at.second);
      if (other.first < at.first) std::swap(at, other);
      if (other.first >= reach_) continue;
      pending_.push_back(other);
      std::push_heap(pending_.begin(), pending_.end(), further);
    }
    if (at.first < reach_) budget -= scan(at.second - tree_.leaves_, point, query);
    if (length(found_) - query.count > query.count / 2) keep_nearest(query.count);
  }
  keep_nearest(query.count);
  double furthest = query.beyond;
  for (const auto& [square, place] : found_) {
    out.push_back(tree_.row_[place]);
    furthest = std::max(furthest, square);
  }
  return furthest;
}

}  // namespace gpcv
