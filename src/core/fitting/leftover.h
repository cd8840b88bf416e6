// Looks for signal that a fit has taken for noise.
#pragma once

#include <optional>

#include "core/model/data.h"

namespace gpcv {

struct Leftover {
  int input;
  double lengthscale;  // about how far the residuals stay alike along it
};

// The numeric input along which neighbouring residuals agree most, if chance cannot explain it.
std::optional<Leftover> find_leftover(const Data& data, const Vector& residuals);

}  // namespace gpcv
