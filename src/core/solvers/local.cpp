#include "local.h"

#include <algorithm>
#include <cmath>

#include "core/algebra/denormals.h"
#include "core/model/noise.h"

namespace gpcv {
namespace {

constexpr double kPaddingNoise = 1e40;  // so much that a point says nothing
constexpr int kRun = 128;
constexpr double kLostGap = 4;  // the squared distance at which a correlation is as good as lost

int packed_size(int size) { return size * (size + 1) / 2; }

}  // namespace

Cloud::Cloud(const Covariance& covariance, const Vector& theta, const Data& training,
             const MatrixRef& x, bool derivatives)
    : factors(covariance.factors.size()), rows(static_cast<int>(x.rows())) {
  for (int f = 0; f < length(factors); ++f) {
    map_rows(factors[f], covariance, covariance.factors[f], theta, training, x, derivatives);
    factors[f].points.transposeInPlace();
    factors[f].partners.transposeInPlace();
  }
}

// A factor counts by its part in the variance. In a sum, a term can lose no more than that part, so
// rows that are far apart for it can still be near for the others.
std::pair<Matrix, Vector> Cloud::metric(const Covariance& covariance, const Vector& theta) const {
  int depth = 0;
  for (const Features& factor : factors) depth += factor.depth;
  Matrix points(rows, depth);
  Vector cap(depth);
  for (int f = 0, first = 0; f < length(factors); first += factors[f++].depth) {
    const Placed& placed = covariance.factors[f];
    const Features& own = factors[f];
    const double part =
        covariance.weight_of(theta, placed.term) * (placed.share >= 0 ? theta[placed.share] : 1);
    points.middleCols(first, own.depth) =
        own.points.topRows(own.depth).transpose() * std::sqrt(part);
    auto caps = cap.segment(first, own.depth);
    caps = own.cap.head(own.depth) * part;
    if (covariance.kernel->terms.size() > 1 && placed.factor->map == Map::scale) {
      caps = (caps.array() > 0).select(caps.cwiseMin(kLostGap * part), kLostGap * part);
    }
  }
  // A missing input gives no prediction, but must still be searchable.
  points = points.array().isNaN().select(0, points.cwiseMax(-1e150).cwiseMin(1e150));
  return {std::move(points), std::move(cap)};
}

Local::Local(const Context& context, const Scene& scene)
    : context_(context),
      scene_(scene),
      points_(scene.training.factors.size()),
      partners_(points_.size()),
      factors_(context),
      packed_(context) {}

void Local::add(int row, const int* near, int count) {
  pending_.emplace_back(row, Rows(near, near + count));
}

// Padding stands at the lane's own row.
void Local::gather_points(int f) {
  const int n = scene_.training.rows;
  const auto take = [&](Matrix Features::*part, Matrix& out) {
    auto inputs = (scene_.training.factors[f].*part).rows();
    // New rows may lack the derivatives that the training rows have.
    if (scene_.fresh) inputs = std::min(inputs, (scene_.fresh->factors[f].*part).rows());
    out.resize(index_.rows(), inputs * size());
    for (int lane = 0; lane < index_.rows(); ++lane) {
      for (int i = 0; i < size(); ++i) {
        const int at = index_(lane, index_(lane, i) < 0 ? size() - 1 : i);
        const Cloud& cloud = at < n ? scene_.training : *scene_.fresh;
        const double* values = (cloud.factors[f].*part).col(at < n ? at : at - n).data();
        for (Eigen::Index k = 0; k < inputs; ++k) out(lane, k * size() + i) = values[k];
      }
    }
  };
  take(&Features::points, points_[f]);
  if (scene_.training.factors[f].is_linear()) take(&Features::partners, partners_[f]);
}

simd::Lanes Local::points(int f, int inputs) const {
  const Features& own = scene_.training.factors[f];
  return {points_[f].data(), (own.is_linear() ? partners_ : points_)[f].data(), size(), inputs,
          own.cap.data()};
}

void Local::factor(bool noisy) {
  const simd::Ops& ops = *context_.ops;
  int most = 0;
  for (const auto& lane : pending_) most = std::max(most, length(lane.second));
  const int last = most / simd::kLaneBlock * simd::kLaneBlock + simd::kLaneBlock - 1;
  index_.setConstant(ops.width, last + 1, -1);
  for (int lane = 0; lane < ops.width; ++lane) {
    const auto& [own, near] = pending_[std::min(lane, lanes() - 1)];
    for (int i = 0; i < length(near); ++i) index_(lane, i) = near[i];
    index_(lane, last) = own;
  }
  packed_.resize(ops.width, packed_size(size()));
  const View& k = packed_.view();
  factors_.place(scene_.covariance, scene_.theta, k.rows, k.cols, Shape::full, scene_.derivatives);
  factors_.fill(k, {0, 1, 0, k.stride / k.width}, [&](int f, const simd::Correlation& out) {
    const Features& own = scene_.training.factors[f];
    gather_points(f);
    std::fill(out.value.at(0, k.cols), out.value.at(0, k.stride), 0.0);
    ops.lane_correlate(out, points(f, own.depth), own.is_linear());
  });
  for (int i = 0; i < (noisy ? size() : last); ++i) {
    for (int lane = 0; lane < ops.width; ++lane) {
      const int at = index_(lane, i);
      const double known = at < scene_.training.rows ? scene_.nugget[std::max(at, 0)] : kNoiseFloor;
      k.at(0, packed_size(i + 1) - 1)[lane] += at < 0 ? kPaddingNoise : known;
    }
  }
  ops.lane_factor(k.data, size());
  contrast_ = -Eigen::Map<const Matrix>(k.at(0, packed_size(last)), ops.width, size());
  variance_ = -contrast_.col(last);
  ops.lane_solve(k.data, contrast_.data(), last, false);
  contrast_.col(last).setOnes();
}

Matrix Local::gather(const Eigen::Ref<const Vector>& values) const {
  return index_.unaryExpr([&](int at) { return at >= 0 && at < values.size() ? values[at] : 0.0; });
}

Matrix Local::solve(Matrix values) const {
  context_.ops->lane_solve(packed_.view().data, values.data(), size() - 1, true);
  values.col(size() - 1).setZero();
  return values;
}

std::pair<Matrix, Matrix> Local::contract(const Matrix& g, const Matrix& h) {
  const Eigen::Index width = index_.rows();
  sides_.resize(width, Eigen::Index{5} * size());
  sides_.leftCols(Eigen::Index{3} * size()) << contrast_, g, h;
  const Matrix zero = Matrix::Zero(width, scene_.covariance.size());
  std::pair<Matrix, Matrix> out{zero, zero};
  for (const Slope& slope : factors_.slopes()) {
    const Features& own = scene_.training.factors[slope.factor];
    const int inputs = slope.slot < 0 ? static_cast<int>(own.points.rows()) : 0;
    Matrix sums = Matrix::Zero(2 * width, inputs + 1);
    context_.ops->lane_contract(sums.data(), slope.values.data, points(slope.factor, inputs),
                                sides_.data());
    own.add_sums(out.first, sums.topRows(width), slope.slot);
    own.add_sums(out.second, sums.bottomRows(width), slope.slot);
  }
  return out;
}

void for_locals(const Context& context, const Scene& scene, int count, bool noisy,
                Callback<Local&, int> add, Callback<Local&, int> done) {
  parallel_for(context, (count + kRun - 1) / kRun, [&](int run) {
    Local local(context, scene);
    const int end = std::min(count, (run + 1) * kRun);
    for (int i = run * kRun; i < end; ++i) {
      add(local, i);
      if (!local.is_full() && i + 1 < end) continue;
      context.monitor->check();
      [[maybe_unused]] const FlushDenormals flush;
      local.factor(noisy);
      done(local, i + 1 - local.lanes());
      local.clear();
    }
  });
}

}  // namespace gpcv
