// How the parts of a model share one flat vector of parameters, `theta`, and what each part says
// about its own: their names, priors, starts and units.
#pragma once

#include <cmath>

#include "data.h"

namespace gpcv {

// A named run of theta. It has size 0 in a model that lacks it.
struct Block {
  const char* name = "";
  int start = 0;
  int size = 0;

  auto of(const Vector& theta) const { return theta.segment(start, size); }
  auto of(Vector& theta) const { return theta.segment(start, size); }
};

class Layout {
 public:
  Block add(const char* name, int size) {
    const Block block{name, size_, size};
    if (size > 0) blocks_.push_back(block);
    size_ += size;
    return block;
  }

  int size() const { return size_; }
  const std::vector<Block>& blocks() const { return blocks_; }

 private:
  std::vector<Block> blocks_;
  int size_ = 0;
};

enum class Prior { standard, botorch, none };

// Which length-scales go together.
struct Sharing {
  bool all = false;       // are one
  bool discrete = false;  // those of factors and few-valued inputs are drawn together
  bool place = true;      // those of a place's two coordinates are one
};

// The scale on which a parameter is estimated. Derivatives are with respect to it too.
enum class Coordinate { log, plain, logit, curvature };

// The curvature of an input's warp is kCurvatureUnit sinh(t), so that a log over many decades is
// within the prior's reach.
constexpr double kCurvatureUnit = 1.5;
constexpr double kMostCurvature = 30;

inline double working(Coordinate coordinate, double value) {
  switch (coordinate) {
    case Coordinate::log: return std::log(value);
    case Coordinate::logit: return std::log(value / (1 - value));
    case Coordinate::curvature: return std::asinh(value / kCurvatureUnit);
    default: return value;
  }
}

inline double natural(Coordinate coordinate, double value) {
  switch (coordinate) {
    case Coordinate::log: return std::exp(value);
    case Coordinate::logit: return 1 / (1 + std::exp(-value));
    case Coordinate::curvature: return kCurvatureUnit * std::sinh(value);
    default: return value;
  }
}

// A normal prior on that scale, for data in a fit's own units (scaling.h).
struct Belief {
  double centre, sd;
  double lower, upper, start;  // on the natural scale
  double common = 0;           // the sd of a further term, which all that have one share
  Coordinate coordinate = Coordinate::log;
};

// An entry of theta that is estimated, unless the user gives it.
struct Unknown {
  int slot;
  Belief belief;
  int leader = -1;  // an earlier slot whose value it shares
};

using Unknowns = std::vector<Unknown>;

// A change of units: x becomes origin + unit * x, and y becomes centre + scale * y.
struct Units {
  Vector origin, unit;
  double centre = 0;
  double scale = 1;

  Units inverse() const {
    return {-origin.cwiseQuotient(unit), unit.cwiseInverse(), -centre / scale, 1 / scale};
  }
};

// The least value of each input in the training rows, and then the greatest of each.
struct Span {
  Block ends;

  double low(const Vector& theta, int input) const { return theta[ends.start + input]; }
  double range(const Vector& theta, int input) const {
    return theta[ends.start + ends.size / 2 + input] - low(theta, input);
  }

  void set(Vector& theta, const Data& data) const {
    if (ends.size == 0) return;
    const auto x = data.x.leftCols(ends.size / 2);
    ends.of(theta) << x.colwise().minCoeff().transpose(), x.colwise().maxCoeff().transpose();
  }

  void convert(Vector& theta, const Units& units) const {
    for (int k = 0; k < ends.size; ++k) {
      const int j = k % (ends.size / 2);
      theta[ends.start + k] = units.origin[j] + units.unit[j] * theta[ends.start + k];
    }
  }
};

}  // namespace gpcv
