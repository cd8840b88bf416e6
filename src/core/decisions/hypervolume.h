// A batch of runs with a large expected gain in hypervolume: the volume between the origin and the
// best outcomes. For one goal, that is the expected improvement.
#pragma once

#include "core/algebra/matrix.h"
#include "core/algebra/parallel.h"

namespace gpcv {

struct Batch {
  Rows rows;
  Vector gains;     // of each, given those before it
  double left = 0;  // the gain from running every candidate that has any priority
};

// `outcomes` has a matrix for each goal, rows x joint draws, in which larger is better. The first
// rows are the candidates, one for each `priority`, and the others have been run. Each pick has the
// largest gain times priority, and ties go to the earlier row.
Batch pick_batch(const Context& context, const std::vector<Matrix>& outcomes,
                 const Vector& priority, int count);

}  // namespace gpcv
