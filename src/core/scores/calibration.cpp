#include "calibration.h"

#include <algorithm>
#include <cmath>

#include "core/algebra/normal.h"
#include "core/algebra/root.h"

namespace gpcv {

Vector spread_without(Vector z, const Rows& set, bool centred) {
  using Sums = Eigen::Array3d;  // of 1, z and z^2
  if (centred) z.array() -= z.mean();
  const int count = *std::max_element(set.begin(), set.end()) + 2;
  std::vector<Sums> own(count, Sums::Zero());
  for (int i = 0; i < length(set); ++i) own[set[i]] += Sums(1, z[i], z[i] * z[i]);
  // The others are summed from both ends, as subtracting one huge term would spoil them.
  std::vector<Sums> after(count, Sums::Zero());
  for (int k = count - 2; k >= 0; --k) after[k] = after[k + 1] + own[k + 1];
  Vector out(count);
  Sums before = Sums::Zero();
  for (int k = 0; k < count; before += own[k++]) {
    const Sums rest = before + after[k];
    const double squares = centred ? rest[2] - rest[1] * rest[1] / rest[0] : rest[2];
    out[k] = std::sqrt(std::max(squares, 0.0) / (centred ? rest[0] - 1 : rest[0]));
  }
  return out;
}

Vector completed(const Vector& low, const Vector& high) {
  constexpr double kMostFactor = 20;
  const auto at = [&](double spread) {
    return Vector(Vector::NullaryExpr(low.size(), [&](Eigen::Index i) {
      if (!(low[i] < high[i])) return low[i];
      const Truncated z(low[i] / spread, high[i] / spread);
      return std::copysign(spread * std::sqrt(z.mean * z.mean + z.variance), z.mean);
    }));
  };
  const auto excess = [&](double log_spread) {
    return log_spread - std::log(at(std::exp(log_spread)).squaredNorm() / length(low)) / 2;
  };
  return at(std::exp(root(excess, -std::log(kMostFactor), std::log(kMostFactor))));
}

Vector restrained(const Vector& z) {
  const Vector size = z.cwiseAbs();
  const double limit = 4 * size[sorted_order(size)[(length(z) - 1) * 4 / 5]] / normal_quantile(0.9);
  return limit > 0 ? z.cwiseMin(limit).cwiseMax(-limit) : z;
}

}  // namespace gpcv
