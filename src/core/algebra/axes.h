// Principal axes.
#pragma once

#include "matrix.h"

namespace gpcv {

struct Axes {
  Matrix directions;  // a column of length 1 for each, whose largest entry is positive
  Vector squares;     // of the rows along each, summed; the largest first
};

// Of these rows, about the origin. Axes that only rounding has made are left out.
Axes principal_axes(const Matrix& rows);

}  // namespace gpcv
