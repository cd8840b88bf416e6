#include "solver.h"

#include "exact.h"
#include "intervals.h"
#include "pooled.h"
#include "vecchia.h"

namespace gpcv {
namespace {

// It covers chances from one in a billion up.
constexpr double kProbitTrendSd = 3;

// Vecchia's joint distribution moves with the sites' variances, so a few rows may never settle.
// Only their root mean square must, and to no more than this many sd.
constexpr double kRoughSites = 1e-3;

bool is_exact(const Method& method, const Data& data) {
  return method.neighbours == 0 || method.neighbours >= data.rows() - 1;
}

}  // namespace

void Solver::condition(const Model& model, const Vector& theta, bool derivatives) {
  if (!try_condition(model, theta, derivatives)) {
    throw FitError("the covariance matrix cannot be factorised at these hyperparameters");
  }
}

// Residuals are linear in the responses, so those of a root of the prior are a root of theirs.
Matrix Solver::residual_covariance(const std::vector<Held>& folds, int places) {
  const int n = data().rows();
  Matrix root = simulate(Matrix::Identity(n, n));
  Matrix residuals = -held_out(folds, places, root).mean;
  for (const Held& fold : folds) {
    for (const auto [i, place] : fold.places) residuals.row(place) += root.row(fold.rows[i]);
  }
  return product(residuals, residuals.transpose());
}

std::unique_ptr<Solver> make_solver(const Context& context, const Data& data, const Model& model,
                                    const Method& method) {
  const Trend trend = model.trend;
  const auto plain = [context, trend, method](const Data& rows) -> std::unique_ptr<Solver> {
    if (method.neighbours > 0) return std::make_unique<Vecchia>(context, rows, trend, method);
    if (rows.rows() > kMostExactRows) {
      throw FitError(
          "an exact model cannot take so many distinct rows; use approximation = \"vecchia\"");
    }
    return std::make_unique<Exact>(context, rows, trend);
  };
  const Rows setting =
      method.objective == Objective::marginal ? worth_pooling(data, model) : Rows();
  const auto normal = [&](const Data& rows) {
    return setting.empty() ? plain(rows) : std::make_unique<Pooled>(rows, setting, plain);
  };
  if (!(data.low.array() < data.high.array()).any()) return normal(data);
  const bool separable = model.form.link == Link::sign && trend.integrated;
  const Settling settling{method.tolerance, is_exact(method, data)};
  return std::make_unique<Intervals>(data, normal, settling,
                                     separable ? kProbitTrendSd : kInfinity);
}

Method method_for(const Model& model, const Data& data) {
  Method method{model.form.neighbours};
  if (!is_exact(method, data)) method.tolerance = kRoughSites;
  return method;
}

std::unique_ptr<Solver> make_solver(const Context& context, const Data& data, const Model& model) {
  return make_solver(context, data, model, method_for(model, data));
}

Vector spread_gradient(const Model& model, const Vector& theta, const Data& data,
                       const Adjoint& adjoint) {
  Vector out(model.spread());
  out << adjoint.covariance, cross(model.noise.slopes(theta, data), adjoint.noise_by_row);
  return out;
}

}  // namespace gpcv
