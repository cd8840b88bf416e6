// How the parts of a model share one flat vector of parameters, `theta`, and what each part says
// about its own: their names, priors, starts and units.
#pragma once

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

// How length-scales relate: one for all inputs, one for each, or one for each with those of
// factors and few-valued inputs drawn together.
enum class Sharing { all, none, discrete };

// A normal prior on the logarithm of a parameter, for data in a fit's own units (scaling.h).
// Derivatives are with respect to that logarithm too.
struct Belief {
  double centre, sd;
  double lower, upper, start;  // on the natural scale
  double common = 0;           // the sd of a further term, which all that have one share
};

// An entry of theta that is estimated, unless the user gives it.
struct Unknown {
  int slot;
  Belief belief;
  bool tied = false;  // to the unknown before it, whose value it shares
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

}  // namespace gpcv
