// Single-linkage clusters of points. A distance is the largest gap along any coordinate.
#pragma once

#include "matrix.h"

namespace gpcv {

// Numbers the labels, which are below their count, from 0 in order of appearance.
Rows renumbered(Rows labels);

// Prim's minimum spanning tree: rows in the order joined, each with the link that joined it.
struct Tree {
  Rows order, parent;
  Vector link;

  explicit Tree(const Matrix& points);  // a column for each
  Rows clusters(double step) const;     // joined by links no longer than this
};

}  // namespace gpcv
