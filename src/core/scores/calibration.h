// The factor by which held-out z say that the error bars must widen.
#pragma once

#include "core/algebra/matrix.h"

namespace gpcv {

// The root mean square of z or, if `centred`, its standard deviation: without each of the sets
// that `set` numbers from 0, and then, in the last place, with all of them.
Vector spread_without(Vector z, const Rows& set, bool centred);

// For z that are known only to lie between two ends, the root mean square of each at the spread
// that makes those intervals likeliest. Their own root mean square is that spread.
Vector completed(const Vector& low, const Vector& high);

// Holds each |z| to four times the spread that the smallest four fifths imply.
Vector restrained(const Vector& z);

}  // namespace gpcv
