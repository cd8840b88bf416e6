#include "predictive.h"

#include <algorithm>
#include <cmath>

#include "core/algebra/normal.h"
#include "core/algebra/quadrature.h"
#include "core/algebra/root.h"

namespace gpcv {
namespace {

constexpr double kNegligibleWeight = 1e-20;
constexpr double kLeastChance = 1e-12;  // so that rounding makes none of them certain
constexpr double kReach = 6;            // in sd

double possible(const Warp& warp, double mean) {
  const double margin = warp.link == Link::sign ? kLeastChance : 0;
  return std::clamp(mean, warp.lower + margin, warp.upper - margin);
}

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

// The normal score of a mixture, from each member's own.
template <class Own>
double mixed_z(const Vector& weight, Own own) {
  if (weight.size() == 1) return own(0);
  const double below = log_mixture(weight, [&](int k) { return log_normal_cdf(own(k)); });
  if (below < std::log(0.5)) return quantile_of_log(below);
  return -quantile_of_log(log_mixture(weight, [&](int k) { return log_normal_cdf(-own(k)); }));
}

}  // namespace

void Distribution::read(const Predictive& all, int row) {
  location_ = all.location.row(row).transpose();
  scale_ = all.scale.row(row).transpose();
  weight_ = all.weight.row(row).transpose();
  uniform_ = all.uniform.size() > 0 ? all.uniform[row] : kNaN;
  if (all.low.size() > 0) reported_ = {all.low[row], all.high[row]};
  if (all.blur.size() > 0) blur_ = all.blur.row(row).transpose();
  learned_ = all.warp.has_parameters();
  warps_.resize(all.members());
  for (int k = 0; k < all.members(); ++k) warps_[k] = all.warp_of(row, k);
}

double Distribution::centre() const {
  double sum = 0;
  for (int k = 0; k < length(weight_); ++k) sum += weight_[k] * warps_[k].inverse(location_[k]);
  return std::clamp(sum, warps_[0].lower, warps_[0].upper);
}

double Distribution::own_mean(int k) const {
  return warps_[k].mean({location_[k], is_blurred() ? std::hypot(scale_[k], blur_[k]) : scale_[k]});
}

// By a running mean, which is exact where the members agree.
double Distribution::mean() const {
  double total = 0;
  double mean = 0;
  for (int k = 0; k < length(weight_); ++k) {
    if (!(weight_[k] > kNegligibleWeight)) continue;
    const double own = own_mean(k);
    if (std::isinf(own)) return own;
    total += weight_[k];
    mean += (own - mean) * (weight_[k] / total);
  }
  return possible(warps_[0], mean);
}

// By the trapezoid rule, in steps that resolve the blur.
double Distribution::blurred_variance(int k, double mean) const {
  const double step = std::clamp(blur_[k] / scale_[k], 0.05, 0.8);
  const int steps = static_cast<int>(kReach / step);
  double sum = 0;
  for (int i = -steps; i <= steps; ++i) {
    const double gap = expected(k, location_[k] + scale_[k] * step * i) - mean;
    sum += gap * gap * std::exp(log_normal_density(step * i));
  }
  return sum * step;
}

// About a running mean, since raw moments cancel.
double Distribution::variance() const {
  double total = 0;
  double mean = 0;
  double squares = 0;
  for (int k = 0; k < length(weight_); ++k) {
    if (!(weight_[k] > kNegligibleWeight)) continue;
    MeanVariance own = is_blurred() ? MeanVariance{own_mean(k), 0} : warps_[k].moments(member(k));
    if (is_blurred()) own.variance = blurred_variance(k, own.mean);
    if (std::isinf(own.mean)) return kInfinity;
    const double gap = own.mean - mean;
    const double before = total;
    total += weight_[k];
    mean += gap * (weight_[k] / total);
    squares += weight_[k] * (own.variance + gap * (before / total) * gap);
  }
  return squares / total;
}

double Distribution::inner_z(double v) const {
  const double y = learned_ ? warps_[0].inverse(v) : v;
  return mixed_z(weight_, [&](int k) {
    return ((learned_ && k > 0 ? warps_[k].forward(y) : v) - location_[k]) / scale_[k];
  });
}

Interval Distribution::interval_of(double y) const {
  if (std::isnan(uniform_)) return {y, y};
  return warps_[0].interval(reported_.low < reported_.high ? reported_ : Interval{y, y});
}

Interval Distribution::z_range(double y) const {
  const auto at = [&](double end) {
    return std::isinf(end) ? end : inner_z(warps_[0].forward(end));
  };
  const Interval own = interval_of(y);
  return {at(own.low), at(own.high)};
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

// The members' quantiles bracket the mixture's.
double Distribution::inner_quantile(double z) const {
  if (weight_.size() == 1) return location_[0] + z * scale_[0];
  double a = kInfinity;
  double b = -kInfinity;
  for (int k = 0; k < length(weight_); ++k) {
    double own = location_[k] + z * scale_[k];
    if (learned_) own = warps_[0].forward(std::clamp(warps_[k].inverse(own), -1e150, 1e150));
    if (!(weight_[k] > 0)) continue;
    a = std::min(a, own);
    b = std::max(b, own);
  }
  return root([&](double v) { return inner_z(v) - z; }, a, b);
}

// Where the members' warps differ, each one's log mean is read from a table along its sd.
double Distribution::blurred_quantile(double z) const {
  if (!learned_ || weight_.size() == 1) return possible(warps_[0], expected(0, inner_quantile(z)));
  constexpr int kSteps = 24;
  constexpr double kStep = 2 * kReach / kSteps;
  const Vector weight = (weight_.array() > 1e-7).select(weight_, 0);
  const auto log_mean = [&](int k, double at) {
    return weight[k] > 0 ? std::log(expected(k, location_[k] + scale_[k] * at) + 1e-300) : 0;
  };
  const Matrix table = Matrix::NullaryExpr(kSteps + 1, weight.size(), [&](auto i, auto k) {
    return log_mean(static_cast<int>(k), static_cast<double>(i) * kStep - kReach);
  });
  const auto own_z = [&](int k, double v) {
    const double* column = table.col(k).data();
    const double* above = std::upper_bound(column + 1, column + kSteps, v);
    const double part = (v - above[-1]) / (above[0] - above[-1] + 1e-300);
    return (static_cast<double>(above - column - 1) + std::clamp(part, -2.0, 3.0)) * kStep - kReach;
  };
  Interval ends{kInfinity, -kInfinity};
  for (int k = 0; k < length(weight); ++k) {
    if (weight[k] == 0) continue;
    const double own = log_mean(k, z);
    ends = {std::min(ends.low, own), std::max(ends.high, own)};
  }
  const auto miss = [&](double v) {
    return mixed_z(weight, [&](int k) { return own_z(k, v); }) - z;
  };
  return std::exp(root(miss, ends.low, ends.high));
}

double Distribution::quantile(double z) const {
  if (is_blurred()) return blurred_quantile(z);
  const Warp& warp = warps_[0];
  const double v = inner_quantile(z);
  // A mixture's search may end on a bound, which a round trip through the warp would just miss.
  if (learned_ && weight_.size() > 1 && std::isfinite(warp.upper - warp.lower)) {
    if (v <= warp.forward(warp.lower)) return warp.lower;
    if (v >= warp.forward(warp.upper)) return warp.upper;
  }
  return warp.response(v);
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
  const Interval unknown = reported_.low < reported_.high ? reported_ : Interval{y, y};
  std::vector<double> knots;
  for (const double end : {unknown.low, unknown.high}) {
    if (std::isfinite(end)) knots.push_back(end);
  }
  Rows used;
  for (int k = 0; k < length(weight_); ++k) {
    if (weight_[k] < kNegligible) continue;
    used.push_back(k);
    const double sd = warps_[k].link == Link::identity ? 0 : warps_[k].base_sd(member(k));
    const double step = std::clamp(1 / sd, 0.25, 1.5);
    const int steps =
        static_cast<int>(std::ceil((kReach + std::min(sd * (step < 1.5), 4.0)) / step));
    for (int i = -steps; i <= steps; ++i) {
      knots.push_back(warps_[k].response(location_[k] + scale_[k] * step * i));
    }
  }
  std::sort(knots.begin(), knots.end());
  const auto square = [&](double t) {
    const double side = t < unknown.low ? 1 : -1;
    double tail = 0;
    for (const int k : used) {
      tail += weight_[k] * normal_cdf(side * (warps_[k].forward(t) - location_[k]) / scale_[k]);
    }
    return tail * tail;
  };
  double sum = 0;
  for (int i = 1; i < length(knots); ++i) {
    const double from = knots[i - 1];
    const double to = knots[i];
    if (!(from < to) || (from >= unknown.low && to <= unknown.high)) continue;
    sum += warps_[0].whole ? over_steps(square, from, to) : integral(square, from, to);
  }
  return sum;
}

// E|X - y| - E|X - X'| / 2.
double Distribution::crps(double y) const {
  if (learned_ || warps_[0].whole || reported_.low < reported_.high) return integrated_crps(y);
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
  return {warp.link, warp.lower, warp.upper, at(0), at(1), at(2), at(3), warp.whole, at(4)};
}

double Predictive::response(int row, int member, double z) const {
  const double v = location(row, member) + scale(row, member) * z;
  const Warp own = warp_of(row, member);
  return blur.size() > 0 ? own.mean({v, blur(row, member)}) : own.response(v);
}

void Predictive::set_warp(int member, const Warp& own) {
  if (own.link != Link::identity) warp = {own.link, own.lower, own.upper};
  warp.whole = own.whole;
  if (!own.has_parameters()) return;
  if (shape[0].cols() == 0) shape.fill(Matrix::Constant(rows(), members(), kNaN));
  const std::array<double, 5> values{own.a, own.b, own.from, own.to, own.power};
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
  if (more.blur.size() > 0) append_columns(blur, more.blur);
  if (more.warp.link != Link::identity) warp = more.warp;
}

void Predictive::normalise() {
  const Vector total = weight.rowwise().sum();
  weight.array().colwise() /= total.array();
}

void Predictive::stretch(const Vector& factor) {
  scale.array().colwise() *= factor.array();
  if (blur.size() > 0) blur.array().colwise() *= factor.array();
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

Matrix linear_moments(const Context& context, Predictive predictive) {
  predictive.normalise();
  if (predictive.warp.link == Link::log) predictive.warp = {};
  const Vector none = Vector::Zero(predictive.rows());
  Matrix out = ask(
      context, predictive, [](const Distribution& d, double) { return d.mean(); }, none);
  append_columns(out, ask(
                          context, predictive,
                          [](const Distribution& d, double) { return d.variance(); }, none));
  return out;
}

}  // namespace gpcv
