#include "predictive.h"

#include <algorithm>
#include <cmath>

#include "core/algebra/normal.h"

namespace gpcv {
namespace {

// log sum_k weight_k exp(term(k)).
template <class Term>
double log_mixture(const Vector& weight, Term term) {
  double top = -kInfinity;
  double sum = 0;
  for (int k = 0; k < length(weight); ++k) {
    const double value = term(k);
    if (weight[k] == 0) continue;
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
  warp_ = all.warp;
}

double Distribution::point() const {
  double sum = 0;
  for (int k = 0; k < length(weight_); ++k) sum += weight_[k] * warp_.inverse(location_[k]);
  return sum;
}

double Distribution::mean() const {
  double sum = 0;
  for (int k = 0; k < length(weight_); ++k) sum += weight_[k] * warp_.mean(member(k));
  return sum;
}

// About the mean, since raw moments cancel.
double Distribution::variance() const {
  const double centre = mean();
  double sum = 0;
  for (int k = 0; k < length(weight_); ++k) {
    const double own_mean = warp_.mean(member(k));
    sum += weight_[k] * (warp_.variance(member(k)) + (own_mean - centre) * (own_mean - centre));
  }
  return std::isinf(centre) ? centre : sum;
}

double Distribution::inner_z(double v) const {
  const auto own = [&](int k) { return (v - location_[k]) / scale_[k]; };
  if (weight_.size() == 1) return own(0);
  const double below = log_mixture(weight_, [&](int k) { return log_normal_cdf(own(k)); });
  if (below < std::log(0.5)) return quantile_of_log(below);
  return -quantile_of_log(log_mixture(weight_, [&](int k) { return log_normal_cdf(-own(k)); }));
}

double Distribution::z(double y) const { return inner_z(warp_.forward(y)); }

// The members' quantiles bracket the mixture's. False position, with the Illinois rule.
double Distribution::quantile(double z) const {
  double a = (location_ + z * scale_).minCoeff();
  double b = (location_ + z * scale_).maxCoeff();
  double miss_a = a < b ? inner_z(a) - z : 0;
  double miss_b = a < b ? inner_z(b) - z : 0;
  for (int iteration = 0; iteration < 200 && std::abs(miss_b) > 1e-11; ++iteration) {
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
  return warp_.inverse(b);
}

double Distribution::log_density(double y) const {
  const double v = warp_.forward(y);
  const double inner = log_mixture(weight_, [&](int k) {
    return log_normal_density((v - location_[k]) / scale_[k]) - std::log(scale_[k]);
  });
  return inner + warp_.log_slope(y);
}

// E|X - y| - E|X - X'| / 2.
double Distribution::crps(double y) const {
  const Normal observed{warp_.forward(y), 0};
  double sum = 0;
  for (int k = 0; k < length(weight_); ++k) {
    double others = weight_[k] * warp_.expected_gap(member(k), member(k)) / 2;
    for (int j = 0; j < k; ++j) others += weight_[j] * warp_.expected_gap(member(k), member(j));
    sum += weight_[k] * (warp_.expected_gap(member(k), observed) - others);
  }
  return sum;
}

Predictive Predictive::missing(int rows, int members) {
  const Matrix unknown = Matrix::Constant(rows, members, kNaN);
  return {unknown, unknown, Matrix::Constant(rows, members, 1.0 / members), {}};
}

void Predictive::append_members(const Predictive& more) {
  append_columns(location, more.location);
  append_columns(scale, more.scale);
  append_columns(weight, more.weight);
  warp = more.warp;
}

void Predictive::normalise() {
  const Vector total = weight.rowwise().sum();
  weight.array().colwise() /= total.array();
}

void Predictive::stretch(const Vector& factor) {
  scale.array().colwise() *= factor.array();
  if (location.cols() == 1) return;
  const Vector centre = location.cwiseProduct(weight).rowwise().sum();
  location = (factor.asDiagonal() * (location.colwise() - centre)).colwise() + centre;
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
