// Where to start looking for a period.
#pragma once

#include "core/algebra/matrix.h"

namespace gpcv {

// The highest peak of the periodogram of y, less a cubic trend and the cycles of the `known`
// periods, among periods that fit at least one and a half times into the range of x.
double likely_period(const Vector& x, const Vector& y, const std::vector<double>& known);

}  // namespace gpcv
