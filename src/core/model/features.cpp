#include "features.h"

#include <algorithm>
#include <cmath>

namespace gpcv {
namespace {

struct WarpedInput {
  double value, slope;  // the second with respect to the curvature
};

// log1p(expm1(c) u) / c, and its mirror image below 0. A negative c turns it end for end.
WarpedInput warped(double u, double c) {
  if (c < 0) {
    const WarpedInput mirror = warped(1 - u, -c);
    return {1 - mirror.value, mirror.slope};
  }
  if (u < 0) {
    const WarpedInput mirror = warped(-u, c);
    return {-mirror.value, -mirror.slope};
  }
  if (c * (1 + u) < 1e-6) return {u + c * u * (1 - u) / 2, u * (1 - u) / 2};
  const double rise = std::expm1(c);
  const double value = std::log1p(rise * u) / c;
  return {value, ((rise + 1) * u / (1 + rise * u) - value) / c};
}

// Along a column z that moves by v, the derivative is -slope * gap(z) * gap(v), which is a
// difference of two squared gaps.
void add_tangent(Features& out, int slot, int column, const Vector& v) {
  const auto next = static_cast<int>(out.points.cols());
  out.points.conservativeResize(Eigen::NoChange, next + 2);
  out.points.col(next) = out.points.col(column) + v;
  out.points.col(next + 1) = out.points.col(column) - v;
  out.contributions.push_back({slot, next, -0.25});
  out.contributions.push_back({slot, next + 1, 0.25});
}

// Points of a globe whose great circles are 360 long.
Matrix on_globe(const Vector& east, const Vector& north) {
  const Eigen::ArrayXd longitude = east * (kTurn / 360);
  const Eigen::ArrayXd latitude = north * (kTurn / 360);
  Matrix out(east.size(), 3);
  out << latitude.cos() * longitude.cos(), latitude.cos() * longitude.sin(), latitude.sin();
  return out * (360 / kTurn);
}

// Each direction is a column, after those of the axes.
void map_directions(Features& out, const Covariance& covariance, const Placed& placed,
                    const Vector& theta, const Data& training, const MatrixRef& x,
                    bool derivatives) {
  const Rows& inputs = placed.factor->inputs;
  const int count = length(inputs);
  const int rank = placed.factor->rank;
  const auto curvature = [&](int j) {
    return covariance.curvature.size > 0 ? theta[covariance.curvature.start + j] : 0;
  };
  Matrix along = Matrix::Zero(x.rows(), count);
  Matrix slopes = along;
  for (int k = 0; k < count; ++k) {
    const int j = inputs[k];
    const double range = training.factor[j] ? 0 : covariance.span.range(theta, j);
    for (int i = 0; range > 0 && i < x.rows(); ++i) {
      const WarpedInput at =
          warped((x(i, j) - covariance.span.low(theta, j)) / range, curvature(j));
      along(i, k) = at.value;
      slopes(i, k) = at.slope;
    }
  }
  for (int r = 0; r < rank; ++r) {
    const int column = out.depth - rank + r;
    const int first = placed.direction + r * count;
    const double inverse = 1 / theta[placed.direction_scale + r];
    out.points.col(column) = product(along, theta.segment(first, count)) * inverse;
    out.contributions.push_back({placed.direction_scale + r, column, 1});
    for (int k = 0; derivatives && k < count; ++k) {
      add_tangent(out, first + k, column, along.col(k) * inverse);
      if (covariance.curvature.size == 0) continue;
      const double times = theta[first + k] * std::hypot(kCurvatureUnit, curvature(inputs[k]));
      add_tangent(out, covariance.curvature.start + inputs[k], column,
                  slopes.col(k) * (times * inverse));
    }
  }
}

void map_scale(Features& out, const Covariance& covariance, const Placed& placed,
               const Vector& theta, const Data& training, const MatrixRef& x, bool derivatives) {
  const Rows& inputs = placed.factor->inputs;
  const Place& place = covariance.kernel->place;
  const bool globe = place.globe && place.is_in(*placed.factor);
  const Matrix chords = globe ? on_globe(x.col(place.east), x.col(place.north)) : Matrix();
  out.points.resize(x.rows(), out.depth = length(inputs) + (globe ? 1 : 0) + placed.factor->rank);
  for (int k = 0; k < length(inputs); ++k) {
    const int j = inputs[k];
    const double inverse = 1 / theta[placed.lengthscale[k]];
    out.contributions.push_back({placed.lengthscale[k], k, 1});
    // The latitude's length-scale is along the globe's axis, and the longitude's across it.
    if (globe && place.has(j)) {
      out.points.col(k) = chords.col(j == place.north ? 2 : 0) * inverse;
      if (j == place.north) continue;
      out.points.col(length(inputs)) = chords.col(1) * inverse;
      out.contributions.push_back({placed.lengthscale[k], length(inputs), 1});
      continue;
    }
    const double range = covariance.curvature.size > 0 ? covariance.span.range(theta, j) : 0;
    if (training.factor[j] || !(range > 0)) {
      out.points.col(k) = (x.col(j).array() - training.x(0, j)) * inverse;
      continue;
    }
    const double c = theta[covariance.curvature.start + j];
    Vector v(x.rows());
    for (int i = 0; i < x.rows(); ++i) {
      const WarpedInput at = warped((x(i, j) - covariance.span.low(theta, j)) / range, c);
      out.points(i, k) = at.value * range * inverse;
      v[i] = at.slope * range * inverse;
    }
    if (derivatives)
      add_tangent(out, covariance.curvature.start + j, k, v * std::hypot(kCurvatureUnit, c));
  }
  if (placed.factor->rank > 0)
    map_directions(out, covariance, placed, theta, training, x, derivatives);
}

void map_circle(Features& out, const Placed& placed, const Vector& theta, const Vector& along,
                bool derivatives) {
  const Eigen::ArrayXd angle = along * (kTurn / theta[placed.period]);
  out.points.resize(along.size(), out.depth = 2);
  out.points << angle.cos(), angle.sin();
  out.points /= theta[placed.lengthscale[0]];
  out.contributions = {{placed.lengthscale[0], 0, 1}, {placed.lengthscale[0], 1, 1}};
  if (!derivatives) return;
  add_tangent(out, placed.period, 0, out.points.col(1).array() * angle);
  add_tangent(out, placed.period, 1, out.points.col(0).array() * -angle);
}

void map_sphere(Features& out, const Placed& placed, const Vector& theta, const MatrixRef& x) {
  const Rows& inputs = placed.factor->inputs;
  out.depth = 3;
  out.points = on_globe(x.col(inputs[0]), x.col(inputs[1])) / theta[placed.lengthscale[0]];
  for (int k = 0; k < 3; ++k) out.contributions.push_back({placed.lengthscale[0], k, 1});
}

// 1 + sum z z', from the middle of each input. -2 z z' is ((z - z')^2 - (z + z')^2) / 2.
void map_linear(Features& out, const Covariance& covariance, const Placed& placed,
                const Vector& theta, const MatrixRef& x) {
  const Rows& inputs = placed.factor->inputs;
  const int count = length(inputs);
  out.depth = 1 + count;
  out.points = Matrix::Ones(x.rows(), out.depth + count);
  for (int k = 0; k < count; ++k) {
    const int j = inputs[k];
    const double middle = covariance.span.low(theta, j) + covariance.span.range(theta, j) / 2;
    out.points.col(1 + k) = (x.col(j).array() - middle) / theta[placed.lengthscale[k]];
    out.points.col(out.depth + k) = out.points.col(1 + k);
    out.contributions.push_back({placed.lengthscale[k], 1 + k, 0.5});
    out.contributions.push_back({placed.lengthscale[k], out.depth + k, -0.5});
  }
  out.partners = out.points;
  out.partners.rightCols(count) *= -1;
}

}  // namespace

void map_rows(Features& out, const Covariance& covariance, const Placed& placed,
              const Vector& theta, const Data& training, const MatrixRef& x, bool derivatives) {
  const Factor& factor = *placed.factor;
  const int first = factor.inputs[0];
  out.contributions.clear();
  out.partners.resize(0, 0);
  switch (factor.map) {
    case Map::scale: map_scale(out, covariance, placed, theta, training, x, derivatives); break;
    case Map::circle:
      map_circle(out, placed, theta, x.col(first).array() - training.x(0, first), derivatives);
      break;
    case Map::sphere: map_sphere(out, placed, theta, x); break;
    case Map::linear: map_linear(out, covariance, placed, theta, x); break;
  }
  out.cap.setZero(out.points.cols());
  for (int k = 0; factor.map == Map::scale && k < length(factor.inputs); ++k) {
    const double lengthscale = theta[placed.lengthscale[k]];
    if (training.factor[factor.inputs[k]]) out.cap[k] = 1 / (lengthscale * lengthscale);
  }
}

}  // namespace gpcv
