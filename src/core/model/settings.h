// Which rows repeat each other. Distances are the largest gap along any input, as a share of its
// range, and 1 between two levels of a factor.
#pragma once

#include "data.h"

namespace gpcv {

// Numbers the rows from 0, in order of appearance, so that those whose inputs differ only by
// rounding share a number.
Rows same_inputs(const Matrix& x);

// The same for rows that are far closer than the design's spacing, where more are so close than
// chance would put there.
Rows settings(const Matrix& x, const std::vector<bool>& factor);

// The rows that count as measurements. Equal rows are copies if their setting has no other response
// and their response no other setting, so that counting them once moves no setting's mean. Beside
// replicates that differ, only a pair is taken for a copy. A design of few settings, each with
// three rows or more, has no copies.
struct Counted {
  Rows rows;
  Rows place;  // for each of the data's rows, its own or its original's among those; or -1

  // From a row for each that counts to one for each of the data's, with NaN where there is none.
  Matrix spread(const Matrix& values) const;
};

Counted counted(const Data& data);

Data counted_data(const Data& data);

// The step to which values were rounded, or 0. They must tie, and lie on one grid.
double rounding_step(const Vector& values);

// One row of each setting, if some repeat and no replicates differ; or else no rows.
Rows without_repeats(const Data& data);

// One row of each crowd of near copies, or no rows if the crowds are too slight to matter.
// Replicates that differ are all kept.
Rows thinned(const Data& data);

}  // namespace gpcv
