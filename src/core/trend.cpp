#include "trend.h"

#include <cmath>

namespace gpcv {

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

Trend::Trend(const Data& data, int coefficients) : training_(data.rows(), 0) {
  if (coefficients == 0) return;
  centre_ = data.x.row(0).head(coefficients - 1).transpose();
  training_ = centred(data.x);
  for (int j = 1; j < coefficients; ++j) {
    if (data.factor[j - 1]) training_.col(j).setZero();
  }
  map_ = orthonormalise(training_, 1e-7) * std::sqrt(data.rows());
  training_ *= std::sqrt(data.rows());
}

Matrix Trend::centred(const Matrix& x) const {
  Matrix out = Matrix::Ones(x.rows(), centre_.size() + 1);
  for (int j = 0; j < length(centre_); ++j) out.col(j + 1) = x.col(j).array() - centre_[j];
  return out;
}

Matrix Trend::at(const Matrix& x) const {
  return size() == 0 ? Matrix(x.rows(), 0) : product(centred(x), map_);
}

Vector Trend::coefficients(const Vector& weights) const {
  Vector out = product(map_, weights);
  out[0] -= out.tail(centre_.size()).dot(centre_);
  return out;
}

}  // namespace gpcv
