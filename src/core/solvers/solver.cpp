#include "solver.h"

#include "exact.h"

namespace gpcv {

void Solver::condition(const Model& model, const Vector& theta, bool derivatives) {
  if (!try_condition(model, theta, derivatives)) {
    throw FitError("the covariance matrix cannot be factorised at these hyperparameters");
  }
}

std::unique_ptr<Solver> make_solver(const Context& context, const Data& data, const Trend& trend) {
  return std::make_unique<Exact>(context, data, trend);
}

Vector spread_gradient(const Model& model, const Vector& theta, const Data& data,
                       const Adjoint& adjoint) {
  Vector out(model.spread());
  out << adjoint.covariance, cross(model.noise.slopes(theta, data), adjoint.noise_by_row);
  return out;
}

}  // namespace gpcv
