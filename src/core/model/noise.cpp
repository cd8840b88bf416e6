#include "noise.h"

#include <cmath>

namespace gpcv {

Vector Noise::by_row(const Vector& theta, const Data& data) const {
  return data.known_noise() ? data.noise : Vector::Constant(data.rows(), inferred(theta));
}

Matrix Noise::slopes(const Data& data) const { return Matrix::Ones(data.rows(), variance.size); }

Vector Noise::at(const Vector& theta, const Data&, const MatrixRef& x) const {
  return Vector::Constant(x.rows(), inferred(theta));
}

void Noise::add_unknowns(Unknowns& unknowns, const Data&, Prior prior) const {
  if (variance.size == 0) return;
  unknowns.push_back({variance.start, prior == Prior::botorch
                                          ? Belief{-5, 1, 1e-4, 1e100, std::exp(-5)}
                                          : Belief{-3, 4, 1e-10, 10, 0.1}});
}

void Noise::convert(Vector& theta, const Units& units) const {
  variance.of(theta) *= units.scale * units.scale;
}

}  // namespace gpcv
