#include "axes.h"

#include <Eigen/Eigenvalues>

namespace gpcv {

Axes principal_axes(const Matrix& rows) {
  constexpr double kLeastShare = 1e-14;
  const bool wide = rows.cols() > rows.rows();
  const Eigen::SelfAdjointEigenSolver<Matrix> solved(wide ? product(rows, rows.transpose())
                                                          : cross(rows, rows));
  const Vector squares = solved.eigenvalues().reverse();
  const auto count = (squares.array() > kLeastShare * squares[0]).count();
  Matrix directions = solved.eigenvectors().rightCols(count).rowwise().reverse();
  if (wide) directions = cross(rows, directions);
  for (Eigen::Index k = 0; k < count; ++k) {
    auto own = directions.col(k);
    own /= own.maxCoeff() > -own.minCoeff() ? own.norm() : -own.norm();
  }
  return {std::move(directions), squares.head(count)};
}

}  // namespace gpcv
