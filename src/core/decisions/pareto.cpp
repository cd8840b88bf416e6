#include "pareto.h"

#include <algorithm>

namespace gpcv {

// In this order, a row can be dominated only by one before it.
Rows pareto_front(const Context& context, const Matrix& points) {
  const Matrix columns = points.transpose();
  const auto goals = columns.rows();
  Rows order = first_rows(static_cast<int>(points.rows()));
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
    const double* first = columns.col(a).data();
    const double* second = columns.col(b).data();
    return std::lexicographical_compare(second, second + goals, first, first + goals);
  });
  Rows front;
  Vector most = Vector::Constant(goals, -kInfinity);
  for (const int i : order) {
    const auto point = columns.col(i).array();
    const auto dominates = [&](int k) { return (columns.col(k).array() >= point).all(); };
    if ((point <= most.array()).all() && std::any_of(front.rbegin(), front.rend(), dominates)) {
      continue;
    }
    front.push_back(i);
    most = most.cwiseMax(columns.col(i));
    context.monitor->check();
  }
  return front;
}

Vector margins(const Context& context, const Matrix& points, const Matrix& front) {
  constexpr int kBlock = 1000;
  const int rows = static_cast<int>(points.rows());
  Vector out = Vector::Constant(rows, kInfinity);
  parallel_for(context, (rows + kBlock - 1) / kBlock, [&](int b) {
    const int first = b * kBlock;
    const int size = std::min(kBlock, rows - first);
    Eigen::ArrayXd lead(size);
    for (int k = 0; k < front.rows(); ++k) {
      lead.setConstant(-kInfinity);
      for (int g = 0; g < points.cols(); ++g) {
        lead = lead.max(points.col(g).segment(first, size).array() - front(k, g));
      }
      out.segment(first, size) = out.segment(first, size).cwiseMin(lead.matrix());
    }
  });
  return out;
}

}  // namespace gpcv
