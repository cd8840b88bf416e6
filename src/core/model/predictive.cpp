#include "predictive.h"

#include <algorithm>
#include <cmath>

#include "core/algebra/normal.h"
#include "core/algebra/quadrature.h"

namespace gpcv {
namespace {

constexpr double kNegligibleWeight = 1e-20;

// log sum_k weight_k exp(term(k)).
template <class Term>
double log_mixture(const Vector& weight, Term term) {
  double top = -kInfinity;
  double sum = 0;
  for (int k = 0; k < length(weight); ++k) {
    const double value = term(k);
    if (weight[k] == 0 || value == -kInfinity) continue;
    if (value > top) {
      sum *= std::exp(top - value);
      top = value;
    }
    sum += weight[k] * std::exp(value - top);
  }
  return top + std::log(sum);
}

}  // namespace

void Distribution::read(const Predictive& all, int row) {
  location_ = all.location.row(row).transpose();
  scale_ = all.scale.row(row).transpose();
  weight_ = all.weight.row(row).transpose();
  uniform_ = all.uniform.size() > 0 ? all.uniform[row] : kNaN;
  learned_ = all.warp.has_parameters();
  warps_.resize(all.members());
  for (int k = 0; k < all.members(); ++k) warps_[k] = all.warp_of(row, k);
}

double Distribution::centre() const {
  double sum = 0;
  for (int k = 0; k < length(weight_); ++k) sum += weight_[k] * warps_[k].inverse(location_[k]);
  return std::clamp(sum, warps_[0].lower, warps_[0].upper);
}

// By a running mean, since raw moments cancel.
MeanVariance Distribution::moments() const {
  double total = 0;
  double mean = 0;
  double squares = 0;
  for (int k = 0; k < length(weight_); ++k) {
    if (!(weight_[k] > kNegligibleWeight)) continue;
    const MeanVariance own = warps_[k].moments(member(k));
    if (std::isinf(own.mean)) return {own.mean, kInfinity};
    const double gap = own.mean - mean;
    const double before = total;
    total += weight_[k];
    mean += gap * (weight_[k] / total);
    squares += weight_[k] * (own.variance + gap * (before / total) * gap);
  }
  return {std::clamp(mean, warps_[0].lower, warps_[0].upper), squares / total};
}

double Distribution::inner_z(double v) const {
  const double y = learned_ ? warps_[0].inverse(v) : v;
  const auto own = [&](int k) {
    return ((learned_ && k > 0 ? warps_[k].forward(y) : v) - location_[k]) / scale_[k];
  };
  if (weight_.size() == 1) return own(0);
  const double below = log_mixture(weight_, [&](int k) { return log_normal_cdf(own(k)); });
  if (below < std::log(0.5)) return quantile_of_log(below);
  return -quantile_of_log(log_mixture(weight_, [&](int k) { return log_normal_cdf(-own(k)); }));
}

Distribution::Interval Distribution::interval_of(double y) const {
  if (std::isnan(uniform_)) return {y, y};
  Interval out{y, y};
  if (y <= warps_[0].lower) out.low = -kInfinity;
  if (y >= warps_[0].upper) out.high = kInfinity;
  return out;
}

double Distribution::log_mass(Interval interval) const {
  return log_mixture(weight_, [&](int k) {
    const auto z_of = [&](double y) {
      return std::isinf(y) ? y : (warps_[k].forward(y) - location_[k]) / scale_[k];
    };
    return log_normal_mass(z_of(interval.low), z_of(interval.high));
  });
}

double Distribution::z(double y) const {
  const Interval own = interval_of(y);
  if (!(own.low < own.high)) return inner_z(warps_[0].forward(y));
  const double inside = log_mass(own);
  const auto side = [&](Interval beyond, double share) {
    const double outside = log_mass(beyond);
    return log_mixture(Eigen::Vector2d(share, 1), [&](int k) { return k == 0 ? inside : outside; });
  };
  const double below = side({-kInfinity, own.low}, uniform_);
  if (below < std::log(0.5)) return quantile_of_log(below);
  return -quantile_of_log(side({own.high, kInfinity}, 1 - uniform_));
}

// The members' quantiles bracket the mixture's. False position, with the Illinois rule.
double Distribution::quantile(double z) const {
  if (weight_.size() == 1) return warps_[0].inverse(location_[0] + z * scale_[0]);
  double a = kInfinity;
  double b = -kInfinity;
  for (int k = 0; k < length(weight_); ++k) {
    double own = location_[k] + z * scale_[k];
    if (learned_) own = warps_[0].forward(std::clamp(warps_[k].inverse(own), -1e150, 1e150));
    if (!(weight_[k] > 0)) continue;
    a = std::min(a, own);
    b = std::max(b, own);
  }
  double miss_a = a < b ? inner_z(a) - z : 0;
  double miss_b = a < b ? inner_z(b) - z : 0;
  // More than this share may lie on a bound.
  if (miss_a > 0) return warps_[0].inverse(a);
  for (int iteration = 0; miss_a * miss_b < 0 && iteration < 200 && std::abs(miss_b) > 1e-11;
       ++iteration) {
    const double next = b - miss_b * (b - a) / (miss_b - miss_a);
    if (next == b || !std::isfinite(next)) break;
    const double miss = inner_z(next) - z;
    if (miss * miss_b < 0) {
      a = b;
      miss_a = miss_b;
    } else {
      miss_a /= 2;
    }
    b = next;
    miss_b = miss;
  }
  return warps_[0].inverse(b);
}

double Distribution::log_density(double y) const {
  if (const Interval own = interval_of(y); own.low < own.high) return log_mass(own);
  return log_mixture(weight_, [&](int k) {
    return log_normal_density((warps_[k].forward(y) - location_[k]) / scale_[k]) +
           std::log(warps_[k].slope(y) / scale_[k]);
  });
}

// The integral of (F(t) - [t >= y])^2, in pieces between the members' quantiles.
double Distribution::integrated_crps(double y) const {
  constexpr double kNegligible = 1e-7;
  std::vector<double> knots{y};
  Rows used;
  for (int k = 0; k < length(weight_); ++k) {
    if (weight_[k] < kNegligible) continue;
    used.push_back(k);
    const double step =
        learned_ && warps_[k].link != Link::identity ? std::clamp(1 / scale_[k], 0.25, 1.5) : 1.5;
    const int steps =
        static_cast<int>(std::ceil((6 + std::min(scale_[k] * (step < 1.5), 4.0)) / step));
    for (int i = -steps; i <= steps; ++i) {
      knots.push_back(warps_[k].inverse(location_[k] + scale_[k] * step * i));
    }
  }
  std::sort(knots.begin(), knots.end());
  const auto square = [&](double t) {
    const double side = t < y ? 1 : -1;
    double tail = 0;
    for (const int k : used) {
      tail += weight_[k] * normal_cdf(side * (warps_[k].forward(t) - location_[k]) / scale_[k]);
    }
    return tail * tail;
  };
  double sum = 0;
  for (int i = 1; i < length(knots); ++i) {
    if (knots[i] > knots[i - 1]) sum += integral(square, knots[i - 1], knots[i]);
  }
  return sum;
}

// E|X - y| - E|X - X'| / 2.
double Distribution::crps(double y) const {
  if (learned_) return integrated_crps(y);
  const Normal observed{warps_[0].forward(y), 0};
  double sum = 0;
  for (int k = 0; k < length(weight_); ++k) {
    double others = weight_[k] * warps_[0].expected_gap(member(k), member(k)) / 2;
    for (int j = 0; j < k; ++j) others += weight_[j] * warps_[0].expected_gap(member(k), member(j));
    sum += weight_[k] * (warps_[0].expected_gap(member(k), observed) - others);
  }
  return sum;
}

Warp Predictive::warp_of(int row, int member) const {
  if (!warp.has_parameters()) return warp;
  const auto at = [&](int k) { return shape[k](row, member); };
  if (std::isnan(at(0))) return {};
  return {warp.link, warp.lower, warp.upper, at(0), at(1), at(2), at(3)};
}

void Predictive::set_warp(int member, const Warp& own) {
  if (own.link != Link::identity) warp = {own.link, own.lower, own.upper};
  if (!own.has_parameters()) return;
  if (shape[0].cols() == 0) shape.fill(Matrix::Constant(rows(), members(), kNaN));
  const std::array<double, 4> values{own.a, own.b, own.from, own.to};
  for (int k = 0; k < length(shape); ++k) shape[k].col(member).setConstant(values[k]);
}

void Predictive::append_members(Predictive more) {
  if (warp.has_parameters() || more.warp.has_parameters()) {
    for (Predictive* part : {this, &more}) {
      if (part->shape[0].cols() > 0) continue;
      part->shape.fill(Matrix::Constant(more.rows(), part->members(), kNaN));
    }
    for (int k = 0; k < length(shape); ++k) append_columns(shape[k], more.shape[k]);
  }
  append_columns(location, more.location);
  append_columns(scale, more.scale);
  append_columns(weight, more.weight);
  if (more.warp.link != Link::identity) warp = more.warp;
}

void Predictive::normalise() {
  const Vector total = weight.rowwise().sum();
  weight.array().colwise() /= total.array();
}

void Predictive::stretch(const Vector& factor) {
  scale.array().colwise() *= factor.array();
  if (location.cols() == 1) return;
  Matrix centre = location.cwiseProduct(weight).rowwise().sum().replicate(1, members());
  Distribution one;
  for (int i = 0; warp.has_parameters() && i < rows(); ++i) {
    one.read(*this, i);
    const double point = one.centre();
    for (int k = 0; k < members(); ++k) centre(i, k) = warp_of(i, k).forward(point);
  }
  location = factor.asDiagonal() * (location - centre) + centre;
}

Vector ask(const Context& context, const Predictive& predictive, Question question,
           const Vector& at) {
  const int rows = predictive.rows();
  const int block = std::max(1, 20000 / predictive.members() / predictive.members());
  Vector out(rows);
  parallel_for(context, (rows + block - 1) / block, [&](int b) {
    Distribution one;
    for (int i = b * block; i < std::min(rows, (b + 1) * block); ++i) {
      one.read(predictive, i);
      out[i] = one.is_missing() || std::isnan(at[i]) ? kNaN : question(one, at[i]);
    }
  });
  return out;
}

}  // namespace gpcv
