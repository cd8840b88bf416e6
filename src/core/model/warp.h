// The monotone map from the response to the scale on which it is normal.
#pragma once

#include <cmath>

#include "layout.h"

namespace gpcv {

struct Normal {
  double location, scale;
};

struct MeanVariance {
  double mean, variance;
};

struct Interval {
  double low, high;
};

//   sign      y - 1/2, for outcomes of 0 and 1
//   asinh     asinh((y - a) / b), which tends to the identity, to a log and to a mirrored log
//   bounded   log1p((y - lower) / a) - log1p((upper - y) / b), less the term of an infinite bound.
//             Its inverse stops at the bounds.
// With a `power` p, the value u of the last two becomes sinh(p u) / p, which turns a logarithm into
// that power of y. They are no guide beyond the responses that they were learned on, and go on
// straight there.
enum class Link { identity, log, asinh, bounded, sign };

struct Warp {
  Link link = Link::identity;
  double lower = -kInfinity;
  double upper = kInfinity;
  double a = kNaN;  // until they are learned
  double b = kNaN;
  double from = -kInfinity;  // where it goes on straight, unless that side has a bound
  double to = kInfinity;
  bool whole = false;  // the response is rounded to a whole number
  double power = 0;

  static Warp of(Link link) {
    return link == Link::sign ? Warp{link, 0, 1, kNaN, kNaN, -kInfinity, kInfinity, true}
                              : Warp{link};
  }

  bool has_parameters() const { return link == Link::asinh || link == Link::bounded; }
  bool is_unlearned() const { return has_parameters() && std::isnan(a); }

  double forward(double y) const;
  double inverse(double v) const;
  double slope(double y) const;

  double response(double v) const { return whole ? std::ceil(inverse(v) - 0.5) + 0.0 : inverse(v); }

  // What a response says of the value behind it, which may be rounded, or lie beyond a bound.
  Interval interval(Interval reported) const;
  Data censor(Data data) const;
  // The responses, their intervals and their known variances on the warped scale.
  Data apply(Data data) const;

  // The same for the variance of a response that is not seen, but predicted at `location`.
  double unseen_variance(double variance, double location) const;

  // A known variance on the warped scale is a first-order one. Once it passes 1, the response's sd
  // would grow exponentially with it, so a prediction takes less.
  double held_back(double variance) const;

  // The normal's sd in units of the warp without its power, which sets the steps of a quadrature.
  double base_sd(Normal normal) const {
    return normal.scale / std::hypot(1, power * (std::abs(normal.location) + normal.scale));
  }

  // Of a response whose warped value is normal.
  MeanVariance moments(Normal normal) const;
  double mean(Normal normal) const;

  // E|A - B| for two such that are independent, unless the link has parameters.
  double expected_gap(Normal one, Normal other) const;

 private:
  double within(double y) const;  // the nearest point of the curved part
  double base(double y) const;    // without the power
  double curve(double y) const;
  double curve_inverse(double v) const;
  MeanVariance whole_moments(Normal normal) const;  // whole.cpp, as is mean()
};

// Whether responses that are never negative may need more of a logarithm than an asinh gives, whose
// bend is only so sharp beside their spread. Then `a` is 0, and `b` may be as small as they are.
bool needs_logarithm(const Data& data);

// The warp as a part of a model.
struct Response {
  Link link;
  bool whole;
  Block shape;  // a and b
  Block power;
  Block bounds;  // set by the model, if the link has them
  Block range;   // likewise: from and to

  Response(Link choice, bool rounded, Layout& layout)
      : link(choice),
        whole(rounded),
        shape(layout.add("warp", Warp{choice}.has_parameters() ? 2 : 0)),
        power(layout.add("warp_power", shape.size / 2)) {}

  Warp at(const Vector& theta) const;
  void add_unknowns(Unknowns& unknowns, const Warp& wanted, const Data& data) const;
  void convert(Vector& theta, const Units& units) const;
};

// Standardised responses, warped and standardised again, for a fit that learns the warp.
struct Warped {
  struct Values {
    Vector at;
    Matrix slopes;  // with respect to a, b and the power
  };
  Values y, low, high, log_slope;
  double centre, scale;  // of the second standardisation

  Warped(const Warp& warp, const Data& data);

 private:
  Warped(const Warp& warp, const Data& data, const Values& base);  // of y, before the power
};

}  // namespace gpcv
