#include "trend.h"

#include <cmath>

namespace gpcv {

void Trend::convert(Vector& theta, const Units& units) const {
  auto values = mean.of(theta);
  values *= units.scale;
  values[0] += units.centre;
  for (int k = 0; k < length(columns); ++k) {
    if (columns[k].level > 0) continue;
    values[k + 1] /= units.unit[columns[k].input];
    values[0] -= values[k + 1] * units.origin[columns[k].input];
  }
}

Basis::Basis(const Trend& trend, const Data& data, bool used)
    : trend_(trend), centre_(length(trend.columns)), training_(data.rows(), 0) {
  for (int k = 0; k < length(centre_); ++k) {
    const Column& own = trend.columns[k];
    seen_.resize(data.inputs());
    if (own.level > 0 && seen_[own.input].size() == 0) {
      seen_[own.input] = distinct_values(data.x.col(own.input));
    }
    centre_[k] = column(k, data.x.topRows(1))[0];
  }
  if (!used) return;
  training_ = centred(data.x);
  for (int k = 0; k < length(centre_); ++k) {
    if (!data.varies(trend.columns[k].input)) training_.col(k + 1).setZero();
  }
  map_ = orthonormalise(training_, 1e-7) * std::sqrt(data.rows());
  training_ *= std::sqrt(data.rows());
}

Vector Basis::column(int k, const MatrixRef& x) const {
  const Column& own = trend_.columns[k];
  if (own.level == 0) return x.col(own.input);
  const auto seen = seen_[own.input].array();
  const double otherwise = (seen == own.level).any() ? 1.0 / length(seen) : 0;
  return x.col(own.input).unaryExpr([&](double code) {
    return (seen == code).any() ? static_cast<double>(code == own.level) : otherwise;
  });
}

Vector Basis::mean_at(const Vector& theta, const MatrixRef& x) const {
  const auto values = trend_.mean.of(theta);
  Vector out = Vector::Constant(x.rows(), values[0]);
  for (int k = 0; k < length(centre_); ++k) out += values[1 + k] * column(k, x);
  return out;
}

Matrix Basis::centred(const MatrixRef& x) const {
  Matrix out = Matrix::Ones(x.rows(), centre_.size() + 1);
  for (int k = 0; k < length(centre_); ++k) out.col(k + 1) = column(k, x).array() - centre_[k];
  return out;
}

Matrix Basis::at(const MatrixRef& x) const {
  return size() == 0 ? Matrix(x.rows(), 0) : product(centred(x), map_);
}

Vector Basis::coefficients(const Vector& weights) const {
  Vector out = product(map_, weights);
  out[0] -= out.tail(centre_.size()).dot(centre_);
  return out;
}

Vector Basis::weights(Vector coefficients) const {
  coefficients[0] += coefficients.tail(centre_.size()).dot(centre_);
  return solve_positive(cross(map_, map_), cross(map_, coefficients));
}

}  // namespace gpcv
