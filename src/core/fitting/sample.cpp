#include "sample.h"

#include <algorithm>

#include "core/algebra/neighbours.h"

namespace gpcv {

Rows spread_rows(const Data& data, int rows) {
  Vector key = data.y;
  for (int j = 0; j < data.inputs(); ++j) {
    if (!data.factor[j]) key += 1e-6 * data.x.col(j).array().sin().matrix();  // breaks ties
  }
  return evenly(sorted_order(key), rows);
}

Data sample_of_pairs(const Data& data, int rows) {
  Matrix points = data.x;
  for (int j = 0; j < data.inputs(); ++j) {
    const double range = data.x.col(j).maxCoeff() - data.x.col(j).minCoeff();
    if (!data.factor[j] && range > 0) points.col(j) /= range;
  }
  const Neighbours tree(points, data.caps(), data.y);
  Neighbours::Search search(tree);
  Rows out;
  for (const int row : spread_rows(data, rows / 2)) search.find(points.row(row), {2}, out);
  std::sort(out.begin(), out.end());
  out.erase(std::unique(out.begin(), out.end()), out.end());
  return data.subset(out);
}

}  // namespace gpcv
