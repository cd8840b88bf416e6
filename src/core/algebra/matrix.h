// Eigen serves the small and the thin matrices; n x n ones live in Panels.
#pragma once

#include <limits>
#include <vector>

#include "eigen.h"

namespace gpcv {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;
using MatrixRef = Eigen::Ref<const Matrix>;  // takes vectors and blocks without a copy
using Rows = std::vector<int>;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr double kLogTwoPi = 1.8378770664093453;
constexpr double kTurn = 6.283185307179586;
constexpr double kRootPi = 1.7724538509055159;
constexpr double kLastBits = 4e-15;  // the share of a number that arithmetic may have rounded away

template <class T>
int length(const T& items) {
  return static_cast<int>(items.size());
}

template <class T>
T take_rows(const T& from, const Rows& rows) {
  T out(length(rows), from.cols());
  for (Eigen::Index j = 0; j < from.cols(); ++j) {
    for (int i = 0; i < length(rows); ++i) out(i, j) = from(rows[i], j);
  }
  return out;
}

Matrix take_columns(const Matrix& from, const Rows& columns);

Rows first_rows(int count);  // 0, 1, ..., count - 1

Rows evenly(const Rows& rows, int most);  // so many, evenly spaced

void append_columns(Matrix& to, const MatrixRef& more);

// Row numbers that sort `values`; ties keep their order, and NaN goes last.
Rows sorted_order(const Vector& values);

Vector distinct_values(const Vector& values);  // in order, and but for their last bits

// Ranks from 1; ties share their mean rank.
Vector ranks(const Vector& values);

// Of two in the middle, the higher.
inline double median(const Vector& values) {
  return values[sorted_order(values)[values.size() / 2]];
}

bool varies(const Eigen::Ref<const Vector>& values);  // by more than their last bits

// With n - 1 in the denominator, and exactly 0 for a constant.
double standard_deviation(const Vector& values);

// a b and a' b. One compiled copy of Eigen's product keeps the build short.
Matrix product(const MatrixRef& a, const MatrixRef& b);
Matrix cross(const MatrixRef& a, const MatrixRef& b);

// Lower Cholesky factor, and a^-1 b, for a small positive definite a. Both give NaN otherwise.
Matrix lower_root(const Matrix& a);
Matrix solve_positive(const MatrixRef& a, const MatrixRef& b);
Vector solve_in_place(Matrix& a, Vector b);  // the same, overwriting a

Matrix solve_square(const Matrix& a, const Matrix& b);  // for any invertible a

// Makes the columns orthonormal, dropping dependent ones, and returns the map: new = old * map.
Matrix orthonormalise(Matrix& columns, double tolerance);

}  // namespace gpcv
