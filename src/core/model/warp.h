// The monotone map from the response to the scale on which it is normal.
#pragma once

#include <cmath>

#include "data.h"

namespace gpcv {

struct Normal {
  double location, scale;
};

struct Warp {
  enum class Link { identity, log };
  Link link = Link::identity;

  double forward(double y) const { return link == Link::log ? std::log(y) : y; }
  double inverse(double v) const { return link == Link::log ? std::exp(v) : v; }
  double log_slope(double y) const { return link == Link::log ? -std::log(y) : 0; }

  // The responses and their known variances on the warped scale.
  Data apply(Data data) const;

  // The same for the variance of a response that is not seen, but predicted at `location`.
  double unseen_variance(double variance, double location) const;

  // A known variance on the warped scale is a first-order one. Once the sd passes the median, a
  // log-normal's would grow exponentially with it, so a prediction takes less.
  double held_back(double variance) const;

  // Of responses whose warped values are independent normals.
  double mean(Normal a) const;
  double variance(Normal a) const;
  double expected_gap(Normal a, Normal b) const;  // E|A - B|
};

}  // namespace gpcv
