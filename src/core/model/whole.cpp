// The moments of a response that is a whole number.
#include <algorithm>

#include "core/algebra/normal.h"
#include "core/algebra/quadrature.h"
#include "warp.h"

namespace gpcv {
namespace {

constexpr double kReach = 7.5;  // in sd

// The sum, over the steps on one `side` of the median, of the chance of lying beyond each times
// weight(its distance from the median).
template <class Weight>
double tail_sum(const Warp& warp, Normal normal, double side, Weight weight) {
  const double median = warp.response(normal.location);
  const auto term = [&](double y) {
    return weight(std::abs(y - median)) *
           normal_cdf(side * (normal.location - warp.forward(y)) / normal.scale);
  };
  const int pieces = static_cast<int>(kReach / std::clamp(1 / warp.base_sd(normal), 0.25, 1.5));
  double sum = 0;
  double last = median;
  for (int i = 1; i <= pieces; ++i) {
    const double reached =
        warp.response(normal.location + side * normal.scale * kReach * i / pieces);
    const double next = std::clamp(reached + side, warp.lower, warp.upper);
    sum += over_steps(term, std::min(last, next), std::max(last, next));
    last = next;
  }
  return sum;
}

}  // namespace

double Warp::mean(Normal normal) const {
  if (!whole) return moments(normal).mean;
  if (link == Link::sign) return normal_cdf(normal.location / normal.scale);
  const auto one = [](double) { return 1.0; };
  return response(normal.location) + tail_sum(*this, normal, 1, one) -
         tail_sum(*this, normal, -1, one);
}

MeanVariance Warp::whole_moments(Normal normal) const {
  const double centre = mean(normal);
  const auto twice = [](double gap) { return 2 * gap; };
  const double squares = tail_sum(*this, normal, 1, twice) + tail_sum(*this, normal, -1, twice);
  return {centre, std::max(squares - std::pow(centre - response(normal.location), 2), 0.0)};
}

}  // namespace gpcv
