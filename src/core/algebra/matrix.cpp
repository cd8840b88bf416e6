#include "matrix.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gpcv {
namespace {

// Up to this many multiplications, a plain loop is done before a blocked product has started.
constexpr int kSmall = 1000;

}  // namespace

Rows first_rows(int count) {
  Rows rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Rows evenly(const Rows& rows, int most) {
  const int count = std::min(most, length(rows));
  Rows out(count);
  for (int i = 0; i < count; ++i)
    out[i] = rows[(2 * static_cast<std::size_t>(i) + 1) * rows.size() / count / 2];
  return out;
}

Matrix take_columns(const Matrix& from, const Rows& columns) {
  Matrix out(from.rows(), length(columns));
  for (int j = 0; j < length(columns); ++j) out.col(j) = from.col(columns[j]);
  return out;
}

void append_columns(Matrix& to, const MatrixRef& more) {
  to.conservativeResize(more.rows(), to.cols() + more.cols());
  to.rightCols(more.cols()) = more;
}

Rows sorted_order(const Vector& values) {
  const Vector key = values.array().isNaN().select(kInfinity, values);
  Rows order = first_rows(length(values));
  std::sort(order.begin(), order.end(),
            [&](int a, int b) { return key[a] < key[b] || (key[a] == key[b] && a < b); });
  return order;
}

Vector distinct_values(const Vector& values) {
  Vector out = take_rows(values, sorted_order(values));
  const double rounding = kLastBits * out.cwiseAbs().maxCoeff();
  const auto same = [&](double a, double b) { return b - a <= rounding; };
  return out.head(std::unique(out.data(), out.data() + out.size(), same) - out.data());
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

bool varies(const Eigen::Ref<const Vector>& values) {
  return values.maxCoeff() - values.minCoeff() > kLastBits * std::abs(values[0]);
}

double standard_deviation(const Vector& values) {
  if (values.size() < 2 || values.minCoeff() == values.maxCoeff()) return 0;
  return std::sqrt((values.array() - values.mean()).square().sum() / (length(values) - 1));
}

Matrix product(const MatrixRef& a, const MatrixRef& b) {
  if (a.size() * b.cols() < kSmall) return a.lazyProduct(b);
  if (b.cols() == 1) return a * b.col(0);
  return a * b;
}

Matrix cross(const MatrixRef& a, const MatrixRef& b) {
  if (a.size() * b.cols() < kSmall) return a.transpose().lazyProduct(b);
  if (b.cols() == 1) return a.transpose() * b.col(0);
  return a.transpose() * b;
}

Matrix lower_root(const Matrix& a) {
  const Eigen::LLT<Matrix> llt(a);
  if (llt.info() != Eigen::Success) return Matrix::Constant(a.rows(), a.cols(), kNaN);
  return llt.matrixL();
}

Matrix solve_positive(const MatrixRef& a, const MatrixRef& b) {
  const Eigen::LLT<Matrix> llt(a);
  if (llt.info() != Eigen::Success) return Matrix::Constant(b.rows(), b.cols(), kNaN);
  if (b.cols() == 1) return Vector(llt.solve(b.col(0)));
  return llt.solve(b);
}

// By L D L', which for a dozen parameters is done before Eigen's has set up.
Vector solve_in_place(Matrix& a, Vector b) {
  const int n = length(b);
  if (n * n > kSmall) return solve_positive(a, b);
  for (int j = 0; j < n; ++j) {
    if (!(a(j, j) > 0)) return Vector::Constant(n, kNaN);
    const double inverse = 1 / a(j, j);
    for (int k = j + 1; k < n; ++k) {
      const double share = a(k, j) * inverse;
      for (int i = k; i < n; ++i) a(i, k) -= a(i, j) * share;
      b[k] -= b[j] * share;
    }
  }
  for (int j = n - 1; j >= 0; --j) {
    for (int i = j + 1; i < n; ++i) b[j] -= a(i, j) * b[i];
    b[j] /= a(j, j);
  }
  return b;
}

Matrix solve_square(const Matrix& a, const Matrix& b) { return a.partialPivLu().solve(b); }

Matrix orthonormalise(Matrix& columns, double tolerance) {
  Matrix map = Matrix::Identity(columns.cols(), columns.cols());
  Eigen::Index kept = 0;
  for (Eigen::Index j = 0; j < columns.cols(); ++j) {
    const double before = columns.col(j).norm();
    for (Eigen::Index pass = 0; pass < 2 * kept; ++pass) {  // the second round removes rounding
      const double share = columns.col(pass % kept).dot(columns.col(j));
      columns.col(j) -= share * columns.col(pass % kept);
      map.col(j) -= share * map.col(pass % kept);
    }
    const double after = columns.col(j).norm();
    if (after <= tolerance * before) continue;
    columns.col(kept) = columns.col(j) / after;
    map.col(kept++) = map.col(j) / after;
  }
  columns.conservativeResize(Eigen::NoChange, kept);
  return map.leftCols(kept);
}

}  // namespace gpcv
