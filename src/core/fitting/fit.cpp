#include "fit.h"

#include <cmath>

#include "core/model/settings.h"
#include "posterior.h"
#include "saas.h"
#include "search.h"

namespace gpcv {
namespace {

// Noise below this share of the responses' variance counts as none.
constexpr double kNoNoise = 1e-4;

Member to_member(const Scaling& scaling, const Parameters& parameters, const Vector& theta) {
  return {parameters.shared_model(), scaling.to_data_units(parameters.model(), theta), {}, 1};
}

Fit fit_mode(const Context& context, const Data& data, const Spec& spec) {
  const Scaling scaling(data, spec);
  std::vector<Parameters> candidates;
  candidates.reserve(spec.profiles.size());
  for (const Profile profile : spec.profiles) candidates.emplace_back(scaling, spec, profile);
  const Parameters* chosen = &candidates.at(0);
  const auto solver = make_solver(context, scaling.data(), chosen->model().trend);
  const int integrated = data.rows() - solver->freedom();
  const int trend = integrated + chosen->basis().size();
  Fit fit = scaling.empty_fit();
  fit.parameters = chosen->size() + integrated;
  if (fit.parameters == 0 && candidates.size() == 1) {
    fit.members = {to_member(scaling, *chosen, chosen->theta({}))};
    return fit;
  }
  if (chosen->size() > 0 && data.rows() <= std::max(trend, 1)) {
    throw FitError(trend > 1 ? "the linear trend has as many terms as there are rows"
                             : "one row is too few to estimate hyperparameters");
  }

  Minimum best{{}, kInfinity, false};
  for (const Parameters& parameters : candidates) {
    const Found found = search_mode(*solver, parameters, spec, best.value);
    fit.evaluations += found.evaluations;
    if (found.best.value < best.value - 1e-9) {  // the first wins a tie
      best = found.best;
      chosen = &parameters;
    }
  }
  if (!std::isfinite(best.value)) {
    throw FitError(
        spec.objective == Objective::leave_one_out && trend > 1
            ? "one row alone decides a term of the linear trend, so it cannot be left out"
            : "the likelihood is not finite; check the fixed values and the known noise");
  }

  Posterior posterior(*solver, *chosen, spec.objective);
  fit.members = {to_member(scaling, *chosen, posterior.settle(best.x))};
  if (spec.prior != Prior::botorch) fit.members[0].uncertainty = posterior.uncertainty();
  fit.converged = best.converged;
  const int rows = spec.objective == Objective::marginal ? solver->freedom() : data.rows();
  fit.log_posterior = scaling.log_jacobian(rows) - best.value;
  return fit;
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
  const Parameters parameters(Scaling(training_data(data, spec.warp), spec), spec,
                              spec.profiles.at(0));
  return std::max(parameters.size() - parameters.basis().size(), spec.profiles.size() > 1 ? 1 : 0);
}

}  // namespace gpcv
