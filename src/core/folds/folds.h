// Which rows are held out together.
#pragma once

#include <optional>

#include "core/model/data.h"

namespace gpcv {

struct Fold {
  Rows test;
  std::optional<Rows> train;  // absent: all the other rows

  Rows training_rows(int n) const;
};

// All the test rows laid end to end, and where each fold starts; the last offset is their total.
Rows test_rows(const std::vector<Fold>& folds);
Rows fold_offsets(const std::vector<Fold>& folds);

// A fold in [0, k) for each row. Groups (numbered from 0) stay whole, and each stratum is spread
// evenly. When every group is one row, fold sizes differ by at most one, within strata too.
Rows assign_folds(const Rows& group, const Rows& stratum, int k, int seed, int repeat);

}  // namespace gpcv
