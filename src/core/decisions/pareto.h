// Dominance among points, which are rows with a column for each goal. Larger is better.
#pragma once

#include "core/algebra/matrix.h"
#include "core/algebra/parallel.h"

namespace gpcv {

// The rows that no other dominates, by falling first goal. Of equal rows, the first.
Rows pareto_front(const Context& context, const Matrix& points);

// The additive epsilon indicator: how much each point could lose in every goal before one of the
// `front` dominates it. It is positive if none does now, and infinite if the front is empty.
Vector margins(const Context& context, const Matrix& points, const Matrix& front);

}  // namespace gpcv
