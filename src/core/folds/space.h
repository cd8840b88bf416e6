// Where folds lie among the inputs. The caller scales those, and two levels of a factor are 1
// apart.
#pragma once

#include "core/algebra/parallel.h"
#include "folds.h"

namespace gpcv {

// From a point to each row; infinite for a row that was not measured.
Vector distances_to(const Data& data, const Vector& point);

// From each test row, fold after fold, to the nearest of its training rows.
Vector training_distances(const Context& context, const Data& data, const std::vector<Fold>& folds);

// Whether folds keep a held-out row from its nearest neighbour far more often than shuffling would.
bool are_blocks(const Data& data, const std::vector<Fold>& folds);

// Numbers the rows from 0. Each that has no number yet takes the others within its `reach`.
Rows cover(const Context& context, const Data& data, const Vector& reach);

// Points between the rows, if those lie in tight clusters; or else none.
Matrix between_clusters(const Data& data);

}  // namespace gpcv
