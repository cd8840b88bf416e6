#include "predictive.h"

#include <algorithm>
#include <cmath>

namespace gpcv {
namespace {

constexpr double kRootHalf = 0.7071067811865476;

double log_normal_density(double z) { return -(z * z + kLogTwoPi) / 2; }

// log(CDF / density) in the lower tail, where the CDF itself would underflow.
double log_mills_ratio(double z) {
  if (z > -30) return std::log(std::erfc(-z * kRootHalf) / 2) - log_normal_density(z);
  const double u = 1 / (z * z);
  return std::log((1 - u * (1 - 3 * u * (1 - 5 * u * (1 - 7 * u)))) / -z);
}

double log_normal_cdf(double z) {
  return z > -30 ? std::log(std::erfc(-z * kRootHalf) / 2)
                 : log_normal_density(z) + log_mills_ratio(z);
}

// Newton's method converges from below, as the log CDF is concave. For p <= 1/2.
double quantile_of_log(double log_p) {
  double z = -std::sqrt(-2 * log_p);
  for (int iteration = 0; iteration < 50; ++iteration) {
    const double step = (log_p - log_normal_cdf(z)) * std::exp(log_mills_ratio(z));
    z += step;
    if (!(std::abs(step) > 1e-13 * (1 + std::abs(z)))) break;
  }
  return z;
}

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

struct Member {
  double location, scale;
};

// E|A - B| for independent normals or log-normals.
double expected_gap(Member a, Member b, bool log) {
  const double spread = std::hypot(a.scale, b.scale);
  const double shift = (a.location - b.location) / spread;
  if (!log) {
    return spread * (shift * std::erf(shift * kRootHalf) + 2 * std::exp(log_normal_density(shift)));
  }
  const auto part = [&](Member m, double lead) {
    const double variance = m.scale * m.scale;
    return std::exp(m.location + variance / 2) * std::erf((lead + variance / spread) * kRootHalf);
  };
  return part(a, shift) + part(b, -shift);
}

}  // namespace

double normal_quantile(double p) {
  return p > 0.5 ? -quantile_of_log(std::log1p(-p)) : quantile_of_log(std::log(p));
}

double Predictive::member_mean(int k) const {
  return log_ ? std::exp(location_[k] + scale_[k] * scale_[k] / 2) : location_[k];
}

double Predictive::mean() const {
  double sum = 0;
  for (int k = 0; k < length(weight_); ++k) sum += weight_[k] * member_mean(k);
  return sum;
}

// About the mean, since raw moments cancel.
double Predictive::variance() const {
  const double centre = mean();
  double sum = 0;
  for (int k = 0; k < length(weight_); ++k) {
    const double own_mean = member_mean(k);
    const double square = scale_[k] * scale_[k];
    const double own = log_ ? std::expm1(square) * own_mean * own_mean : square;
    sum += weight_[k] * (own + (own_mean - centre) * (own_mean - centre));
  }
  return std::isinf(centre) ? centre : sum;
}

double Predictive::inner_z(double v) const {
  const auto own = [&](int k) { return (v - location_[k]) / scale_[k]; };
  if (weight_.size() == 1) return own(0);
  const double below = log_mixture(weight_, [&](int k) { return log_normal_cdf(own(k)); });
  if (below < std::log(0.5)) return quantile_of_log(below);
  return -quantile_of_log(log_mixture(weight_, [&](int k) { return log_normal_cdf(-own(k)); }));
}

double Predictive::z(double y) const { return inner_z(log_ ? std::log(y) : y); }

// The members' quantiles bracket the mixture's. False position, with the Illinois rule.
double Predictive::quantile(double z) const {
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
  return log_ ? std::exp(b) : b;
}

double Predictive::log_density(double y) const {
  const double v = log_ ? std::log(y) : y;
  const double inner = log_mixture(weight_, [&](int k) {
    return log_normal_density((v - location_[k]) / scale_[k]) - std::log(scale_[k]);
  });
  return log_ ? inner - v : inner;
}

// E|X - y| - E|X - X'| / 2.
double Predictive::crps(double y) const {
  const Member observed{log_ ? std::log(y) : y, 0};
  double sum = 0;
  for (int k = 0; k < length(weight_); ++k) {
    const Member member{location_[k], scale_[k]};
    double others = weight_[k] * expected_gap(member, member, log_) / 2;
    for (int j = 0; j < k; ++j) {
      others += weight_[j] * expected_gap(member, {location_[j], scale_[j]}, log_);
    }
    sum += weight_[k] * (expected_gap(member, observed, log_) - others);
  }
  return sum;
}

}  // namespace gpcv
