#include "warp.h"

#include <algorithm>
#include <tuple>

#include "core/algebra/normal.h"
#include "core/algebra/quadrature.h"

namespace gpcv {
namespace {

// A normal this narrow sees a straight line.
constexpr double kNarrow = 1e-4;

// The least `b` of an asinh whose `a` is free, as a share of the responses' sd.
constexpr double kSharpest = 0.049787068367863944;

// E f(inverse(v)) between two bounds: the mass beyond each, and an integral between them.
template <class F>
double bounded_mean(const Warp& warp, Normal normal, F f) {
  const auto z_of = [&](double y) {
    return std::clamp((warp.forward(y) - normal.location) / normal.scale, -8.0, 8.0);
  };
  const double from = z_of(warp.lower);
  const double to = z_of(warp.upper);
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

// The first two moments of a function of a standard normal z, gathered piece by piece.
struct Pieces {
  double first = 0, second = 0;

  // level + slope z, on (from, to).
  void add_line(double from, double to, double level, double slope) {
    if (!(from < to) || to < -40 || from > 40) return;
    const Truncated z(from, to);
    const double mass = std::exp(z.log_mass);
    const double mean = level + slope * z.mean;
    first += mass * mean;
    second += mass * (mean * mean + slope * slope * z.variance);
  }

  // level + up exp(v) + down exp(-v), where v is `normal`.
  void add_curve(double from, double to, Normal normal, double level, double up, double down) {
    const auto term = [&](double times, double power) {
      const double shift = power * normal.scale;
      const double log_size = power * normal.location + shift * shift / 2;
      return times == 0 ? 0
                        : times * std::exp(log_size + log_normal_mass(from - shift, to - shift));
    };
    const double rest = term(up, 1) + term(down, -1);
    first += term(level, 0) + rest;
    second += term(level * level + 2 * up * down, 0) + 2 * level * rest + term(up * up, 2) +
              term(down * down, -2);
  }
};

Warped::Values warped(const Warp& warp, const Vector& responses) {
  Warped::Values out{responses, Matrix::Zero(responses.size(), 2)};
  const auto share = [](double gap, double margin) {
    return std::isinf(gap) ? 0 : gap / (gap + margin);
  };
  for (int i = 0; i < length(responses); ++i) {
    if (std::isinf(responses[i])) continue;
    const double y = std::clamp(responses[i], warp.lower, warp.upper);
    out.at[i] = warp.forward(y);
    if (warp.link == Link::asinh) {
      out.slopes.row(i) << -warp.slope(y), -(y - warp.a) * warp.slope(y);
    } else {
      out.slopes.row(i) << -share(y - warp.lower, warp.a), share(warp.upper - y, warp.b);
    }
  }
  return out;
}

Warped::Values log_slopes(const Warp& warp, const Vector& responses) {
  Warped::Values out{responses, Matrix(responses.size(), 2)};
  for (int i = 0; i < length(responses); ++i) {
    const double y = std::clamp(responses[i], warp.lower, warp.upper);
    const double slope = warp.slope(y);
    out.at[i] = std::log(slope);
    if (warp.link == Link::asinh) {
      const double sine = (y - warp.a) * slope;
      out.slopes.row(i) << sine * slope, sine * sine - 1;
    } else {
      out.slopes.row(i) << warp.a / std::pow(y - warp.lower + warp.a, 2),
          warp.b / std::pow(warp.upper - y + warp.b, 2);
      out.slopes.row(i) /= -slope;
    }
  }
  return out;
}

}  // namespace

double Warp::curve(double y) const {
  switch (link) {
    case Link::identity: return y;
    case Link::sign: return y - 0.5;
    case Link::log: return std::log(y);
    case Link::asinh: return std::asinh((y - a) / b);
    default:
      return (std::isinf(lower) ? 0 : std::log1p((y - lower) / a)) -
             (std::isinf(upper) ? 0 : std::log1p((upper - y) / b));
  }
}

double Warp::curve_inverse(double v) const {
  if (link == Link::identity) return v;
  if (link == Link::sign) return std::clamp(v + 0.5, lower, upper);
  if (link == Link::log) return std::exp(v);
  if (link == Link::asinh) return a + b * std::sinh(v);
  if (std::isinf(upper)) return lower + a * std::expm1(std::max(v, 0.0));
  if (std::isinf(lower)) return upper - b * std::expm1(std::max(-v, 0.0));
  const double share = 1 / (1 + std::exp(-v) * b / a);
  return std::clamp(lower - a + (upper - lower + a + b) * share, lower, upper);
}

double Warp::within(double y) const {
  return y < from && std::isinf(lower) ? from : y > to && std::isinf(upper) ? to : y;
}

double Warp::forward(double y) const {
  const double end = within(y);
  return curve(end) + (end < y || end > y ? (y - end) * slope(end) : 0);
}

double Warp::inverse(double v) const {
  const double y = curve_inverse(v);
  const double end = within(y);
  return end < y || end > y ? end + (v - curve(end)) / slope(end) : y;
}

double Warp::slope(double y) const {
  y = within(y);
  switch (link) {
    case Link::identity:
    case Link::sign: return 1;
    case Link::log: return 1 / y;
    case Link::asinh: return 1 / std::hypot(y - a, b);
    default: return 1 / (y - lower + a) + 1 / (upper - y + b);
  }
}

Interval Warp::interval(Interval reported) const {
  const double half = whole ? 0.5 : 0;
  Interval out{reported.low - half, reported.high + half};
  if (out.low <= (link == Link::log ? 0 : lower)) out.low = -kInfinity;
  if (out.high >= upper) out.high = kInfinity;
  return out;
}

Data Warp::censor(Data data) const {
  if (!data.has_intervals()) {
    if (!whole && !(data.y.array() <= lower || data.y.array() >= upper).any()) return data;
    data.low = data.high = data.y;
  }
  for (int i = 0; i < data.rows(); ++i) {
    const Interval own =
        interval(whole ? Interval{data.y[i], data.y[i]} : Interval{data.low[i], data.high[i]});
    data.low[i] = own.low;
    data.high[i] = own.high;
  }
  return data;
}

Data Warp::apply(Data data) const {
  if (link == Link::identity) return data;
  data = censor(std::move(data));
  const Vector slopes = data.y.unaryExpr([&](double y) { return slope(y); });
  data.scale_noise(slopes);
  if (data.rounding > 0) data.rounding *= slopes.cwiseAbs2().mean();
  for (Vector* values : {&data.y, &data.low, &data.high}) {
    *values = values->unaryExpr([&](double y) { return std::isinf(y) ? y : forward(y); });
  }
  return data;
}

double Warp::unseen_variance(double variance, double location) const {
  if (link == Link::identity || variance == 0) return variance;
  return held_back(std::min(variance * std::pow(slope(inverse(location)), 2), 1e300));
}

double Warp::held_back(double variance) const {
  return link != Link::identity && variance > 1 ? 1 + std::log(variance) / 2 : variance;
}

// The moments are taken about the median, so that little cancels.
MeanVariance Warp::moments(Normal normal) const {
  if (whole) return whole_moments(normal);
  const double square = normal.scale * normal.scale;
  if (link == Link::identity) return {normal.location, square};
  if (link == Link::log) {
    const double mean = std::exp(normal.location + square / 2);
    return {mean, std::expm1(square) * mean * mean};
  }
  const double median = inverse(normal.location);
  if (std::isfinite(upper - lower)) {
    const double mean = median + bounded_mean(*this, normal, [&](double y) { return y - median; });
    return {mean, bounded_mean(*this, normal, [&](double y) { return (y - mean) * (y - mean); })};
  }
  const auto z_of = [&](double y) {
    return std::isinf(y) ? y : (forward(y) - normal.location) / normal.scale;
  };
  Pieces pieces;
  const auto add_tangent = [&](double start, double end, double y, bool flat) {
    const double rise = flat ? 0 : normal.scale / slope(y);
    if (start < end) pieces.add_line(start, end, y - median - rise * z_of(y), rise);
  };
  const double low = std::isinf(lower) ? from : lower;
  const double high = std::isinf(upper) ? to : upper;
  add_tangent(-kInfinity, z_of(low), low, std::isfinite(lower));
  add_tangent(z_of(high), kInfinity, high, std::isfinite(upper));
  const auto add_curve = [&](double level, double up, double down) {
    pieces.add_curve(z_of(low), z_of(high), normal, level - median, up, down);
  };
  if (normal.scale < kNarrow) {
    add_tangent(z_of(low), z_of(high), std::clamp(median, low, high), false);
  } else if (link == Link::asinh) {
    add_curve(a, b / 2, -b / 2);
  } else if (std::isfinite(lower)) {
    add_curve(lower - a, a, 0);
  } else {
    add_curve(upper + b, 0, -b);
  }
  return {median + pieces.first, std::max(pieces.second - pieces.first * pieces.first, 0.0)};
}

double Warp::expected_gap(Normal one, Normal other) const {
  const double spread = std::hypot(one.scale, other.scale);
  const double shift = (one.location - other.location) / spread;
  if (link == Link::identity) {
    return spread * (shift * std::erf(shift * kRootHalf) + 2 * std::exp(log_normal_density(shift)));
  }
  const auto part = [&](Normal m, double lead) {
    return moments(m).mean * std::erf((lead + m.scale * m.scale / spread) * kRootHalf);
  };
  return part(one, shift) + part(other, -shift);
}

bool needs_logarithm(const Data& data) {
  if (data.y.minCoeff() < 0 || data.y.maxCoeff() == 0) return false;
  const double near_zero = kSharpest * standard_deviation(data.y);
  return 4 * (data.y.array() < near_zero).count() >= data.rows() || data.low.array().isInf().any();
}

Warp Response::at(const Vector& theta) const {
  Warp out = Warp::of(link);
  out.whole = whole;
  if (shape.size > 0) std::tie(out.a, out.b) = std::pair(shape.of(theta)[0], shape.of(theta)[1]);
  if (bounds.size > 0) {
    std::tie(out.lower, out.upper) = std::pair(bounds.of(theta)[0], bounds.of(theta)[1]);
  }
  if (range.size > 0)
    std::tie(out.from, out.to) = std::pair(range.of(theta)[0], range.of(theta)[1]);
  return out;
}

// A warp that may be as sharp as it likes would make a spike of every tie, so it does not bend
// within one step of the rounding. A known noise is carried over by the slope at the measured
// value, which biases the fit unless that slope is much the same over many noise sds.
void Response::add_unknowns(Unknowns& unknowns, const Warp& wanted, const Data& data) const {
  constexpr double kNoiseSds = 30;
  double least = kInfinity;
  for (int i = 0; i < length(data.noise); ++i) {
    if (data.noise[i] > 0) least = std::min(least, data.noise[i]);
  }
  const double noise = std::isinf(least) ? 0 : std::min(kNoiseSds * std::sqrt(least), 100.0);
  const double step = std::max(std::sqrt(12 * data.rounding), noise);
  if (link == Link::asinh && needs_logarithm(data)) {
    // A response of 0 would be a spike under a sharper bend than the least of the others.
    const double smallest = (data.y.array() > 0).select(data.y, kInfinity).minCoeff();
    const double sharpest = std::max(step, data.y.minCoeff() > 0 ? 1e-4 * smallest : smallest);
    const double start = std::max(sharpest, smallest / 10);
    unknowns.push_back({shape.start + 1, {std::log(start), 4, sharpest, 1e3 + sharpest, start}});
  } else if (link == Link::asinh) {
    unknowns.push_back({shape.start, {0, 2, -20, 20, 0, 0, Coordinate::plain}});
    unknowns.push_back({shape.start + 1, {0.5, 1.25, std::max(kSharpest, noise), 1e3, 2 + noise}});
  }
  if (link != Link::bounded) return;
  const Belief margin{0, 2.5, std::max(1e-10, step), 1e3, 1 + step};
  if (std::isfinite(wanted.lower)) unknowns.push_back({shape.start, margin});
  if (std::isfinite(wanted.upper)) unknowns.push_back({shape.start + 1, margin});
}

void Response::convert(Vector& theta, const Units& units) const {
  shape.of(theta) *= units.scale;
  if (link == Link::asinh) theta[shape.start] += units.centre;
  for (const Block& ends : {bounds, range}) {
    ends.of(theta) = ends.of(theta).array() * units.scale + units.centre;
  }
}

Warped::Warped(const Warp& warp, const Data& data)
    : y(warped(warp, data.y)),
      low(warped(warp, data.low)),
      high(warped(warp, data.high)),
      log_slope(log_slopes(warp, data.y)),
      centre(y.at.mean()),
      scale(standard_deviation(y.at)) {
  if (scale == 0) scale = 1;  // constant within a fold
  const Eigen::RowVector2d shift = y.slopes.colwise().mean();
  // That of the log of the scale.
  const Eigen::RowVector2d growth =
      cross(Vector(y.at.array() - centre), y.slopes) / (data.rows() - 1) / (scale * scale);
  for (Values* values : {&y, &low, &high}) {
    values->at = (values->at.array() - centre) / scale;
    const Vector finite = values->at.array().isInf().select(0, values->at);
    values->slopes = (values->slopes.rowwise() - shift) / scale - finite * growth;
  }
  log_slope.at.array() -= std::log(scale);
  log_slope.slopes.rowwise() -= growth;
}

}  // namespace gpcv
