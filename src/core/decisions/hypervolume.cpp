#include "hypervolume.h"

#include <cmath>
#include <queue>

#include "core/algebra/random.h"

namespace gpcv {
namespace {

constexpr int kRays = 32;  // in each draw
using Radii = Eigen::Array<double, Eigen::Dynamic, 1, 0, kRays>;

// The dominated region of each draw, as how far it reaches along random rays from the origin. In m
// goals, its volume is the mean of radius^m times that of the unit ball's positive part. So a gain
// costs the same however many points are on the front.
class Region {
 public:
  explicit Region(const std::vector<Matrix>& outcomes)
      : goals_(length(outcomes)),
        draws_(static_cast<int>(outcomes.at(0).cols())),
        rays_(goals_ == 1 ? 1 : kRays),
        outcomes_(goals_ * draws_, outcomes[0].rows()),
        inverses_(rays_, goals_ * draws_),
        radii_(Matrix::Zero(rays_, draws_)) {
    Random random(1, 0);
    for (int d = 0; d < draws_; ++d) {
      for (int g = 0; g < goals_; ++g) outcomes_.row(d * goals_ + g) = outcomes[g].col(d);
      for (int k = 0; k < rays_; ++k) {
        const Vector ray = Vector::NullaryExpr(goals_, [&] { return std::abs(random.normal()); });
        inverses_.row(k).segment(first_goal(d), goals_) = ray.norm() * ray.cwiseInverse();
      }
    }
  }

  void add(int row) {
    for (int d = 0; d < draws_; ++d) radii_.col(d) = radii_.col(d).array().max(reach(row, d));
  }

  double gain(int row) const {
    double sum = 0;
    for (int d = 0; d < draws_; ++d) {
      const auto before = radii_.col(d).array();
      const Radii after = reach(row, d);
      if ((after - before).maxCoeff() > 0) sum += (power(after.max(before)) - power(before)).sum();
    }
    return sum * unit();
  }

  double volume() const { return radii_.array().pow(goals_).sum() * unit(); }

 private:
  int first_goal(int draw) const { return draw * goals_; }

  // Where each ray leaves the box between the origin and this outcome.
  Radii reach(int row, int draw) const {
    const int first = first_goal(draw);
    Radii out = outcomes_(first, row) * inverses_.col(first).array();
    for (int g = first + 1; g < first + goals_; ++g) {
      out = out.min(outcomes_(g, row) * inverses_.col(g).array());
    }
    return out;
  }

  Radii power(const Radii& radii) const {
    Radii out = radii;
    for (int g = 1; g < goals_; ++g) out *= radii;
    return out;
  }

  double unit() const {
    return std::pow(kRootPi / 2, goals_) / std::tgamma(goals_ / 2.0 + 1) / rays_ / draws_;
  }

  int goals_, draws_, rays_;
  Matrix outcomes_;  // a column for each row, with each draw's goals in turn
  Matrix inverses_;  // of each ray's coordinates, in the same order
  Matrix radii_;     // rays x draws
};

struct Offer {
  double worth, gain;
  int row;
  int picks;  // that had been made when it was worked out

  bool operator<(const Offer& other) const {
    return worth < other.worth || (worth == other.worth && row > other.row);
  }
};

}  // namespace

// A gain can only fall as the region grows, so only the leading offer needs working out again.
Batch pick_batch(const Context& context, const std::vector<Matrix>& outcomes,
                 const Vector& priority, int count) {
  const int candidates = length(priority);
  Region region(outcomes);
  for (int row = candidates; row < outcomes[0].rows(); ++row) region.add(row);
  const double before = region.volume();

  Batch out{{}, Vector(count)};
  const auto offer = [&](int row) {
    const double gain = region.gain(row);
    return Offer{gain * priority[row], gain, row, length(out.rows)};
  };
  std::vector<Offer> all(candidates);
  parallel_for(context, candidates, [&](int row) { all[row] = offer(row); });
  std::priority_queue<Offer> offers(all.begin(), all.end());
  while (length(out.rows) < count) {
    context.monitor->check();
    const Offer top = offers.top();
    offers.pop();
    if (top.picks < length(out.rows) && top.gain > 0) {
      offers.push(offer(top.row));
      continue;
    }
    out.gains[length(out.rows)] = top.gain;
    out.rows.push_back(top.row);
    region.add(top.row);
  }
  for (const Offer& one : all) {
    if (one.worth > 0) region.add(one.row);
  }
  out.left = region.volume() - before;
  return out;
}

}  // namespace gpcv
