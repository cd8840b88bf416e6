// The monotone map from the response to the scale on which it is normal.
#pragma once

#include <cmath>

#include "layout.h"

namespace gpcv {

struct Normal {
  double location, scale;
};

//   asinh     asinh((y - a) / b), which tends to the identity, to a log and to a mirrored log
//   bounded   log1p((y - lower) / a) - log1p((upper - y) / b), less the term of an infinite bound.
//             Its inverse stops at the bounds.
enum class Link { identity, log, asinh, bounded };

struct Warp {
  Link link = Link::identity;
  double lower = -kInfinity;
  double upper = kInfinity;
  double a = kNaN;  // until they are learned
  double b = kNaN;

  bool has_parameters() const { return link == Link::asinh || link == Link::bounded; }
  bool is_unlearned() const { return has_parameters() && std::isnan(a); }

  double forward(double y) const;
  double inverse(double v) const;
  double slope(double y) const;

  // The responses and their known variances on the warped scale.
  Data apply(Data data) const;

  // The same for the variance of a response that is not seen, but predicted at `location`.
  double unseen_variance(double variance, double location) const;

  // A known variance on the warped scale is a first-order one. Once it passes 1, the response's sd
  // would grow exponentially with it, so a prediction takes less.
  double held_back(double variance) const;

  // A learned warp is no guide beyond the warped responses that it has `seen`, and its inverse
  // grows exponentially there. So far out, the response's median and sd grow only linearly.
  void rein_in(Matrix& location, Matrix& variance, const Vector& seen) const;

  // Of a response whose warped value is normal.
  double mean(Normal normal) const;
  double variance(Normal normal) const;

  // E|A - B| for two such that are independent, unless the link has parameters.
  double expected_gap(Normal one, Normal other) const;
};

// The warp as a part of a model.
struct Response {
  Link link;
  Block shape;   // a and b
  Block bounds;  // set by the model, if the link has them

  Response(Link choice, Layout& layout)
      : link(choice), shape(layout.add("warp", Warp{choice}.has_parameters() ? 2 : 0)) {}

  Warp at(const Vector& theta) const;
  void add_unknowns(Unknowns& unknowns, const Warp& wanted) const;
  void convert(Vector& theta, const Units& units) const;
};

// Standardised responses, warped and standardised again, for a fit that learns the warp.
struct Warped {
  Vector y, log_slope;
  Matrix y_slopes, log_slope_slopes;  // with respect to the two parameters
  double centre, scale;               // of the second standardisation

  Warped(const Warp& warp, const Vector& responses);
};

}  // namespace gpcv
