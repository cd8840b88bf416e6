#include "fit.h"

#include <cmath>

#include "core/model/settings.h"
#include "mode.h"
#include "posterior.h"
#include "saas.h"

namespace gpcv {
namespace {

// Noise below this share of the responses' variance counts as none.
constexpr double kNoNoise = 1e-4;

// A value that somebody typed has few digits.
bool is_round(double value) {
  const double digits = value * std::pow(10, 5 - std::floor(std::log10(value)));
  return std::abs(digits - std::round(digits)) < 1e-7;
}

// What a Newton step from `free` promises to gain.
double distance_from_mode(Posterior& posterior, const Vector& free) {
  if (!std::isfinite(posterior.value_at(free))) return kInfinity;
  const Vector gradient = posterior.gradient();
  const Vector inside = (free - posterior.lower()).cwiseMin(posterior.upper() - free);
  const Vector movable = (inside.array() > 1e-6).cast<double>();
  return gradient.dot(posterior.curvature().solve(gradient, movable, 0)) / 2;
}

// Without noise, every near copy is predicted almost exactly, and rewards any parameters that
// promise as much: no noise for data that have some, or too small a scale for the rest of the
// design. So they are estimated again on thinned rows. The noise can only rise.
void discount_near_copies(const Context& context, const Data& data, const Spec& spec, Fit& fit) {
  Member& member = fit.members.at(0);
  const double noise = member.model->noise.by_row(member.theta, data).maxCoeff();
  if (noise > kNoNoise * std::pow(standard_deviation(data.y), 2)) return;
  Rows rows = thinned(data);
  if (rows.empty()) return;
  const Vector before = member.model->noise.variance.of(member.theta);
  const Fit again = fit_mode(context, data.subset(rows), spec);
  member = again.members.at(0);
  const Model& model = *member.model;
  model.noise.variance.of(member.theta) = before.cwiseMax(model.noise.variance.of(member.theta));
  const auto solver = make_solver(context, data, model.trend);
  solver->condition(model, member.theta, false);
  member.theta = solver->fitted_theta();
  fit.evaluations += again.evaluations;
  fit.converged = again.converged;
  fit.informative = std::move(rows);
}

}  // namespace

Fit fit_model(const Context& context, const Data& data, const Spec& spec, bool report) {
  const Data training = training_data(data, spec.warp);
  if (spec.sampling) return fit_saas(context, training, spec, report);
  Fit fit = fit_mode(context, training, spec);
  if (spec.thins && fit.evaluations > 1) discount_near_copies(context, training, spec, fit);
  if (report) context.monitor->step();
  return fit;
}

int estimated_count(const Data& data, const Spec& spec) {
  const Parameters parameters(Scaling(training_data(data, spec.warp), spec), spec, 0, spec.sharing);
  return std::max(parameters.size() - parameters.basis().size(), spec.kernels.size() > 1 ? 1 : 0);
}

bool was_fitted_here(const Context& context, const Data& data, Spec spec, const Member& member) {
  if (spec.given.count("lengthscale") == 0) return false;
  const Model& model = *member.model;
  const Vector given = model.covariance.lengthscale.of(member.theta);
  if (given.unaryExpr(&is_round).any() || is_round(model.scale(member.theta))) return false;
  spec.kernels = {model.form.kernel};
  // Everything else is held where it is, but for the trend, which a fit integrates out.
  for (const Block& block : model.layout.blocks()) spec.given[block.name] = block.of(member.theta);
  const Data training = training_data(data, spec.warp);
  const Vector scaled = Scaling(training, spec).given_in_fit_units(model);
  spec.given.erase("lengthscale");
  spec.given.erase("mean");
  const Scaling scaling(training, spec);
  for (const Sharing sharing : {spec.sharing, Sharing::discrete}) {
    const Parameters parameters(scaling, spec, 0, sharing);
    if (parameters.lengthscales() == 0) return false;
    const auto solver = make_solver(context, scaling.data(), parameters.model().trend);
    Posterior posterior(*solver, parameters, spec.objective);
    if (distance_from_mode(posterior, parameters.free(scaled)) < 2 * spec.tolerance) return true;
  }
  return false;
}

}  // namespace gpcv
