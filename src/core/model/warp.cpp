#include "warp.h"

#include "core/algebra/normal.h"

namespace gpcv {

Data Warp::apply(Data data) const {
  if (link == Link::identity) return data;
  if (data.known_noise()) data.noise.array() /= data.y.array().square();
  data.y = data.y.unaryExpr([&](double y) { return forward(y); });
  return data;
}

double Warp::unseen_variance(double variance, double location) const {
  if (link == Link::identity) return variance;
  return held_back(std::exp(std::min(std::log(variance) - 2 * location, 700.0)));
}

double Warp::held_back(double variance) const {
  return link == Link::log && variance > 1 ? 1 + std::log(variance) / 2 : variance;
}

double Warp::mean(Normal a) const {
  return link == Link::log ? std::exp(a.location + a.scale * a.scale / 2) : a.location;
}

double Warp::variance(Normal a) const {
  const double square = a.scale * a.scale;
  return link == Link::log ? std::expm1(square) * mean(a) * mean(a) : square;
}

double Warp::expected_gap(Normal a, Normal b) const {
  const double spread = std::hypot(a.scale, b.scale);
  const double shift = (a.location - b.location) / spread;
  if (link == Link::identity) {
    return spread * (shift * std::erf(shift * kRootHalf) + 2 * std::exp(log_normal_density(shift)));
  }
  const auto part = [&](Normal m, double lead) {
    return mean(m) * std::erf((lead + m.scale * m.scale / spread) * kRootHalf);
  };
  return part(a, shift) + part(b, -shift);
}

}  // namespace gpcv
