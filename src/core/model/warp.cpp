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

constexpr double kUsualPower = 0.15;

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

  // f(z), by quadrature in steps of at most `step`.
  template <class F>
  void add_function(double from, double to, double step, F f) {
    constexpr double kReach = 8;
    from = std::max(from, -kReach);
    to = std::min(to, kReach);
    if (!(from < to)) return;
    const int steps = 1 + static_cast<int>(std::min(200.0, (to - from) / step));
    const auto powers = [&](double z) {
      const double value = f(z);
      return Eigen::Array2d(Eigen::Array2d(1, value) * value * std::exp(log_normal_density(z)));
    };
    for (int k = 0; k < steps; ++k) {
      const Eigen::Array2d part =
          integral(powers, from + (to - from) * k / steps, from + (to - from) * (k + 1) / steps);
      first += part[0];
      second += part[1];
    }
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

Warp without_power(Warp warp) {
  warp.power = 0;
  return warp;
}

Warped::Values base_values(const Warp& whole, const Vector& responses) {
  const Warp warp = without_power(whole);
  Warped::Values out{responses, Matrix::Zero(responses.size(), 3)};
  const auto share = [](double gap, double margin) {
    return std::isinf(gap) ? 0 : gap / (gap + margin);
  };
  for (int i = 0; i < length(responses); ++i) {
    if (std::isinf(responses[i])) continue;
    const double y = std::clamp(responses[i], warp.lower, warp.upper);
    out.at[i] = warp.forward(y);
    if (warp.link == Link::asinh) {
      out.slopes.row(i) << -warp.slope(y), -(y - warp.a) * warp.slope(y), 0;
    } else {
      out.slopes.row(i) << -share(y - warp.lower, warp.a), share(warp.upper - y, warp.b), 0;
    }
  }
  return out;
}

Warped::Values powered(const Warp& warp, Warped::Values out) {
  for (int i = 0; warp.power > 0 && i < length(out.at); ++i) {
    const double u = out.at[i];
    if (std::isinf(u)) continue;
    out.at[i] = std::sinh(warp.power * u) / warp.power;
    out.slopes.row(i) *= std::cosh(warp.power * u);
    out.slopes(i, 2) = u * std::cosh(warp.power * u) - out.at[i];
  }
  return out;
}

Warped::Values base_log_slopes(const Warp& whole, const Vector& responses) {
  const Warp warp = without_power(whole);
  Warped::Values out{responses, Matrix(responses.size(), 3)};
  for (int i = 0; i < length(responses); ++i) {
    const double y = std::clamp(responses[i], warp.lower, warp.upper);
    const double slope = warp.slope(y);
    out.at[i] = std::log(slope);
    if (warp.link == Link::asinh) {
      const double sine = (y - warp.a) * slope;
      out.slopes.row(i) << sine * slope, sine * sine - 1, 0;
    } else {
      out.slopes.row(i) << warp.a / std::pow(y - warp.lower + warp.a, 2),
          warp.b / std::pow(warp.upper - y + warp.b, 2), 0;
      out.slopes.row(i) /= -slope;
    }
  }
  return out;
}

Warped::Values log_slopes(const Warp& warp, const Vector& responses, Warped::Values base) {
  Warped::Values out = base_log_slopes(warp, responses);
  if (warp.power == 0) return out;
  base.slopes.col(2) = base.at;
  const Eigen::ArrayXd angle = warp.power * base.at;
  out.at.array() += angle.cosh().log();
  out.slopes += Vector(warp.power * angle.tanh()).asDiagonal() * base.slopes;
  return out;
}

// Whether a quarter of the responses are all but at `least`, beside their spread.
bool crowds(const Data& data, double least) {
  const double near = least + kSharpest * standard_deviation(data.y);
  return 4 * (data.y.array() < near).count() >= data.rows() || data.low.array().isInf().any();
}

}  // namespace

