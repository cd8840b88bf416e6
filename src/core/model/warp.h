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

//   asinh     asinh((y - a) / b), which tends to the identity, to a log and to a mirrored log
//   bounded   log1p((y - lower) / a) - log1p((upper - y) / b), less the term of an infinite bound.
//             Its inverse stops at the bounds.
// These two are no guide beyond the responses that they were learned on, and go on straight there.
enum class Link { identity, log, asinh, bounded };

struct Warp {
  Link link = Link::identity;
  double lower = -kInfinity;
  double upper = kInfinity;
  double a = kNaN;  // until they are learned
  double b = kNaN;
  double from = -kInfinity;  // where it goes on straight, unless that side has a bound
  double to = kInfinity;

  bool has_parameters() const { return link == Link::asinh || link == Link::bounded; }
  bool is_unlearned() const { return has_parameters() && std::isnan(a); }

  double forward(double y) const;
  double inverse(double v) const;
  double slope(double y) const;

  // A response on a bound says only that the normal value lay there or beyond.
  Data censor(Data data) const;
  // The responses, their intervals and their known variances on the warped scale.
  Data apply(Data data) const;

  // The same for the variance of a response that is not seen, but predicted at `location`.
  double unseen_variance(double variance, double location) const;

  // A known variance on the warped scale is a first-order one. Once it passes 1, the response's sd
  // would grow exponentially with it, so a prediction takes less.
  double held_back(double variance) const;

  // Of a response whose warped value is normal.
  MeanVariance moments(Normal normal) const;

  // E|A - B| for two such that are independent, unless the link has parameters.
  double expected_gap(Normal one, Normal other) const;

 private:
  double within(double y) const;  // the nearest point of the curved part
  double curve(double y) const;
  double curve_inverse(double v) const;
};

// The warp as a part of a model.
struct Response {
  Link link;
  Block shape;   // a and b
  Block bounds;  // set by the model, if the link has them
  Block range;   // likewise: from and to

  Response(Link choice, Layout& layout)
      : link(choice), shape(layout.add("warp", Warp{choice}.has_parameters() ? 2 : 0)) {}

  Warp at(const Vector& theta) const;
  void add_unknowns(Unknowns& unknowns, const Warp& wanted, const Data& data) const;
  void convert(Vector& theta, const Units& units) const;
};

// Standardised responses, warped and standardised again, for a fit that learns the warp.
struct Warped {
  struct Values {
    Vector at;
    Matrix slopes;  // with respect to the two parameters
  };
  Values y, low, high, log_slope;
  double centre, scale;  // of the second standardisation

  Warped(const Warp& warp, const Data& data);
};

}  // namespace gpcv
