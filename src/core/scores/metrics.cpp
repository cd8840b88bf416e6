#include "metrics.h"

#include <algorithm>
#include <cmath>

#include "core/algebra/normal.h"

namespace gpcv {
namespace {

constexpr Estimate kUndefined{kNaN, kNaN};

Vector centred(const Vector& values) { return values.array() - values.mean(); }

Vector inside(const Vector& z, double level) {
  return (z.array().abs() <= normal_quantile((1 + level) / 2)).cast<double>();
}

// sqrt(correction * mean(values^2)), scaled so that the standard error cannot overflow.
Estimate root_mean_square(const Vector& values, const Rows& unit, double correction) {
  const double size = values.cwiseAbs().maxCoeff();
  if (size == 0) return {0, 0};
  const Estimate square = pooled_mean((values / size).cwiseAbs2() * correction, unit);
  const double root = std::sqrt(square.value);
  return {size * root, size * square.std_error / (2 * root)};
}

Estimate r_squared(const Vector& error, const Vector& observed, const Rows& unit) {
  const double spread = standard_deviation(observed);
  if (spread == 0) return kUndefined;
  const Vector left = (error / spread).cwiseAbs2();
  const Vector total = (centred(observed) / spread).cwiseAbs2();
  const double share = left.sum() / total.sum();
  return {1 - share, pooled_mean((left - share * total) / total.mean(), unit).std_error};
}

Estimate rank_correlation(const Vector& a, const Vector& b, const Rows& unit) {
  const Vector u = centred(ranks(a)).normalized();
  const Vector v = centred(ranks(b)).normalized();
  if (u.isZero() || v.isZero()) return kUndefined;
  const double r = u.dot(v);
  const Vector influence =
      (u.cwiseProduct(v) - r * (u.cwiseAbs2() + v.cwiseAbs2()) / 2) * length(a);
  return {r, pooled_mean(influence, unit).std_error};
}

// Its influence is each row's share of the other class that it is ranked rightly against (DeLong).
Estimate area_under_curve(const Vector& y, const Vector& chance, const Rows& unit) {
  const double passes = y.sum();
  const double fails = length(y) - passes;
  if (passes == 0 || fails == 0) return kUndefined;
  const Vector within = ranks(ranks(chance) + length(y) * y) - fails * y;
  const Eigen::ArrayXd others_below = ranks(chance) - within;
  const Vector right = (y.array() > 0).select(others_below / fails, 1 - others_below / passes);
  const double area = right.dot(y) / passes;
  const Vector influence =
      (right.array() - area) * length(y) / (fails + (passes - fails) * y.array());
  return {area, pooled_mean(influence, unit).std_error};
}

}  // namespace

Estimate pooled_mean(const Vector& values, const Rows& unit) {
  const double mean = values.mean();
  const int units = *std::max_element(unit.begin(), unit.end()) + 1;
  Vector sums = Vector::Zero(units);
  for (int i = 0; i < length(unit); ++i) sums[unit[i]] += values[i] - mean;
  if (units < 2) return {mean, kNaN};
  return {mean, sums.norm() * std::sqrt(units / (units - 1.0)) / length(values)};
}

std::vector<std::pair<std::string, Estimate>> metrics(const Pointwise& points) {
  const Rows& unit = points.unit;
  const Vector& y = points.observed;
  const Vector& error = points.error;
  const double n = length(y);
  std::vector<std::pair<std::string, Estimate>> out{
      {"rmse", root_mean_square(error, unit, 1)},
      {"mae", pooled_mean(error.cwiseAbs(), unit)},
      {"r2", r_squared(error, y, unit)},
      {"mape", (y.array() == 0).any() ? kUndefined
                                      : pooled_mean(100 * error.cwiseQuotient(y).cwiseAbs(), unit)},
      {"mean_z", pooled_mean(points.z, unit)},
      {"sd_z", n < 2 ? kUndefined : root_mean_square(centred(points.z), unit, n / (n - 1))},
      {"nlpd", pooled_mean(-points.log_density, unit)},
      {"msll", pooled_mean(points.baseline_log_density - points.log_density, unit)},
      {"crps", pooled_mean(points.crps, unit)},
      {"coverage95", pooled_mean(inside(points.z, 0.95), unit)},
      {"spearman", rank_correlation(y, points.predicted, unit)},
  };
  if (points.binary) {
    out.emplace_back("brier", pooled_mean(error.cwiseAbs2(), unit));
    out.emplace_back("auc", area_under_curve(y, points.predicted, unit));
  }
  return out;
}

Vector coverage(const Vector& z, const Vector& levels) {
  return levels.unaryExpr([&](double level) { return inside(z, level).mean(); });
}

}  // namespace gpcv
