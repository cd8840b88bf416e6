#include "symmetric.h"

namespace gpcv {
namespace {

constexpr int kAlwaysDense = 100;

// Woodbury's inner matrix, I + right' D^-1 left.
Matrix capacitance(const Matrix& scaled_left, const Matrix& right) {
  Matrix out = cross(right, scaled_left);
  out.diagonal().array() += 1;
  return out;
}

Matrix scale_rows(const Vector& scale, const MatrixRef& rows) { return scale.asDiagonal() * rows; }

}  // namespace

Matrix LowRank::times(const MatrixRef& columns) const {
  Matrix out = scale_rows(diagonal, columns);
  if (left.cols() > 0) out += product(left, cross(right, columns));
  return out;
}

Vector LowRank::quadratic(const Matrix& rows) const {
  return product(rows.cwiseAbs2(), diagonal) +
         product(rows, left).cwiseProduct(product(rows, right)).rowwise().sum();
}

double LowRank::trace_of_product(const LowRank& other) const {
  return (diagonal + left.cwiseProduct(right).rowwise().sum()).dot(other.diagonal) +
         times(other.left).cwiseProduct(other.right).sum();
}

Symmetric::Symmetric(LowRank parts) : parts_(std::move(parts)) {
  if (parts_.size() > kAlwaysDense && parts_.size() > 2 * parts_.left.cols()) return;
  dense_ = product(parts_.left, parts_.right.transpose());
  dense_.diagonal() += parts_.diagonal;
}

Vector Symmetric::times(const Vector& v) const {
  if (is_dense()) return dense_.lazyProduct(v);
  return parts_.times(v);
}

void Symmetric::add(const Vector& left, const Vector& right) {
  if (is_dense()) {
    dense_.noalias() += left.lazyProduct(right.transpose());
    return;
  }
  append_columns(parts_.left, left);
  append_columns(parts_.right, right);
}

Vector Symmetric::solve(const Vector& b, const Vector& free, double damping) const {
  if (is_dense()) {
    Matrix system = dense_.cwiseProduct(free.lazyProduct(free.transpose()));
    system.diagonal().array() += (free.array() > 0).select(damping, 1 - free.array());
    return solve_in_place(system, b.cwiseProduct(free));
  }
  const Vector inverse = free.array() / (parts_.diagonal.array() + damping);
  const Matrix left = scale_rows(inverse, parts_.left);
  const Vector first = inverse.cwiseProduct(b);
  return first -
         product(left, solve_square(capacitance(left, parts_.right), cross(parts_.right, first)));
}

LowRank Symmetric::inverse() const {
  const int p = parts_.size();
  if (is_dense()) {
    const Matrix identity = Matrix::Identity(p, p);
    return {Vector::Zero(p), solve_positive(dense_, identity), identity};
  }
  const Vector inverse = parts_.diagonal.cwiseInverse();
  const Matrix left = scale_rows(inverse, parts_.left);
  const Matrix right = scale_rows(inverse, parts_.right).transpose();
  return {inverse, -left, solve_square(capacitance(left, parts_.right), right).transpose()};
}

}  // namespace gpcv
