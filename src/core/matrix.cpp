#include "matrix.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gpcv {

Rows sorted_order(const Vector& values) {
  Rows order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int a, int b) {
    return values[a] < values[b] || (values[a] == values[b] && a < b);
  });
  return order;
}

Vector ranks(const Vector& values) {
  const Rows order = sorted_order(values);
  Vector out(values.size());
  for (int first = 0, end = 1; first < length(order); first = end++) {
    while (end < length(order) && values[order[end]] == values[order[first]]) ++end;
    for (int i = first; i < end; ++i) out[order[i]] = (first + end + 1) / 2.0;
  }
  return out;
}

double standard_deviation(const Vector& values) {
  if (values.size() < 2 || values.minCoeff() == values.maxCoeff()) return 0;
  return std::sqrt((values.array() - values.mean()).square().sum() / (length(values) - 1));
}

Matrix product(const MatrixRef& a, const MatrixRef& b) { return a * b; }

Matrix cross(const MatrixRef& a, const MatrixRef& b) { return a.transpose() * b; }

Matrix lower_root(const Matrix& a) {
  const Eigen::LLT<Matrix> llt(a);
  if (llt.info() != Eigen::Success) return Matrix::Constant(a.rows(), a.cols(), kNaN);
  return llt.matrixL();
}

Matrix solve_positive(const MatrixRef& a, const MatrixRef& b) {
  const Eigen::LLT<Matrix> llt(a);
  if (llt.info() != Eigen::Success) return Matrix::Constant(b.rows(), b.cols(), kNaN);
  if (b.cols() == 1) return llt.solve(b.col(0));
  return llt.solve(b);
}

}  // namespace gpcv
