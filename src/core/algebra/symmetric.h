// Symmetric matrices over parameters, which may far outnumber the rows that inform them.
#pragma once

#include "matrix.h"

namespace gpcv {

// diag(diagonal) + left right'.
struct LowRank {
  Vector diagonal;
  Matrix left, right;

  int size() const { return length(diagonal); }
  Matrix times(const MatrixRef& columns) const;
  Vector quadratic(const Matrix& rows) const;  // r' A r for each row r
  double trace_of_product(const LowRank& other) const;
};

// A positive definite matrix to update and solve with. It stays in low-rank form where that is
// cheaper, so that nothing is cubic in its size.
class Symmetric {
 public:
  explicit Symmetric(LowRank parts);

  bool is_dense() const { return dense_.size() > 0; }
  Vector times(const Vector& v) const;
  void add(const Vector& left, const Vector& right);  // += left right'

  // Solves (A + damping) x = b among the coordinates where `free` is 1. The others are 0.
  Vector solve(const Vector& b, const Vector& free, double damping) const;
  LowRank inverse() const;

 private:
  LowRank parts_;
  Matrix dense_;
};

}  // namespace gpcv