double Warp::base(double y) const {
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

double Warp::curve(double y) const {
  return power > 0 ? std::sinh(power * base(y)) / power : base(y);
}

double Warp::curve_inverse(double v) const {
  if (power > 0) v = std::asinh(power * v) / power;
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
  const double gain = power > 0 ? std::cosh(power * base(y)) : 1;
  switch (link) {
    case Link::identity:
    case Link::sign: return 1;
    case Link::log: return 1 / y;
    case Link::asinh: return gain / std::hypot(y - a, b);
    default: return gain / (y - lower + a) + gain / (upper - y + b);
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
  if (data.known_noise()) data.noise.array() *= slopes.array().square();
  if (data.rounding > 0) data.rounding *= slopes.cwiseAbs2().mean();
  const double spread = standard_deviation(data.y);
  for (Vector* values : {&data.y, &data.low, &data.high}) {
    *values = values->unaryExpr([&](double y) { return std::isinf(y) ? y : forward(y); });
  }
  if (spread > 0) data.extra *= std::pow(standard_deviation(data.y) / spread, 2);
  return data;
}

double Warp::unseen_variance(double variance, double location) const {
  if (link == Link::identity || variance == 0) return variance;
  const double unit = 1 + std::pow(power * location, 2);  // what the power makes of a variance of 1
  return unit * held_back(std::min(variance * std::pow(slope(inverse(location)), 2) / unit, 1e300));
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
  const double sd = base_sd(normal);
  if (sd < kNarrow) {
    add_tangent(z_of(low), z_of(high), std::clamp(median, low, high), false);
  } else if (power > 0 || std::isfinite(upper - lower)) {
    pieces.add_function(z_of(low), z_of(high), std::min(1.5, 2 / sd), [&](double z) {
      return curve_inverse(normal.location + normal.scale * z) - median;
    });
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
  return data.y.minCoeff() >= 0 && data.y.maxCoeff() > 0 && crowds(data, 0);
}

Warp Response::at(const Vector& theta) const {
  Warp out = Warp::of(link);
  out.whole = whole;
  if (shape.size > 0) std::tie(out.a, out.b) = std::pair(shape.of(theta)[0], shape.of(theta)[1]);
  if (power.size > 0) out.power = theta[power.start];
  if (bounds.size > 0) {
    std::tie(out.lower, out.upper) = std::pair(bounds.of(theta)[0], bounds.of(theta)[1]);
  }
  if (range.size > 0)
    std::tie(out.from, out.to) = std::pair(range.of(theta)[0], range.of(theta)[1]);
  return out;
}

// A warp that may be as sharp as it likes would make a spike of every tie, so it does not bend
// within one step of the rounding, or within its sd if the bend is free to move. A known noise is
// carried over by the slope at the measured value, which biases the fit unless that slope is much
// the same over many noise sds.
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
    const double sharpest = std::max({kSharpest, noise, std::sqrt(data.rounding)});
    unknowns.push_back({shape.start + 1, {0.5, 1.25, sharpest, 1e3, 2 + noise}});
  }
  const Belief margin{0, 2.5, std::max(1e-10, step), 1e3, 1 + step};
  const bool bounded = link == Link::bounded;
  if (bounded && std::isfinite(wanted.lower)) unknowns.push_back({shape.start, margin});
  if (bounded && std::isfinite(wanted.upper)) unknowns.push_back({shape.start + 1, margin});
  // The many small responses would otherwise decide that the few large ones are lognormal too.
  const bool logarithm = bounded ? std::isinf(wanted.upper) && crowds(data, data.y.minCoeff())
                                 : link == Link::asinh && needs_logarithm(data);
  if (logarithm && wanted.is_unlearned() && !data.known_noise()) {
    unknowns.push_back({power.start, {std::log(kUsualPower), 1.5, 1e-4, 1, kUsualPower}});
  }
}

void Response::convert(Vector& theta, const Units& units) const {
  shape.of(theta) *= units.scale;
  if (link == Link::asinh) theta[shape.start] += units.centre;
  for (const Block& ends : {bounds, range}) {
    ends.of(theta) = ends.of(theta).array() * units.scale + units.centre;
  }
}

Warped::Warped(const Warp& warp, const Data& data)
    : Warped(warp, data, base_values(warp, data.y)) {}

Warped::Warped(const Warp& warp, const Data& data, const Values& base)
    : y(powered(warp, base)),
      low(powered(warp, base_values(warp, data.low))),
      high(powered(warp, base_values(warp, data.high))),
      log_slope(log_slopes(warp, data.y, base)),
      centre(y.at.mean()),
      scale(standard_deviation(y.at)) {
  if (scale == 0) scale = 1;  // constant within a fold
  const Eigen::RowVector3d shift = y.slopes.colwise().mean();
  // That of the log of the scale.
  const Eigen::RowVector3d growth =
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
