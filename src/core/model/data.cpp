#include "data.h"

#include <algorithm>
#include <cmath>

namespace gpcv {

Data Data::subset(const Rows& rows) const {
  if (rows.empty()) throw FitError("there are no rows to train on");
  return {take_rows(x, rows), factor, take_rows(y, rows),
          known_noise() ? take_rows(noise, rows) : noise};
}

Rows measured(const Vector& y, Rows rows) {
  rows.erase(std::remove_if(rows.begin(), rows.end(), [&](int i) { return std::isnan(y[i]); }),
             rows.end());
  return rows;
}

Rows measured_rows(const Vector& y) { return measured(y, first_rows(length(y))); }

}  // namespace gpcv
