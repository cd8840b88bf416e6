#include "trend.h"

#include <cmath>

namespace gpcv {

Trend::Trend(bool linear, bool integrate, const std::vector<bool>& factor, Layout& layout)
    : integrated(integrate) {
  for (int j = 0; linear && j < length(factor); ++j) {
    if (!factor[j]) inputs.push_back(j);
  }
  mean = layout.add("mean", 1 + length(inputs));
}

Vector Trend::at(const Vector& theta, const MatrixRef& x) const {
  Vector out = Vector::Constant(x.rows(), theta[mean.start]);
  for (int k = 0; k < length(inputs); ++k) out += theta[mean.start + 1 + k] * x.col(inputs[k]);
  return out;
}

void Trend::convert(Vector& theta, const Units& units) const {
  auto values = mean.of(theta);
  values *= units.scale;
  values[0] += units.centre;
  for (int k = 0; k < length(inputs); ++k) {
    values[k + 1] /= units.unit[inputs[k]];
    values[0] -= values[k + 1] * units.origin[inputs[k]];
  }
}

Basis::Basis(const Trend& trend, const Data& data, bool used) : training_(data.rows(), 0) {
  if (!used) return;
  inputs_ = trend.inputs;
  centre_ = take_rows(Vector(data.x.row(0).transpose()), inputs_);
  training_ = centred(data.x);
  for (int k = 0; k < length(inputs_); ++k) {
    if (!data.varies(inputs_[k])) training_.col(k + 1).setZero();
  }
  map_ = orthonormalise(training_, 1e-7) * std::sqrt(data.rows());
  training_ *= std::sqrt(data.rows());
}

Matrix Basis::centred(const MatrixRef& x) const {
  Matrix out = Matrix::Ones(x.rows(), centre_.size() + 1);
  for (int k = 0; k < length(centre_); ++k) out.col(k + 1) = x.col(inputs_[k]).array() - centre_[k];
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
