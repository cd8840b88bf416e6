#include "warp.h"

#include <algorithm>
#include <tuple>

#include "core/algebra/normal.h"
#include "core/algebra/quadrature.h"

namespace gpcv {
namespace {

// Responses on a bound have no density there, and would reward a warp that is infinitely steep. So
// each takes the slope this far inside, in units of the responses' sd.
constexpr double kInside = 0.02;

// E f(inverse(v)) for a bounded warp: the mass beyond each bound, and an integral between them.
template <class F>
double bounded_mean(const Warp& warp, Normal normal, F f) {
  const auto z_of = [&](double y) {
    return std::isinf(y) ? y : (warp.forward(y) - normal.location) / normal.scale;
  };
  const double reach = 8 + (std::isinf(warp.upper - warp.lower) ? 2 * normal.scale : 0);
  const double from = std::clamp(z_of(warp.lower), -reach, reach);
  const double to = std::clamp(z_of(warp.upper), -reach, reach);
  const auto at = [&](double z) { return f(warp.inverse(normal.location + normal.scale * z)); };
  const auto weighted = [&](double z) { return at(z) * std::exp(log_normal_density(z)); };
  const int pieces =
      1 + static_cast<int>(std::min(200.0, (to - from) * std::max(0.7, normal.scale / 2)));
  double sum = at(from) * normal_cdf(from) + at(to) * normal_cdf(-to);
  for (int k = 0; k < pieces; ++k) {
    sum +=
        integral(weighted, from + (to - from) * k / pieces, from + (to - from) * (k + 1) / pieces);
  }
  return sum;
}

}  // namespace

double Warp::forward(double y) const {
  switch (link) {
    case Link::identity: return y;
    case Link::log: return std::log(y);
    case Link::asinh: return std::asinh((y - a) / b);
    default:
      return (std::isinf(lower) ? 0 : std::log1p((y - lower) / a)) -
             (std::isinf(upper) ? 0 : std::log1p((upper - y) / b));
  }
}

double Warp::inverse(double v) const {
  if (link == Link::identity) return v;
  if (link == Link::log) return std::exp(v);
  if (link == Link::asinh) return a + b * std::sinh(v);
  if (std::isinf(upper)) return lower + a * std::expm1(std::max(v, 0.0));
  if (std::isinf(lower)) return upper - b * std::expm1(std::max(-v, 0.0));
  const double share = 1 / (1 + std::exp(-v) * b / a);
  return std::clamp(lower - a + (upper - lower + a + b) * share, lower, upper);
}

double Warp::slope(double y) const {
  switch (link) {
    case Link::identity: return 1;
    case Link::log: return 1 / y;
    case Link::asinh: return 1 / std::hypot(y - a, b);
    default: return 1 / (y - lower + a) + 1 / (upper - y + b);
  }
}

Data Warp::apply(Data data) const {
  if (link == Link::identity) return data;
  const Vector slopes = data.y.unaryExpr([&](double y) { return slope(y); });
  data.scale_noise(slopes);
  if (data.rounding > 0) data.rounding *= slopes.cwiseAbs2().mean();
  data.y = data.y.unaryExpr([&](double y) { return forward(y); });
  return data;
}

double Warp::unseen_variance(double variance, double location) const {
  if (link == Link::identity || variance == 0) return variance;
  return held_back(std::min(variance * std::pow(slope(inverse(location)), 2), 1e300));
}

double Warp::held_back(double variance) const {
  return link != Link::identity && variance > 1 ? 1 + std::log(variance) / 2 : variance;
}

void Warp::rein_in(Matrix& location, Matrix& variance, const Vector& seen) const {
  if (!has_parameters() || std::isfinite(upper - lower)) return;
  const double low = std::isinf(lower) ? std::min(seen.minCoeff(), 0.0) - 1 : -kInfinity;
  const double high = std::isinf(upper) ? std::max(seen.maxCoeff(), 0.0) + 1 : kInfinity;
  const double most = std::max(1.0, std::pow(standard_deviation(seen), 2));
  location = location.unaryExpr([&](double v) {
    return v > high ? high + std::log1p(v - high) : v < low ? low - std::log1p(low - v) : v;
  });
  variance =
      variance.unaryExpr([&](double v) { return v > most ? most + std::log(v / most) / 2 : v; });
}

double Warp::mean(Normal normal) const {
  const double half = normal.scale * normal.scale / 2;
  switch (link) {
    case Link::identity: return normal.location;
    case Link::log: return std::exp(normal.location + half);
    case Link::asinh: return a + b * std::exp(half) * std::sinh(normal.location);
    default:
      return std::clamp(bounded_mean(*this, normal, [](double y) { return y; }), lower, upper);
  }
}

double Warp::variance(Normal normal) const {
  const double square = normal.scale * normal.scale;
  if (link == Link::identity) return square;
  if (link == Link::asinh) {
    return b * b * std::expm1(square) * (std::exp(square) * std::cosh(2 * normal.location) + 1) / 2;
  }
  const double centre = mean(normal);
  if (link == Link::log) return std::expm1(square) * centre * centre;
  return bounded_mean(*this, normal, [&](double y) { return (y - centre) * (y - centre); });
}

double Warp::expected_gap(Normal one, Normal other) const {
  const double spread = std::hypot(one.scale, other.scale);
  const double shift = (one.location - other.location) / spread;
  if (link == Link::identity) {
    return spread * (shift * std::erf(shift * kRootHalf) + 2 * std::exp(log_normal_density(shift)));
  }
  const auto part = [&](Normal m, double lead) {
    return mean(m) * std::erf((lead + m.scale * m.scale / spread) * kRootHalf);
  };
  return part(one, shift) + part(other, -shift);
}

Warp Response::at(const Vector& theta) const {
  Warp out{link};
  if (shape.size > 0) std::tie(out.a, out.b) = std::pair(shape.of(theta)[0], shape.of(theta)[1]);
  if (bounds.size > 0) {
    std::tie(out.lower, out.upper) = std::pair(bounds.of(theta)[0], bounds.of(theta)[1]);
  }
  return out;
}

void Response::add_unknowns(Unknowns& unknowns, const Warp& wanted) const {
  if (link == Link::asinh) {
    unknowns.push_back({shape.start, {0, 2, -20, 20, 0, 0, Coordinate::plain}});
    unknowns.push_back({shape.start + 1, {0.5, 1.25, std::exp(-3), 1e3, 2}});
  }
  const Belief margin{0, 2.5, 1e-5, 1e3, 1};
  if (std::isfinite(wanted.lower)) unknowns.push_back({shape.start, margin});
  if (std::isfinite(wanted.upper)) unknowns.push_back({shape.start + 1, margin});
}

void Response::convert(Vector& theta, const Units& units) const {
  shape.of(theta) *= units.scale;
  if (link == Link::asinh) theta[shape.start] += units.centre;
  bounds.of(theta) = bounds.of(theta).array() * units.scale + units.centre;
}

Warped::Warped(const Warp& warp, const Vector& responses)
    : y(responses.size()),
      log_slope(responses.size()),
      y_slopes(responses.size(), 2),
      log_slope_slopes(responses.size(), 2) {
  const int n = length(responses);
  const double inside = std::min(kInside, (warp.upper - warp.lower) / 2);
  for (int i = 0; i < n; ++i) {
    double at = std::clamp(responses[i], warp.lower, warp.upper);
    y[i] = warp.forward(at);
    if (warp.link == Link::asinh) {
      const double slope = warp.slope(at);
      const double sine = (at - warp.a) * slope;
      y_slopes.row(i) << -slope, -sine;
      log_slope_slopes.row(i) << sine * slope, sine * sine - 1;
    } else {
      const auto share = [](double gap, double margin) {
        return std::isinf(gap) ? 0 : gap / (gap + margin);
      };
      y_slopes.row(i) << -share(at - warp.lower, warp.a), share(warp.upper - at, warp.b);
      if (at - warp.lower < 1e-12) at += inside;
      if (warp.upper - at < 1e-12) at -= inside;
      log_slope_slopes.row(i) << warp.a / std::pow(at - warp.lower + warp.a, 2),
          warp.b / std::pow(warp.upper - at + warp.b, 2);
      log_slope_slopes.row(i) /= -warp.slope(at);
    }
    log_slope[i] = std::log(warp.slope(at));
  }
  centre = y.mean();
  scale = standard_deviation(y);
  if (scale == 0) scale = 1;  // constant within a fold
  y = (y.array() - centre) / scale;
  log_slope.array() -= std::log(scale);
  for (int k = 0; k < 2; ++k) {
    const double growth = y.dot(y_slopes.col(k)) / (n - 1) / scale;  // of the log of the scale
    y_slopes.col(k) =
        (y_slopes.col(k).array() - y_slopes.col(k).mean()) / scale - y.array() * growth;
    log_slope_slopes.col(k).array() -= growth;
  }
}

}  // namespace gpcv
