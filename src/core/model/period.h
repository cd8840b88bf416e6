// Where to start looking for a period.
#pragma once

#include "core/algebra/matrix.h"

namespace gpcv {

// The highest peak of the periodogram of y, less a cubic trend, among periods that fit at least
// one and a half times into the range of x.
double likely_period(const Vector& x, const Vector& y);

}  // namespace gpcv
